package a11y

import (
	"cmp"
	"context"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

// QueryOptions says how much a query returns.
type QueryOptions struct {
	// Limit is the most elements to return. The default is 50.
	Limit int
	// Attributes names the attributes to return of each.
	Attributes []string
}

// Element is an element that matched a selector.
type Element struct {
	Ref         Ref               `json:"ref"`
	Tag         string            `json:"tag"`
	TextPreview string            `json:"text_preview"`
	Hidden      bool              `json:"hidden,omitempty"`
	Attributes  map[string]string `json:"attributes,omitempty"`
}

// Query returns the first elements that match a CSS selector, in every frame and shadow root, and how many match in all.
func (d *Document) Query(ctx context.Context, selector string, options QueryOptions) (found []Element, total int, err error) {
	found, err = viewOf(d, "", func(p *page.Page, _ *page.Node) ([]Element, error) {
		nodes, err := p.Query(ctx, selector)
		total = len(nodes)
		elements := make([]Element, min(total, cmp.Or(max(0, options.Limit), 50)))
		for i := range elements {
			elements[i] = edge.Convert[Element](view.Summarize(nodes[i], options.Attributes))
		}
		return elements, err
	})
	return found, total, err
}

// SearchOptions says how a search matches.
type SearchOptions struct {
	CaseSensitive bool
	// Limit is the most matches to return. The default is 20.
	Limit int
}

// Match is a place where a pattern was found.
type Match struct {
	Text string `json:"text"`
	// Context is the match with the text around it.
	Context string `json:"context"`
	// Ref is the control or element that holds the match.
	Ref Ref `json:"ref"`
}

// Search returns the first matches of an RE2 pattern in the visible text, and how many there are in all.
func (d *Document) Search(pattern string, options SearchOptions) (matches []Match, total int, err error) {
	matches, err = viewOf(d, "", func(p *page.Page, _ *page.Node) ([]Match, error) {
		re, err := view.Compile(pattern, options.CaseSensitive)
		if err != nil {
			return nil, err
		}
		found, count := view.Search(p, re, cmp.Or(max(0, options.Limit), 20))
		total = count
		return edge.ConvertAll[Match](found), nil
	})
	return matches, total, err
}
