// Package view holds the read tools' views of the redacted page model.
package view

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/page"
)

const (
	maxValue   = 2000
	maxRun     = 2000 // longer text becomes several items
	maxContext = 80
	maxOptions = 30
)

// Item is a node of a snapshot.
type Item struct {
	Ref       string   `json:"ref,omitempty"`
	Role      string   `json:"role"`
	Level     int      `json:"level,omitempty"`
	Name      string   `json:"name,omitempty"`
	Type      string   `json:"type,omitempty"`
	Clickable bool     `json:"clickable,omitempty"`
	Required  bool     `json:"required,omitempty"`
	Disabled  bool     `json:"disabled,omitempty"`
	ReadOnly  bool     `json:"readonly,omitempty"`
	Invalid   bool     `json:"invalid,omitempty"`
	Checked   *bool    `json:"checked,omitempty"`
	Mixed     bool     `json:"mixed,omitempty"`
	Expanded  *bool    `json:"expanded,omitempty"`
	Pressed   *bool    `json:"pressed,omitempty"`
	Selected  bool     `json:"selected,omitempty"`
	Sensitive bool     `json:"sensitive,omitempty"`
	Value     string   `json:"value,omitempty"`
	Options   []string `json:"options,omitempty"`
	Context   string   `json:"context,omitempty"`
	Withheld  bool     `json:"withheld,omitempty"`
	Covered   bool     `json:"covered,omitempty"` // by a modal dialog
	More      string   `json:"more,omitempty"`    // what the item leaves out
	Children  []*Item  `json:"children,omitempty"`

	node      *page.Node
	parent    *Item // the dialog or frame that it is in
	ambiguous bool
}

// Node is the item's node in the model.
func (it *Item) Node() *page.Node { return it.node }

// Scope says which nodes a snapshot holds.
type Scope struct {
	Ref          string `json:"ref,omitempty"`
	IncludeText  bool   `json:"include_text,omitempty"`
	ViewportOnly bool   `json:"viewport_only,omitempty"`
}

// lister gathers the items of a page in reading order, without nesting them.
type lister struct {
	scope  Scope
	items  []*Item
	parent *Item
	flow   page.Flow
}

// List returns the items under root in reading order. They have no refs yet.
func List(root *page.Node, scope Scope) []*Item {
	l := lister{scope: scope}
	l.walk(root, place{})
	l.flush()
	if !scope.IncludeText {
		if it := plainDocument(root, l.items); it != nil {
			l.items = append(l.items, it)
		}
	}
	markCovered(l.items)
	type label struct{ role, name string }
	first := make(map[label]*Item, len(l.items))
	for _, it := range l.items {
		if !it.actionable() {
			continue
		}
		if other := first[label{it.Role, it.Name}]; other != nil {
			other.ambiguous, it.ambiguous = true, true
		} else {
			first[label{it.Role, it.Name}] = it
		}
	}
	return l.items
}

func (it *Item) actionable() bool {
	return it.Clickable || it.node.IsControl() || it.node.Tag == "label"
}

// place is what the ancestors of a node mean for it.
type place struct {
	named     bool // its text is already some item's name or value
	inControl bool
	outer     *Item  // the control or clickable element that it is in
	more      string // what a virtual list around it leaves out, for the editor that fills that list to say
	omits     bool   // an item around it says what is left out
}

func (l *lister) walk(n *page.Node, at place) {
	switch {
	case !n.Rendered() || n.Concealed() || n.Tag == "::marker":
		return
	case isCodeLines(n): // they are the value of the editor's input
		return
	case n.IsText():
		if l.scope.IncludeText && !at.named && n.Visible() && l.inView(n) {
			l.flow.Write(n, n.Text)
		}
		return
	}
	outer := l.parent
	it := l.withOmission(n, l.itemFor(n, &at), &at)
	if (it != nil || n.Style.Block) && n.Tag != "br" {
		l.flush()
	}
	l.flow.Around(n)
	if it != nil {
		it.parent = outer
		l.items = append(l.items, it)
		if isContainer(it.Role) {
			l.parent = it
		}
	}
	if n.Frame != nil && it != nil {
		l.walk(n.Frame.Root, place{})
	} else if !n.IsField() {
		for c := range n.Children() {
			l.walk(c, at)
		}
	}
	if it != nil || n.Style.Block {
		l.flush()
	}
	l.flow.Around(n)
	l.parent = outer
}

