// Package launch finds and starts a browser that is driven over a pipe: it
// opens no debugging port, and exits when this process does.
package launch

import (
	"crypto/x509"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
)

// Options says how to start a browser.
type Options struct {
	Path       string // "" looks for one
	ShowWindow bool
	DataDir    string              // "" makes a temporary profile
	Proxy      string              // "" dials directly
	Flags      []string            // added last
	Trusted    []*x509.Certificate // besides the system's
}

// Process is a running browser.
type Process struct {
	Transport cdp.Transport

	cmd     *exec.Cmd
	exited  chan struct{}
	stderr  *tail
	cleanup func()
}

var flags = []string{
	"--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-default-browser-check",
	// A frame of another site cannot hang its page. Only the headless shell needs to be told.
	"--site-per-process",
	// No traffic of the browser's own.
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
	"--disable-default-apps", "--disable-extensions", "--disable-component-extensions-with-background-pages",
	"--disable-breakpad", "--disable-client-side-phishing-detection", "--disable-field-trial-config", "--metrics-recording-only",
	// A screenshot can hold the page still only if nothing moves off the main thread.
	"--disable-threaded-animation", "--disable-smooth-scrolling",
	// Tabs in the background keep working, and nothing waits for a person.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-hang-monitor", "--disable-prompt-on-repost", "--disable-search-engine-choice-screen", "--hide-crash-restore-bubble",
	"--password-store=basic", "--use-mock-keychain", "--mute-audio", "--force-color-profile=srgb",
	// A page from the back-forward cache would come back without a load event.
	"--disable-back-forward-cache", "--disable-auto-reload",
	"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,HttpsUpgrades,PaintHolding,Prerender2," +
		"WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
}

// OrdinaryWindow are the flags for a window that only a person uses. The debugging pipe sets navigator.webdriver,
// for which some sign-in providers refuse a browser. The second flag hides the warning bar that the first brings up.
var OrdinaryWindow = []string{"--disable-blink-features=AutomationControlled", "--test-type"}

// ProxyBypass sends loopback traffic through the proxy too.
const ProxyBypass = "<-loopback>"

// Start runs a browser.
func Start(o Options) (*Process, error) {
	path, err := Find(o.Path)
	if err != nil {
		return nil, err
	}
	p := &Process{exited: make(chan struct{}), stderr: &tail{}, cleanup: func() {}}
	if o.DataDir == "" {
		if o.DataDir, p.cleanup, err = tempProfile(); err != nil {
			return nil, fmt.Errorf("making the browser's profile: %w", err)
		}
	}
	trustFlags, err := trust(o.DataDir, o.Trusted)
	if err != nil {
		p.cleanup()
		return nil, fmt.Errorf("giving the browser its certificates: %w", err)
	}
	p.cmd = exec.Command(path, append(o.args(), trustFlags...)...)
	// A crash dump holds the page's memory, so it stays with the profile.
	p.cmd.Env = append(environment(os.Environ()), "BREAKPAD_DUMP_LOCATION="+filepath.Join(o.DataDir, "Crashes"))
	p.cmd.Stderr = p.stderr
	p.cmd.WaitDelay = 200 * time.Millisecond // helpers of the browser hold stderr open a little longer
	if err := p.start(); err != nil {
		p.cleanup()
		return nil, fmt.Errorf("starting the browser: %w", err)
	}
	fault.Go(func() {
		defer close(p.exited)
		_ = p.cmd.Wait()
	}, nil)
	return p, nil
}

func (o Options) args() []string {
	args := append(slices.Clone(flags), "--user-data-dir="+o.DataDir)
	if !o.ShowWindow {
		args = append(args, "--headless", "--hide-scrollbars")
	}
	if o.Proxy != "" {
		args = append(args, "--proxy-server="+o.Proxy, "--proxy-bypass-list="+ProxyBypass,
			// The full browser reads the first of these, and the headless shell the second.
			"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to run as root with its sandbox
	}
	return append(args, o.Flags...)
}

func (p *Process) start() error {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirIn.Close()
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		_ = ourOut.Close()
		return err
	}
	defer theirOut.Close()
	p.Transport = cdp.Pipe(ourIn, ourOut)
	if err = inherit(p.cmd, theirIn, theirOut); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		_ = p.Transport.Close()
	}
	return err
}

// PID is the browser's process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Wait gives the browser some time to exit by itself.
func (p *Process) Wait(timeout time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(timeout):
	}
}

// Stop kills what is left of the browser after the grace period, and removes a
// temporary profile.
func (p *Process) Stop(grace time.Duration) {
	p.Wait(grace)
	kill(p.cmd.Process)
	<-p.exited
	p.cleanup()
}

// Stderr is the end of what the browser wrote to stderr.
func (p *Process) Stderr() string { return p.stderr.String() }

// environment keeps what a browser needs. Ours may hold secrets.
func environment(all []string) []string {
	names := strings.Fields(`PATH HOME USER LOGNAME LANG LANGUAGE TZ TMPDIR TEMP TMP DISPLAY WAYLAND_DISPLAY XAUTHORITY
		DBUS_SESSION_BUS_ADDRESS LD_LIBRARY_PATH FONTCONFIG_PATH FONTCONFIG_FILE CHROME_DEVEL_SANDBOX SYSTEMROOT SYSTEMDRIVE WINDIR
		USERPROFILE APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86)`)
	kept := []string{}
	for _, entry := range all {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		if slices.Contains(names, name) || strings.HasPrefix(name, "LC_") || strings.HasPrefix(name, "XDG_") {
			kept = append(kept, entry)
		}
	}
	return kept
}

// tail keeps the last lines written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, b...)
	if len(t.text) > 600 {
		_, whole, _ := strings.Cut(string(t.text[len(t.text)-600:]), "\n")
		t.text = []byte(whole)
	}
	return len(b), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}
