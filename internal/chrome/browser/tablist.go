package browser

import (
	"slices"
	"strconv"
)

// MaxTabs bounds the tabs of a session. Popups past it are closed.
const MaxTabs = 20

// tabList holds a session's open tabs, and knows which one is active.
type tabList struct {
	open   []*Tab // oldest first
	active *Tab
	lastID int
}

// nextID returns an id that the session has never used.
func (l *tabList) nextID() string {
	l.lastID++
	return "t" + strconv.Itoa(l.lastID)
}

func (l *tabList) isFull() bool { return len(l.open) >= MaxTabs }

// add appends a tab. It becomes active if no tab is, or if the agent's action in the active tab opened it.
func (l *tabList) add(tab *Tab) {
	l.open = append(l.open, tab)
	if l.active == nil || (l.active == tab.opener && tab.opener.dialogs.acting) {
		l.active = tab
	}
}

// remove drops a tab. If it was active, its opener takes over, or else the newest tab.
func (l *tabList) remove(tab *Tab) {
	l.open = slices.DeleteFunc(l.open, func(other *Tab) bool { return other == tab })
	if l.active == tab {
		l.active = nil
		if slices.Contains(l.open, tab.opener) {
			l.active = tab.opener
		} else if len(l.open) > 0 {
			l.active = l.open[len(l.open)-1]
		}
	}
	for _, other := range l.open {
		if other.opener == tab {
			other.opener = tab.opener
		}
	}
}

// replace gives a new tab the id, position, opener and capture of an old one, which leaves the list.
func (l *tabList) replace(old, tab *Tab) {
	tab.id, tab.opener, tab.capture = old.id, old.opener, old.capture
	if slices.Contains(l.open, old) {
		l.open = slices.DeleteFunc(l.open, func(other *Tab) bool { return other == tab })
		l.open[slices.Index(l.open, old)] = tab
	}
	if l.active == old {
		l.active = tab
	}
}

func (l *tabList) find(match func(*Tab) bool) *Tab {
	if i := slices.IndexFunc(l.open, match); i >= 0 {
		return l.open[i]
	}
	return nil
}

func (l *tabList) byID(id string) *Tab { return l.find(func(t *Tab) bool { return t.id == id }) }

func (l *tabList) byTarget(id string) *Tab {
	return l.find(func(t *Tab) bool { return t.main.ID == id })
}

func (l *tabList) anyCapture() bool {
	return l.find(func(t *Tab) bool { return t.capture != nil }) != nil
}

// captureFor returns the capture that records a target, or nil. A worker that
// belongs to no tab is recorded with a tab of its origin.
func (l *tabList) captureFor(t *Target) *Capture {
	tab := t.tab
	if tab == nil && !t.isPersons() {
		tab = l.find(func(tab *Tab) bool { return tab.capture != nil && tab.main.origin == t.origin })
	}
	if tab == nil {
		return nil
	}
	return tab.capture
}
