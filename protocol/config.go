package protocol

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// Config configures a Server. The zero value is a headless browser with every
// shipped wave, that reads and writes no file.
type Config struct {
	// BrowserPath is the browser to launch. By default Chrome, Chromium or Edge is looked for.
	BrowserPath string
	// ShowWindow launches the browser with a window.
	ShowWindow bool
	// Viewport is the size of a page, such as "1280x720".
	Viewport string
	// StartURL is opened in a session's first tab, when a call first needs a page.
	StartURL string
	// CDPEndpoint is a running browser to attach to, instead of launching one.
	CDPEndpoint string
	// Providers are fleets to take browsers from, instead of launching them.
	Providers []Provider

	// Firewall adds to what is redacted.
	Firewall firewall.Policy
	// AllowHosts, if not empty, are the only hosts that the browser may reach. DenyHosts wins over it.
	// Both take patterns such as "example.com", "*.example.com", "127.0.0.1:8080" and "10.0.0.0/8".
	AllowHosts, DenyHosts []string
	// Proxy is the URL of an upstream proxy. Proxies are others, which a session may choose by name.
	Proxy   string
	Proxies map[string]string

	// Secrets are what an agent may fill in without seeing it.
	Secrets []Secret
	// Profile names the sign-ins, saved by `seawall login`, that a session starts with.
	Profile string
	// ProfileDir is where profiles are kept. The default is under the user's config folder.
	ProfileDir string

	// Waves narrows the shipped waves to those named.
	Waves []string
	// ExtraWaves are the embedder's own tools.
	ExtraWaves []Wave
	// UnsafeEvaluate registers browser_evaluate, with which an agent can get any secret past the firewall.
	UnsafeEvaluate bool

	// OutputDir is where HARs are saved, UploadDir where uploads are read, and DownloadDir
	// where downloads land, unread by the firewall. Each is off unless set.
	OutputDir, UploadDir, DownloadDir string
	// AuditLog is a file that gets one hash-chained line for each call.
	AuditLog string
	// MaxSessions bounds the sessions that are open at once. The default is 32.
	MaxSessions int

	// Log gets JSON lines that have passed the firewall. The default is none.
	Log io.Writer
	// LogLevel is "debug", "info", "warn" (the default), "error" or "off".
	LogLevel string
}

// Provider is a CDP endpoint of a browser fleet. Its browsers are outside the
// proxy that enforces AllowHosts and DenyHosts; docs/network.md says what that leaves open.
type Provider struct {
	Name        string
	URL         string // treated as a secret
	MaxSessions int    // 0 is no limit
	Priority    int    // the lowest is tried first
}

// check refuses settings that contradict each other, and fills in defaults.
func (c *Config) check() error {
	remote := c.CDPEndpoint != "" || len(c.Providers) > 0
	switch {
	case c.UnsafeEvaluate && (len(c.Secrets) > 0 || c.Profile != ""):
		return errors.New("--unsafe-evaluate cannot be combined with secrets or a profile: a script could encode them past the firewall")
	case c.CDPEndpoint != "" && len(c.Providers) > 0:
		return errors.New("--cdp-endpoint cannot be combined with providers; list the endpoint as one of them")
	case remote && (c.Profile != "" || c.Proxy != "" || len(c.Proxies) > 0 || c.UploadDir != "" || c.DownloadDir != ""):
		return errors.New("a profile, a proxy, --upload-dir and --download-dir need a browser that seawall launches, not --cdp-endpoint or providers")
	case c.StartURL != "" && c.StartURL != "about:blank" && page.OriginOf(c.StartURL) == "":
		return errors.New("the URL to start at must begin with http:// or https://")
	case c.MaxSessions < 0:
		return errors.New("max_sessions cannot be negative")
	case c.MaxSessions == 0:
		c.MaxSessions = 32
	}
	if _, _, err := parseViewport(c.Viewport); err != nil {
		return err
	}
	if c.Proxy != "" {
		if err := netguard.CheckUpstream(c.Proxy); err != nil {
			return fmt.Errorf("--proxy: %w", err)
		}
	}
	for name, address := range c.Proxies {
		if err := netguard.CheckUpstream(address); err != nil {
			return fmt.Errorf("proxy %s: %w", name, err)
		}
	}
	if err := c.checkProfile(); err != nil {
		return err
	}
	return c.checkFolders()
}

func (c *Config) checkProfile() error {
	if c.ProfileDir == "" {
		c.ProfileDir, _ = profile.DefaultRoot() // with no home there is no profile to find
	}
	if c.Profile == "" {
		return nil
	}
	return profile.Check(c.ProfileDir, c.Profile)
}

// checkFolders resolves the folders, so that later checks compare real paths.
func (c *Config) checkFolders() error {
	for flag, dir := range map[string]*string{"--output-dir": &c.OutputDir, "--upload-dir": &c.UploadDir, "--download-dir": &c.DownloadDir} {
		if *dir == "" {
			continue
		}
		path, err := filepath.Abs(*dir)
		if err == nil && dir != &c.UploadDir {
			err = os.MkdirAll(path, 0o700)
		}
		if err == nil {
			*dir, err = filepath.EvalSymlinks(path)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	within := func(inner, outer string) bool {
		relative, err := filepath.Rel(outer, inner)
		return inner != "" && outer != "" && err == nil && filepath.IsLocal(relative)
	}
	for _, other := range []string{c.OutputDir, c.UploadDir} {
		if within(c.DownloadDir, other) || within(other, c.DownloadDir) {
			return errors.New("--download-dir may not overlap --upload-dir or --output-dir: the firewall does not read downloads")
		}
	}
	return nil
}

func parseViewport(size string) (width, height int, err error) {
	if size == "" {
		return 0, 0, nil
	}
	var rest string
	count, _ := fmt.Sscanf(strings.ToLower(size), "%dx%d%s", &width, &height, &rest)
	if count != 2 || min(width, height) < 100 || max(width, height) > 4096 {
		return 0, 0, errors.New("viewport is a width and a height from 100 to 4096, such as 1280x720")
	}
	return width, height, nil
}

// teach has the firewall know the credentials in configured URLs.
func (c *Config) teach(engine *redact.Engine) {
	addresses := []string{c.CDPEndpoint, c.Proxy}
	for _, p := range c.Providers {
		addresses = append(addresses, p.URL)
	}
	for _, address := range c.Proxies {
		addresses = append(addresses, address)
	}
	for _, address := range addresses {
		u, err := url.Parse(address)
		if err != nil {
			continue
		}
		if password, ok := u.User.Password(); ok {
			engine.Know(password)
		}
		engine.Learner("").URL(address)
		parts := append(strings.Split(u.Path, "/"), u.User.Username())
		for name, values := range u.Query() {
			if parts = append(parts, values...); engine.SensitiveName(name) {
				engine.Know(values[0])
			}
		}
		for _, part := range parts {
			if redact.TokenLike(part) {
				engine.Know(part)
			}
		}
	}
}

func (c *Config) browserOptions(policy *netguard.Policy) browser.Options {
	o := browser.Options{Path: c.BrowserPath, ShowWindow: c.ShowWindow, Endpoint: c.CDPEndpoint, Policy: policy, DownloadDir: c.DownloadDir}
	for _, p := range c.Providers {
		o.Providers = append(o.Providers, browser.Provider{Name: p.Name, URL: p.URL, MaxSessions: p.MaxSessions, Priority: p.Priority})
	}
	return o
}
