package view

import (
	"sort"
	"strconv"
	"strings"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/page"
)

// Root returns the element that a ref names, or the whole page for "".
func Root(p *page.Page, ref string) (*page.Node, error) {
	if ref == "" {
		return p.Root.Root, nil
	}
	return p.ByRef(ref)
}

// Position is where a page of a snapshot starts.
type Position struct {
	Index int    `json:"-"`
	Item  string `json:"n,omitempty"` // its ref, which keeps the place when others come or go before it
	Skip  int    `json:"s,omitempty"` // the bytes of a long text that earlier pages held
}

// Locate returns the position as it stands among the items of a later read.
func (at Position) Locate(p *page.Page, items []*Item) (Position, error) {
	if at.Item == "" {
		return at, nil
	}
	live, id, err := p.Lookup(at.Item)
	if err != nil {
		return at, fault.New(fault.StaleRef, "The cursor is of a page that is gone. Take a new snapshot without it.")
	}
	distance := func(i int) int { return max(i-at.Index, at.Index-i) }
	found := -1
	for i, it := range items { // a long text has several
		if keyOf(it.node) == (key{live, id}) && (found < 0 || distance(i) < distance(found)) {
			found = i
		}
	}
	if found < 0 {
		return Position{Index: at.Index}, nil
	}
	return Position{Index: found, Skip: at.Skip}, nil
}

// take returns the items from a position on that fit a budget, and where the next page starts.
// At least one is taken: a text is split if need be, and anything else shortened.
func take(items []*Item, from Position, budget int, size func(*Item) int) (taken []*Item, next Position) {
	for i := from.Index; i < len(items); i++ {
		it := items[i].Shown()
		if i == from.Index && it.Role == "text" {
			start := clip.Boundary(it.Name, from.Skip)
			rest := it.Name[start:]
			if it.Name = rest; size(it) > budget {
				it.split(budget, size)
			}
			if len(it.Name) < len(rest) {
				return []*Item{it}, Position{i, it.Ref, start + len(it.Name)}
			}
		} else if i == from.Index {
			it.shrink(budget, size)
		}
		if budget -= size(it); budget < 0 && i > from.Index {
			return taken, Position{Index: i, Item: it.Ref}
		}
		taken = append(taken, it)
	}
	return taken, Position{Index: len(items)}
}

// split keeps as much of a text as fits, up to a space where there is one.
func (it *Item) split(budget int, size func(*Item) int) {
	const least = 16
	text := it.Name
	end := least + sort.Search(len(text), func(n int) bool {
		it.Name = text[:clip.Boundary(text, least+n+1)]
		return size(it) > budget
	})
	it.Name = text[:clip.Boundary(text, end)]
	if space := strings.LastIndexByte(it.Name, ' '); space > len(it.Name)/2 {
		it.Name = it.Name[:space+1]
	}
}

func (it *Item) shrink(budget int, size func(*Item) int) {
	for limit := maxRun; size(it) > budget && limit > 0; limit /= 2 {
		it.Options = it.Options[:len(it.Options)/2]
		for _, text := range []*string{&it.Name, &it.Value, &it.Context} {
			*text = clip.Text(*text, limit)
		}
	}
}

func jsonSize(it *Item) int {
	size := jsonsize.Of(it) + len(",")
	if isContainer(it.Role) {
		size += len(`,"children":[]`)
	}
	return size
}

// Tree returns a page of items, nested, and where the next page starts.
// What is left of a dialog or frame that began on an earlier page stands at the top level.
func Tree(items []*Item, from Position, budget int) ([]*Item, Position) {
	taken, next := take(items, from, budget, jsonSize)
	tree, shown := []*Item{}, map[*page.Node]*Item{}
	for _, it := range taken {
		if isContainer(it.Role) {
			shown[it.node] = it
		}
		if it.parent == nil || shown[it.parent.node] == nil {
			tree = append(tree, it)
		} else {
			outer := shown[it.parent.node]
			outer.Children = append(outer.Children, it)
		}
	}
	return tree, next
}

// Lines is Tree with one line for each item.
func Lines(items []*Item, from Position, budget int) (string, Position) {
	taken, next := take(items, from, budget, func(it *Item) int { return jsonsize.String(it.Line()) + len(`\n`) })
	lines := make([]string, len(taken))
	for i, it := range taken {
		lines[i] = it.Line()
	}
	return strings.Join(lines, "\n"), next
}

// Line writes the item on one line. The page's text is quoted, so it cannot pose as another line.
func (it *Item) Line() string {
	var line []byte
	for outer := it.parent; outer != nil; outer = outer.parent {
		line = append(line, "  "...)
	}
	line = append(line, strings.TrimSpace(it.Ref+" "+it.Role)...)
	word := func(when bool, word string) {
		if when {
			line = append(append(line, ' '), word...)
		}
	}
	quoted := func(prefix, text string) {
		if text != "" {
			line = strconv.AppendQuoteToGraphic(append(line, prefix...), text)
		}
	}
	either := func(state *bool, yes, no string) {
		word(state != nil && *state, yes)
		word(state != nil && !*state, no)
	}
	word(it.Level > 0, strconv.Itoa(it.Level))
	quoted(" ", it.Name)
	word(it.Type != "", it.Type)
	word(it.Clickable, "clickable")
	word(it.Required, "required")
	word(it.Disabled, "disabled")
	word(it.ReadOnly, "readonly")
	word(it.Invalid, "invalid")
	either(it.Checked, "checked", "unchecked")
	word(it.Mixed, "mixed")
	either(it.Expanded, "expanded", "collapsed")
	either(it.Pressed, "pressed", "unpressed")
	word(it.Selected, "selected")
	word(it.Sensitive, "sensitive")
	word(it.Withheld, "withheld")
	word(it.Covered, "covered")
	quoted(" value=", it.Value)
	quoted(" options=", strings.Join(it.Options, "|"))
	quoted(" in ", it.Context)
	quoted(" more=", it.More)
	return string(line)
}

// Identify describes an element in an error message, with its ref.
func Identify(n *page.Node) string {
	it := &Item{Ref: n.Ref(), Role: n.Role(), Name: clip.Text(n.Label(), maxContext)}
	if it.Name == "" && n.IsControl() && !n.Visible() {
		it.Name = clip.Text(n.HiddenName(), maxContext)
	} else if it.Name == "" {
		it.Name = n.Content(maxContext)
	}
	if it.Role == "generic" {
		it.Role = n.Tag
	}
	return it.Line()
}
