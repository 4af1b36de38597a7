package page

import (
	"cmp"
	"slices"
	"strings"
)

// CodeEditor is an editor that keeps its text in a script and draws the lines
// itself, often only those in view. Its input element does not hold its value.
type CodeEditor struct {
	Input   *Node // takes the keys
	Root    *Node // the whole widget
	Content *Node // holds the lines that are drawn

	library *editorLibrary // nil for one that was recognised by its shape alone
}

// editorLibrary gives the classes by which a library's parts are found.
type editorLibrary struct {
	root, content, line string
	fullHeight          string // an element as high as all lines together
}

var editorLibraries = []editorLibrary{
	{root: "cm-editor", content: "cm-content", line: "cm-line", fullHeight: "cm-content"},
	{root: "CodeMirror", content: "CodeMirror-code", line: "CodeMirror-line", fullHeight: "CodeMirror-sizer"},
	{root: "monaco-editor", content: "view-lines", line: "view-line", fullHeight: "view-lines"},
	{root: "ace_editor", content: "ace_text-layer", line: "ace_line", fullHeight: "ace_scrollbar-inner"},
}

// HasClass reports whether the element has the class.
func (n *Node) HasClass(class string) bool {
	classes := n.Attr("class")
	return strings.Contains(classes, class) && slices.Contains(strings.Fields(classes), class)
}

func (n *Node) firstWithClass(class string) *Node {
	for inner := range n.Subtree() {
		if inner.HasClass(class) {
			return inner
		}
	}
	return nil
}

// CodeEditor returns the editor whose input element the node is, or nil.
func (n *Node) CodeEditor() *CodeEditor {
	if e := n.Doc.editors[n]; e != nil && e.Input == n {
		return e
	}
	return nil
}

// drawnElsewhere reports whether a field's value is that of a code editor, whose lines are on the page in their own right.
func (n *Node) drawnElsewhere() bool {
	e := n.CodeEditor()
	return e != nil && (e.Known() || n.Text == "")
}

// CodeEditorOfLines returns the editor whose Content the node is, or nil.
func (n *Node) CodeEditorOfLines() *CodeEditor {
	if e := n.Doc.editors[n]; e != nil && e.Content == n {
		return e
	}
	return nil
}

// EnclosingCodeEditor returns the editor whose drawn lines the node holds or is part of, or nil.
func (n *Node) EnclosingCodeEditor() *CodeEditor {
	for ; n != nil && len(n.Doc.editors) > 0; n = n.Parent {
		if e := n.Doc.editors[n]; e != nil {
			return e
		}
	}
	return nil
}

// findCodeEditors runs on the raw document, so that the firewall meets each editor's lines as a reader does.
func (d *Doc) findCodeEditors() {
	for i := range d.nodes {
		n := &d.nodes[i]
		if !n.Rendered() || n.Tag != "textarea" && (n.Tag != "div" || n.Attr("role") != "textbox" && !n.IsEditor()) || n.Concealed() {
			continue
		}
		e := n.libraryEditor()
		if e == nil && n.Tag == "textarea" && n.isTiny() {
			e = n.GuessCodeEditor()
		}
		if e == nil || d.editors[e.Content] != nil {
			continue
		}
		if d.editors == nil {
			d.editors = map[*Node]*CodeEditor{}
		}
		d.editors[e.Input], d.editors[e.Content] = e, e
		if e.Known() {
			e.normalizeLines()
		}
	}
}

func (n *Node) libraryEditor() *CodeEditor {
	levels := 2
	if n.HasClass("CodeMirror-code") {
		levels = 7
	}
	for root := n.Parent; root != nil && levels > 0; root, levels = root.Parent, levels-1 {
		for i, library := range editorLibraries {
			if !root.HasClass(library.root) {
				continue
			}
			if content := root.firstWithClass(library.content); content != nil {
				return &CodeEditor{Input: n, Root: root, Content: content, library: &editorLibraries[i]}
			}
		}
	}
	return nil
}

// isTiny reports whether a text area, or the box that clips it, is too small to show any text.
func (n *Node) isTiny() bool {
	const most = 8 // one pixel, with the default padding and border
	return n.Box.W <= most || n.Box.H <= most || !n.Parent.Style.Inline && n.Parent.Box.W <= most && n.Parent.Box.H <= most
}

// GuessCodeEditor takes a text area that cannot be seen for the input of an editor
// of no known library. The lines are in the box around it, or else in its neighbour.
func (n *Node) GuessCodeEditor() *CodeEditor {
	holdsOnlyText := func(box *Node) bool {
		for inner := range box.Subtree() {
			if inner != n && inner.Rendered() && (inner.IsField() || inner.Tag == "button" || inner.Tag == "label") {
				return false
			}
		}
		return box.IsElement() && box.Rendered() && box.Tag != "body"
	}
	wrapper := n
	for wrapper.Parent.IsElement() && wrapper.Parent.Tag != "body" && (wrapper.Parent.Box.W <= 8 || wrapper.Parent.Box.H == 0) && holdsOnlyText(wrapper.Parent) {
		wrapper = wrapper.Parent
	}
	if box := wrapper.Parent; holdsOnlyText(box) {
		return &CodeEditor{Input: n, Root: box, Content: box}
	}
	var neighbours []*Node
	for _, box := range []*Node{wrapper.nextElement(), wrapper.previousElement()} {
		if box != nil && holdsOnlyText(box) {
			neighbours = append(neighbours, box)
		}
	}
	if len(neighbours) == 0 {
		return nil
	}
	box := neighbours[max(0, slices.IndexFunc(neighbours, func(box *Node) bool { return box.Style.KeepsLines }))]
	return &CodeEditor{Input: n, Root: box, Content: box}
}

