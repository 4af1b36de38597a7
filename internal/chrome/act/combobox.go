package act

import (
	"cmp"
	"context"
	"time"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

// chooseCustom operates a list that the page draws itself: open it, narrow it if need be, click the option.
func (r *Runner) chooseCustom(ctx context.Context, list *page.Node, wanted string) error {
	target := Step{Type: "select", Ref: list.Ref()}
	err := r.on(ctx, target, func(n *page.Node, try int) error {
		if n.Role() == "listbox" || n.Attr("aria-expanded") == "true" {
			return nil
		}
		return r.clickOn(ctx, n, Step{}, try)
	})
	if err != nil {
		return err
	}
	var offered error
	var most []*page.Node // the fullest list that was shown
	if err := r.settle(ctx); err != nil {
		return err
	}
	search := r.searchBox(ctx, list)
	typable := search != nil
	pick := func(limit time.Duration) error {
		return r.retry(ctx, limit, func(try int) error {
			options, label := r.customOptions(target.Ref)
			var names []named
			for _, o := range options {
				names = append(names, named{o, label(o)}, named{o, o.Attr("data-value")})
			}
			if found := byName(names, wanted); len(found) > 0 && wanted != "" {
				if offered = nil; found[0].Selected() && found[0].Closest(func(a *page.Node) bool { return a.Attr("aria-multiselectable") == "true" }) != nil {
					return nil // a click would take it off again
				}
				return r.clickOn(ctx, found[0], Step{}, try)
			}
			if len(options) > len(most) {
				most = options
			}
			if offered = noSuchOption(most, label); len(options) > 0 && !typable { // a virtual list draws only what is in view
				_, _ = callOn(ctx, options[0], pageDownScript) // the list may have been drawn anew
			}
			return offered
		})
	}
	if !typable {
		return pick(elementTimeout)
	}
	if err := pick(0); !fault.Is(err, fault.NotActionable) {
		return err
	}
	if offered != nil {
		if err := r.on(ctx, Step{Type: "select", Ref: search.Ref()}, func(n *page.Node, _ int) error { return r.enter(ctx, n, wanted) }); err != nil {
			return err
		}
	}
	if err := r.settle(ctx); err != nil {
		return err
	}
	return pick(elementTimeout)
}

// searchBox returns the field that narrows a list that has just been opened, or nil: the list's
// own input, or the empty search box that it has given the focus to.
func (r *Runner) searchBox(ctx context.Context, list *page.Node) *page.Node {
	if list.TakesText() {
		if list.Has("readonly") {
			return nil
		}
		return list
	}
	if list.Role() == "listbox" {
		return nil
	}
	isSearch := func(n *page.Node) bool {
		return n.Tag == "input" && n.TakesText() && n.Visible() && !n.Has("readonly") && !n.Sensitive() && n.Text == "" &&
			(n.Role() == "searchbox" || n.Has("aria-autocomplete"))
	}
	if focused := r.focusedField(ctx); focused != nil && isSearch(focused) {
		return focused
	}
	// A list may fail to focus its search box, which then still names the options as its own.
	now := cmp.Or(r.current(list), list)
	popup := cmp.Or(now.Attr("aria-controls"), now.Attr("aria-owns"))
	return only(now.Doc.Root, func(n *page.Node) bool { return popup != "" && n.Attr("aria-controls") == popup && isSearch(n) })
}

// customOptions returns the options that a list shows, and how they are named.
func (r *Runner) customOptions(ref string) ([]*page.Node, func(*page.Node) string) {
	list, err := r.Page.ByRef(ref)
	if err != nil {
		return nil, nil
	}
	under := func(root *page.Node, match func(*page.Node) bool) (options []*page.Node) {
		for n := range root.Subtree() {
			if view.Shows(n) && !n.Box.Empty() && match(n) {
				options = append(options, n)
			}
		}
		return options
	}
	isOption := func(n *page.Node) bool { return n.Role() == "option" || n.Role() == "treeitem" }
	popup := list.ByID("aria-controls")
	if popup == nil {
		popup = list.ByID("aria-owns")
	}
	if popup == nil && list.Role() == "listbox" {
		popup = list
	}
	if popup == nil {
		return under(list.Doc.Root, isOption), (*page.Node).Name
	}
	if options := under(popup, isOption); len(options) > 0 {
		return options, (*page.Node).Name
	}
	// A virtual list keeps sizeless options for screen readers, and draws plain elements beside them.
	return under(popup.Parent, (*page.Node).IsClickable), func(n *page.Node) string { return n.Content(200) }
}

// closeList shuts a list that stays open for more choices, over whatever comes next.
func (r *Runner) closeList(ctx context.Context, ref string) error {
	if list, err := r.Page.ByRef(ref); err == nil && list.Role() != "listbox" && list.Attr("aria-expanded") == "true" {
		return r.stroke(ctx, namedKeys["escape"], 0)
	}
	return nil
}

var pageDownScript = script("page-down")
