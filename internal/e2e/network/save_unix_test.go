//go:build unix

package network

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

// A limit on file size fails a write half way, as a full disk does. It holds for the whole process, so this test runs alone.
func TestFullDiskLeavesNoFile(t *testing.T) {
	out := t.TempDir()
	r := record(agenttest.New(t, protocol.Config{OutputDir: out}), withBodies)
	r.Open(r.site.Page("/", strings.Repeat("a few words ", 20_000)))

	var usual syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 200_000, Max: usual.Max}))
	result := r.Try("browser_network_get_har", `{"save_as":"run"}`)
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
	assert.Equal(t, "unavailable", result.Code())
	assert.Empty(t, names(t, out))

	r.Call("browser_network_get_har", `{"save_as":"run"}`)
	assert.Len(t, names(t, out), 3)
}
