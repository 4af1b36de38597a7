package tabs

import (
	"context"
	"fmt"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/page"
)

// Tab is a page of a Browser. If the page crashes, the tab goes on with a blank one.
type Tab edge.Tab

// ID names a tab within its browser, such as "t1".
type ID string

func (t *Tab) edge() *edge.Tab { return (*edge.Tab)(t) }

// ID returns the tab's id.
func (t *Tab) ID() ID { return ID(t.edge().ID()) }

// Format prints the type's name and nothing of the page, under every verb.
func (t Tab) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, "tabs.Tab") }

// Browser returns the browser that the tab belongs to.
func (t *Tab) Browser() *Browser { return (*Browser)(t.edge().Session().Handle()) }

// Info describes a tab.
type Info struct {
	ID     ID     `json:"id"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	Active bool   `json:"active"`
	// Withheld means that the page could not be read, so URL holds only its origin.
	Withheld bool `json:"withheld,omitempty"`
}

// Info describes the tab. It reads the page, since a title or URL may repeat what is in a sensitive field.
func (t *Tab) Info(ctx context.Context) (Info, error) {
	return edge.OnTab(ctx, t.edge(), func(raw *browser.Tab) (Info, error) { return describe(ctx, raw), nil })
}

func describe(ctx context.Context, raw *browser.Tab) Info {
	ctx, cancel := context.WithTimeout(ctx, 2*browser.FrameTimeout)
	defer cancel()
	info := Info{ID: ID(raw.ID()), Active: raw.Active()}
	if p, err := read.Page(ctx, raw); err == nil {
		info.URL, info.Title = clip.Text(p.URL, 800), clip.Text(p.Title, 200)
	} else {
		info.URL, info.Withheld = page.OriginOf(raw.URL()), true
	}
	return info
}

// Origin returns the origin of the tab's page, or "". It does not wait for the page.
func (t *Tab) Origin() string { return t.Browser().Redact(page.OriginOf(t.edge().Raw().URL())) }

// Status returns the HTTP status of the tab's page, or 0.
func (t *Tab) Status() int { return t.edge().Raw().Status() }

// Select makes the tab the active one.
func (t *Tab) Select(ctx context.Context) error {
	return t.do(ctx, func(raw *browser.Tab) error { return raw.Select(ctx) })
}

// Close closes the tab, whatever its beforeunload handler wants.
func (t *Tab) Close(ctx context.Context) error {
	return edge.GuardError(t.edge().Session(), func() error { return t.edge().Raw().Close(ctx) })
}

func (t *Tab) do(ctx context.Context, work func(*browser.Tab) error) error {
	_, err := edge.OnTab(ctx, t.edge(), func(raw *browser.Tab) (struct{}, error) { return struct{}{}, work(raw) })
	return err
}
