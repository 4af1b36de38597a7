package act

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/page"
)

// pickers are the inputs that take a value but no text, with the form of that value.
var pickers = map[string]string{
	"date": "YYYY-MM-DD", "time": "HH:MM", "datetime-local": "YYYY-MM-DDTHH:MM", "month": "YYYY-MM", "week": "YYYY-Www",
	"color": "#rrggbb", "range": "a number within its range and on its step",
}

// focusField focuses this and selects all in it, to be replaced, or puts the caret at its end.
var focusField = `function (all) {
	const focused = () => this.getRootNode().activeElement === this;
	const had = focused();
	if (all) (` + browser.NoteStillness + `).call(this);
	this.focus();
	if (!focused()) return false;
	if (all && this.select) this.select();
	else if (all) getSelection().selectAllChildren(this);
	else if (!had && (this.select || this.isContentEditable)) getSelection().modify("move", "forward", "documentboundary");
	return true;
}`

// setValue sets a picker as the browser would, unless it does not take the value.
const setValue = `function (value) {
	const old = this.value;
	this.value = value;
	if (this.type === "range" ? +this.value !== +value : this.type === "color" ? this.value !== value.toLowerCase() : value && !this.value) {
		this.value = old;
		return false;
	}
	this.focus();
	this.dispatchEvent(new Event("input", {bubbles: true, composed: true}));
	this.dispatchEvent(new Event("change", {bubbles: true}));
	return true;
}`

// fieldOf returns the field that a step on n means. An editor is always taken whole.
func fieldOf(n *page.Node) (*page.Node, error) {
	takes := func(f *page.Node) bool { return f.TakesText() || pickers[f.InputType()] != "" }
	field := controlOf(n)
	if !field.IsField() {
		for around := n; around != nil; around = around.Parent {
			if around.IsEditor() {
				field = around
			}
		}
	}
	if !takes(field) {
		field = only(n, func(f *page.Node) bool { return takes(f) && f.Visible() })
	}
	if field == nil {
		return nil, wrongKind(n, "a text field")
	}
	if err := usable(field); err != nil {
		return nil, err
	}
	if field.IsField() && field.Has("readonly") {
		return nil, unusable("The field is read-only. If it is a picker, click it.")
	}
	return field, nil
}

func focus(ctx context.Context, n *page.Node, selectAll bool) error {
	focused, err := browser.Of(n.Doc).CallOn(ctx, n.ID(), focusField, browser.Value(selectAll))
	if err == nil && !focused.Bool() {
		return unusable("The element does not take the keyboard focus. A dialog may be open over it.")
	}
	return err
}

// entering notes that text is about to go into a field, and teaches it first if the field is sensitive.
func (r *Runner) entering(field *page.Node, text string) {
	r.typed.Field(field)
	if field.Sensitive() {
		r.Tab.Session().Engine().Entered(field.Doc.Origin, field.FieldID(), text)
	} else {
		r.Tab.Session().Engine().Typed(text)
	}
}

// spread pairs text with the fields that take it: a code goes into a row of boxes, a character each.
func spread(field *page.Node, text string) ([]*page.Node, []string) {
	if row := field.CodeRow(); len(row) == utf8.RuneCountInString(text) && len(row) > 0 {
		return row, strings.Split(text, "")
	}
	return []*page.Node{field}, []string{text}
}

func (r *Runner) fill(ctx context.Context, s Step) error {
	if s.Text == nil {
		return invalid("A fill step needs text; an empty one clears the field.")
	}
	return r.on(ctx, s, func(n *page.Node, _ int) error {
		field, err := fieldOf(n)
		if err != nil {
			return err
		}
		r.entering(field, *s.Text)
		r.typed.Text(*s.Text)
		fields, texts := spread(field, *s.Text)
		r.action.MayStayStill = len(fields) == 1 && !s.Submit
		for i := range fields {
			if err := r.replace(ctx, fields[i], texts[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *Runner) replace(ctx context.Context, field *page.Node, text string) error {
	kind := field.InputType()
	if form := pickers[kind]; form != "" {
		taken, err := browser.Of(field.Doc).CallOn(ctx, field.ID(), setValue, browser.Value(text))
		if err == nil && !taken.Bool() {
			return invalid("A %s field takes %s.", kind, form)
		}
		return err
	}
	if _, err := strconv.ParseFloat(strings.TrimSpace(text), 64); kind == "number" && text != "" && err != nil {
		return invalid("A number field takes a number, such as 12.5.")
	}
	if err := focus(ctx, field, true); err != nil {
		return err
	}
	if err := r.guardProxy(ctx, field); err != nil {
		return err
	}
	if field.IsEditor() {
		browser.Of(field.Doc).NextFrame(ctx) // editors learn of a new selection from an event
	}
	if text == "" {
		return r.stroke(ctx, namedKeys["backspace"], 0)
	}
	return r.Tab.Main().Do(ctx, proto.InputInsertText{Text: text})
}
