package act

import (
	"context"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

// putBack returns the step with the value of each [HIDDEN:n] in the text that
// it types. It refuses a step that would type a marker.
func (r *Runner) putBack(ctx context.Context, s Step) (Step, error) {
	engine := r.Tab.Session().Engine()
	var err error
	if text := s.typedText(); text != nil && engine.HasHandle(*text) {
		if s, err = r.putBackText(ctx, s); err != nil {
			return s, err
		}
	}
	if s.DialogText != nil && engine.HasHandle(*s.DialogText) {
		var text string
		for _, d := range r.Page.Docs { // any frame may open the dialog
			if text, err = engine.PutBack(*s.DialogText, d.Origin); err != nil {
				return s, err
			}
		}
		s.DialogText = &text
	}
	texts := []*string{s.DialogText, s.typedText()}
	for _, option := range append(pointers(s.Values), s.Value) {
		// An option is looked for in the redacted page, where its handle stands for it.
		if option != nil && engine.HasHandle(*option) {
			option = new(redact.RespellHandles(*option, func(string) string { return "" }))
		}
		texts = append(texts, option)
	}
	if slices.ContainsFunc(texts, func(text *string) bool { return text != nil && redact.HasMarker(*text) }) {
		return s, browser.ErrMarker
	}
	return s, nil
}

// putBackText also aims the step at a ref, which belongs to one document, so
// that the text cannot go to an element of another origin that turns up later.
func (r *Runner) putBackText(ctx context.Context, s Step) (Step, error) {
	engine := r.Tab.Session().Engine()
	if moved := strings.IndexAny(*s.Text, "\t\r\n"); s.Type == "keys" && moved >= 0 && engine.HasHandle((*s.Text)[moved:]) {
		return s, invalid("A tab or a newline may move the focus, so no hidden value can follow one. Use a step for each field.")
	}
	var target *page.Node
	if s.hasTarget() {
		if err := r.on(ctx, s, func(n *page.Node, _ int) error { target = n; return nil }); err != nil {
			return s, err
		}
	} else if target = r.focusedField(ctx); target == nil {
		return s, invalid("A hidden value can be typed only into a field. Name one by ref, selector or label.")
	}
	text, err := engine.PutBack(*s.Text, target.Doc.Origin)
	s.Text, s.Ref, s.Selector, s.Label = &text, target.Ref(), "", ""
	return s, err
}

// focusedField returns the text field that has the focus, or nil.
func (r *Runner) focusedField(ctx context.Context) *page.Node {
	for n := range r.Page.Nodes() {
		if n.IsElement() && n.TakesText() && n.Visible() {
			if has, _ := browser.Of(n.Doc).CallOn(ctx, n.ID(), hasFocusScript); has.Bool() { // a frame that has gone has no focus
				return n
			}
		}
	}
	return nil
}
