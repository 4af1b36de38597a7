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
	maxEventText  = 32 << 10 // text is held whole, since half a secret would not be recognised
	shownText     = 1000
	maxNews       = 10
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

	at     int64
	origin string
	news   bool // an action's result has yet to tell of it
}

// eventLog has a buffer for each kind, so that a flood of one loses none of the others.
type eventLog struct {
	kinds   map[Kind][]*Event
	dropped map[Kind]bool
}

// record adds an event that happened in t, which may be nil.
func (s *Session) record(e *Event, t *Target) {
	e.at = s.tick()
	e.news = e.news || e.Kind == KindDialog || e.Kind == KindDownload || e.Kind == KindPopup || e.Kind == KindBlocked
	if t != nil {
		e.origin = cmp.Or(e.origin, t.origin)
		if t.tab != nil {
			e.TabID = t.tab.id
		}
	}
	for _, text := range []*string{&e.Text, &e.URL} {
		if len(*text) > maxEventText {
			*text = "[withheld: too long]"
		}
	}
	s.engine.Learner(e.origin).Text(e.Text)
	log := &s.events
	if log.kinds == nil {
		log.kinds, log.dropped = map[Kind][]*Event{}, map[Kind]bool{}
	}
	events := append(log.kinds[e.Kind], e)
	if len(events) > eventsPerKind {
		events[0], events = nil, events[1:]
		log.dropped[e.Kind] = true
	}
	log.kinds[e.Kind] = events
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
	found := s.newest(limit, func(e *Event) bool {
		return (tabID == "" || e.TabID == tabID) && (len(kinds) == 0 || slices.Contains(kinds, e.Kind))
	})
	for kind := range s.events.dropped {
		found.More = found.More || len(kinds) == 0 || slices.Contains(kinds, kind)
	}
	return found
}

// News returns the popups, dialogs, downloads and refusals that no result has told of yet.
func (s *Session) TakeUnreported() Events {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.newest(maxNews, func(e *Event) bool {
		news := e.news
		e.news = false
		return news
	})
}

func (s *Session) newest(limit int, wanted func(*Event) bool) Events {
	type ranked struct {
		Event
		age int // among its kind
	}
	var all []ranked
	for _, events := range s.events.kinds {
		age := 0
		for _, e := range slices.Backward(events) {
			if wanted(e) {
				all = append(all, ranked{*e, age})
				age++
			}
		}
	}
	slices.SortFunc(all, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.age, b.age), cmp.Compare(b.at, a.at)) })
	found := Events{session: s, More: len(all) > limit}
	for _, e := range all[:min(limit, len(all))] {
		if i := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.id == e.TabID }); i >= 0 && e.Kind == KindPopup && len(s.tabs[i].url) <= maxEventText {
			e.URL, e.Active = s.tabs[i].url, s.tabs[i] == s.active
		} else if e.Kind == KindPopup {
			e.Outcome = "closed"
		}
		found.events = append(found.events, e.Event)
	}
	slices.SortFunc(found.events, func(a, b Event) int { return cmp.Compare(a.at, b.at) })
	return found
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
