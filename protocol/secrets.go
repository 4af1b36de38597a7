package protocol

import (
	"context"

	"github.com/seawall/seawall/internal/vault"
)

// SecretKind says which fields a secret may go into.
type SecretKind string

// The kinds of secret.
const (
	SecretPassword SecretKind = "password" // only a password field
	SecretTOTP     SecretKind = "totp"     // a seed or otpauth:// URI, whose current code is filled in
	SecretText     SecretKind = "text"     // any text field
)

// Secret is a credential that an agent knows by name only.
type Secret struct {
	Name string
	Kind SecretKind // SecretPassword by default
	// Origins are the sites that it may be written on, such as "https://shop.example.com". One may end in a path prefix.
	Origins []string
	Source  SecretSource
}

// SecretSource gives a secret's value. It is asked when the server starts, and
// after a failure again when the secret is used. Its error must not hold the value.
type SecretSource interface {
	Secret(ctx context.Context) (string, error)
}

// EnvSecret reads an environment variable.
func EnvSecret(variable string) SecretSource { return vault.Env(variable) }

// FileSecret reads a file.
func FileSecret(path string) SecretSource { return vault.File(path) }

// CommandSecret runs a program, without a shell, and reads its output.
func CommandSecret(program string, args ...string) SecretSource {
	return vault.Command(append([]string{program}, args...))
}

func (c *Config) vaultEntries() (entries []vault.Entry) {
	for _, s := range c.Secrets {
		entries = append(entries, vault.Entry{Name: s.Name, Kind: vault.Kind(s.Kind), Origins: s.Origins, Source: s.Source})
	}
	return entries
}