// isCodeLines reports whether the node holds the lines of a code editor whose input is another element.
func isCodeLines(n *page.Node) bool {
	e := n.CodeEditorOfLines()
	return e != nil && e.Input != n && e.Known()
}

// withOmission says on an element's item what the element leaves out, and makes an item for that if it has none.
func (l *lister) withOmission(n *page.Node, it *Item, at *place) *Item {
	if it != nil && n.IsEditor() && at.more != "" {
		it.More, at.more = at.more, ""
	}
	if !n.Visible() || !n.IsElement() || at.omits && n.Tag != "canvas" {
		return it
	}
	more := omission(n)
	if more == "" || !l.inView(n) {
		return it
	}
	at.omits = true
	if it == nil && n.Tag != "canvas" && holdsOnlyEditor(n) {
		at.more = more
		return nil
	}
	if it == nil {
		it = &Item{node: n, Role: n.Role(), Name: n.Name()}
	}
	if it.More = more; it.Role == "generic" || it.Role == "none" {
		it.Role = "list"
		if n.Tag == "canvas" {
			it.Role = "canvas"
		}
	}
	return it
}

func holdsOnlyEditor(n *page.Node) bool {
	for inner := range n.Subtree() {
		if inner != n && inner.Visible() && inner.IsControl() {
			return inner.IsEditor() && inner.Box.H > n.Box.H
		}
	}
	return false
}

func isContainer(role string) bool {
	return role == "dialog" || role == "alertdialog" || role == "iframe"
}

// itemFor returns the item that an element gets, if any, and updates the place for its children.
func (l *lister) itemFor(n *page.Node, at *place) *Item {
	if !n.Visible() || !n.IsElement() {
		return nil
	}
	var it *Item
	switch role, control := n.Role(), n.Control(); {
	case n.IsFrame():
		if n.Box.W > 1 && n.Box.H > 1 {
			it = &Item{Role: "iframe", Name: n.Name(), Withheld: n.Frame == nil}
		}
	case n.IsControl() && repeats(n, at.outer):
		at.named, at.inControl = true, true
	case n.IsControl():
		it = Describe(n)
		if role != "listbox" && role != "treeitem" {
			text := n.Content(2 * maxContext)
			spelled := strings.HasPrefix(cmp.Or(it.Value, it.Name), strings.TrimSuffix(text, "…")) || n.Name() == text
			at.named, at.inControl = at.named || n.IsEditor() || n.IsCustomTextbox() || spelled && complete(it.Name), true
		}
		at.outer = it
	case control != nil:
		// A styled checkbox or file button is a label that stands in for a hidden input.
		if kind := control.InputType(); !control.Visible() && (kind == "checkbox" || kind == "radio" || kind == "file") {
			it = Describe(control)
		}
		at.named, at.inControl = at.named || !control.Has("aria-label") && (it != nil || control.Visible()) && complete(control.Name()), true
	case role == "heading":
		it = &Item{Role: role, Level: n.Level(), Name: n.Name()}
		at.named = at.named || complete(it.Name) && !n.Has("aria-label")
	case role == "alert" || role == "status":
		if text := n.Content(maxValue); text != "" {
			it, at.named = &Item{Role: role, Name: text}, at.named || complete(text)
		}
	case isContainer(role):
		it = &Item{Role: role, Name: n.Name()}
	case !at.inControl && n.IsClickable():
		text := n.Content(2 * maxContext)
		if role == "none" {
			role = "generic"
		}
		name := cmp.Or(page.WithoutGlyphs(n.Name()), page.WithoutGlyphs(text), pictured(n))
		if name == "" && !holdsControl(n) {
			name = n.Label()
		}
		if isPadding(n, name) || at.outer != nil && at.outer.Name == name {
			return nil
		}
		it = &Item{Role: role, Name: name, Clickable: true, Selected: n.Selected(), Disabled: n.Disabled()}
		at.outer = it
		at.named = at.named || name == page.WithoutGlyphs(text) && complete(text)
	case role == "image" && l.scope.IncludeText && !at.named && !at.inControl:
		if name := n.Name(); name != "" {
			it = &Item{Role: role, Name: name}
		}
	}
	if it == nil || !l.inView(n) && (!isContainer(it.Role) || it.Role == "iframe") {
		return nil
	}
	it.node = n
	return it
}

