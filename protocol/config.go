package protocol

import (
	"errors"
	"fmt"
	"io"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/vault"
	"github.com/seawall/seawall/tabs"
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
	// AutoConnect attaches to the user's running Chrome, whose remote debugging switch must be on.
	AutoConnect bool
	// Extension uses the user's own browser, through the extension that `seawall extension unpack` writes.
	// ExtensionPairing is the file in which that command keeps the pairing, if it is not the usual one.
	Extension        bool
	ExtensionPairing string
	// Providers are fleets to take browsers from, instead of launching them.
	Providers []Provider

	// Firewall adds to what is redacted.
	Firewall firewall.Policy
	// SharedFirewall, if set, is the server's firewall, and Firewall must be empty. Every session redacts what
	// it knows. What local sessions learn is added to it; what a session over HTTP learns stays with that session.
	SharedFirewall *firewall.Firewall
	// AllowHosts, if not empty, are the only hosts that the browser may reach. DenyHosts wins over it.
	// Both take patterns such as "example.com", "*.example.com", "127.0.0.1:8080" and "10.0.0.0/8".
	AllowHosts, DenyHosts []string
	// Proxy is the URL of an upstream proxy. Proxies are others, which a session may choose by name.
	Proxy   string
	Proxies map[string]string
	// ProxyBypass lists the hosts that are reached without a proxy, as NO_PROXY does.
	ProxyBypass []string
	// ProxyFromEnvironment lets HTTPS_PROXY, HTTP_PROXY and ALL_PROXY stand in for an empty Proxy, and NO_PROXY for an empty ProxyBypass.
	ProxyFromEnvironment bool
	// CAFile holds certificates that a launched browser trusts besides the system's.
	CAFile string

	// Secrets are what an agent may fill in without seeing it.
	Secrets []Secret
	// Profile names the sign-ins, saved by `seawall login`, that a session starts with.
	Profile string
	// ProfileDir is where profiles are kept. The default is under the user's config folder.
	ProfileDir string

	// Approve says what needs a person's approval. Approver, if set, is asked for it. Otherwise that
	// is the user of an MCP client that supports elicitation, or else whoever watches the console.
	Approve  Approve
	Approver Approver
	// Console, if set, serves the page on which a person watches, approves and takes over. See [Server.ConsoleURL].
	Console *Console

	// Waves narrows the shipped waves to those named.
	Waves []string
	// ExtraWaves are the embedder's own tools.
	ExtraWaves []Wave
	// UnsafeEvaluate registers browser_evaluate, with which an agent can get any secret past the firewall.
	UnsafeEvaluate bool

	// OutputDir is where HARs are saved, UploadDir where uploads are read, and DownloadDir
	// where downloads land, unread by the firewall. Each is off unless set.
	OutputDir, UploadDir, DownloadDir string
	// KnowledgeDir is where sites are remembered and flows are kept. It registers browser_knowledge and browser_run_flow.
	KnowledgeDir string
	// AuditLog is a file that gets one hash-chained line for each call, and for each refusal.
	AuditLog string
	// MaxSessions bounds the sessions that are open at once. The default is 32.
	MaxSessions int
	// MaxSessionsPerKey bounds those of one key. By default a key may open more than one
	// until three quarters of MaxSessions are open; the rest is kept for keys that have none.
	MaxSessionsPerKey int

	// Log gets JSON lines that have passed the firewall. The default is none.
	Log io.Writer
	// LogLevel is "debug", "info", "warn" (the default), "error" or "off".
	LogLevel string
}

// Provider is where a fleet hands out browsers.
type Provider = tabs.Provider

// Format prints the configuration without the credentials that its URLs may hold.
func (c Config) Format(f fmt.State, verb rune) {
	type config Config // has no Format method
	c.StartURL, c.CDPEndpoint, c.Proxy = edge.PrintableURL(c.StartURL), edge.PrintableURL(c.CDPEndpoint), edge.PrintableURL(c.Proxy)
	proxies := map[string]string{}
	for name, address := range c.Proxies {
		proxies[name] = edge.PrintableURL(address)
	}
	c.Proxies = proxies
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), config(c))
}

// check refuses wrong settings that only a server has. edge.NewHost checks the rest.
func (c *Config) check() error {
	switch {
	case c.UnsafeEvaluate && (len(c.Secrets) > 0 || c.Profile != ""):
		return errors.New("--unsafe-evaluate cannot be combined with secrets or a profile: a script could encode them past the firewall")
	case c.UnsafeEvaluate && c.Extension:
		return errors.New("--unsafe-evaluate cannot be combined with --extension: a script could encode the person's credentials past the firewall")
	case c.StartURL != "" && c.StartURL != "about:blank" && page.OriginOf(c.StartURL) == "":
		return errors.New("the URL to start at must begin with http:// or https://")
	case c.MaxSessions < 0:
		return errors.New("max_sessions cannot be negative")
	case c.MaxSessionsPerKey < 0:
		return errors.New("--max-sessions-per-key cannot be negative")
	}
	return nil
}

func (c *Config) host() edge.Config {
	return edge.Config{
		BrowserPath: c.BrowserPath, ShowWindow: c.ShowWindow, Viewport: c.Viewport, CDPEndpoint: c.CDPEndpoint,
		AutoConnect: c.AutoConnect, Extension: c.Extension, ExtensionPairing: c.ExtensionPairing,
		Providers: edge.ConvertAll[browser.Provider](c.Providers), Secrets: edge.ConvertAll[vault.Entry](c.Secrets),
		Firewall: redact.Policy(c.Firewall), SharedEngine: edge.EngineOf(c.SharedFirewall),
		AllowHosts: c.AllowHosts, DenyHosts: c.DenyHosts, AskForHosts: c.Approve.Hosts, Proxy: c.Proxy, Proxies: c.Proxies, Profile: c.Profile, ProfileDir: c.ProfileDir,
		ProxyBypass: c.ProxyBypass, ProxyFromEnvironment: c.ProxyFromEnvironment, CAFile: c.CAFile,
		OutputDir: c.OutputDir, UploadDir: c.UploadDir, DownloadDir: c.DownloadDir, KnowledgeDir: c.KnowledgeDir,
	}
}
