package tabs

import (
	"cmp"
	"context"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/edge"
)

// EventKind is a kind of event.
type EventKind string

// The kinds of event.
const (
	EventConsole  EventKind = "console"
	EventError    EventKind = "error" // an uncaught exception, or a crash
	EventRequest  EventKind = "request"
	EventDialog   EventKind = "dialog"
	EventDownload EventKind = "download"
	EventPopup    EventKind = "popup"
	EventBlocked  EventKind = "blocked" // by the network policy
)

// Event is something that happened in a tab. Its kind decides which fields are set.
type Event struct {
	Kind  EventKind `json:"kind"`
	TabID ID        `json:"tab_id,omitempty"`
	// Type is the level of a console message, or the type of a request or a dialog.
	Type   string `json:"type,omitempty"`
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	Status int    `json:"status,omitempty"`
	// Failed says why a request failed.
	Failed string `json:"failed,omitempty"`
	Text   string `json:"text,omitempty"`
	// File is the name of a download.
	File string `json:"file,omitempty"`
	// Outcome says what became of a dialog, a download or a popup.
	Outcome string `json:"outcome,omitempty"`
	// Active means that a popup is now the active tab.
	Active bool `json:"active,omitempty"`
}

// EventFilter selects events. The zero value selects a tab's latest 50.
type EventFilter struct {
	// Kinds are the kinds to return. None means all.
	Kinds []EventKind
	// Limit is the most events to return. The kinds share it evenly.
	Limit int
	// AllTabs includes the events of the browser's other tabs.
	AllTabs bool
}

// Events returns the latest events, oldest first, and whether older ones were left out.
func (t *Tab) Events(ctx context.Context, filter EventFilter) (events []Event, more bool, err error) {
	events, err = edge.OnTab(ctx, t.edge(), func(raw *browser.Tab) ([]Event, error) {
		id := raw.ID()
		if filter.AllTabs {
			id = ""
		}
		var kinds []browser.Kind
		for _, kind := range filter.Kinds {
			kinds = append(kinds, browser.Kind(kind))
		}
		found := raw.Session().Events(id, kinds, cmp.Or(max(0, filter.Limit), 50))
		if err := learnFromTabs(ctx, raw, found.TabIDs()); err != nil {
			return nil, err
		}
		more = found.More
		return edge.ConvertAll[Event](found.Redacted()), nil
	})
	return events, more, err
}

// learnFromTabs teaches the firewall the fields of the tabs whose events are about to be shown.
func learnFromTabs(ctx context.Context, own *browser.Tab, others map[string]bool) error {
	if err := read.Learn(ctx, own); err != nil {
		return err
	}
	all, err := own.Session().Tabs(ctx)
	for _, raw := range all {
		if raw != own && others[raw.ID()] {
			describe(ctx, raw)
		}
	}
	return err
}
