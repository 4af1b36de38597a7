package launch

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Running is a browser of this user's that listens for a debugger.
type Running struct {
	Port uint16
	path string
}

// Endpoint is its WebSocket address. With the switch in chrome://inspect there is no /json/version to ask.
func (r Running) Endpoint() string { return fmt.Sprintf("ws://127.0.0.1:%d%s", r.Port, r.path) }

// FindRunning looks in the data folders of Chrome, Chromium and Edge, where a browser notes its debugging port.
func FindRunning(ctx context.Context) (Running, bool) {
	for _, dir := range dataDirs() {
		text, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort")) // most have none
		lines := strings.Fields(string(text))
		if len(lines) != 2 || !strings.HasPrefix(lines[1], "/devtools/browser") {
			continue
		}
		port, err := strconv.ParseUint(lines[0], 10, 16)
		if err != nil {
			continue
		}
		// The file outlives its browser.
		if conn, err := (&net.Dialer{Timeout: time.Second}).DialContext(ctx, "tcp", "127.0.0.1:"+lines[0]); err == nil {
			_ = conn.Close()
			return Running{uint16(port), lines[1]}, true
		}
	}
	return Running{}, false
}

func dataDirs() (dirs []string) {
	root, err := os.UserConfigDir()
	names := []string{"google-chrome", "google-chrome-beta", "chromium", "microsoft-edge"}
	switch runtime.GOOS {
	case "darwin":
		names = []string{"Google/Chrome", "Google/Chrome Beta", "Chromium", "Microsoft Edge"}
	case "windows":
		root, err = os.UserCacheDir()
		names = []string{"Google/Chrome/User Data", "Google/Chrome Beta/User Data", "Chromium/User Data", "Microsoft/Edge/User Data"}
	}
	if err != nil {
		return nil
	}
	for _, name := range names {
		dirs = append(dirs, filepath.Join(root, name))
	}
	return dirs
}
