package protocol

import (
	"context"
	"slices"

	"github.com/seawall/seawall/internal/vault"
)

type secretsResult struct {
	Secrets []vault.Info `json:"secrets"`
}

func listSecrets(_ context.Context, c *call, _ none) (secretsResult, error) {
	return secretsResult{slices.DeleteFunc(c.server.vault.List(), func(s vault.Info) bool { return !c.caller.mayUseSecret(s.Name) })}, nil
}
