package signs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

// allSigns are those that Needs may name, the most telling first.
var allSigns = []string{"field", "label", "section", "within", "link", "id", "selector", "class"}

// ownSigns are those of the element itself, and not of its place.
var ownSigns = []string{"field", "label", "link", "id", "selector", "class"}

// Check refuses a target that a person wrote wrongly.
func (t Target) Check() error {
	if cmp.Or(t.Role, t.Selector) == "" {
		return errors.New("a target needs a role or a selector")
	}
	if i := slices.IndexFunc(t.Needs, func(sign string) bool { return !slices.Contains(allSigns, sign) }); i >= 0 {
		return fmt.Errorf("needs may list %s", strings.Join(allSigns, ", "))
	}
	if _, err := cascadia.ParseGroup(t.Selector); t.Selector != "" && err != nil {
		return errors.New("the selector is not valid CSS")
	}
	return nil
}

// Find returns the one element that the signs single out. It never picks the likeliest of several:
// an element must fit the role and the name, and must fit all signs that any rival fits, and one more.
func Find(ctx context.Context, p *page.Page, t Target) (*page.Node, error) {
	s := newSearch(ctx, p, t)
	found := slices.DeleteFunc(s.namesakes(true), s.rulesOut)
	if len(found) == 0 { // such as a row's actions, which appear on hover, or a file input
		found = slices.DeleteFunc(s.namesakes(false), s.rulesOut)
	}
	if len(found) == 0 {
		found = s.renamed()
	}
	if len(found) == 0 {
		return nil, fault.New(fault.NotFound, "The page has no %s that fits the signs that were saved.", t)
	}
	for _, n := range found {
		if !slices.ContainsFunc(found, func(rival *page.Node) bool { return rival != n && !s.beats(n, rival) }) {
			return n, nil
		}
		if len(found) > 50 {
			break
		}
	}
	return nil, fault.New(fault.InvalidArguments, "%d elements fit the %s, and no sign tells them apart.", len(found), t)
}

type search struct {
	Target
	page     *page.Page
	selected []*page.Node
}

func newSearch(ctx context.Context, p *page.Page, t Target) *search {
	s := &search{Target: t, page: p}
	if t.Selector != "" {
		s.selected, _ = p.Query(ctx, t.Selector) // one that fails is a sign that does not hold
	}
	return s
}

// namesakes returns the elements of the target's role and name that are shown, or with shown false all of them.
func (s *search) namesakes(shown bool) (found []*page.Node) {
	if s.Role == "" { // written by hand, with a selector
		return slices.DeleteFunc(slices.Clone(s.selected), func(n *page.Node) bool {
			return shown && !view.Shows(n) || s.Name != "" && !Matches(s.Name, nameOf(n))
		})
	}
	for n := range s.page.Nodes() {
		if !n.IsElement() || n.Role() != s.Role || shown && !view.Shows(n) || frameOf(n) != s.Frame {
			continue
		}
		if Matches(s.Name, nameOf(n)) || !n.Visible() && s.Name != "" && Matches(s.Name, tidy(n.HiddenName())) {
			found = append(found, n)
		}
	}
	// Text is in every element around it, and only the innermost of them, or the one that the selector names, is meant.
	if s.Name != "" && len(found) <= 50 {
		all := slices.Clone(found)
		found = slices.DeleteFunc(found, func(n *page.Node) bool {
			return !n.IsControl() && !slices.Contains(s.selected, n) && !s.agrees("id", n) && !n.IsClickable() &&
				slices.ContainsFunc(all, func(inner *page.Node) bool { return inner != n && inner.Within(n) })
		})
	}
	return found
}

// renamed returns the fields and links that are worded otherwise now, but do the same. A button's words are all that says what it does.
func (s *search) renamed() (found []*page.Node) {
	for n := range s.page.Nodes() {
		if !n.IsElement() || n.Role() != s.Role || !view.Shows(n) || frameOf(n) != s.Frame {
			continue
		}
		if s.Name != "" && Matches(s.Name, nameOf(n)) && s.Needs == nil && s.Row == "" {
			return nil // the words have gone to another element
		}
		if same := s.Role != "button" && s.agrees("field", n) || s.Role == "link" && s.agrees("link", n); same && !s.rulesOut(n) && !s.isElsewhere(n) {
			found = append(found, n)
		}
	}
	return found
}

