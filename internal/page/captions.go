package page

import (
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

const (
	maxCaption = 80
	maxValue   = 8 << 10
)

var copiedAttributes = set("data-clipboard-text data-clipboard data-copy data-copy-text data-copy-value data-value data-key data-text")

// learnCaptioned teaches the token-like values that stand beside, or in a column under, a telling label.
func (s *sanitizer) learnCaptioned(d *Doc) {
	learner := s.engine.Learner(d.Origin)
	columns := map[*Node]bool{}
	for i := range d.nodes {
		n := &d.nodes[i]
		if n.TakesText() && n.IsField() {
			s.learnVariable(learner, n)
		}
		if !n.is(isText) || unshownTags[n.Parent.Tag] {
			continue
		}
		s.learnNamed(learner, n)
		s.learnIntroduced(learner, n)
		if !s.isLabel(n.Text) {
			continue
		}
		cell := n.Closest((*Node).IsCell)
		if cell != nil && isHeading(cell) && len(cell.allText()) <= maxCaption {
			if !columns[cell] {
				columns[cell] = true
				learnColumn(learner, cell)
			}
			if cell.Parent.Parent.Tag == "thead" || cell.Role() == "columnheader" && cell.Parent.count((*Node).IsCell) > 1 && cell.Tag != "td" {
				continue
			}
		}
		s.learnBeside(learner, n)
	}
}

func (s *sanitizer) isLabel(text string) bool {
	if text = strings.TrimSpace(text); len(text) < 3 || len(text) > 4*maxCaption {
		return false
	}
	is, known := s.labels[text]
	if !known {
		is = s.engine.SensitiveLabel(squeeze(text))
		s.labels[text] = is
	}
	return is
}

// isHeading reports whether a cell may head a column: by its role, or by standing in the first of a wide table's rows.
func isHeading(cell *Node) bool {
	if cell.Role() == "columnheader" {
		return true
	}
	row := cell.Parent
	if row.Parent == nil || cell.Role() == "rowheader" {
		return false
	}
	for first := range row.Parent.Children() {
		if first.IsElement() {
			return first == row && (row.Parent.Tag == "thead" || (cell.nextWithText() == nil && row.count((*Node).IsCell) > 1) || row.count((*Node).IsCell) > 2)
		}
	}
	return false
}

func (n *Node) count(match func(*Node) bool) (count int) {
	for c := range n.Children() {
		if match(c) {
			count++
		}
	}
	return count
}

func learnColumn(learner redact.Learner, heading *Node) {
	isTable := func(n *Node) bool { return n.Role() == "table" || strings.HasSuffix(n.Role(), "grid") }
	table, index := heading.Closest(isTable), heading.Column()
	if table == nil {
		return
	}
	for cell := range table.Subtree() {
		if cell.order > heading.order && cell.IsCell() && cell.Column() == index && cell.Closest(isTable) == table {
			learnValues(learner, cell)
		}
	}
}

// learnBeside looks at what follows the label, and then at what follows each small box around it.
func (s *sanitizer) learnBeside(learner redact.Learner, label *Node) {
	inMenu := false // a link or a button is a caption only in a table or a list of definitions
	for n, level := label, 0; n.Parent != nil && level < 5 && n.Role() != "row"; n, level = n.Parent, level+1 {
		if level > 0 && len(n.words(maxCaption)) > maxCaption {
			// A cell may have a line of help under its caption.
			if cell := n.Closest((*Node).IsCell); cell != nil && !inMenu && strings.HasPrefix(cell.words(maxCaption), squeeze(label.Text)) {
				if next := cell.nextWithText(); next != nil {
					learnValues(learner, next)
				}
			}
			return
		}
		if n.is(holdsControl) && n.holds((*Node).holdsEntry) || n.Control() != nil {
			return // it is a field's label
		}
		paired := n.IsCell() || n.Tag == "dt"
		next := n.nextWithText()
		if inMenu = !paired && (inMenu || n.IsControl()); inMenu || next == nil {
			continue
		}
		if learnValues(learner, next) || next.holdsEntry() {
			return
		}
		if value := next.words(maxCaption); len(value) >= 3 && len(value) < 8 && strings.Trim(value, "0123456789") == "" && s.engine.CodeLabel(label.Text) {
			for text := range next.Subtree() {
				s.concealed[text] = strings.ContainsAny(text.Text, "0123456789")
			}
			return
		}
		if paired {
			return
		}
		if n.Role() == "heading" || next.Tag == "p" {
			learnUnder(learner, next)
		}
		if n.Role() == "heading" {
			return
		}
	}
}

// learnUnder looks past a few lines of help under a heading, for a listing, a list or a field that holds only tokens.
func learnUnder(learner redact.Learner, help *Node) {
	for range 3 {
		if !strings.Contains(help.words(maxCaption), " ") || help.holds(func(n *Node) bool { return n.Role() == "heading" || n.holdsEntry() }) {
			return
		}
		if help = help.nextWithText(); help == nil {
			return
		}
		listing := help.holds(func(n *Node) bool { return n.Tag == "pre" || n.Tag == "code" || n.Tag == "li" || n.IsField() })
		if listing && learnValues(learner, help) {
			return
		}
	}
}

// holds reports whether the node, or one of the first in it, matches.
func (n *Node) holds(match func(*Node) bool) bool {
	budget := 200
	for inner := range n.Subtree() {
		if match(inner) {
			return true
		}
		if budget--; budget == 0 {
			break
		}
	}
	return false
}

// nextWithText returns the next sibling that says more than punctuation or a button does.
func (n *Node) nextWithText() *Node {
	for next, tries := n.Next, 0; next != nil && tries < 8; next, tries = next.Next, tries+1 {
		if strings.Trim(next.words(maxCaption), " :：=-–—*") != "" || next.IsCell() || next.Tag == "dd" || next.Visible() && next.holdsEntry() {
			return next
		}
	}
	return nil
}

// words is the start of the node's text, hidden or not, without its buttons, with spaces between blocks.
// A field that only shows a value, or that has no label of its own, counts as its value.
func (n *Node) words(limit int) string {
	var text strings.Builder
	var add func(*Node)
	add = func(n *Node) {
		switch {
		case n.is(isText):
			text.WriteString(n.Text)
		case n.IsField() && n.TakesText() && (n.Has("readonly") || !n.isLabelled()):
			text.WriteString(" " + n.Text + " ")
		case n.IsField() || n.is(isPseudo) || unshownTags[n.Tag] || n.Tag == "svg" || n.Role() == "button":
			text.WriteByte(' ')
		default:
			apart := n.Style.Block || blockTags[n.Tag] || n.Tag == "br" || n.Tag == "a" || n.Tag == "code" || n.IsCell()
			for c := n.First; c != nil && text.Len() < 8*limit; c = c.Next {
				add(c)
			}
			if apart {
				text.WriteByte(' ')
			}
		}
	}
	add(n)
	return squeeze(text.String())
}

func (n *Node) isLabelled() bool {
	return len(n.Labels()) > 0 || n.Has("aria-label") || n.Has("aria-labelledby") || n.Has("placeholder")
}

// learnValues teaches the tokens in a node that holds little else, and reports whether there were any.
func learnValues(learner redact.Learner, n *Node) bool {
	words := strings.Fields(strings.TrimLeft(n.words(maxValue), " :：="))
	if len(words) <= 2 { // bullets, perhaps, with the value on a Copy button
		n.holds(func(inner *Node) bool {
			for _, a := range inner.Attrs {
				if copiedAttributes[a.Name] {
					learner.Value(a.Value)
				}
			}
			return false
		})
	}
	if len(words) >= 4 && len(words[0]) <= 5 && !slices.ContainsFunc(words[:len(words)-1], func(w string) bool { return len(w) != len(words[0]) }) {
		words = []string{strings.Join(words, "")} // a key in groups, for a person to type
	}
	var tokens []string
	for _, word := range words {
		if word = strings.Trim(word, `.,;"'()`); redact.TokenLike(word) {
			tokens = append(tokens, word)
		}
	}
	if others := len(words) - len(tokens); others > 0 && (others > 6 || len(tokens) == 0 || !strings.Contains(words[0], tokens[0])) {
		return false // prose, in which a token may be anything
	}
	for _, token := range tokens {
		learner.Value(token)
	}
	return len(tokens) > 0
}
