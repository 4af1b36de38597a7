package act

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/signs"
	"github.com/seawall/seawall/internal/page/view"
)

const maxCandidates = 8

func (s Step) hasTarget() bool {
	return s.Ref != "" || s.Selector != "" || s.Label != "" || s.target != nil
}

// on runs do on the step's element, once it is there and do finds it usable.
func (r *Runner) on(ctx context.Context, s Step, do func(n *page.Node, try int) error) error {
	if given := slices.DeleteFunc([]string{s.Ref, s.Selector, s.Label}, func(name string) bool { return name == "" }); len(given) != 1 && s.target == nil {
		return invalid("A %s step needs exactly one of ref, selector and label.", s.Type)
	}
	return r.retry(ctx, elementTimeout, func(try int) error {
		n, err := r.find(ctx, s)
		if err != nil {
			return err
		}
		r.acted, r.target = browser.Of(n.Doc), n
		// A step may change the page on its way, as a click opens a cell for editing. A replay starts from the page before.
		if first := r.subject.target; s.isOwn && (first == nil || first.ID() != n.ID() || first.Doc.Live != n.Doc.Live) {
			r.subject = subject{page: r.Page, target: n}
		}
		n.NoteAction(r.Tab.Session().Engine())
		if err = do(n, try); s.Ref == "" && fault.Is(err, fault.StaleRef) {
			return notYet{err} // it was drawn anew, and can be found again
		}
		if mayAppearOnHover(err) {
			r.hoverAround(ctx, n)
		}
		return err
	})
}

func (r *Runner) find(ctx context.Context, s Step) (*page.Node, error) {
	if s.Ref != "" {
		return r.Page.ByRef(s.Ref)
	}
	if s.target != nil {
		n, err := signs.Find(ctx, r.Page, *s.target)
		if err != nil {
			err = notYet{err}
		}
		return n, err
	}
	var found []*page.Node
	what := "label"
	if s.Selector != "" {
		var err error
		if found, err = r.Page.Query(ctx, s.Selector); err != nil {
			return nil, err
		}
		what, found = "selector", prefer(found, view.Shows)
	} else {
		found = r.labelled(s)
	}
	switch len(found) {
	case 0:
		return nil, notYet{fault.New(fault.NotFound, "No element matches that %s. Take a snapshot and use a ref.", what)}
	case 1:
		return found[0], nil
	}
	ambiguous := invalid("That %s matches %d elements. Use the ref of one: %s", what, len(found), list(found, func(n *page.Node) string {
		if around := view.Context(n); around != "" {
			return view.Identify(n) + " in " + strconv.Quote(around)
		}
		return view.Identify(n)
	}, maxCandidates))
	if s.Label != "" && !view.Shows(found[0]) {
		return nil, notYet{ambiguous} // one of them may yet appear
	}
	return nil, ambiguous
}

func list(nodes []*page.Node, describe func(*page.Node) string, limit int) string {
	var parts []string
	for _, n := range nodes[:min(len(nodes), limit)] {
		parts = append(parts, describe(n))
	}
	if len(nodes) > limit {
		parts = append(parts, "and "+strconv.Itoa(len(nodes)-limit)+" more")
	}
	return strings.Join(parts, "; ")
}

// prefer keeps the nodes that match, if any do.
func prefer(nodes []*page.Node, match func(*page.Node) bool) []*page.Node {
	if !slices.ContainsFunc(nodes, match) {
		return nodes
	}
	return slices.DeleteFunc(nodes, func(n *page.Node) bool { return !match(n) })
}

// named is a node and the name that it goes by.
type named struct {
	node *page.Node
	name string
}

// byName returns the nodes with that very name, or else with that name in any case and without a trailing colon or star.
func byName(candidates []named, wanted string) (found []*page.Node) {
	loose := func(s string) string {
		return strings.ToLower(strings.Trim(strings.Join(strings.Fields(s), " "), " :*"))
	}
	for _, form := range []func(string) string{strings.TrimSpace, loose} {
		for _, c := range candidates {
			if form(c.name) == form(wanted) && !slices.Contains(found[max(0, len(found)-1):], c.node) {
				found = append(found, c.node)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func (r *Runner) labelled(s Step) []*page.Node {
	var controls, others []named
	covered := map[*page.Node]bool{}
	for _, it := range view.List(r.Page.Root.Root, view.Scope{IncludeText: true}) {
		n := it.Node().Element()
		if it.Covered {
			covered[n] = true
		}
		if it.Role != "text" && n.IsControl() && it.Name != n.Name() { // a name that was made up for an icon does not replace its own
			controls = append(controls, named{n, n.Name()})
		}
		if it.Role != "text" && (it.Clickable || n.IsControl() || n.Tag == "label") {
			controls = append(controls, named{n, it.Name})
		} else {
			others = append(others, named{n, it.Name})
		}
	}
	if found := byName(controls, s.Label); len(found) > 0 {
		return prefer(prefer(found, func(n *page.Node) bool { return !covered[n] }), func(n *page.Node) bool { return suits(s.Type, n) })
	}
	for n := range r.Page.Nodes() { // forms, regions, lists and hidden fields have names too
		if n.IsElement() && (n.IsField() && !n.Visible() || n.Visible() && (n.Has("aria-label") || n.Has("aria-labelledby"))) {
			others = append(others, named{n, n.Name()})
		}
	}
	if found := byName(others, s.Label); len(found) > 0 || s.Type == "wait" {
		return prefer(found, view.Shows)
	}
	var hidden []named // such as the actions of a row, which appear on hover
	for n := range r.Page.Nodes() {
		if n.IsElement() && !n.Visible() && n.IsControl() {
			hidden = append(hidden, named{n, n.HiddenName()})
		}
	}
	return byName(hidden, s.Label)
}

// suits tells namesakes apart by what the step does: "Search" is the box for fill, and the button for click.
func suits(step string, n *page.Node) bool {
	switch step {
	case "fill", "replace", "keys", "fill_secret":
		return takesValue(n)
	case "check", "uncheck":
		return controlOf(n).Checked() != ""
	case "select":
		return n.Role() == "combobox" || n.Role() == "listbox"
	case "click":
		return !n.TakesText()
	}
	return true
}

// controlOf returns the control that a label stands for, or else the node itself.
func controlOf(n *page.Node) *page.Node {
	if control := n.Control(); control != nil {
		return control
	}
	return n
}

// only returns the single node in n that matches, or nil.
func only(n *page.Node, match func(*page.Node) bool) (found *page.Node) {
	for inner := range n.Subtree() {
		if match(inner) {
			if found != nil {
				return nil
			}
			found = inner
		}
	}
	return found
}

var errHidden = unusable("The element is hidden. Open or hover over what holds it first, or choose another.")

func usable(n *page.Node) error {
	switch {
	case !view.Shows(n):
		return errHidden
	case controlOf(n).Disabled():
		return unusable("The element is disabled. The page may want something else done first.")
	}
	return nil
}

func wrongKind(n *page.Node, wanted string) error {
	return fault.New(fault.NotActionable, "That element is not %s: it is %s.", wanted, view.Identify(n))
}
