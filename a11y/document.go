package a11y

import (
	"context"
	"fmt"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/tabs"
)

// Ref names an element for as long as it lives, such as "@ref_a12". In an option, "" means the whole page.
type Ref string

// Document is a tab at one moment, with every frame and shadow root. It is
// redacted before any view of it is made, so no selector or search can probe a secret.
type Document struct {
	URL, Title string

	// source is a function, so that fmt finds nothing to print in it.
	source func() (*edge.Session, *page.Page)
}

// Format prints the document's redacted URL and nothing else, under every verb.
func (d Document) Format(f fmt.State, _ rune) { _, _ = fmt.Fprintf(f, "a11y.Document(%s)", d.URL) }

// Read reads the tab's page as it is now.
func Read(ctx context.Context, tab *tabs.Tab) (*Document, error) {
	t := (*edge.Tab)(tab)
	return edge.OnTab(ctx, t, func(raw *browser.Tab) (*Document, error) { return readDocument(ctx, t.Session(), raw) })
}

// ReadWithEvents is Read, and also returns the popups, dialogs, downloads and
// refusals that no [Result] has reported yet. Use it after a navigation.
func ReadWithEvents(ctx context.Context, tab *tabs.Tab) (d *Document, events []tabs.Event, err error) {
	type both struct {
		Document *Document
		Events   []tabs.Event
	}
	t := (*edge.Tab)(tab)
	result, err := edge.OnTab(ctx, t, func(raw *browser.Tab) (both, error) {
		// Taken before the page is read and redacted after, so that the firewall knows every field that they could quote.
		unreported := raw.Session().TakeUnreported()
		d, err := readDocument(ctx, t.Session(), raw)
		if err != nil {
			return both{}, err
		}
		return both{d, edge.ConvertAll[tabs.Event](unreported.Redacted())}, nil
	})
	return result.Document, result.Events, err
}

func readDocument(ctx context.Context, s *edge.Session, raw *browser.Tab) (*Document, error) {
	p, err := read.Page(ctx, raw)
	if err != nil {
		return nil, err
	}
	s.NotePage(p)
	return &Document{URL: p.URL, Title: p.Title, source: func() (*edge.Session, *page.Page) { return s, p }}, nil
}

// TabOf returns the id of the tab that holds an element, or "" if the ref is stale.
func TabOf(b *tabs.Browser, ref Ref) tabs.ID {
	document, _, err := (*edge.Browser)(b).Session().Raw.Lookup(string(ref))
	if err != nil {
		return ""
	}
	return tabs.ID(document.Tab().ID())
}

// viewOf makes a view of the element that ref names. The view passes the firewall once more,
// because a name or a line of Markdown can join texts that are a secret only together.
func viewOf[T any](d *Document, ref Ref, render func(p *page.Page, root *page.Node) (T, error)) (T, error) {
	s, p := d.source()
	return edge.Guard(s, p.Origin, func() (result T, err error) {
		root, err := view.Root(p, string(ref))
		if err != nil {
			return result, err
		}
		return render(p, root)
	})
}
