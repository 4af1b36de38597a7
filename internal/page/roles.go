package page

import (
	"strconv"
	"strings"
)

var (
	ariaRoles = set(`alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
		complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic grid gridcell group heading image
		insertion link list listbox listitem log main mark marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none
		note option paragraph progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton
		status strong subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`)
	controlRoles = set(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider
		spinbutton switch tab textbox treeitem`)
	tagRoles = map[string]string{
		"article": "article", "aside": "complementary", "button": "button", "dialog": "dialog", "details": "group", "dd": "definition", "dt": "term",
		"fieldset": "group", "figure": "figure", "form": "form", "h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading",
		"h6": "heading", "hr": "separator", "img": "image", "li": "listitem", "main": "main", "menu": "list", "meter": "meter", "nav": "navigation",
		"ol": "list", "optgroup": "group", "option": "option", "output": "status", "p": "paragraph", "progress": "progressbar", "svg": "image",
		"table": "table", "textarea": "textbox", "tr": "row", "ul": "list", "iframe": "iframe", "frame": "iframe",
	}
	inputRoles = map[string]string{
		"button": "button", "submit": "button", "reset": "button", "image": "button", "file": "button", "checkbox": "checkbox", "radio": "radio",
		"range": "slider", "number": "spinbutton", "search": "searchbox", "hidden": "none",
	}
	inputTypes = set("button checkbox color date datetime-local email file hidden image month number password radio range reset search submit tel text time url week")
	textTypes  = set("email number password search tel text url")
)

// InputType is the type of an input element as the browser understands it, or "".
func (n *Node) InputType() string {
	if n.Tag != "input" {
		return ""
	}
	if kind := strings.ToLower(n.Attr("type")); inputTypes[kind] {
		return kind
	}
	return "text"
}

// Role is the node's ARIA role. It is always one of ours, never the page's own text.
func (n *Node) Role() string {
	if n.role == "" {
		n.role = n.computeRole()
	}
	return n.role
}

func (n *Node) computeRole() string {
	if n.IsText() {
		return "text"
	}
	for role := range strings.FieldsSeq(strings.ToLower(n.Attr("role"))) {
		switch role {
		case "img":
			return "image"
		case "presentation", "none":
			if !n.focusable() {
				return "none"
			}
		case "doc-backlink", "doc-biblioref", "doc-glossref", "doc-noteref":
			return "link"
		default:
			if ariaRoles[role] {
				return role
			}
		}
	}
	return n.nativeRole()
}

func (n *Node) nativeRole() string {
	switch n.Tag {
	case "a", "area":
		if n.Has("href") || n.Has("xlink:href") || n.is(listens) {
			return "link"
		}
	case "input":
		return n.inputRole()
	case "select":
		if size, _ := strconv.Atoi(n.Attr("size")); n.Has("multiple") || size > 1 {
			return "listbox"
		}
		return "combobox"
	case "summary":
		if n.Parent.Tag == "details" {
			return "button"
		}
	case "th":
		if scope := n.Attr("scope"); scope == "row" || (scope != "col" && n.Parent.hasChild("td") && n.Parent.Parent != nil && n.Parent.Parent.Tag != "thead") {
			return "rowheader"
		}
		return "columnheader"
	case "td":
		if table := n.Closest(func(a *Node) bool { return a.Tag == "table" }); table != nil && strings.HasSuffix(table.Role(), "grid") {
			return "gridcell"
		}
		return "cell"
	}
	if n.IsEditor() {
		return "textbox"
	}
	if role, ok := tagRoles[n.Tag]; ok {
		return role
	}
	if n.IsFrame() {
		return "iframe"
	}
	return "generic"
}

func (n *Node) inputRole() string {
	kind := n.InputType()
	if list := n.Doc.byID(n, n.Attr("list")); list != nil && textTypes[kind] && kind != "password" {
		return "combobox"
	}
	if role, ok := inputRoles[kind]; ok {
		return role
	}
	return "textbox"
}

func (n *Node) hasChild(tag string) bool {
	for c := range n.Children() {
		if c.Tag == tag {
			return true
		}
	}
	return false
}

func (n *Node) focusable() bool {
	return n.Has("tabindex") || n.IsField() || n.Tag == "button" || (n.Tag == "a" && n.Has("href"))
}

// IsField reports whether the node is a form control with a value.
func (n *Node) IsField() bool { return n.Tag == "input" || n.Tag == "textarea" || n.Tag == "select" }

// IsEditor reports whether the node is the root of editable content.
func (n *Node) IsEditor() bool {
	value, ok := n.Lookup("contenteditable")
	return ok && value != "false" && value != "inherit"
}

// TakesText reports whether a person could type into the node.
func (n *Node) TakesText() bool {
	return textTypes[n.InputType()] || n.Tag == "textarea" || n.IsEditor() || n.CodeEditor() != nil
}

// IsControl reports whether the node's role is one that a person operates.
func (n *Node) IsControl() bool {
	if n.IsText() {
		return false
	}
	switch role := n.Role(); role {
	case "gridcell", "columnheader":
		return !n.is(holdsControl) && (n.Has("tabindex") || n.Has("role"))
	default:
		return controlRoles[role] || n.IsEditor()
	}
}

// IsClickable reports whether a node with no role of a control seems to react to the pointer.
func (n *Node) IsClickable() bool {
	if !n.IsElement() || n.Tag == "html" || n.Tag == "body" || n.Tag == "label" || n.Box.Empty() {
		return false
	}
	if n.Attr("draggable") == "true" {
		return true
	}
	if n.Style.Pointer {
		parent := n.Parent.Closest(func(a *Node) bool { return a.is(hasBox) })
		if parent == nil || !parent.Style.Pointer {
			return true
		}
	}
	// A listener on a container only catches what bubbles up from inside it.
	index, ok := n.intAttr("tabindex")
	return (n.is(listens) || (ok && index >= 0)) && !n.is(holdsControl|holdsCard) && (n.Has("onclick") || len(n.Content(201)) <= 200)
}

// markControls notes which nodes have a control in them, or something else that a click is meant for.
func (d *Doc) markControls() {
	for i := len(d.nodes) - 1; i > 0; i-- {
		n := &d.nodes[i]
		if n.is(holdsControl) || (n.Visible() && (n.IsControl() || n.IsFrame())) {
			n.Parent.flags |= holdsControl
		}
		if n.is(holdsText) || n.is(isText) && n.Visible() && strings.TrimSpace(n.Text) != "" {
			n.Parent.flags |= holdsText
		}
		if n.is(holdsCard) || n.is(holdsText) && n.Visible() && n.Tag != "label" && (n.is(listens) || n.Style.Pointer && !n.Parent.Style.Pointer) {
			n.Parent.flags |= holdsCard
		}
	}
}

// Concealed reports whether the node takes itself and all in it out of the accessibility tree.
func (n *Node) Concealed() bool {
	return len(n.Attrs) > 0 && n.Tag != "html" && n.Tag != "body" && (n.Attr("aria-hidden") == "true" || n.Has("inert"))
}

// MayBeEdited reports whether keys could change the node, as far as the model can tell.
func (n *Node) MayBeEdited() bool {
	e := n.Element()
	return e.IsField() || e.is(listens) || e.EnclosingCodeEditor() != nil ||
		e.Closest(func(a *Node) bool { return a.IsEditor() || a.IsCustomTextbox() }) != nil
}

// IsCell reports whether the node is a cell or a header of a table or grid.
func (n *Node) IsCell() bool {
	role := n.Role()
	return role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader"
}
