package page

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/seawall/seawall/internal/redact"
)

// runs is a document's raw text in one string, and where each node's part starts.
type runs struct {
	text  string
	parts []source
}

type runBuilder struct {
	text  strings.Builder
	parts []source
}

func (b *runBuilder) add(n *Node, text string) {
	b.parts = append(b.parts, source{b.text.Len(), n})
	b.text.WriteString(text)
}

// textRuns joins the text in two ways, since a secret may be split over nodes:
// as a reader sees it, and with every node on a line of its own, hidden ones too.
func (d *Doc) textRuns() []runs {
	var seen, apart runBuilder
	var walk func(n *Node)
	walk = func(n *Node) {
		if n.IsText() {
			if n.Tag == "::marker" && len(n.Text) < 8 { // a bullet or a number, which would part a secret's pieces
				return
			}
			if strings.TrimSpace(n.Text) != "" {
				apart.add(n, n.Text)
				apart.text.WriteByte('\n')
			}
			if text := n.Text; n.Rendered() && text != "" {
				if !n.Style.KeepsLines {
					text = strings.ReplaceAll(text, "\n", " ")
				}
				seen.add(n, text)
			}
			return
		}
		breaks := n.Rendered() && (n.Style.Block || n.Tag == "br" || n.Tag == "td" || n.Tag == "th" || n.Tag == "button" || n.IsField()) && !n.isCardGroup()
		if breaks {
			seen.text.WriteByte('\n')
		}
		for c := range n.Children() {
			walk(c)
		}
		if breaks {
			seen.text.WriteByte('\n')
		}
	}
	walk(d.Root)
	return []runs{{seen.text.String(), seen.parts}, {apart.text.String(), apart.parts}}
}

// isCardGroup reports whether the node is one of the boxes in which a card's number is set out in a row.
func (n *Node) isCardGroup() bool {
	isGroup := func(g *Node) bool {
		if g.First == nil || g.First.Next != nil || g.Tag == "td" || g.Tag == "th" || g.Box.Y != n.Box.Y {
			return false
		}
		digits := strings.TrimSpace(g.First.Text)
		return len(digits) >= 4 && len(digits) <= 6 && strings.Trim(digits, "0123456789") == ""
	}
	if n.Parent == nil || !isGroup(n) {
		return false
	}
	groups := 0
	for c := n.Parent.First; c != nil && groups <= 4; c = c.Next {
		if c.IsElement() {
			if groups++; !isGroup(c) {
				return false
			}
		}
	}
	return groups == 3 || groups == 4
}

// piece is a part of one text node that belongs to a secret.
type piece struct {
	start, end int
	continues  bool         // the secret began in an earlier node, which gets the marker
	handle     *hiddenValue // nil for a secret
}

func (s *sanitizer) redactText(d *Doc, texts []runs) {
	pieces := map[*Node][]piece{}
	for n, credentials := range s.credentials {
		if n.Doc == d && n.IsText() {
			pieces[n] = credentials
		}
	}
	for _, r := range texts {
		for _, span := range d.pass.Spans(r.text) {
			var handle *hiddenValue
			if span.Kind == redact.KindHidden {
				if handle = r.hiddenValue(&span); handle == nil {
					continue
				}
			}
			first := sort.Search(len(r.parts), func(i int) bool { return r.parts[i].at+len(r.parts[i].node.Text) > span.Start })
			if first < len(r.parts) && s.credentials[r.parts[first].node] == nil {
				s.reasons["the rule "+span.Rule]++
			}
			for i := first; i < len(r.parts) && r.parts[i].at < span.End; i++ {
				part := r.parts[i]
				pieces[part.node] = append(pieces[part.node], piece{max(0, span.Start-part.at), min(len(part.node.Text), span.End-part.at), i > first, handle})
			}
		}
	}
	for i := 0; i < len(d.nodes); i++ {
		if n := &d.nodes[i]; n.Sensitive() && n.Tag != "select" && n.Parent.Closest((*Node).Sensitive) == nil {
			continues := false
			for c := range n.Subtree() {
				if c.is(isText) && strings.TrimSpace(c.Text) != "" {
					pieces[c], continues = []piece{{0, len(c.Text), continues, nil}}, true
				}
			}
		}
	}
	for n, concealed := range s.concealed {
		if concealed && n.Doc == d && n.IsText() && n.Text != "" {
			pieces[n] = []piece{{end: len(n.Text)}}
		}
	}
	d.cuts = map[*Node][]Cut{}
	// Handles are numbered in the order of the document.
	for _, n := range slices.SortedFunc(maps.Keys(pieces), func(a, b *Node) int { return cmp.Compare(a.order, b.order) }) {
		s.found += n.cut(pieces[n])
	}
}

// cut replaces pieces of a text node, notes where they were, and returns how many markers it wrote.
func (n *Node) cut(pieces []piece) (markers int) {
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.start, b.start) })
	var text strings.Builder
	var cuts []Cut
	var replaced []piece
	done, units := 0, 0
	advance := func(to int) int {
		for _, r := range n.Text[done:to] {
			units += utf16.RuneLen(r)
		}
		done = to
		return units
	}
	for i := 0; i < len(pieces); {
		merged := pieces[i]
		for i++; i < len(pieces) && pieces[i].start < merged.end; i++ {
			if pieces[i].handle == nil {
				merged.handle = nil
			}
			merged.end, merged.continues = max(merged.end, pieces[i].end), merged.continues || pieces[i].continues
		}
		text.WriteString(n.Text[done:merged.start])
		if !merged.continues {
			text.WriteString(merged.handle.mark(n.Doc))
			markers++
		}
		cuts = append(cuts, Cut{advance(merged.start), advance(merged.end)})
		replaced = append(replaced, merged)
	}
	n.noteOriginal(original{n.Text, replaced})
	n.Text = text.String() + n.Text[done:]
	if n.flags |= redactedText; n.is(isText) {
		n.Doc.cuts[n] = cuts
	}
	return markers
}
