package view

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

// Match is a place where a pattern was found.
type Match struct {
	Text    string `json:"text"`
	Context string `json:"context"`
	Ref     string `json:"ref"`
}

// Compile checks an agent's pattern. The error does not quote it.
func Compile(pattern string, caseSensitive bool) (*regexp.Regexp, error) {
	flags := "(?mi)"
	if caseSensitive {
		flags = "(?m)"
	}
	re, err := regexp.Compile(flags + pattern)
	var bad *syntax.Error
	if errors.As(err, &bad) {
		return nil, fault.New(fault.InvalidArguments, "pattern is not valid RE2 (%s). Escape literal brackets with a backslash; there are no lookarounds or backreferences.", bad.Code)
	}
	return re, err
}

// Search returns the first matches in the page's visible text, and how many there are.
func Search(p *page.Page, re *regexp.Regexp, limit int) (matches []Match, total int) {
	const around = 60
	flow := page.Flow{Whole: true}
	flow.Add(p.Root.Root)
	text := flow.String()
	matches = []Match{}
	for _, at := range re.FindAllStringIndex(text, -1) {
		if at[0] == at[1] {
			continue
		}
		if total++; total > limit {
			continue
		}
		found := clip.Text(text[at[0]:at[1]], 200)
		from, to := clip.Boundary(text, at[0]-around), clip.Boundary(text, min(at[1], at[0]+200)+around)
		matches = append(matches, Match{found, strings.Join(strings.Fields(text[from:to]), " "), holder(flow.NodeAt(at[0])).Ref()})
	}
	return matches, total
}

// FindText returns the element that shows the text, whatever its case and spacing, or nil.
func FindText(p *page.Page, wanted string) *page.Node {
	words := strings.Fields(wanted)
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	re, err := regexp.Compile(`(?i)` + strings.Join(words, `\s+`))
	if err != nil {
		return nil
	}
	flow := page.Flow{Whole: true}
	flow.Add(p.Root.Root)
	if at := re.FindStringIndex(flow.String()); at != nil && flow.NodeAt(at[0]) != nil {
		return holder(flow.NodeAt(at[0]))
	}
	return nil
}

// holder is the control that a text is in, or else its element. In an editor it is the text's own block or cell.
func holder(text *page.Node) *page.Node {
	control := text.Closest((*page.Node).IsControl)
	switch {
	case control == nil:
		return text.Element()
	case control.IsEditor() || control.IsCustomTextbox():
		return text.Element().Closest(func(a *page.Node) bool { return a == control || a.Style.Block || a.IsCell() })
	}
	return control
}

// Shows reports whether an element can be seen, in a frame that can.
func Shows(n *page.Node) bool {
	for ; n != nil; n = n.Doc.Owner {
		if !n.Visible() {
			return false
		}
	}
	return true
}

// Found is an element that matched a selector.
type Found struct {
	Ref         string            `json:"ref"`
	Tag         string            `json:"tag"`
	TextPreview string            `json:"text_preview"`
	Hidden      bool              `json:"hidden,omitempty"`
	Attributes  map[string]string `json:"attributes,omitempty"`
}

// Summarize describes an element with those of the named attributes that it has.
func Summarize(n *page.Node, attributes []string) Found {
	found := Found{Ref: n.Ref(), Tag: n.Tag, TextPreview: n.Preview(120), Hidden: !Shows(n), Attributes: map[string]string{}}
	for _, name := range attributes {
		if value, ok := n.LiveAttr(name); ok {
			found.Attributes[name] = clip.Text(value, maxValue)
		}
	}
	return found
}
