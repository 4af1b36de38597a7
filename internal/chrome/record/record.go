// Package record turns a tab's capture into a redacted HAR.
package record

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/harfile"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/version"
)

// DefaultEntries is how many entries a capture holds unless told otherwise.
const DefaultEntries = 1000

// HAR is an archive whose entries are already JSON.
type HAR struct {
	Log struct {
		Version string            `json:"version"`
		Creator harfile.Creator   `json:"creator"`
		Entries []json.RawMessage `json:"entries"`
	} `json:"log"`
}

// NewHAR returns an archive with no entries.
func NewHAR() HAR {
	var h HAR
	h.Log.Version, h.Log.Creator, h.Log.Entries = "1.2", harfile.Creator{Name: "seawall", Version: version.String()}, []json.RawMessage{}
	return h
}

// Recording is a capture at one moment.
type Recording struct {
	raw         browser.Recording
	engine      *redact.Engine
	pass        redact.Pass
	whyWithheld func(origin string) string
	// Redactions counts the values replaced so far.
	Redactions int
}

// Read takes the tab's capture, once the firewall has learned from all of it and from the page.
func Read(ctx context.Context, tab *browser.Tab) (*Recording, error) {
	raw, err := tab.Recording(ctx)
	if err != nil {
		return nil, err
	}
	r := &Recording{raw: raw, engine: tab.Session().Engine(), whyWithheld: tab.Session().WithholdingReason}
	r.pass = r.engine.Pass(redact.Options{IPAddresses: true, OnFinding: func(redact.Finding) { r.Redactions++ }})
	return r, read.Learn(ctx, tab)
}

// Held is how many entries the capture holds.
func (r *Recording) Held() int { return len(r.raw.Exchanges) }

// Dropped is how many entries went to make room.
func (r *Recording) Dropped() int { return r.raw.Dropped }

func (r *Recording) entry(x browser.Exchange) harfile.Entry {
	if r.engine.Overflowed(x.Origin) {
		e := rawEntry(browser.Exchange{Type: x.Type, Method: "GET", URL: page.OriginOf(x.URL) + "/", WallTime: x.WallTime}, r.pass)
		e.Comment = withheld("limit: " + r.whyWithheld(x.Origin))
		return e
	}
	return rawEntry(x, r.pass)
}

// Page returns the redacted entries that fit a budget, from a position on, and
// the position of the next (0 if there is none). Positions count dropped entries too, so they hold as the capture moves on.
func (r *Recording) Page(urlContains string, from, budget int) (har HAR, next int, err error) {
	har = NewHAR()
	uncounted := r.engine.Pass(redact.Options{IPAddresses: true})
	for i := max(0, from-r.raw.Dropped); i < r.Held(); i++ {
		raw := r.entry(r.raw.Exchanges[i])
		if !strings.Contains(uncounted.URL(raw.Request.URL), urlContains) {
			continue
		}
		text, err := jsonsize.Marshal(raw)
		if err == nil {
			text, err = harfile.RedactEntry(r.pass.SeenOn(page.OriginOf(raw.Request.URL)), text)
		}
		if err == nil && len(text) >= budget && len(har.Log.Entries) == 0 {
			text, err = shorten(text, budget-1)
		}
		if err != nil {
			return har, 0, err
		}
		if budget -= len(text) + len(","); budget < 0 {
			return har, r.raw.Dropped + i, nil
		}
		har.Log.Entries = append(har.Log.Entries, text)
	}
	return har, 0, nil
}

// shorten cuts a redacted entry that is too large for a page of its own.
func shorten(text []byte, budget int) ([]byte, error) {
	var e harfile.Entry
	if err := json.Unmarshal(text, &e); err != nil {
		return nil, err
	}
	e.Comment = strings.TrimSpace(e.Comment + " Cut to fit max_bytes.")
	for limit := budget; limit >= 16; limit = limit * 3 / 4 {
		cut := func(s *string) { *s = clip.Text(*s, limit) }
		if e.Response.Content.Encoding != "" {
			e.Response.Content.Text, e.Response.Content.Encoding = "", ""
		}
		cut(&e.Response.Content.Text)
		cut(&e.Request.URL)
		if post := e.Request.PostData; post != nil {
			cut(&post.Text)
		}
		e.WebSocketMessages = e.WebSocketMessages[:min(len(e.WebSocketMessages), limit/16)]
		for i := range e.WebSocketMessages {
			cut(&e.WebSocketMessages[i].Data)
		}
		for _, list := range []*[]harfile.NameValue{&e.Request.Headers, &e.Request.QueryString, &e.Response.Headers} {
			*list = (*list)[:min(len(*list), limit/4)]
			for i := range *list {
				cut(&(*list)[i].Value)
			}
		}
		if text, err := jsonsize.Marshal(e); err != nil || len(text) <= budget {
			return text, err
		}
	}
	return nil, fault.New(fault.Limit, "max_bytes is too small for one entry. Raise it, or use save_as.")
}

// Save writes the whole capture, redacted, with its report and manifest.
func (r *Recording) Save(harPath, reportPath, manifestPath string) error {
	har := NewHAR()
	for _, x := range r.raw.Exchanges {
		text, err := jsonsize.Marshal(r.entry(x))
		if err != nil {
			return err
		}
		har.Log.Entries = append(har.Log.Entries, text)
	}
	raw, err := jsonsize.Marshal(har)
	if err == nil {
		_, err = harfile.Export(r.engine, raw, harPath, reportPath, manifestPath)
	}
	return err
}
