package view

import (
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/page"
)

// How many bytes each list of a diff may take.
const (
	addedBudget   = 6000
	changedBudget = 2500
	removedBudget = 800
	diffText      = 500
)

// Changes is what an action did to a page.
type Changes struct {
	Navigated bool    `json:"navigated,omitempty"`
	Added     []*Item `json:"added,omitempty"`
	Changed   []*Item `json:"changed,omitempty"`
	Removed   []*Item `json:"removed,omitempty"`
	Truncated bool    `json:"truncated,omitempty"`
}

// key is a node's identity from one read to the next.
type key struct {
	document page.Live
	id       int
}

func keyOf(n *page.Node) key { return key{n.Doc.Live, n.ID()} }

// Typed is what an agent entered, which a diff does not tell it again.
type Typed struct {
	fields      map[key]bool
	texts       []string
	reformatted map[key]bool
}

// Field notes a field that was typed into.
func (t *Typed) Field(n *page.Node) {
	if t.fields == nil {
		t.fields = map[key]bool{}
	}
	t.fields[keyOf(n)] = true
}

// Reformatted notes a field that holds what was typed in another form, which a diff does tell.
func (t *Typed) Reformatted(n *page.Node) {
	if t.reformatted == nil {
		t.reformatted = map[key]bool{}
	}
	t.reformatted[keyOf(n)] = true
}

// Text notes text that was typed, since its field may be unknown, or be drawn anew.
func (t *Typed) Text(text string) {
	if text = strings.Join(strings.Fields(text), " "); text != "" {
		t.texts = append(t.texts, text[:clip.Boundary(text, maxContext)])
	}
}

// into reports whether an item is a field that holds typed text.
func (t *Typed) into(it *Item) bool {
	if t.reformatted[keyOf(it.node)] {
		return false
	}
	if t.fields[keyOf(it.node)] {
		return true
	}
	if len(t.texts) == 0 || !it.node.TakesText() {
		return false
	}
	value := strings.Join(strings.Fields(it.Value), " ")
	return slices.ContainsFunc(t.texts, func(text string) bool { return strings.Contains(value, text) })
}

// list is List without what was typed: the values of fields, and whatever an editor made of it.
func (t *Typed) list(p *page.Page) (items []*Item) {
	var editor *page.Node
	for _, it := range List(p.Root.Root, Scope{IncludeText: true}) {
		if editor != nil && it.node.Within(editor) {
			continue
		}
		if editor = nil; !it.Sensitive && t.into(it) {
			it.Value, editor = "", it.node
			t.Field(it.node)
		}
		items = append(items, it)
	}
	return items
}

// Diff compares two reads.
func Diff(before, after *page.Page, typed Typed) Changes {
	changes := Changes{Navigated: before.Root.Live != after.Root.Live}
	now := typed.list(after)
	var old []*Item
	if !changes.Navigated {
		old = typed.list(before)
	}
	// Text is matched by what it says, since frameworks replace its nodes at will.
	texts, nodes := map[string]int{}, make(map[key]*Item, len(old))
	for _, it := range old {
		if it.Role == "text" {
			texts[it.Name]++
		} else {
			nodes[keyOf(it.node)] = it
		}
	}
	var added, changed, removed []*Item
	for _, it := range now {
		was := nodes[keyOf(it.node)]
		switch {
		case it.Role == "text" && texts[it.Name] > 0:
			texts[it.Name]--
		case it.Role == "text" || was == nil:
			added = append(added, it)
		default:
			if delete(nodes, keyOf(it.node)); !same(it, was) {
				if slices.Equal(it.Options, was.Options) {
					it.Options = nil // the agent has seen them
				}
				changed = append(changed, it)
			}
		}
	}
	for _, it := range old {
		if it.Role == "text" && texts[it.Name] > 0 {
			texts[it.Name]--
		} else if it.Role == "text" || nodes[keyOf(it.node)] == nil {
			continue
		}
		removed = append(removed, &Item{Role: it.Role, Name: clip.Text(it.Name, maxContext)})
	}
	changes.Added, changes.Changed, changes.Removed = changes.fit(added, addedBudget), changes.fit(changed, changedBudget), changes.fit(removed, removedBudget)
	return changes
}

func same(a, b *Item) bool {
	is := func(x, y *bool) bool { return x == y || (x != nil && y != nil && *x == *y) }
	return a.Role == b.Role && a.Name == b.Name && a.Value == b.Value && a.Required == b.Required && a.Disabled == b.Disabled &&
		a.ReadOnly == b.ReadOnly && a.Invalid == b.Invalid && a.Mixed == b.Mixed && a.Selected == b.Selected && a.Sensitive == b.Sensitive &&
		is(a.Checked, b.Checked) && is(a.Expanded, b.Expanded) && is(a.Pressed, b.Pressed) && slices.Equal(a.Options, b.Options)
}

// urgent reports whether an item is the page speaking to its user, which is never cut in favour of the rest.
func (it *Item) urgent() bool {
	for ; it != nil; it = it.parent {
		if it.Role == "alert" || it.Role == "status" || it.Role == "dialog" || it.Role == "alertdialog" {
			return true
		}
	}
	return false
}

// fit keeps what a budget has room for, in reading order.
func (c *Changes) fit(items []*Item, budget int) []*Item {
	kept := make([]*Item, len(items))
	for _, urgent := range []bool{true, false} {
		for i, it := range items {
			if it.urgent() != urgent || c.full(budget) {
				continue
			}
			if it.node != nil {
				it = it.Shown()
			}
			it.Name, it.Value = clip.Text(it.Name, diffText), clip.Text(it.Value, diffText)
			if budget -= jsonSize(it); !c.full(budget) {
				kept[i] = it
			}
		}
	}
	return slices.DeleteFunc(kept, func(it *Item) bool { return it == nil })
}

func (c *Changes) full(budget int) bool {
	c.Truncated = c.Truncated || budget < 0
	return budget < 0
}
