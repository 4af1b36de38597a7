package tools

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/seal"
	"github.com/seawall/seawall/tabs"
)

// The default bounds of a result's text. Gemini CLI cuts one at 40,000 characters.
const (
	defaultBytes = 24_000
	harBytes     = 38_000
)

// bounded is a reply of at most maxBytes.
func bounded[R any](maxBytes int, render func(budget int) (R, error)) (reply, error) {
	return reply{MaxBytes: maxBytes, Render: func(budget int) (any, error) { return render(budget) }}, nil
}

// fitting returns as many values, from the first on, as fit a budget.
func fitting[T any](values []T, budget int) []T { return values[:jsonsize.Fit(values, budget)] }

// newestEvents returns as many events, from the last back, as fit a budget.
func newestEvents(events []tabs.Event, budget int) []tabs.Event {
	newestFirst := slices.Clone(events)
	slices.Reverse(newestFirst)
	return events[len(events)-jsonsize.Fit(newestFirst, budget):]
}

// paged are the arguments of a tool whose result comes in pages.
type paged struct {
	MaxBytes int    `json:"max_bytes"`
	Cursor   string `json:"cursor"`
}

// more ends a result that may go on.
type more struct {
	Truncated  bool          `json:"truncated"`
	NextCursor seal.Verbatim `json:"next_cursor,omitzero"`
}

// cursor is a position in the redacted result, and the view that it is a position
// in, so that passing the cursor alone goes on where it left off.
type cursor[V any] struct {
	At   int `json:"at"`
	View V   `json:"v,omitzero"`
}

// encodeCursor's view must hold no text of a page, since a cursor does not pass the firewall.
func encodeCursor[V any](at int, view V) seal.Verbatim {
	text, _ := json.Marshal(cursor[V]{at, view})
	return seal.Exempt(base64.RawURLEncoding.EncodeToString(text))
}

// resume returns where a page starts, and sets view to the cursor's if there is one.
func resume[V any](text string, view *V) (int, error) {
	if text == "" {
		return 0, nil
	}
	var c cursor[V]
	raw, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil || json.Unmarshal(raw, &c) != nil || c.At < 1 || encodeCursor(c.At, c.View) != seal.Exempt(text) {
		return 0, invalid("cursor must be the next_cursor of this tool's last result, unchanged.")
	}
	*view = c.View
	return c.At, nil
}

// continued is the end of a result that goes on at next.
func continued[V any](next int, view V) more { return more{true, encodeCursor(next, view)} }

// longestMore takes the most room that continued can.
func longestMore[V any](view V) more { return more{false, encodeCursor(math.MaxInt32, view)} }

// heading says which page a result is of.
type heading struct {
	URL   string `json:"url"`
	Title string `json:"title"`
}

// headingOf keeps a long address or title from taking the room of the content.
func headingOf(d *a11y.Document, maxBytes int) heading {
	return heading{clip.Text(d.URL, maxBytes/6), clip.Text(d.Title, min(500, maxBytes/12))}
}
