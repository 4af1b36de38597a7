// Package strict tests the firewall's strict level in a browser.
package strict

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

// Two opaque values that are no secrets.
const (
	orderID = "7c9e6679-7425-40de-944b-e07fc1f90ae7"
	commit  = "3f9a1c77e2b05d3864c1a9e07b5d2f81c04e6a9d"
)

var handlePattern = regexp.MustCompile(`\[HIDDEN:\d+\]`)

func newAgent(t *testing.T, config protocol.Config) (*agenttest.Agent, *agenttest.Site) {
	config.Firewall = firewall.Policy{Strict: true}
	return agenttest.New(t, config), agenttest.NewSite(t)
}

// handleIn returns the first handle in a text.
func handleIn(t *testing.T, text string) string {
	t.Helper()
	require.Regexp(t, handlePattern, text)
	return handlePattern.FindString(text)
}
