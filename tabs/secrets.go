package tabs

import (
	"context"
	"fmt"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/vault"
)

// SecretKind says which fields a secret may go into.
type SecretKind string

// The kinds of secret.
const (
	SecretPassword SecretKind = "password" // only a password field
	SecretTOTP     SecretKind = "totp"     // a seed or otpauth:// URI, whose current code is filled in
	SecretText     SecretKind = "text"     // any text or date field
	SecretBasic    SecretKind = "basic"    // no field: it answers HTTP Basic and Digest challenges
)

// Secret is a credential that an agent knows by name only. Its value comes from Source, From or Generate.
type Secret struct {
	Name string
	Kind SecretKind // SecretPassword by default
	// Origins are the sites that it may be written on, such as "https://shop.example.com". One may end in a path prefix.
	Origins []string
	Source  SecretSource

	// From are the sites, written like Origins, from whose pages a keep_secret step may take its value.
	// A kept value belongs to its session, where it takes the place of Source's.
	From []string
	// Generate makes a random value at the first use. It needs a Store, and rules out Source and From.
	Generate *SecretGenerator
	// Store saves a kept or generated value. If it fails, so does the step, and nothing is typed or kept.
	Store SecretStore
	// Username goes with the kind SecretBasic.
	Username string
	// Ask has a person type the value on a server's console, at each use. For SecretTOTP that is the code itself.
	Ask bool
}

// Format prints the secret's name and nothing else, under every verb, since its source may hold the value.
func (s Secret) Format(f fmt.State, _ rune) { _, _ = fmt.Fprintf(f, "Secret(%s)", s.Name) }

// SecretGenerator describes a new password. It has lower and upper case letters, digits and symbols, at least one of each.
type SecretGenerator struct {
	// Length is from 8 to 256. The default is 24.
	Length int
	// Symbols is the ASCII punctuation to draw from. nil means "!#%+-_", and new("") none.
	Symbols *string
}

// SecretSource gives a secret's value. It is asked at the start, after a failure again when the secret is
// used, and around a store that may have replaced its value. Its error must not hold the value.
type SecretSource interface {
	Secret(ctx context.Context) (string, error)
}

// EnvSecret reads an environment variable.
func EnvSecret(variable string) SecretSource { return vault.Env(variable) }

// FileSecret reads a file, at the start and again at each use.
func FileSecret(path string) SecretSource { return vault.File(path) }

// CommandSecret runs a program, without a shell, and reads its output, at the start and again at each use.
func CommandSecret(program string, args ...string) SecretSource {
	return vault.Command(append([]string{program}, args...))
}

// SecretStore saves a secret's new value. A site may yet refuse a new password,
// so a store should keep the value that it replaces. Its error must not hold the value.
type SecretStore interface {
	StoreSecret(ctx context.Context, value string) error
}

// FileStore writes a file of mode 0600, after copying what it held to PATH.old-1, PATH.old-2 and so on.
// At the next start the file is the source of a secret that has no other.
func FileStore(path string) SecretStore { return vault.FileStore(path) }

// CommandStore runs a program, without a shell, with the value on its standard input.
func CommandStore(program string, args ...string) SecretStore {
	return vault.CommandStore(append([]string{program}, args...))
}

// SecretInfo is what an agent may know about a secret.
type SecretInfo struct {
	Name    string     `json:"name"`
	Kind    SecretKind `json:"kind"`
	Origins []string   `json:"origins"`
	From    []string   `json:"from,omitempty"`
	// Note tells a model what is special about the secret now, such as that it has no value yet.
	Note string `json:"note,omitempty"`
}

// Secrets lists the secrets that steps in this browser may use, by name.
func (b *Browser) Secrets() ([]SecretInfo, error) {
	s := b.session()
	return edge.Guard(s, "", func() ([]SecretInfo, error) { return edge.ConvertAll[SecretInfo](s.Secrets.List()), nil })
}
