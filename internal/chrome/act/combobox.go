package act

import (
	"context"
	"time"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
)

// chooseCustom operates a list that the page draws itself: open it, narrow it if need be, click the option.
func (r *Runner) chooseCustom(ctx context.Context, list *page.Node, wanted string) error {
	aim := Step{Type: "select", Ref: list.Ref()}
	err := r.on(ctx, aim, func(n *page.Node, try int) error {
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
	typable := list.TakesText() && !list.Has("readonly")
	pick := func(limit time.Duration) error {
		if err := r.settle(ctx); err != nil {
			return err
		}
		return r.retry(ctx, limit, func(try int) error {
			options, label := r.customOptions(aim.Ref)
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
				_, _ = browser.Of(list.Doc).CallOn(ctx, options[0].ID(), pageDown)
			}
			return offered
		})
	}
	if !typable {
		return pick(patience)
	}
	if err := pick(0); !fault.Is(err, fault.NotActionable) {
		return err
	}
	if offered != nil {
		if err := r.on(ctx, aim, func(n *page.Node, _ int) error { return r.replace(ctx, n, wanted) }); err != nil {
			return err
		}
	}
	return pick(patience)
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

// pageDown moves the list that this option is in on by its own height.
const pageDown = `function () {
	for (let box = this.parentElement, level = 0; box && box !== document.body && level < 5; box = box.parentElement, level++) {
		if (box.scrollHeight > box.clientHeight + 1 && getComputedStyle(box).overflowY !== "visible") return void (box.scrollTop += box.clientHeight);
	}
}`
