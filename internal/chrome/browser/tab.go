package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/cdp"
	"github.com/seawall/seawall/internal/fault"
)

// MaxTabs bounds the tabs of a session. Popups past it are closed.
const MaxTabs = 20

// Tab is a page with its frames and workers.
type Tab struct {
	session *Session
	main    *Target

	// Guarded by the session's lock.
	id         string
	opener     *Tab
	url        string
	status     int
	failure    error     // of the last navigation
	commits    int       // of any frame
	movedAt    int64     // when the main frame last navigated
	replacedAt int64     // when it last got a new document
	sparedAt   time.Time // when it was last too slow for a call
	parsedAt   time.Time
	broken     bool // crashed or hung: replaced at its next use
	loads      map[string]load
	finished   int // requests and loads, so that Settle can tell whether one just ended
	acting     bool
	leaving    bool
	answer     Answer
	answerBy   time.Time
	chooser    *Chooser
	drag       gjson.Result
	capture    *Capture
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
	return t.url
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
	return t.session.active == t
}

// Frames returns the tab's page and cross-site frames, parents first, and a
// number that changes whenever any frame gets a new document.
func (t *Tab) Frames() ([]*Target, int) {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	frames := []*Target{t.main}
	for i := 0; i < len(frames); i++ {
		for other := range t.session.targets {
			if other.Parent == frames[i] && other.isFrame() && !other.crashed {
				frames = append(frames, other)
			}
		}
	}
	return frames, t.commits
}

func (s *Session) addTab(t *Target, info gjson.Result) {
	s.lastTab++
	tab := &Tab{session: s, main: t, id: "t" + strconv.Itoa(s.lastTab), url: info.Get("url").Str, loads: map[string]load{}}
	t.tab = tab
	if strings.HasPrefix(tab.url, "devtools:") || strings.HasPrefix(tab.url, "chrome-extension:") {
		return // windows of an attached browser's own
	}
	for _, other := range s.tabs {
		if other.main.ID == info.Get("openerId").Str {
			tab.opener, tab.capture = other, other.capture
		}
	}
	if info.Get("openerId").Exists() && len(s.tabs) >= MaxTabs {
		t.conn.root.Send(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.ID)})
		s.record(&Event{Kind: KindPopup, Text: "closed at once: the session has too many tabs"}, nil)
		return
	}
	s.tabs = append(s.tabs, tab)
	if s.active == nil {
		s.active = tab
	}
	if tab.opener != nil || s.active.acting { // a link opened with a modifier key has no opener
		s.record(&Event{Kind: KindPopup}, t)
		tab.loads[t.ID] = load{at: s.tick(), expected: time.Now().Add(popupPatience)}
	}
	if tab.opener != nil && tab.opener.acting && s.active == tab.opener {
		s.active = tab
	}
}

func (s *Session) removeTab(tab *Tab) {
	s.tabs = slices.DeleteFunc(s.tabs, func(other *Tab) bool { return other == tab })
	if s.active == tab {
		s.active = nil
		if slices.Contains(s.tabs, tab.opener) {
			s.active = tab.opener
		} else if len(s.tabs) > 0 {
			s.active = s.tabs[len(s.tabs)-1]
		}
	}
	for _, other := range s.tabs {
		if other.opener == tab {
			other.opener = tab.opener
		}
	}
}

// Tabs lists the open tabs, oldest first.
func (s *Session) Tabs(ctx context.Context) ([]*Tab, error) {
	if err := s.Connect(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tabs), nil
}

// Tab returns the tab with that id. For "" it is the active tab, opened if there is none.
func (s *Session) Tab(ctx context.Context, id string) (*Tab, error) {
	if err := s.Connect(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	tab, notice := s.active, s.notice
	s.notice = nil
	if id != "" {
		tab = nil
		if i := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.id == id }); i >= 0 {
			tab = s.tabs[i]
		}
	}
	broken := tab != nil && tab.broken
	s.mu.Unlock()
	switch {
	case notice != nil:
		return nil, notice
	case broken:
		return s.replace(ctx, tab)
	case tab != nil:
		return tab, nil
	case id != "":
		return nil, fault.New(fault.NoSuchTab, "No tab has that id. browser_tab_list shows the open ones.")
	}
	return s.NewTab(ctx)
}

// NewTab opens a blank tab and makes it the active one. With no room it waits
// a moment, since a popup may be about to close.
func (s *Session) NewTab(ctx context.Context) (*Tab, error) {
	queue, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if s.await(queue, func() bool { return len(s.tabs) < MaxTabs }) != nil {
		return nil, fault.New(fault.Limit, "A session holds at most %d tabs. Close one with browser_tab_close.", MaxTabs)
	}
	tab, err := s.open(ctx)
	if err == nil {
		s.update(func() { s.active, s.notice = tab, nil })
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
		if i := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.main.ID == created.Get("targetId").Str }); i >= 0 {
			tab = s.tabs[i]
		}
		return tab != nil || c.conn.Closed()
	})
	if tab == nil {
		return nil, cmp.Or(err, cdp.ErrClosed)
	}
	// Navigating before the page has answered the enabling calls can crash it.
	return tab, tab.main.Do(ctx, proto.RuntimeEvaluate{Expression: "0"})
}

// Select makes the tab the active one.
func (t *Tab) Select(ctx context.Context) error {
	t.session.update(func() { t.session.active = t })
	return t.main.Do(ctx, proto.PageBringToFront{})
}

// Close closes the tab, whatever its beforeunload handler wants.
func (t *Tab) Close(ctx context.Context) error {
	t.session.update(func() { t.leaving = true })
	// The browser drops a close that meets a navigation, so ask until it is done.
	for !t.Closed() {
		err := t.main.conn.root.Do(ctx, proto.TargetCloseTarget{TargetID: proto.TargetTargetID(t.main.ID)})
		if err != nil && !cdp.Refused(err) {
			return err
		}
		attempt, cancel := context.WithTimeout(ctx, 2*time.Second)
		_ = t.session.await(attempt, func() bool { return t.main.gone })
		cancel()
	}
	return nil
}

// Origin is that of the last web page in the tab, or of its opener's.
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
	return s.active
}

// TabCount is how many tabs are open.
func (s *Session) TabCount() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.tabs)
}
