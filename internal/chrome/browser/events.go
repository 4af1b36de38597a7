package browser

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/redact"
)

// Kind is a kind of event.
type Kind string

// The kinds of event.
const (
	KindConsole  Kind = "console"
	KindError    Kind = "error"
	KindRequest  Kind = "request"
	KindDialog   Kind = "dialog"
	KindDownload Kind = "download"
	KindPopup    Kind = "popup"
	KindBlocked  Kind = "blocked"
)

const (
	eventsPerKind = 200
	maxEventText  = 32 << 10 // longer text is dropped, never cut: half a secret would not be recognised
	shownText     = 1000
	maxUnreported = 10
)

// Event is something that happened in a tab.
type Event struct {
	Kind    Kind   `json:"kind"`
	TabID   string `json:"tab_id,omitempty"`
	Type    string `json:"type,omitempty"`
	Method  string `json:"method,omitempty"`
	URL     string `json:"url,omitempty"`
	Status  int    `json:"status,omitempty"`
	Failed  string `json:"failed,omitempty"`
	Text    string `json:"text,omitempty"`
	File    string `json:"file,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Active  bool   `json:"active,omitempty"`

	at         int64
	origin     string
	unreported bool // no action's result has included it yet
}

// eventLog holds a session's latest events. Each kind has a buffer of its own,
// so that a flood of one kind pushes out none of the others.
type eventLog struct {
	order    *sequence
	learning *learnQueue
	kinds    map[Kind][]*Event
	dropped  map[Kind]bool
}

func newEventLog(order *sequence, learning *learnQueue) *eventLog {
	return &eventLog{order: order, learning: learning, kinds: map[Kind][]*Event{}, dropped: map[Kind]bool{}}
}

// record learns from an event and adds it. t is where it happened, and may be nil.
func (log *eventLog) record(e *Event, t *Target) {
	e.at = log.order.next()
	e.unreported = e.unreported || e.Kind == KindDialog || e.Kind == KindDownload || e.Kind == KindPopup || e.Kind == KindBlocked
	if t != nil {
		e.origin = cmp.Or(e.origin, t.origin)
		if t.tab != nil {
			e.TabID = t.tab.id
		}
	}
	whole := e.Text
	log.learning.scan(e.origin, len(whole), func(l redact.Learner) { l.Text(whole) })
	if t != nil && t.isPersons() {
		return
	}
	for _, text := range []*string{&e.Text, &e.URL} {
		if len(*text) > maxEventText {
			*text = "[withheld: too long]"
		}
	}
	events := append(log.kinds[e.Kind], e)
	if len(events) > eventsPerKind {
		events[0], events = nil, events[1:]
		log.dropped[e.Kind] = true
	}
	log.kinds[e.Kind] = events
}

// hasAfter reports whether an event of that kind happened after since.
func (log *eventLog) hasAfter(kind Kind, since int64) bool {
	events := log.kinds[kind]
	return len(events) > 0 && events[len(events)-1].at > since
}

// latest returns copies of the latest matching events, oldest first, and whether it left out older ones.
// The kinds share the limit evenly. No kinds means all, and so does no tab.
func (log *eventLog) latest(tabID string, kinds []Kind, limit int) (events []Event, more bool) {
	wanted := func(kind Kind) bool { return len(kinds) == 0 || slices.Contains(kinds, kind) }
	events, more = log.newest(limit, func(e *Event) bool { return (tabID == "" || e.TabID == tabID) && wanted(e.Kind) })
	for kind := range log.dropped {
		more = more || wanted(kind)
	}
	return events, more
}

// takeUnreported is latest for the unreported events, and marks them all as reported.
func (log *eventLog) takeUnreported() (events []Event, more bool) {
	return log.newest(maxUnreported, func(e *Event) bool {
		unreported := e.unreported
		e.unreported = false
		return unreported
	})
}

func (log *eventLog) newest(limit int, wanted func(*Event) bool) (events []Event, more bool) {
	type ranked struct {
		*Event
		age int // among its kind
	}
	var all []ranked
	for _, ofKind := range log.kinds {
		age := 0
		for _, e := range slices.Backward(ofKind) {
			if wanted(e) {
				all = append(all, ranked{e, age})
				age++
			}
		}
	}
	slices.SortFunc(all, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.age, b.age), cmp.Compare(b.at, a.at)) })
	for _, e := range all[:min(limit, len(all))] {
		events = append(events, *e.Event)
	}
	slices.SortFunc(events, func(a, b Event) int { return cmp.Compare(a.at, b.at) })
	return events, len(all) > limit
}

// Events is a raw copy of some events, oldest first.
type Events struct {
	session *Session
	events  []Event
	More    bool // older ones were left out
}

// Events returns the newest events, shared evenly among the kinds. No kinds means all, and so does no tab.
func (s *Session) Events(tabID string, kinds []Kind, limit int) Events {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.describeLocked(s.events.latest(tabID, kinds, limit))
}

// TakeUnreported returns the popups, dialogs, downloads and refusals that no
// result has included yet, and marks them as reported.
func (s *Session) TakeUnreported() Events {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.describeLocked(s.events.takeUnreported())
}

// describeLocked adds to each popup's event where its tab is now.
func (s *Session) describeLocked(events []Event, more bool) Events {
	for i, e := range events {
		if e.Kind != KindPopup {
			continue
		}
		if tab := s.tabs.byID(e.TabID); tab != nil && len(tab.nav.url) <= maxEventText {
			events[i].URL, events[i].Active = tab.nav.url, tab == s.tabs.active
		} else {
			events[i].Outcome = "closed"
		}
	}
	return Events{session: s, events: events, More: more}
}

// Redacted passes the events through the firewall. Read the page first, so that its fields are learned.
func (found Events) Redacted() []Event {
	clean := make([]Event, 0, len(found.events))
	for _, e := range found.events {
		engine := found.session.engine
		if engine.Overflowed(e.origin) {
			clean = append(clean, Event{Kind: e.Kind, TabID: e.TabID, Text: "[withheld: limit]"})
			continue
		}
		if e.Failed == "" && e.Status >= http.StatusBadRequest {
			e.Failed = "HTTP " + strconv.Itoa(e.Status)
		}
		pass := engine.Pass(redact.Options{Origin: e.origin})
		e.URL = clip.Text(pass.URL(e.URL), shownText/2)
		for _, text := range []*string{&e.Text, &e.Failed, &e.File, &e.Method} {
			*text = clip.Text(pass.Text(*text), shownText)
		}
		clean = append(clean, e)
	}
	return clean
}

// TabIDs returns the tabs that the events happened in.
func (found Events) TabIDs() map[string]bool {
	ids := map[string]bool{}
	for _, e := range found.events {
		ids[e.TabID] = true
	}
	return ids
}

// BlockedSince returns the refusals after a mark, and the mark of the last one. The first mark is 0.
func (s *Session) BlockedSince(mark int64) (Events, int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := Events{session: s}
	for _, e := range s.events.kinds[KindBlocked] {
		if e.at > mark {
			found.events, mark = append(found.events, *e), e.at
		}
	}
	return found, mark
}