// isPadding reports whether a clickable element with that name is no more than the box around a control or a code editor.
func isPadding(n *page.Node, name string) bool {
	if name == "" && holdsControl(n) || holdsCodeEditor(n) {
		return true
	}
	control := soleControl(n)
	return control != nil && n.Attr("draggable") != "true" && control.Label() == name
}

func complete(text string) bool { return !strings.HasSuffix(text, "…") }

func holdsControl(n *page.Node) bool {
	for c := range n.Subtree() {
		if c.Visible() && c.IsControl() {
			return true
		}
	}
	return false
}

// pictured names a clickable element by an image in it.
func pictured(n *page.Node) string {
	for c := range n.Subtree() {
		if c.Role() == "image" {
			return c.Name()
		}
	}
	return ""
}

func (l *lister) inView(n *page.Node) bool {
	return !l.scope.ViewportOnly || !n.Box.Grow(0.5).Intersect(n.Doc.Viewport).Empty()
}

// flush ends a run of text.
func (l *lister) flush() {
	if l.flow.NodeAt(0) == nil {
		return
	}
	text := l.flow.String()
	for at := 0; at < len(text); {
		end := at + clip.Boundary(text[at:], maxRun)
		if space := strings.LastIndexAny(text[at:end], " \n"); end < len(text) && space > 0 {
			end = at + space
		}
		if run := strings.TrimRightFunc(strings.TrimLeft(text[at:end], "\r\n"), unicode.IsSpace); run != "" {
			if at > 0 || !strings.HasPrefix(run, "  ") && run[0] != '\t' { // the indentation of code stays
				run = strings.TrimSpace(run)
			}
			l.items = append(l.items, &Item{Role: "text", Name: run, node: l.flow.NodeAt(at), parent: l.parent})
		}
		at = end
	}
	l.flow.Reset()
}

// Describe returns the item of a control.
func Describe(n *page.Node) *Item {
	value := n.Value()
	it := &Item{
		node: n, Role: n.Role(), Name: n.Label(), Value: clip.Text(value, maxValue), Sensitive: n.Sensitive(),
		Required: n.Has("required") || n.Attr("aria-required") == "true",
		ReadOnly: (n.IsField() && n.Has("readonly")) || n.Attr("aria-readonly") == "true",
		Invalid:  n.Attr("aria-invalid") == "true", Disabled: n.Disabled(), Selected: n.Selected(),
		Checked: state(n.Checked()), Mixed: n.Checked() == "mixed", Expanded: state(n.Attr("aria-expanded")), Pressed: state(n.Attr("aria-pressed")),
	}
	if len(value) > maxValue {
		it.More = "The value is cut. " + moreInText
	}
	switch kind := n.InputType(); kind {
	case "date", "datetime-local", "time", "month", "week", "color", "file":
		it.Type = kind
	}
	if n.Tag == "summary" {
		it.Expanded = new(n.Parent.Has("open"))
	}
	if n.Tag == "select" {
		options := n.Options()
		for _, o := range options[:min(len(options), maxOptions)] {
			it.Options = append(it.Options, clip.Text(o.OptionLabel(), maxContext))
		}
		if more := len(options) - maxOptions; more > 0 {
			it.Options = append(it.Options, "… and "+strconv.Itoa(more)+" more")
		}
	}
	return it
}

func state(value string) *bool {
	if value != "true" && value != "false" {
		return nil
	}
	return new(value == "true")
}