func (n *Node) nextElement() *Node {
	for n = n.Next; n != nil && !n.IsElement(); {
		n = n.Next
	}
	return n
}

func (n *Node) previousElement() *Node {
	for n = n.previous(); n != nil && !n.IsElement(); {
		n = n.previous()
	}
	return n
}

// Known reports whether the editor is of a known library, whose lines can be told from its gutters and widgets.
func (e *CodeEditor) Known() bool { return e.library != nil }

// normalizeLines undoes two habits of Monaco: it keeps its lines in the order in
// which it drew them, and draws spaces as no-break spaces. Offsets in UTF-16 stay as they are.
func (e *CodeEditor) normalizeLines() {
	if e.library.root != "monaco-editor" {
		return
	}
	lines := slices.SortedStableFunc(e.Content.Children(), func(a, b *Node) int { return cmp.Compare(a.Box.Y, b.Box.Y) })
	link := &e.Content.First
	for _, line := range lines {
		*link, link = line, &line.Next
	}
	*link = nil
	for n := range e.Content.Subtree() {
		if n.is(isText) {
			style := *n.Style
			style.KeepsLines = true
			n.Text, n.Style = strings.ReplaceAll(n.Text, "\u00a0", " "), &style
		}
	}
}

// Lines returns the elements of the lines that are drawn. An unknown library has none.
func (e *CodeEditor) Lines() (lines []*Node) {
	for n := range e.Content.Subtree() {
		if e.IsLine(n) && n.Rendered() {
			lines = append(lines, n)
		}
	}
	return lines
}

// IsLine reports whether the node is the element of one line.
func (e *CodeEditor) IsLine(n *Node) bool { return e.Known() && n.HasClass(e.library.line) }

// Text returns the lines that are drawn, with their indentation.
func (e *CodeEditor) Text() string {
	if !e.Known() {
		return e.Content.entry()
	}
	var lines []string
	for _, line := range e.Lines() {
		lines = append(lines, line.LineText())
	}
	return strings.Join(lines, "\n")
}

// LineText returns the text of one line of a code editor.
func (n *Node) LineText() string {
	var text strings.Builder
	for inner := range n.Subtree() {
		if inner.is(isText) && inner.Rendered() && inner.Closest(func(a *Node) bool { return a == n || a.IsPlaceholder() }) == n {
			text.WriteString(inner.Text)
		}
	}
	return withoutFillers(strings.ReplaceAll(text.String(), "\u00a0", " "))
}

// Partial reports whether the editor has lines that it does not draw.
func (e *CodeEditor) Partial() bool {
	if !e.Known() {
		return e.Content.Undrawn() > 0
	}
	lines, full := e.Lines(), e.Root.firstWithClass(e.library.fullHeight)
	if len(lines) == 0 || full == nil {
		return false
	}
	const margin = 30 // more than an editor's padding
	first, last := lines[0].Box, lines[len(lines)-1].Box
	if e.Root.firstWithClass("cm-gap") != nil || first.Y-full.Box.Y > margin {
		return true
	}
	// An editor may let its last line scroll to the top, so room below that line counts only if the lines fill the view.
	viewBottom := min(e.Root.Box.Y+e.Root.Box.H, e.Root.Doc.Viewport.Y+e.Root.Doc.Viewport.H)
	return last.Y+last.H >= viewBottom-1 && full.Box.H-(last.Y+last.H-first.Y) > margin && full.Box.H > e.Root.Box.H+1
}

// MayHoldSecret reports whether the editor draws a secret, or has drawn one that may now be scrolled out of view.
func (e *CodeEditor) MayHoldSecret() bool {
	return e.drawsSecret() || e.Input.Doc.Live.Marks()[e.Input.ID()]&MarkDrewSecret != 0 && e.Partial()
}

func (e *CodeEditor) drawsSecret() bool {
	for n := range e.Content.Subtree() {
		if n.IsText() && n.Redacted() && n.Rendered() {
			return true
		}
	}
	return false
}

// markCodeEditors remembers the editors that draw a secret. The document must have been redacted.
func (d *Doc) markCodeEditors() {
	for n, e := range d.editors {
		if n == e.Input && e.Content.HoldsRedaction() && e.drawsSecret() {
			d.Live.Mark(n.ID(), MarkDrewSecret)
		}
	}
}
