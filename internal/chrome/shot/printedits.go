package shot

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// maxPrintEdits keeps the edits, at two round trips each, within a call's time.
const maxPrintEdits = 10_000

// printEdit is the argument of mask-for-print.js.
type printEdit struct {
	Text       *string           `json:"text,omitempty"`
	Value      *string           `json:"value,omitempty"`
	Title      string            `json:"title,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Styles     []string          `json:"styles,omitempty"`
}

// printEdits makes a page show what its redacted model holds.
type printEdits struct {
	frozen map[*browser.Target]bool
	edited []*browser.Document

	pictures            string
	otpSetup            bool
	masked, uninspected int
}

// apply edits hidden nodes too, since a sheet of another width may show them.
func (e *printEdits) apply(ctx context.Context, p *page.Page, pictures string) error {
	e.pictures, e.otpSetup = pictures, showsOTPSetup(p)
	count := 0
	for _, d := range p.Docs {
		live := browser.Of(d)
		if !e.frozen[live.Target] {
			continue // its frame is hidden
		}
		e.edited = append(e.edited, live)
		for n := range d.Root.Subtree() {
			edit := e.editOf(n)
			if n.Parent == p.Root.Root && n.IsElement() && !strings.HasPrefix(n.Tag, "#") {
				edit.Title = cmp.Or(strings.TrimSpace(p.Title), "Untitled") // the browser would put the URL in an empty one
			}
			if edit.Text == nil && edit.Value == nil && edit.Title == "" && edit.Attributes == nil && edit.Styles == nil {
				continue
			}
			if count++; count > maxPrintEdits {
				return fault.New(fault.Limit, "The page has more than %d places to mask, so it was not printed.", maxPrintEdits)
			}
			if _, err := live.CallOn(ctx, n.ID(), maskForPrintScript, browser.Value(edit)); err != nil {
				return cmp.Or(ctx.Err(), errUnsafe)
			}
		}
	}
	return nil
}

func (e *printEdits) undo(ctx context.Context) {
	for _, d := range e.edited {
		_, _ = d.Call(ctx, undoPrintEditsScript) // a document that is gone needs nothing
	}
}

func (e *printEdits) editOf(n *page.Node) (edit printEdit) {
	if !n.IsElement() {
		// Generated content is edited through its element, and a text area's own text through its value.
		if n.Tag == "" && n.Redacted() && n.Parent.Tag != "textarea" && n.Parent.Tag != "script" && n.Parent.Tag != "style" || n.Tag == "" && n.Redacted() && n.Rendered() {
			edit.Text = &n.Text
			e.count(n)
		}
		return edit
	}
	edit.Attributes, edit.Styles = printedAttributes(n), e.stylesOf(n)
	switch {
	case !n.IsField() || n.InputType() == "hidden" || n.Checked() != "":
	case n.Tag == "select" && n.Sensitive(), n.InputType() == "file" && n.Redacted():
		edit.Styles = append(edit.Styles, "hide")
		e.count(n)
	case n.Tag != "select" && n.Redacted() && n.Role() != "button":
		edit.Value = &n.Text
		e.count(n)
	}
	return edit
}

func (e *printEdits) count(n *page.Node) {
	if n.Rendered() {
		e.masked++
	}
}

// stylesOf returns the rules of mask-for-print.js that an element needs.
func (e *printEdits) stylesOf(n *page.Node) (styles []string) {
	for c := range n.Children() {
		switch {
		case !strings.HasPrefix(c.Tag, "::"):
		case c.Redacted():
			styles = append(styles, c.Tag)
			e.count(c)
		case c.Style.Image && (e.pictures != redact.PicturesShow || e.otpSetup):
			styles = append(styles, "plain"+c.Tag)
		}
	}
	// A picture is stored whole, so it cannot be masked in part.
	picture := isPicture(n)
	mayBeCode := e.otpSetup && (n.Rendered() && mayBeQRCode(n) && isSquareGraphic(n) || picture && (!n.Rendered() || min(n.Box.W, n.Box.H) >= 25))
	switch {
	case n.IsFrame() && (n.Frame == nil || !e.frozen[browser.Of(n.Frame).Target]), n.Redacted() && (n.Tag == "svg" || n.Tag == "table"):
		styles = append(styles, "hide")
	case !mayBeCode && (!picture || e.pictures == redact.PicturesShow):
		if picture && n.Visible() {
			e.uninspected++
		}
		return styles
	case n.Style.Image && !isGraphic(n) && hasText(n):
		styles = append(styles, "plain")
	default:
		styles = append(styles, "hide")
	}
	e.count(n)
	return styles
}

// printedAttributes returns the redacted attributes that can reach a PDF: as a link, as drawn text, or through attr() in a style sheet.
func printedAttributes(n *page.Node) (attributes map[string]string) {
	for _, a := range n.Attrs {
		value := a.Value
		switch {
		case (a.Name == "href" || a.Name == "xlink:href") && (n.Tag == "a" || n.Tag == "area"):
			value = cmp.Or(n.Address(), value) // a relative link takes on the secrets in the page's own address
		case slices.Contains([]string{"alt", "title", "label", "placeholder"}, a.Name), a.Name == "value" && (n.Role() == "button" || !n.IsField()):
		case !strings.HasPrefix(a.Name, "data-") && !strings.HasPrefix(a.Name, "aria-"):
			continue
		}
		if redact.HasMarker(value) {
			if attributes == nil {
				attributes = map[string]string{}
			}
			attributes[a.Name] = value
		}
	}
	return attributes
}
