package act

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

// pickers are the inputs that take a value but no text, with the form of that value.
var pickers = map[string]string{
	"date": "YYYY-MM-DD", "time": "HH:MM", "datetime-local": "YYYY-MM-DDTHH:MM", "month": "YYYY-MM", "week": "YYYY-Www",
	"color": "#rrggbb", "range": "a number within its range and on its step",
}

var (
	focusScript       = "function (selectAll) { const noteStillness = " + browser.NoteStillness + "\nreturn (" + script("focus") + ").call(this, selectAll) }"
	editabilityScript = script("editability")

	errNoFocus = unusable("The element does not take the keyboard focus. A dialog may be open over it.")
)

func takesValue(n *page.Node) bool {
	return n.TakesText() || pickers[n.InputType()] != "" || n.IsCustomTextbox() && n.Attr("aria-readonly") != "true"
}

// fieldOf returns the field or editor that takes the keys of a step on n.
func fieldOf(n *page.Node) (*page.Node, error) {
	field := findField(controlOf(n))
	if field == nil {
		return nil, wrongKind(n, "a text field")
	}
	if err := usable(field); err != nil {
		return nil, err
	}
	if field.IsField() && field.Has("readonly") || field.Attr("aria-readonly") == "true" {
		return nil, unusable("The field is read-only. If it is a picker, click it.")
	}
	return field, nil
}

func findField(n *page.Node) *page.Node {
	if standIn := n.StandIn(); standIn != nil && n.Tag == "textarea" {
		if editor := onlyField(standIn); editor != nil && (editor.IsEditor() || editor.CodeEditor() != nil) {
			return editor
		}
	}
	if takesValue(n) {
		return n
	}
	if editor := n.EnclosingCodeEditor(); editor != nil {
		return editor.Input
	}
	if host := n.EditingHost(); host != nil {
		return host
	}
	if box := n.Closest((*page.Node).IsCustomTextbox); box != nil {
		return box
	}
	return onlyField(n)
}

// onlyField returns the single visible field in n or in its frames, or nil.
func onlyField(n *page.Node) *page.Node {
	var fields []*page.Node
	var search func(root *page.Node)
	search = func(root *page.Node) {
		for inner := range root.Subtree() {
			if inner.Frame != nil {
				search(inner.Frame.Root)
			} else if takesValue(inner) && view.Shows(inner) && !inner.Concealed() {
				fields = append(fields, inner)
			}
		}
	}
	if search(n); len(fields) != 1 {
		return nil
	}
	return fields[0]
}

// textTarget is the text that a fill or replace step may change.
type textTarget struct {
	field *page.Node // takes the keys
	part  *page.Node // the element in an editor that the step named; nil for the whole field
	// editor is set where the field only relays keys to a script, which keeps the text.
	editor *page.CodeEditor
}

// textTargetOf returns what a fill or replace step on n may change.
func (r *Runner) textTargetOf(ctx context.Context, n *page.Node, try int) (textTarget, error) {
	field, err := fieldOf(n)
	if err != nil && findField(controlOf(n)) == nil {
		return r.unmarkedTarget(ctx, n, try, err)
	}
	if err != nil {
		return textTarget{}, err
	}
	if field.HasClass("xterm-helper-textarea") {
		return textTarget{}, fault.New(fault.NotActionable, "A terminal has no value to replace. Type into it with a keys step.")
	}
	t := textTarget{field: field, editor: field.CodeEditor()}
	if t.editor == nil && field.IsCustomTextbox() {
		t.editor = &page.CodeEditor{Input: field, Root: field, Content: field}
	}
	switch {
	case t.editor == nil && n != field && n.Within(field):
		t.part = n
	case t.editor != nil && n != field && n != t.editor.Content && n.Within(t.editor.Content):
		if n.Lines() != t.editor.Text() || t.editor.Partial() {
			t.part = n
		}
	}
	return t, nil
}

// unmarkedTarget handles the editors that no attribute gives away. For anything else it returns notField.
func (r *Runner) unmarkedTarget(ctx context.Context, n *page.Node, try int, notField error) (textTarget, error) {
	if n.Frame != nil {
		if n = only(n.Frame.Root, func(inner *page.Node) bool { return inner.Tag == "body" }); n == nil {
			return textTarget{}, notField
		}
	}
	if n.Closest((*page.Node).IsEditor) != nil {
		// A visual editor's table cell may open for editing on a double click.
		if cell := n.Closest((*page.Node).IsCell); cell != nil && try == 0 && !drawsSecret(cell, false) {
			if err := r.clickOn(ctx, cell, Step{Count: 2}, try); err != nil {
				return textTarget{}, err
			}
			return textTarget{}, missed{errLockedPart}
		}
		return textTarget{}, errLockedPart
	}
	kind, err := callOn(ctx, n, editabilityScript)
	body := n.Closest(func(a *page.Node) bool { return a.Tag == "body" })
	switch {
	case err != nil:
		return textTarget{}, err
	case kind.Str == "editContext":
		return textTarget{field: n, editor: &page.CodeEditor{Input: n, Root: n, Content: n}}, nil
	case kind.Str == "designMode" && n == body:
		return textTarget{field: body}, nil
	case kind.Str == "designMode" && body != nil:
		return textTarget{field: body, part: n}, nil
	}
	return textTarget{}, notField
}

var errLockedPart = unusable("That part of the editor cannot be typed into. A double click may open it for editing.")

// focusTarget gives a target the focus, and returns it as it turned out to be. A plain field's value is then selected.
func focusTarget(ctx context.Context, t textTarget) (textTarget, error) {
	outcome, err := callOn(ctx, t.field, focusScript, browser.Value(t.editor == nil && t.field.IsField()))
	if err == nil && outcome.Str == "refused" {
		err = errNoFocus
	}
	if outcome.Str == "unseen" {
		t.editor = t.field.GuessCodeEditor()
	}
	return t, err
}

func focus(ctx context.Context, n *page.Node, selectAll bool) error {
	outcome, err := callOn(ctx, n, focusScript, browser.Value(selectAll))
	if err == nil && outcome.Str == "refused" {
		return errNoFocus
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

// current returns a node of an earlier read as the latest read has it, or nil if it is gone.
// A field that the page has drawn anew is recognised by its name and id.
func (r *Runner) current(old *page.Node) *page.Node {
	if n := r.Page.Find(old.Doc.Live, old.ID()); n != nil || !old.IsField() || old.FieldID() == "#" {
		return n
	}
	for _, d := range r.Page.Docs {
		if d.Live == old.Doc.Live {
			return only(d.Root, func(n *page.Node) bool { return n.Tag == old.Tag && n.FieldID() == old.FieldID() })
		}
	}
	return nil
}
