package protocol

import "github.com/seawall/seawall/tabs"

type (
	// Secret is a credential that an agent knows by name only.
	Secret = tabs.Secret
	// SecretKind says which fields a secret may go into.
	SecretKind = tabs.SecretKind
	// SecretSource gives a secret's value.
	SecretSource = tabs.SecretSource
	// SecretStore saves a secret's new value. See tabs.FileStore and tabs.CommandStore.
	SecretStore = tabs.SecretStore
	// SecretGenerator describes a new password.
	SecretGenerator = tabs.SecretGenerator
)

// The kinds of secret, as in package tabs.
const (
	SecretPassword = tabs.SecretPassword
	SecretTOTP     = tabs.SecretTOTP
	SecretText     = tabs.SecretText
	SecretBasic    = tabs.SecretBasic
)

// EnvSecret reads an environment variable.
func EnvSecret(variable string) SecretSource { return tabs.EnvSecret(variable) }

// FileSecret reads a file.
func FileSecret(path string) SecretSource { return tabs.FileSecret(path) }

// CommandSecret runs a program, without a shell, and reads its output.
func CommandSecret(program string, args ...string) SecretSource {
	return tabs.CommandSecret(program, args...)
}
