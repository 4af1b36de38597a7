//go:build unix

package faults_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func TestASlowCloseSparesTheBrowsersOtherSessions(t *testing.T) {
	t.Parallel()
	tracked := agenttest.Track(t)
	a := agenttest.New(t, protocol.Config{BrowserPath: tracked.Path})
	a.Open(agenttest.NewSite(t).Page("/", "<p>Still open</p>"))
	other := a.Call("browser_session", `{"action":"open"}`).Get("session_id").Str
	a.Call("browser_tab_new", `{"session_id":%q}`, other)

	require.NoError(t, syscall.Kill(tracked.Started()[0], syscall.SIGSTOP))
	a.Call("browser_session", `{"action":"close","session_id":%q}`, other)
	require.NoError(t, syscall.Kill(tracked.Started()[0], syscall.SIGCONT))
	assert.Equal(t, "Still open", a.Text())
	assert.Len(t, tracked.Started(), 1)
}
