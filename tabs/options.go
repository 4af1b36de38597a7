package tabs

import (
	"fmt"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/vault"
)

// Options configures a Browser. The zero value launches a headless one, which reads and writes no file.
type Options struct {
	// BrowserPath is the browser to launch. By default Chrome, Chromium or Edge is looked for.
	BrowserPath string
	// ShowWindow launches the browser with a window.
	ShowWindow bool
	// CDPEndpoint is a running browser to attach to, instead of launching one. Its tabs and sign-ins are used.
	CDPEndpoint string
	// AutoConnect attaches to the user's running Chrome, whose remote debugging switch must be on.
	AutoConnect bool
	// Extension uses the user's own browser, through the extension that `seawall extension unpack` writes.
	// ExtensionPairing is the file in which that command keeps the pairing, if it is not the usual one.
	Extension        bool
	ExtensionPairing string
	// Providers are fleets to take a browser from, instead of launching one.
	Providers []Provider

	// Viewport is the size of a page, such as "1280x720".
	Viewport string
	// Locale is a language tag such as "de-DE", and Timezone an IANA name such as "Europe/Berlin".
	Locale, Timezone string
	UserAgent        string

	// Firewall adds to what is redacted.
	Firewall firewall.Policy
	// SharedFirewall, if set, is the browser's firewall, and Firewall must be empty. What the browser
	// learns is then redacted in the rest of the program too, and the other way round.
	SharedFirewall *firewall.Firewall
	// AllowHosts, if not empty, are the only hosts that the browser may reach. DenyHosts wins over it.
	// Both take patterns such as "example.com", "*.example.com", "127.0.0.1:8080" and "10.0.0.0/8".
	AllowHosts, DenyHosts []string
	// Proxy is the URL of an upstream proxy.
	Proxy string
	// ProxyBypass lists the hosts that are reached without a proxy, as NO_PROXY does.
	ProxyBypass []string
	// ProxyFromEnvironment lets HTTPS_PROXY, HTTP_PROXY and ALL_PROXY stand in for an empty Proxy, and NO_PROXY for an empty ProxyBypass.
	ProxyFromEnvironment bool
	// CAFile holds certificates that a launched browser trusts besides the system's.
	CAFile string

	// Secrets are what a step may fill in by name.
	Secrets []Secret
	// Profile names the sign-ins, saved by `seawall login`, that the browser starts with.
	Profile string
	// ProfileDir is where profiles are kept. The default is under the user's config folder.
	ProfileDir string

	// UploadDir is where uploads are read, and DownloadDir where downloads land,
	// unread by the firewall. Each is off unless set.
	UploadDir, DownloadDir string
}

// Format prints the options without the credentials that their URLs may hold.
func (o Options) Format(f fmt.State, verb rune) {
	type options Options // has no Format method
	o.CDPEndpoint, o.Proxy = edge.PrintableURL(o.CDPEndpoint), edge.PrintableURL(o.Proxy)
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), options(o))
}

// Provider is where a fleet hands out browsers: a CDP endpoint or a WebDriver server. Its browsers are outside the
// proxy that enforces AllowHosts and DenyHosts; docs/network.md says what that leaves open.
type Provider struct {
	Name        string
	URL         string // treated as a secret
	MaxSessions int    // 0 is no limit
	Priority    int    // the lowest is tried first

	// WebDriver says that URL is a Selenium Grid or ChromeDriver. Each session then creates a WebDriver session, and deletes it.
	WebDriver bool
	// Capabilities is a JSON object of what to ask that server for. browserName is "chrome" unless it is given.
	Capabilities string
}

// Format prints the provider with only the scheme and host of its URL.
func (p Provider) Format(f fmt.State, verb rune) {
	type provider Provider // has no Format method
	if p.URL = edge.PrintableURL(p.URL); p.Capabilities != "" {
		p.Capabilities = "{…}" // a hosted grid takes its access key there
	}
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), provider(p))
}

func (o Options) config() edge.Config {
	return edge.Config{
		BrowserPath: o.BrowserPath, ShowWindow: o.ShowWindow, Viewport: o.Viewport, CDPEndpoint: o.CDPEndpoint,
		AutoConnect: o.AutoConnect, Extension: o.Extension, ExtensionPairing: o.ExtensionPairing,
		Providers: edge.ConvertAll[browser.Provider](o.Providers), Secrets: edge.ConvertAll[vault.Entry](o.Secrets),
		Firewall: redact.Policy(o.Firewall), SharedEngine: edge.EngineOf(o.SharedFirewall),
		AllowHosts: o.AllowHosts, DenyHosts: o.DenyHosts, Proxy: o.Proxy, ProxyBypass: o.ProxyBypass, ProxyFromEnvironment: o.ProxyFromEnvironment, CAFile: o.CAFile,
		Profile: o.Profile, ProfileDir: o.ProfileDir, UploadDir: o.UploadDir, DownloadDir: o.DownloadDir,
	}
}
