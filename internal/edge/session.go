package edge

import (
	"context"
	"sync"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/vault"
)

// Browser is what a tabs.Browser is underneath. It holds only a function, so
// that fmt finds nothing raw in it, even where it cannot call a Format method.
type Browser struct{ session func() *Session }

// Session returns the session behind the handle.
func (b *Browser) Session() *Session { return b.session() }

// Session is a browser session with its firewall and what it may use.
type Session struct {
	Raw       *browser.Session
	Secrets   *vault.Session
	UploadDir string
	// OnClose runs after the session has closed. It is nil for a server's session, which only the server closes.
	OnClose func()
	// OnPage, if set, gets each page that is read for the caller.
	OnPage func(*page.Page)

	engine *redact.Engine
	handle Browser

	lastFile openDocument // like the browser, for one caller at a time

	mu    sync.Mutex
	tabs  map[string]*Tab // by id, so that a tab always has the same handle
	usage Usage
}

// Handle returns the value that package tabs hands out.
func (s *Session) Handle() *Browser { return &s.handle }

// Engine is the session's firewall.
func (s *Session) Engine() *redact.Engine { return s.engine }

// Close ends the session and all that it started.
func (s *Session) Close() { s.Raw.Close() }

// LearnFromUsedTab teaches the firewall the fields of the tab that the present call used last, if any.
func (s *Session) LearnFromUsedTab(ctx context.Context) error {
	return GuardError(s, func() error {
		if tab := s.UsedTab(); tab != nil {
			return read.Learn(ctx, tab)
		}
		return nil
	})
}

// TabCount is the number of open tabs.
func (s *Session) TabCount() int { return s.Raw.TabCount() }

// Provider names the fleet that the session's browser came from, or is "".
func (s *Session) Provider() string { return s.Raw.Provider() }

// SharesSignIns reports whether the session works in a person's own browser, with their cookies and storage.
func (s *Session) SharesSignIns() bool { return s.Raw.IsPersons() }

// RecoveryTime bounds Recover.
const RecoveryTime = browser.RecoveryTime

// Recover runs after a call failed with err, so that the next call works.
func (s *Session) Recover(call context.Context, err error) {
	s.mu.Lock()
	tab := s.usage.tab
	s.mu.Unlock()
	s.Raw.Recover(call, tab, err)
}
