package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
)

// Tab is a page with its frames and workers.
type Tab struct {
	session *Session
	main    *Target

	// Guarded by the session's lock.
	id          string
	opener      *Tab
	nav         navState
	dialogs     dialogState
	chooser     *Chooser     // the file chooser that the current action opened
	drag        gjson.Result // the drag that the current action started
	capture     *Capture
	cast        *screencast // set while a person has taken over
	metrics     *cdp.Reply  // for Zoom
	broken      bool        // it crashed or hung, and is replaced at its next use
	lastTimeout time.Time   // when it was last too slow for a call
}

// ID names the tab for the agent.
func (t *Tab) ID() string {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.id
}

// Session is the session that the tab belongs to.
func (t *Tab) Session() *Session { return t.session }

// Main is the tab's top-level target.
func (t *Tab) Main() *Target { return t.main }

// URL is the tab's raw address.
func (t *Tab) URL() string {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.nav.url
}

// Closed reports whether the tab is gone.
func (t *Tab) Closed() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.main.gone
}

// Active reports whether calls that name no tab go to this one.
func (t *Tab) Active() bool {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.session.tabs.active == t
}

// Frames returns the tab's page and cross-site frames, parents first, and a
// number that changes whenever any frame gets a new document.
func (t *Tab) Frames() ([]*Target, int) {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	return t.session.targets.frames(t.main), t.nav.commits
}

// addTabLocked makes a tab of a new page.
func (s *Session) addTabLocked(t *Target, info gjson.Result) {
	address, openerID := info.Get("url").Str, info.Get("openerId")
	tab := &Tab{session: s, main: t, id: s.tabs.nextID(), nav: navState{mainFrame: t.ID, url: address, loads: map[string]load{}}}
	t.tab = tab
	if strings.HasPrefix(address, "devtools:") || strings.HasPrefix(address, "chrome-extension:") {
		return // an attached browser's own windows
	}
	if tab.opener = s.tabs.byTarget(openerID.Str); tab.opener != nil {
		tab.capture = tab.opener.capture
	}
	if openerID.Exists() && s.tabs.isFull() {
		t.conn.root.Send(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.ID)})
		s.events.record(&Event{Kind: KindPopup, Text: "closed at once: the session has too many tabs"}, nil)
		return
	}
	s.tabs.add(tab)
	if tab.opener != nil || s.tabs.active.dialogs.acting { // a link opened with a modifier key has no opener
		s.events.record(&Event{Kind: KindPopup}, t)
		tab.nav.expect(t.ID, s.order.next(), popupTimeout)
	}
	if openerID.Exists() && !s.can.browserTarget {
		tab.joinLatePopupLocked()
	}
}

// Tabs lists the open tabs, oldest first.
func (s *Session) Tabs(ctx context.Context) ([]*Tab, error) {
	if err := s.Connect(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tabs.open), nil
}

// Tab returns the tab with that id. For "" it is the active tab, opened if there is none.
func (s *Session) Tab(ctx context.Context, id string) (*Tab, error) {
	if err := s.Connect(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	tab, crashErr := s.tabs.active, s.crashErr
	s.crashErr = nil
	if id != "" {
		tab = s.tabs.byID(id)
	}
	broken := tab != nil && tab.broken
	s.mu.Unlock()
	switch {
	case crashErr != nil:
		return nil, crashErr
	case broken:
		return s.replace(ctx, tab)
	case tab != nil:
		return tab, nil
	case id != "" && !s.can.browserTarget:
		return nil, fault.New(fault.NoSuchTab, "No tab has that id. The person can take a tab back, and their browser does so with one that shows "+
			"an embedded PDF, a browser page or another extension's frame. browser_tab_list shows those that are left.")
	case id != "":
		return nil, fault.New(fault.NoSuchTab, "No tab has that id. browser_tab_list shows the open ones.")
	}
	return s.NewTab(ctx)
}

// NewTab opens a blank tab and makes it the active one. With no room it waits
// a moment, since a popup may be about to close.
func (s *Session) NewTab(ctx context.Context) (*Tab, error) {
	if !s.awaitFor(ctx, time.Second, func() bool { return !s.tabs.isFull() }) {
		return nil, fault.New(fault.Limit, "A session holds at most %d tabs. Close one with browser_tab_close.", MaxTabs)
	}
	tab, err := s.open(ctx)
	if err == nil {
		s.update(func() { s.tabs.active, s.crashErr = tab, nil })
	}
	return tab, err
}

// open makes a blank tab. The browser may give it a spare process that died with another page, so a crash gets a second try.
func (s *Session) open(ctx context.Context) (*Tab, error) {
	tab, err := s.create(ctx)
	if errors.Is(err, errCrashed) && tab.Close(ctx) == nil {
		return s.create(ctx)
	}
	return tab, err
}

func (s *Session) create(ctx context.Context) (*Tab, error) {
	c, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	created, err := c.root.Call(ctx, proto.TargetCreateTarget{URL: "about:blank", BrowserContextID: s.contextID})
	if err != nil {
		return nil, err
	}
	var tab *Tab
	err = s.await(ctx, func() bool {
		tab = s.tabs.byTarget(created.Get("targetId").Str)
		return tab != nil || c.conn.Closed()
	})
	if tab == nil {
		return nil, cmp.Or(err, cdp.ErrClosed)
	}
	// Navigating before the page has answered the requests of enableLocked can crash it.
	return tab, tab.main.Do(ctx, proto.RuntimeEvaluate{Expression: "0"})
}

// Select makes the tab the active one.
func (t *Tab) Select(ctx context.Context) error {
	t.session.update(func() { t.session.tabs.active = t })
	return t.main.Do(ctx, proto.PageBringToFront{})
}

// Close closes the tab, whatever its beforeunload handler wants.
func (t *Tab) Close(ctx context.Context) error {
	t.session.update(func() { t.nav.byAgent = true })
	// The browser ignores a close that coincides with a navigation, so repeat it until the tab is gone.
	for !t.Closed() {
		err := t.main.conn.root.Do(ctx, proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.main.ID)})
		if err != nil && !cdp.Refused(err) {
			return err
		}
		t.session.awaitFor(ctx, 2*time.Second, func() bool { return t.main.gone })
	}
	return nil
}

// Origin is the origin of the last web page in the tab, or else in its opener.
func (t *Tab) Origin() string {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	if t.main.origin == "" && t.opener != nil {
		return t.opener.main.origin
	}
	return t.main.origin
}

// Current is the active tab, or nil.
func (s *Session) Current() *Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tabs.active
}

// TabsOpened is the number in the id of the newest tab that the session has had.
func (s *Session) TabsOpened() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tabs.lastID
}

// TabCount is how many tabs are open.
func (s *Session) TabCount() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.tabs.open)
}
