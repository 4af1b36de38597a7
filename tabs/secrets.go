package tabs

import (
	"context"
	"fmt"
	"slices"

	"github.com/seawall/seawall/internal/edge"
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

// Format prints the secret's name and nothing else, under every verb, since its source may hold the value.
func (s Secret) Format(f fmt.State, _ rune) { _, _ = fmt.Fprintf(f, "Secret(%s)", s.Name) }

// SecretSource gives a secret's value. It is asked at the start, and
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

// SecretInfo is what an agent may know about a secret.
type SecretInfo struct {
	Name    string     `json:"name"`
	Kind    SecretKind `json:"kind"`
	Origins []string   `json:"origins"`
}

// Secrets lists the secrets that steps in this browser may use, by name.
func (b *Browser) Secrets() ([]SecretInfo, error) {
	s := b.session()
	return edge.Guard(s, "", func() ([]SecretInfo, error) {
		granted := slices.DeleteFunc(s.Vault.List(), func(info vault.Info) bool { return !s.MayUseSecret(info.Name) })
		return edge.ConvertAll[SecretInfo](granted), nil
	})
}
