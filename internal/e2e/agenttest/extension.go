package agenttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/extension"
)

// ThroughExtension reports whether New and Shared use the extension, as `make test-extension` has them do.
func ThroughExtension() bool { return os.Getenv("SEAWALL_TEST_EXTENSION") != "" }

// NotThroughExtension leaves a test out of `make test-extension`, for a difference that docs/extension.md lists.
func NotThroughExtension(t testing.TB, difference string) {
	t.Helper()
	if ThroughExtension() {
		t.Skip("in a person's own browser, " + difference)
	}
}

// OwnBrowser is a person's Chromium that has loaded the extension. It resolves no name but localhost.
type OwnBrowser struct {
	// Pairing is the file for Config.ExtensionPairing.
	Pairing string
	// Extension and Data are the folders of the extension and of the browser.
	Extension, Data string
	// Display, as DISPLAY=:1, gives the browser a window there. Without one it is headless.
	Display string
	// Stop ends the browser at once.
	Stop func()

	t testing.TB
}

// NewOwnBrowser pairs and unpacks the extension. Start runs the browser.
func NewOwnBrowser(t testing.TB) *OwnBrowser {
	t.Helper()
	dir, err := os.MkdirTemp("", "own") // not t.TempDir, which fails if a helper process still writes
	require.NoError(t, err)
	b := &OwnBrowser{t: t, Pairing: filepath.Join(dir, "seawall", "extension.json"), Extension: filepath.Join(dir, "extension"), Data: filepath.Join(dir, "data"), Stop: func() {}}
	t.Cleanup(func() {
		b.Stop()
		for tries := 0; os.RemoveAll(dir) != nil && tries < 100; tries++ {
			time.Sleep(50 * time.Millisecond)
		}
	})
	pairing, err := extension.Pair(b.Pairing)
	require.NoError(t, err)
	require.NoError(t, extension.Unpack(b.Extension, &pairing))
	return b
}

// Start runs the browser, with no debugging port unless args give one. They may end in a page to open.
func (b *OwnBrowser) Start(args ...string) {
	if b.Display == "" {
		args = append([]string{"--headless"}, args...)
	}
	cmd := exec.Command(FullBrowser(b.t), append([]string{
		"--no-sandbox", "--no-first-run", "--user-data-dir=" + b.Data, "--load-extension=" + b.Extension, "--window-size=1280,860",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server", "--password-store=basic",
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI", "--hide-crash-restore-bubble",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost",
	}, args...)...)
	if b.Display != "" {
		cmd.Env = append(os.Environ(), b.Display)
	}
	require.NoError(b.t, cmd.Start())
	b.Stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}
