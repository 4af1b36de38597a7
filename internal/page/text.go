package page

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/seawall/seawall/internal/clip"
)

// squeeze trims text and turns each run of white space into one space.
func squeeze(s string) string {
	tidy := !strings.HasPrefix(s, " ") && !strings.HasSuffix(s, " ") && !strings.Contains(s, "  ") &&
		!strings.ContainsFunc(s, func(r rune) bool { return r != ' ' && unicode.IsSpace(r) })
	if tidy {
		return s
	}
	return strings.Join(strings.Fields(s), " ")
}

// allText is the node's text whether or not it is shown.
func (n *Node) allText() string {
	var text strings.Builder
	for c := range n.Subtree() {
		if c.is(isText) && c.Parent.Tag != "script" && c.Parent.Tag != "style" {
			text.WriteString(c.Text)
		}
	}
	return squeeze(text.String())
}

// Content is the start of the node's visible text, on one line.
func (n *Node) Content(limit int) string {
	return n.ContentWithout(limit, func(*Node) bool { return false })
}

// ContentWithout is Content with some elements left out.
func (n *Node) ContentWithout(limit int, skip func(*Node) bool) string {
	f := Flow{limit: limit, skip: skip}
	f.Add(n)
	return clip.Text(squeeze(f.String()), limit)
}

// Lines is the node's visible text, a line for each block.
func (n *Node) Lines() string {
	var f Flow
	f.Add(n)
	return f.String()
}

// Preview is the start of the node's text, hidden or not.
func (n *Node) Preview(limit int) string {
	switch {
	case n.IsField():
		return clip.Text(squeeze(cmp.Or(n.Value(), n.Text)), limit)
	case n.Rendered():
		return n.Content(limit)
	case n.Tag == "script" && n.First != nil:
		return clip.Text(squeeze(n.First.Text), limit)
	}
	return clip.Text(n.allText(), limit)
}

// Flow lays out visible text as a reader meets it, and knows which node each part came from.
type Flow struct {
	// Whole takes in frames and the values of fields too.
	Whole bool

	text    []byte
	gap     byte // what goes before the next word: 0, a space, a tab or a newline
	sources []source
	limit   int
	visits  int
	skip    func(*Node) bool
	// skipGenerated leaves out the text of ::before and ::after.
	skipGenerated bool
}

type source struct {
	at   int
	node *Node
}

// visitsPerByte keeps a short excerpt cheap, however many empty nodes there are.
const visitsPerByte = 10

func (f *Flow) full() bool {
	return f.limit > 0 && (len(f.text) > f.limit || f.visits > f.limit*visitsPerByte)
}

// Add appends a node's text.
func (f *Flow) Add(n *Node) {
	f.visits++
	switch {
	case !n.Rendered() || n.Tag == "::marker":
	case n.IsText():
		if n.Visible() && (!f.skipGenerated || !n.is(isPseudo)) {
			f.Write(n, n.Text)
		}
	case f.skip != nil && f.skip(n):
		f.Break(' ')
	default:
		f.Around(n)
		switch {
		case f.Whole && n.Frame != nil:
			f.Break('\n')
			f.Add(n.Frame.Root)
			f.Break('\n')
		case f.Whole && n.IsFrame():
			f.Write(n, "[frame withheld: it could not be read]")
		case f.Whole && n.IsField() && n.Visible() && !n.drawnElsewhere():
			if f.Write(n, n.Value()); n.Role() == "button" {
				f.Write(n, n.Name())
			}
		case f.Whole && n.CodeEditorOfLines() != nil && n.CodeEditorOfLines().Known():
			f.addLines(n.CodeEditorOfLines())
		case !n.IsField():
			for c := n.First; c != nil && !f.full(); c = c.Next {
				f.Add(c)
			}
		}
		f.Around(n)
	}
}

// addLines appends a code editor's lines, blank ones too, without its gutters.
func (f *Flow) addLines(e *CodeEditor) {
	f.Break('\n')
	for i, line := range e.Lines() {
		if f.gap != 0 && len(f.text) > 0 || i > 0 {
			f.text = append(f.text, '\n')
		}
		f.sources = append(f.sources, source{len(f.text), line})
		f.text, f.gap = append(f.text, line.LineText()...), 0
	}
}

// Around makes the break that an element needs before and after it.
func (f *Flow) Around(n *Node) {
	switch {
	case n.Style.Block || n.Tag == "br":
		f.Break('\n')
	case n.Tag == "td" || n.Tag == "th":
		f.Break('\t')
	case n.IsField() || n.Tag == "button":
		f.Break(' ')
	}
}

// Break asks for a space, tab or newline before the next word. The widest wins.
func (f *Flow) Break(gap byte) {
	const widths = " \t\n"
	if strings.IndexByte(widths, gap) > strings.IndexByte(widths, f.gap) {
		f.gap = gap
	}
}

// Write appends text that n shows.
func (f *Flow) Write(n *Node, text string) {
	first, indent := true, 0
	if (f.gap == '\n' || len(f.text) == 0) && (strings.HasPrefix(text, "\u00a0\u00a0") || strings.HasPrefix(text, "\u00a0 \u00a0")) {
		indent = len(text) - len(strings.TrimLeft(text, "\u00a0 ")) // a line that is indented with no-break spaces
	}
	for i := 0; i < len(text) && !f.full(); i++ {
		c := text[i]
		if strings.HasPrefix(text[i:], "\u00a0") {
			c = ' '
			i++
		}
		if (c == ' ' || c == '\n' || c == '\t' || c == '\r') && !n.Style.KeepsLines && i >= indent {
			f.Break(' ')
			continue
		}
		if f.gap != 0 && len(f.text) > 0 {
			f.text = append(f.text, f.gap)
		}
		if first && f.limit == 0 {
			f.sources, first = append(f.sources, source{len(f.text), n}), false
		}
		f.text, f.gap = append(f.text, c), 0
	}
}

func (f *Flow) String() string { return string(f.text) }

// Reset empties the flow.
func (f *Flow) Reset() { f.text, f.sources, f.gap = f.text[:0], f.sources[:0], 0 }

// NodeAt returns the node that shows the text at an offset, or nil if there is no text.
func (f *Flow) NodeAt(offset int) *Node {
	i, exact := slices.BinarySearchFunc(f.sources, offset, func(s source, at int) int { return cmp.Compare(s.at, at) })
	if !exact {
		i--
	}
	if i < 0 {
		return nil
	}
	return f.sources[i].node
}
