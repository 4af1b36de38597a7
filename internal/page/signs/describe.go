// Package signs knows an element again on a later visit, by several signs that outlast a restyling. It works on the redacted page.
package signs

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/redact"
)

const (
	maxText    = 80
	maxClasses = 4
)

// Target is the signs of an element. In Name, Row and Section, "…" stands for any text.
type Target struct {
	Role string `yaml:"role,omitempty"`
	Name string `yaml:"name,omitempty"`
	// Label is the text beside a field that has no name.
	Label string `yaml:"label,omitempty"`
	// Row is a text in the element's row or card. It must hold.
	Row string `yaml:"row,omitempty"`
	// Section is the heading above it, and Within the dialog or landmark around it.
	Section string `yaml:"section,omitempty"`
	Within  string `yaml:"within,omitempty"`
	// Frame is the origin of a frame from another site than the page, or "same" for any other frame.
	Frame string `yaml:"frame,omitempty"`
	// Field is the name under which a form sends it, with the value of a checkbox or a radio button.
	Field string `yaml:"field,omitempty"`
	// Link is where a link leads, or where a button sends its form.
	Link     string `yaml:"link,omitempty"`
	ID       string `yaml:"id,omitempty"`
	Class    string `yaml:"class,omitempty"`
	Selector string `yaml:"selector,omitempty"`
	// Needs names the signs that must hold, since they told it from look-alikes.
	Needs []string `yaml:"needs,omitempty,flow"`
}

// String names the target for a message.
func (t Target) String() string {
	text := cmp.Or(t.Role, "element")
	if name := cmp.Or(t.Name, t.Label, t.Field, t.Selector, t.ID); name != "" {
		text += " " + strconv.Quote(name)
	}
	if place := cmp.Or(t.Row, t.Section); place != "" {
		text += " at " + strconv.Quote(place)
	}
	return text
}

// Description is a target as it was met.
type Description struct {
	Target
	// RowTexts are the other texts that could serve as Row.
	RowTexts []string
	// Ambiguous means that no sign tells the element from a look-alike.
	Ambiguous bool
}

// Describe returns the signs of an element. selector is the one that it was found by, or "".
func Describe(ctx context.Context, p *page.Page, n *page.Node, selector string) Description {
	d := Description{Target: signsOf(n)}
	if !slices.ContainsFunc(selectorNames.FindAllString(selector, -1), func(name string) bool { return Generated(name[1:]) }) && !redact.HasMarker(selector) {
		d.Selector = selector
	}
	s := newSearch(ctx, p, d.Target)
	twins := slices.DeleteFunc(s.namesakes(view.Shows(n)), func(other *page.Node) bool { return other == n || s.isOtherField(other) })

	if texts, isRecord := rowTexts(n); isRecord || len(twins) > 0 && (d.Name != "" || n.IsControl()) {
		for _, twin := range twins {
			theirs, _ := rowTexts(twin)
			texts = slices.DeleteFunc(texts, func(text string) bool { return slices.Contains(theirs, text) })
		}
		// A field that a form sends under a name of its own needs no row, whose text would only be its label.
		if len(texts) > 0 && (d.Field == "" || slices.ContainsFunc(twins, func(twin *page.Node) bool { return fieldOf(twin) == d.Field }) || isRecord) {
			d.Row, d.RowTexts, twins = texts[max(0, slices.IndexFunc(texts, isWording))], texts, nil
		}
	}
	for _, sign := range allSigns {
		if left := slices.DeleteFunc(slices.Clone(twins), func(twin *page.Node) bool { return !s.agrees(sign, twin) }); len(left) < len(twins) && s.agrees(sign, n) {
			twins, d.Needs = left, append(d.Needs, sign)
		}
	}
	if positional.MatchString(d.Selector) && d.Name != "" && !slices.Contains(d.Needs, "selector") {
		d.Selector = "" // its number or position may be another element's tomorrow
	}
	if d.Name != "" && !slices.Contains(d.Needs, "class") {
		d.Class = ""
	}
	d.Ambiguous = len(twins) > 0 || d.Name == "" && d.Row == "" && cmp.Or(d.Label, d.Field, d.Link, d.ID, d.Class, d.Selector) == "" && !n.IsControl() && n.Tag != "form"
	return d
}

func signsOf(n *page.Node) Target {
	return Target{
		Role: n.Role(), Name: nameOf(n), Label: labelOf(n), Section: sectionOf(n), Within: withinOf(n), Frame: frameOf(n),
		Field: fieldOf(n), Link: linkOf(n), ID: idOf(n), Class: classOf(n),
	}
}

