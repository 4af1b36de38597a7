// Package tabs gives a Go program a browser whose pages it reads only through
// the credential firewall. Packages a11y and capture work on its tabs.
//
// For MCP tools, secrets, profiles and an audit log, use package protocol.
package tabs

import (
	"context"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/redact"
)

// Options configures a Browser. The zero value launches a headless one.
type Options struct {
	// BrowserPath is the browser to launch. By default Chrome, Chromium or Edge is looked for.
	BrowserPath string
	// Firewall adds to what is redacted.
	Firewall firewall.Policy
	// AllowHosts, if not empty, are the only hosts that the browser may reach.
	AllowHosts []string
}

// Browser is one browser session. It and its tabs are for one goroutine at a
// time, and wait as long as their contexts allow.
type Browser struct {
	pool    *browser.Pool
	session *browser.Session
}

// New checks the options. The browser starts with the first tab. Close it.
func New(options Options) (*Browser, error) {
	engine, err := redact.New(redact.Policy(options.Firewall))
	if err != nil {
		return nil, err
	}
	policy, err := netguard.New(netguard.Rules{Allow: options.AllowHosts})
	if err != nil {
		return nil, err
	}
	b := &Browser{}
	if b.pool, err = browser.NewPool(browser.Options{Path: options.BrowserPath, Policy: policy}); err != nil {
		return nil, err
	}
	if b.session, err = b.pool.NewSession(engine, browser.SessionOptions{}); err != nil {
		return nil, err
	}
	return b, nil
}

// NewTab opens a blank tab.
func (b *Browser) NewTab(ctx context.Context) (*Tab, error) {
	tab, err := b.session.NewTab(ctx)
	return (*Tab)(tab), b.session.Redacted(err)
}

// Close stops the browser.
func (b *Browser) Close() error {
	b.session.Close()
	b.pool.Close()
	return nil
}

// Tab is a page of a Browser.
type Tab browser.Tab

// Navigate opens an http or https URL, and waits for it to load.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	tab := (*browser.Tab)(t)
	return tab.Session().Redacted(tab.Navigate(ctx, url))
}

// Close closes the tab.
func (t *Tab) Close(ctx context.Context) error {
	tab := (*browser.Tab)(t)
	return tab.Session().Redacted(tab.Close(ctx))
}
