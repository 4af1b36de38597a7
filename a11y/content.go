package a11y

import (
	"context"
	"slices"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

// ContentOptions selects content. The zero value selects the whole page.
type ContentOptions struct {
	// Ref narrows the content to one element.
	Ref Ref
	// Reader keeps only the main article, if there is one.
	Reader bool
}

// Markdown returns the visible content as Markdown.
func (d *Document) Markdown(ctx context.Context, options ContentOptions) (string, error) {
	return d.content("markdown", options, func(root *page.Node) (string, error) { return view.Markdown(ctx, root, options.Reader) })
}

func (d *Document) content(format string, options ContentOptions, render func(root *page.Node) (string, error)) (string, error) {
	type key struct {
		format string
		ContentOptions
	}
	return viewOf(d, options.Ref, func(p *page.Page, root *page.Node) (string, error) {
		return page.KeepView(p, key{format, options}, func() (string, error) { return render(root) })
	})
}

// Text returns the visible text.
func (d *Document) Text(options ContentOptions) (string, error) {
	return d.content("text", options, func(root *page.Node) (string, error) { return view.Text(root, options.Reader), nil })
}

// HTML returns the markup. Scripts and styles are empty.
func (d *Document) HTML(options ContentOptions) (string, error) {
	return d.content("html", options, func(root *page.Node) (string, error) { return view.HTML(root, options.Reader) })
}

// Omission is an element that holds more than the page's text shows, such as a canvas or a virtual list.
type Omission struct {
	Ref Ref `json:"ref"`
	// More says what is left out, and how to get it.
	More string `json:"more"`
}

// Omissions returns the first few omissions within an element, or those of the whole page for "".
func (d *Document) Omissions(within Ref) ([]Omission, error) {
	return viewOf(d, within, func(p *page.Page, root *page.Node) ([]Omission, error) {
		kept, err := page.KeepView(p, within, func() ([]Omission, error) { return edge.ConvertAll[Omission](view.Omissions(root)), nil })
		return slices.Clone(kept), err
	})
}

// Link is a link of a page. Follow one whose URL is redacted by clicking its Ref.
type Link struct {
	Ref    Ref    `json:"ref"`
	Text   string `json:"text"`
	URL    string `json:"url"`
	Hidden bool   `json:"hidden,omitempty"`
}

// Links returns the links within an element, or those of the whole page for "".
func (d *Document) Links(within Ref) ([]Link, error) {
	return viewOf(d, within, func(_ *page.Page, root *page.Node) ([]Link, error) {
		return edge.ConvertAll[Link](view.Links(root)), nil
	})
}

// Form is a form with its controls. Controls outside any form come in one that has no Ref.
type Form struct {
	Ref      Ref       `json:"ref,omitempty"`
	Name     string    `json:"name,omitempty"`
	Method   string    `json:"method,omitempty"`
	Action   string    `json:"action,omitempty"`
	Controls []Control `json:"controls"`
}

// Control is a control of a Form.
type Control struct {
	Ref       Ref      `json:"ref"`
	Type      string   `json:"type"`
	Name      string   `json:"name,omitempty"`
	Label     string   `json:"label,omitempty"`
	Required  bool     `json:"required,omitempty"`
	Disabled  bool     `json:"disabled,omitempty"`
	Hidden    bool     `json:"hidden,omitempty"`
	Checked   *bool    `json:"checked,omitempty"`
	Sensitive bool     `json:"sensitive,omitempty"`
	Value     string   `json:"value,omitempty"`
	Options   []Option `json:"options,omitempty"`
	// MoreOptions counts the options that a tool left out to keep its result small.
	MoreOptions int `json:"more_options,omitempty"`
}

// Option is an option of a drop-down.
type Option struct {
	Value    string `json:"value"`
	Label    string `json:"label"`
	Selected bool   `json:"selected,omitempty"`
}

// Forms returns the forms within an element, or those of the whole page for "".
func (d *Document) Forms(within Ref) ([]Form, error) {
	return viewOf(d, within, func(_ *page.Page, root *page.Node) ([]Form, error) {
		return edge.ConvertAll[Form](view.Forms(root)), nil
	})
}
