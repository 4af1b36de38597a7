// Package rig holds what stands around seawall in end-to-end tests: a browser
// to attach to, an upstream proxy and a port that counts. All are on loopback.
package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/chrome/launch"
)

// Eventually waits up to a minute for a condition, which allows for a busy machine.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(25 * time.Millisecond) {
		require.False(t, time.Now().After(deadline), "timed out waiting until %s", what)
	}
}

// Browser is a Chromium that seawall did not launch.
type Browser struct {
	// URL is its debugging address over HTTP, and Socket the one over WebSocket.
	URL, Socket string
	// Kill ends it at once.
	Kill func()
}

// NewBrowser starts a browser with one tab on a page. It resolves no name but localhost.
func NewBrowser(t testing.TB, page string, flags ...string) *Browser {
	t.Helper()
	path, err := launch.Find("")
	require.NoError(t, err)
	dir, err := os.MkdirTemp("", "rig") // not t.TempDir, which fails if a helper process still writes
	require.NoError(t, err)
	cmd := exec.Command(path, append(flags, "--headless", "--no-sandbox", "--no-first-run", "--remote-debugging-port=0", "--user-data-dir="+dir,
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions", "--no-proxy-server", "--password-store=basic",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", page)...)
	require.NoError(t, cmd.Start())
	b := &Browser{Kill: sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})}
	t.Cleanup(func() {
		b.Kill()
		Eventually(t, "the browser's folder is removed", func() bool { return os.RemoveAll(dir) == nil })
	})
	Eventually(t, "the browser listens", func() bool {
		text, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		port, socket, _ := strings.Cut(string(text), "\n")
		b.URL, b.Socket = "http://127.0.0.1:"+port, "ws://127.0.0.1:"+port+socket
		return socket != ""
	})
	return b
}
