package edge

import (
	"context"
	"maps"

	"github.com/seawall/seawall/internal/chrome/browser"
)

// Tab is what a tabs.Tab is underneath. Like Browser, it holds nothing that fmt can print.
type Tab struct{ state func() *tabState }

type tabState struct {
	session *Session
	id      string
	raw     *browser.Tab // guarded by the session's lock; a crashed tab is replaced under the same id
}

// Tab returns the handle of a raw tab.
func (s *Session) Tab(raw *browser.Tab) *Tab {
	id := raw.ID()
	s.mu.Lock()
	defer s.mu.Unlock()
	tab := s.tabs[id]
	if tab == nil {
		maps.DeleteFunc(s.tabs, func(_ string, old *Tab) bool { return old.state().raw.Closed() })
		state := &tabState{session: s, id: id}
		tab = &Tab{func() *tabState { return state }}
		s.tabs[id] = tab
	}
	tab.state().raw = raw
	return tab
}

// Use is Tab, and records that the present call is about this tab.
func (s *Session) Use(raw *browser.Tab) *Tab {
	s.note(func(u *Usage) { u.tab = raw })
	return s.Tab(raw)
}

// UsedTab returns the open tab that the present call used last, or nil.
func (s *Session) UsedTab() *browser.Tab {
	if tab := s.Usage().tab; tab != nil && !tab.Closed() {
		return tab
	}
	return nil
}

// ID names the tab.
func (t *Tab) ID() string { return t.state().id }

// Session is the session that the tab belongs to.
func (t *Tab) Session() *Session { return t.state().session }

// Raw returns the raw tab as it was last seen. It may have crashed or closed since.
func (t *Tab) Raw() *browser.Tab {
	state := t.state()
	state.session.mu.Lock()
	defer state.session.mu.Unlock()
	return state.raw
}

// Resolve returns the raw tab, ready for use. It reports a crash once, and after that returns the blank tab that took its place.
func (t *Tab) Resolve(ctx context.Context) (*browser.Tab, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s := t.Session()
	raw, err := s.Raw.Tab(ctx, t.ID())
	if err == nil {
		s.Use(raw)
	}
	return raw, err
}

// OnTab is Guard for work on a tab.
func OnTab[T any](ctx context.Context, t *Tab, work func(*browser.Tab) (T, error)) (T, error) {
	return Guard(t.Session(), "", func() (result T, err error) {
		raw, err := t.Resolve(ctx)
		if err != nil {
			return result, err
		}
		return work(raw)
	})
}