const digits = "0123456789"

var (
	selectorNames = regexp.MustCompile(`[#.][\w\\:-]+`)
	positional    = regexp.MustCompile(`\d|:(first|last|only)-`)
	generatedName = regexp.MustCompile(`\d{3}|\d[A-Za-z]+\d|^[:«_]r|^(css|sc|jsx|svelte|emotion|ember|radix|headlessui|mui|ng-tns)[-\d]|[A-Za-z]\d+[A-Za-z]|[a-z][A-Z]{2,}[a-z]`)
	stateClass    = regexp.MustCompile(`(?i)(^|[-_])(active|selected|focus(ed)?|hover(ed)?|open|visible|show|checked|disabled|current|loading|dirty|empty)$`)
)

// Generated reports whether an id or a class looks made by a program, and so may differ at the next visit.
func Generated(name string) bool { return generatedName.MatchString(name) || redact.HasMarker(name) }

// isWording reports whether a text is words, and so less likely to change than a count or a date.
func isWording(text string) bool {
	return !strings.ContainsAny(text, digits) && strings.ContainsFunc(text, unicode.IsLetter)
}

// tidy makes a text the same in every session, and keeps the page's own ellipsis from standing for any text.
func tidy(text string) string {
	text = strings.ReplaceAll(clip.Text(strings.Join(strings.Fields(text), " "), maxText), "…", "...")
	return redact.RespellHandles(text, func(string) string { return "…" })
}

func nameOf(n *page.Node) string {
	switch {
	case n.IsControl() || n.IsFrame() || n.Tag == "form":
		return tidy(n.Label())
	case n.EnclosingCodeEditor() != nil || holds(n, func(inner *page.Node) bool { return inner.TakesText() || inner.IsField() && inner.Visible() }):
		return tidy(n.Name()) // its text is a value
	case n.Box.H > 200: // an area, whose text is all that happens to be in it
		return tidy(n.Name())
	}
	return tidy(cmp.Or(page.WithoutGlyphs(n.Name()), page.WithoutGlyphs(n.Preview(maxText))))
}

// holds searches the start of an element.
func holds(n *page.Node, match func(*page.Node) bool) bool {
	visits := 0
	for inner := range n.Subtree() {
		if visits++; visits > 300 {
			break
		}
		if inner.IsElement() && match(inner) {
			return true
		}
	}
	return false
}

func labelOf(n *page.Node) string {
	if n.IsField() && n.Label() == "" {
		return tidy(n.Caption())
	}
	return ""
}

func fieldOf(n *page.Node) string {
	name := n.Attr("name")
	if name == "" || !n.IsField() && n.Tag != "button" || redact.TokenLike(name) || redact.HasMarker(name) {
		return ""
	}
	if kind, value := n.InputType(), n.Attr("value"); (kind == "radio" || kind == "checkbox") && value != "" && !redact.HasMarker(value) {
		name += "=" + value
	}
	return tidy(name)
}

func linkOf(n *page.Node) string {
	if form := view.FormOf(n); form != nil && (n.InputType() == "submit" || n.Tag == "button" && cmp.Or(n.Attr("type"), "submit") == "submit") {
		n = form
	} else if href := n.Attr("href"); n.Tag != "a" || href == "" || href == "#" {
		return ""
	}
	u, err := url.Parse(n.Address())
	if err != nil || u.Host == "" || redact.HasMarker(n.Address()) || len(n.Address()) > 2*maxText {
		return ""
	}
	return strings.TrimPrefix(n.Address(), n.Doc.Origin)
}

func idOf(n *page.Node) string {
	for _, id := range []string{n.Attr("data-testid"), n.Attr("data-test"), n.Attr("id")} {
		if id != "" && !Generated(id) && !strings.ContainsAny(id, digits) {
			return tidy(id)
		}
	}
	return ""
}

func classOf(n *page.Node) string {
	classes := slices.DeleteFunc(strings.Fields(n.Attr("class")), func(class string) bool { return Generated(class) || stateClass.MatchString(class) })
	return strings.Join(classes[:min(len(classes), maxClasses)], " ")
}

func frameOf(n *page.Node) string {
	top := n.Doc
	for top.Owner != nil {
		top = top.Owner.Doc
	}
	switch {
	case top == n.Doc:
		return ""
	case top.Origin == n.Doc.Origin:
		return "same"
	}
	return n.Doc.Origin
}
