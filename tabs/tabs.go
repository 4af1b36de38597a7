// Package tabs gives a Go program a browser whose pages it reads only through
// the credential firewall.
//
// Start with [New] and [Browser.NewTab]. Package a11y reads a [Tab] and acts on
// it, and package capture takes its screenshots and records its traffic. All
// that the three packages return is redacted, and their errors are [*Error].
// seawall's own tools are built on them.
//
// To give those tools to a model, use package protocol.
package tabs

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

// Browser is one browser session. It and its tabs are for one goroutine at a
// time, and wait as long as their contexts allow.
type Browser edge.Browser

// New checks the options, and reads the secrets among them. The browser starts with the first tab. Close it.
func New(options Options) (*Browser, error) {
	host, err := edge.NewHost(options.config())
	if err != nil {
		return nil, &Error{Code: CodeInvalidArguments, Message: err.Error()}
	}
	// A secret that cannot be read now is tried again when a step needs it, and that step reports the failure.
	_ = host.Vault.Load(context.Background())
	s, err := host.Open(host.Engine, edge.Settings{
		Profile: options.Profile, Locale: options.Locale, Timezone: options.Timezone, UserAgent: options.UserAgent, Adopt: true,
	})
	if err != nil {
		host.Close()
		return nil, edge.RedactError(host.Engine, err)
	}
	s.OnClose = sync.OnceFunc(host.Close)
	return (*Browser)(s.Handle()), nil
}

func (b *Browser) session() *edge.Session { return (*edge.Browser)(b).Session() }

// Format prints the type's name and nothing of the session, under every verb.
func (b Browser) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "tabs.Browser") }

// Close stops the browser. It fails for the browser of a tool call, which belongs to its server.
func (b *Browser) Close() error {
	s := b.session()
	return edge.GuardError(s, func() error {
		if s.OnClose == nil {
			return fault.New(fault.Blocked, "This browser belongs to a server's session. browser_session closes it.")
		}
		defer s.OnClose()
		s.Close()
		return nil
	})
}

// Connect starts the browser if it is not running. A crash is otherwise reported
// once, by the next use of a tab. Connect discards that report, for a caller who
// does not care what the tab showed.
func (b *Browser) Connect(ctx context.Context) error {
	s := b.session()
	return edge.GuardError(s, func() error { return s.Raw.ClearCrashError(ctx) })
}

// NewTab opens a blank tab, and makes it the active one.
func (b *Browser) NewTab(ctx context.Context) (*Tab, error) {
	s := b.session()
	return edge.Guard(s, "", func() (*Tab, error) {
		raw, err := s.Raw.NewTab(ctx)
		if err != nil {
			return nil, err
		}
		return (*Tab)(s.Use(raw)), nil
	})
}

// Tab returns the tab with that id. For "" it returns the active tab, and opens one if there is none.
func (b *Browser) Tab(ctx context.Context, id ID) (*Tab, error) {
	s := b.session()
	return edge.Guard(s, "", func() (*Tab, error) {
		raw, err := s.Raw.Tab(ctx, string(id))
		if err != nil {
			return nil, err
		}
		return (*Tab)(s.Use(raw)), nil
	})
}

// Tabs describes the open tabs, popups included, oldest first.
func (b *Browser) Tabs(ctx context.Context) ([]Info, error) {
	s := b.session()
	return edge.Guard(s, "", func() ([]Info, error) {
		all, err := s.Raw.Tabs(ctx)
		infos := make([]Info, len(all))
		var reads fault.Group
		for i, raw := range all {
			reads.Go(func() { infos[i] = describe(ctx, raw) })
		}
		reads.Wait()
		return infos, err
	})
}

// CheckURL returns the error that [Tab.Navigate] would give for a URL that is malformed or not allowed. It starts no browser.
func (b *Browser) CheckURL(url string) error {
	s := b.session()
	return edge.GuardError(s, func() error {
		_, err := s.Raw.CheckURL(url)
		return err
	})
}

// Redact passes a text of your own through the session's firewall, which learns nothing from it.
func (b *Browser) Redact(text string) string {
	return b.session().Engine().Pass(redact.Options{}).Text(text)
}
