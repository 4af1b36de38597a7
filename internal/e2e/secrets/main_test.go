// Package secrets_test checks named secrets, the audit log and the script wave through real calls.
package secrets_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

// TestMain lets the test binary stand in for a password manager.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && strings.HasPrefix(os.Args[1], "manager-") {
		fmt.Println(os.Args[2] + "\nnote: for the shop")
		if os.Args[1] == "manager-fails" {
			fmt.Fprintln(os.Stderr, os.Args[2])
			os.Exit(3)
		}
		return
	}
	agenttest.Main(m)
}

// fixed is an embedder's source.
type fixed string

func (f fixed) Secret(context.Context) (string, error) { return string(f), nil }

func secret(name string, kind protocol.SecretKind, value string, origins ...string) protocol.Secret {
	return protocol.Secret{Name: name, Kind: kind, Origins: origins, Source: fixed(value)}
}

// password has no shape or name to give it away, and needs escaping in a URL and in JSON.
func password() string { return `plum "` + strings.ToLower(agenttest.Token()[2:12]) + `&ü` }

// assertUntold looks for the part of a password that every escaping leaves as it is.
func assertUntold(t *testing.T, text, password string) {
	t.Helper()
	assert.NotContains(t, text, password[6:16])
}

func fill(a *agenttest.Agent, field, name string) agenttest.Result {
	a.T.Helper()
	return a.Try("browser_fill_secret", `{"ref":%q,"name":%q}`, a.Ref(field), name)
}

type log struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
