package tools

import (
	"context"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/tabs"
)

var secretsWave = map[string]dispatch.Handler{
	"browser_list_secrets": dispatch.Typed(needsSession, listSecrets),
	"browser_fill_secret":  oneStep(a11y.StepFillSecret),
}

type secretsResult struct {
	Secrets []tabs.SecretInfo `json:"secrets"`
}

func listSecrets(_ context.Context, e *env, _ none) (reply, error) {
	secrets, err := e.Browser.Secrets()
	return dispatch.Value(secretsResult{secrets}), err
}
