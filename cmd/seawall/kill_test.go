//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
)

const openATab = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"browser_tab_new"}}
`

func TestAKilledServerLeavesNoBrowserAndItsProfileIsSwept(t *testing.T) {
	browser := agenttest.Track(t)
	temp, err := os.MkdirTemp("", "sw") // short, since the browser puts a socket in it
	require.NoError(t, err)
	defer os.RemoveAll(temp)
	profiles := func() []string {
		found, _ := filepath.Glob(filepath.Join(temp, "seawall-browser-*"))
		return found
	}
	command := func() *exec.Cmd {
		cmd := exec.Command("seawall", "mcp", "--headless", "--browser", browser.Path) // testscript has put it on PATH
		cmd.Env = append(os.Environ(), "TMPDIR="+temp)
		return cmd
	}

	server := command()
	in, err := server.StdinPipe()
	require.NoError(t, err)
	out, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	_, err = io.WriteString(in, openATab)
	require.NoError(t, err)
	for replies := bufio.NewScanner(out); !strings.Contains(replies.Text(), `"id":2`); {
		require.True(t, replies.Scan())
	}
	require.NotEmpty(t, browser.Processes())
	require.Len(t, profiles(), 1)
	info, err := os.Stat(profiles()[0])
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())

	require.NoError(t, server.Process.Kill())
	_ = server.Wait()
	rig.Eventually(t, "the browser has exited", func() bool { return len(browser.Processes()) == 0 })
	require.Len(t, profiles(), 1)

	next := command()
	next.Stdin = strings.NewReader(openATab)
	require.NoError(t, next.Run())
	assert.Empty(t, profiles())
}
