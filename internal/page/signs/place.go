package signs

import (
	"cmp"
	"iter"
	"regexp"
	"strings"
	"unicode"

	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/redact"
)

// outward yields what is around a node, through frames.
func outward(n *page.Node) iter.Seq[*page.Node] {
	return func(yield func(*page.Node) bool) {
		for at := n; at != nil && yield(at); {
			at = cmp.Or(at.Parent, at.Doc.Owner)
		}
	}
}

func isDialog(role string) bool { return role == "dialog" || role == "alertdialog" }

// plainPage is the Within of an element that is in no dialog or landmark.
const plainPage = "page"

// withinOf returns the dialog around an element, or else its nearest named part of the page.
func withinOf(n *page.Node) (within string) {
	for around := range outward(n.Parent) {
		switch role := around.Role(); {
		case isDialog(role):
			return strings.TrimSpace("dialog " + withoutNumbers(tidy(around.Name())))
		case within != "":
		case role == "navigation" || role == "banner" || role == "contentinfo" || role == "complementary":
			within = role
		case (role == "form" || role == "region" || role == "search" || role == "iframe") && around.Name() != "":
			within = role + " " + withoutNumbers(tidy(around.Name()))
		}
	}
	return cmp.Or(within, plainPage)
}

var numbers = regexp.MustCompile(`\d+([.,:/-]\d+)*`)

func withoutNumbers(text string) string { return numbers.ReplaceAllString(text, "…") }

// sectionOf returns the heading that an element stands under. The page's own title does not count.
func sectionOf(n *page.Node) string {
	for at := n; at.Parent != nil; at = at.Parent {
		var heading *page.Node
		for sibling := range at.Parent.Children() {
			if sibling == at {
				break
			}
			heading = cmp.Or(headingIn(sibling), heading)
		}
		if heading != nil && heading.Level() == 1 {
			break
		} else if heading != nil {
			return tidy(heading.Content(maxText))
		}
	}
	return ""
}

// headingIn returns the heading that an element is or wraps. That of another section, with its own controls, is none.
func headingIn(n *page.Node) (heading *page.Node) {
	visits := 0
	for inner := range n.Subtree() {
		switch visits++; {
		case visits > 30:
			return nil
		case !inner.IsElement() || !inner.Visible() || heading != nil && inner.Within(heading):
		case inner.Role() == "heading" || inner.Tag == "legend":
			heading = cmp.Or(heading, inner)
		case inner.IsControl():
			return nil
		}
	}
	return heading
}

// rowTexts returns the first texts of the row or card around an element, those of a table with their column.
// isRecord means that the element acts on a record, which those texts name.
func rowTexts(n *page.Node) (texts []string, isRecord bool) {
	const maxLevels, inCard, inRow = 10, 3, 8
	level := 0
	for around := range outward(n.Parent) {
		if level++; level > maxLevels {
			break
		}
		if role := around.Role(); role == "row" || role == "listitem" || role == "article" {
			if own, leads := textsIn(around, n, inRow); len(own) > 0 {
				// A form that is laid out as a table has labels in its rows, not records.
				isLabelled := n.IsField() && len(n.Labels()) > 0 || n.EditingHost() != nil
				return own, !leads && !isLabelled && role != "article"
			}
		}
		if len(texts) == 0 {
			texts, _ = textsIn(around, n, inCard)
		}
	}
	return texts, false
}

// textsIn returns the first texts in row that are no part of a button or a field, and whether n's own text comes before them.
func textsIn(row, n *page.Node, limit int) (texts []string, leads bool) {
	visits := 0
	for inner := range row.Subtree() {
		if visits++; visits > 400 || len(texts) == limit {
			break
		}
		if !inner.IsText() || !inner.Visible() || !strings.ContainsFunc(inner.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			continue
		}
		if inner.Within(n) {
			leads = leads || len(texts) == 0 && n.Role() != "button"
			continue
		}
		inControl := inner.Closest(func(a *page.Node) bool { return a == row || a.Role() == "button" || a.IsField() || a.IsEditor() }) != row
		if inControl || inner.Tag == "::marker" || redact.HasMarker(inner.Text) {
			continue
		}
		text := tidy(inner.Text)
		if column := view.ColumnOf(inner); column != "" {
			text = tidy(column) + ": " + text
		}
		texts = append(texts, text)
	}
	return texts, leads
}
