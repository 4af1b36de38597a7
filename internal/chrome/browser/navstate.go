package browser

import (
	"maps"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/page"
)

// navState is where a tab is, and which of its frames are loading.
// The fields that end in At and are not times are numbers from the session's sequence.
type navState struct {
	mainFrame  string
	url        string
	status     int
	failure    error     // of the last navigation
	byAgent    bool      // the agent is navigating or closing the tab
	commits    int       // new documents so far, in any frame
	movedAt    int64     // the main frame's last change of URL
	replacedAt int64     // the main frame's last new document
	parsedAt   time.Time // zero while the main frame's HTML is still being parsed
	finished   int       // requests and loads that have ended, so that Settle can tell whether one just did

	loads map[string]load // by frame
}

// load is a frame's navigation in progress.
type load struct {
	at      int64
	startBy time.Time // set while the navigation has been requested but has not started
	started time.Time
}

func (l load) isRequested() bool { return !l.startBy.IsZero() }

// expect notes that a navigation was requested, and counts it as loading until the timeout.
func (n *navState) expect(frame string, at int64, timeout time.Duration) {
	n.loads[frame] = load{at: at, startBy: time.Now().Add(timeout)}
}

func (n *navState) start(frame string, at int64) {
	n.loads[frame] = load{at: at, started: time.Now()}
	if frame == n.mainFrame {
		n.parsedAt = time.Time{}
	}
}

func (n *navState) endLoad(frame string) { delete(n.loads, frame) }

// commit notes that the main frame has a new document.
func (n *navState) commit(address string, at int64) {
	n.url, n.movedAt, n.replacedAt, n.parsedAt = address, at, at, time.Time{}
	if page.OriginOf(address) == "" {
		n.status = 0
	}
	maps.DeleteFunc(n.loads, func(frame string, _ load) bool { return frame != n.mainFrame })
}

// isLoading reports whether a load that began after since is still worth waiting for.
// With untilParsed, the main frame is waited for as long as its HTML takes. All others share
// one timeout, from waitBegan or the end of that HTML, so frames that keep reloading cannot hold a call.
func (n *navState) isLoading(since int64, untilParsed bool, waitBegan time.Time) bool {
	waitedEnough := min(time.Since(waitBegan), time.Since(n.parsedAt)) > resourceTimeout
	for frame, l := range n.loads {
		var pending bool
		switch {
		case l.at < since, waitedEnough && frame != n.mainFrame:
		case l.isRequested():
			pending = time.Now().Before(l.startBy)
		case frame == n.mainFrame && untilParsed:
			pending = n.parsedAt.IsZero() || time.Since(n.parsedAt) < resourceTimeout
		default:
			pending = time.Since(l.started) < resourceTimeout
		}
		if pending {
			return true
		}
	}
	return false
}

func (t *Target) onNavigationRequested(p gjson.Result) {
	if p.Get("disposition").Str == "currentTab" {
		t.tab.nav.expect(p.Get("frameId").Str, t.session.order.next(), startTimeout)
	}
}

func (t *Target) onStartedLoading(p gjson.Result) {
	t.tab.nav.start(p.Get("frameId").Str, t.session.order.next())
}

// isNewPopupLocked reports whether the tab was opened by a page, and has yet to show one.
// A link's new tab is loading before we attach to it, so only its request shows that it has begun.
func (t *Tab) isNewPopupLocked() bool { return t.opener != nil && t.nav.replacedAt == 0 }

func (t *Target) onStoppedLoading(p gjson.Result) {
	nav := &t.tab.nav
	if frame := p.Get("frameId").Str; !nav.loads[frame].isRequested() || t.tab.isNewPopupLocked() {
		nav.endLoad(frame)
	}
	nav.finished++
}

func (t *Target) onContentLoaded(gjson.Result) {
	if t == t.tab.main {
		t.tab.nav.parsedAt = time.Now()
	}
}