func (s *search) agrees(sign string, n *page.Node) bool {
	switch sign {
	case "field":
		return s.Field != "" && s.Field == fieldOf(n)
	case "label":
		return s.Label != "" && Matches(s.Label, labelOf(n))
	case "section":
		if slices.Contains(s.Needs, sign) {
			return Matches(s.Section, sectionOf(n))
		}
		return Matches(withoutNumbers(s.Section), sectionOf(n))
	case "within":
		return Matches(s.Within, withinOf(n))
	case "link":
		return s.Link != "" && s.Link == linkOf(n)
	case "id":
		return s.ID != "" && s.ID == idOf(n)
	case "selector":
		return slices.Contains(s.selected, n)
	}
	return s.Class != "" && !slices.ContainsFunc(strings.Fields(s.Class), func(class string) bool { return !n.HasClass(class) })
}

// isOtherField reports whether a form sends the element under another name. Numbers in the name may be those of a record.
func (s *search) isOtherField(n *page.Node) bool {
	field := fieldOf(n)
	return s.Field != "" && field != "" && withoutNumbers(field) != withoutNumbers(s.Field)
}

// isElsewhere reports whether the element stands in a part of the page that is about something else.
func (s *search) isElsewhere(n *page.Node) bool {
	if s.Within == "" { // written by hand, and so meant for anywhere
		return s.Section != "" && !s.agrees("section", n)
	}
	within := withinOf(n)
	if strings.HasPrefix(within, "dialog") != strings.HasPrefix(s.Within, "dialog") || within != plainPage && !s.agrees("within", n) {
		return true
	}
	if _, isRecord := rowTexts(n); isRecord && s.Row == "" {
		return true
	}
	return sectionOf(n) != "" && !s.agrees("section", n)
}

// rulesOut reports whether a namesake cannot be the target.
func (s *search) rulesOut(n *page.Node) bool {
	if s.isOtherField(n) || slices.ContainsFunc(s.Needs, func(sign string) bool { return !s.agrees(sign, n) }) {
		return true
	}
	if s.Row != "" {
		if texts, _ := rowTexts(n); !slices.ContainsFunc(texts, func(text string) bool { return Matches(s.Row, text) }) {
			return true
		}
	}
	own := slices.DeleteFunc(slices.Clone(ownSigns), func(sign string) bool { return !s.agrees(sign, n) })
	recorded := cmp.Or(s.Field, s.Label, s.Link, s.ID, s.Selector, s.Class) != ""
	if s.Name == "" && len(own) == 0 && recorded {
		return true
	}
	// Look-alikes share classes, and so the selectors that are made of them.
	vouched := slices.ContainsFunc(own, func(sign string) bool {
		return sign == "id" || sign == "field" || sign == "link" || sign == "selector" && (s.Role == "" || strings.Contains(s.Selector, "#"))
	})
	return !vouched && s.isElsewhere(n)
}

// beats reports whether n fits every sign that its rival fits, and one more that look-alikes do not share.
func (s *search) beats(n, rival *page.Node) (more bool) {
	for _, sign := range allSigns {
		own, theirs := s.agrees(sign, n), s.agrees(sign, rival)
		if theirs && !own {
			return false
		}
		more = more || own && !theirs && (sign != "class" || s.Name == "")
	}
	return more
}

var trailingCount = regexp.MustCompile(`\s*\(\d+\)$`)

// Matches compares two texts in any case, without a count or a colon at the end. In the pattern, "…" stands for any text.
func Matches(pattern, text string) bool {
	if pattern == text {
		return true
	}
	plain := func(s string) string {
		if strings.HasSuffix(s, ")") {
			s = trailingCount.ReplaceAllString(s, "")
		}
		return strings.ToLower(strings.Trim(s, " :*"))
	}
	parts, rest := strings.Split(plain(pattern), "…"), plain(text)
	rest, ok := strings.CutPrefix(rest, parts[0])
	if len(parts) == 1 || !ok {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
