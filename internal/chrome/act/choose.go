package act

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
)

const listedOptions = 40

var (
	parkSelectScript = script("park-select")
	isParkedScript   = script("is-parked")
	setOptionsScript = script("set-options")
)

func (r *Runner) choose(ctx context.Context, s Step) error {
	wanted := s.Values
	if s.Value != nil {
		wanted = []string{*s.Value}
	}
	if (s.Value == nil) == (s.Values == nil) {
		return invalid("A select step needs either value or values.")
	}
	var custom, native *page.Node
	var before *page.Page
	err := r.on(ctx, s, func(n *page.Node, _ int) error {
		list := controlOf(n)
		if standIn := list.StandIn(); standIn != nil && list.Tag == "select" {
			list = cmp.Or(only(standIn, isList), list)
		}
		if before = r.Page; !isList(list) {
			if list = only(n, isList); list == nil {
				return wrongKind(n, "a drop-down, combobox or list box")
			}
		}
		if err := usable(list); err != nil {
			return err
		}
		if suggestions := list.ByID("list"); suggestions != nil && list.TakesText() && len(wanted) == 1 {
			return r.chooseSuggested(ctx, list, suggestions.Options(), wanted[0])
		}
		if list.Tag != "select" {
			custom = list
			return nil
		}
		native = list
		return r.chooseNative(ctx, list, wanted)
	})
	for i := 0; i < len(wanted) && custom != nil && err == nil; i++ {
		if err = r.chooseCustom(ctx, custom, wanted[i]); err == nil {
			err = r.settle(ctx)
		}
	}
	if err == nil && custom != nil {
		native, err = custom.Backing(), r.closeList(ctx, custom.Ref())
	}
	if err == nil && custom != nil && native != nil && native.Has("multiple") {
		err = r.dropOtherChoices(ctx, native, wanted)
	}
	if err != nil || native == nil {
		return err
	}
	return r.confirmChosen(ctx, before, native, wanted)
}

// dropOtherChoices leaves only the wanted options chosen in the select element behind a widget, whose clicks only add.
func (r *Runner) dropOtherChoices(ctx context.Context, list *page.Node, wanted []string) error {
	if err := r.settle(ctx); err != nil {
		return err
	}
	now := r.current(list)
	if now == nil {
		return nil
	}
	indexes, others := []int{}, false
	for i, o := range now.Options() {
		names := []named{{o, o.OptionValue()}, {o, o.OptionLabel()}}
		if slices.ContainsFunc(wanted, func(value string) bool { return len(byName(names, value)) > 0 }) {
			indexes = append(indexes, i)
		} else {
			others = others || o.Selected()
		}
	}
	if !others {
		return nil
	}
	r.settled = false
	_, err := callOn(ctx, now, setOptionsScript, browser.Value(indexes))
	return err
}

// confirmChosen fails if the page put a select element back as it was, and did nothing else.
// A menu of actions puts itself back too, once it has acted.
func (r *Runner) confirmChosen(ctx context.Context, before *page.Page, list *page.Node, wanted []string) error {
	if !r.settled {
		if err := r.settle(ctx); err != nil {
			return err
		}
	}
	now := r.current(list)
	if now == nil || now.Sensitive() {
		return nil
	}
	var chosen []named
	for _, o := range now.Options() {
		if o.Selected() {
			chosen = append(chosen, named{o, o.OptionValue()}, named{o, o.OptionLabel()})
		}
	}
	if slices.ContainsFunc(wanted, func(value string) bool { return len(byName(chosen, value)) == 0 }) && r.hadNoEffect(before) {
		return fault.New(fault.NotApplied, "The page did not keep the choice: the list holds %q.", clip.Text(now.Value(), 200))
	}
	return nil
}

func isList(n *page.Node) bool {
	return n.Role() == "combobox" || n.Role() == "listbox" || n.Attr("aria-haspopup") == "listbox"
}

func noSuchOption(options []*page.Node, label func(*page.Node) string) error {
	if len(options) == 0 {
		return unusable("The list shows no options. Click it or type into it, and take a snapshot.")
	}
	return unusable("No option has that value or label. The options are: %s.",
		list(options, func(o *page.Node) string { return strconv.Quote(clip.Text(label(o), 40)) }, listedOptions))
}

// chooseSuggested enters one of a datalist's values, whose pop-up is the browser's own.
func (r *Runner) chooseSuggested(ctx context.Context, field *page.Node, options []*page.Node, wanted string) error {
	var names []named
	for _, o := range options {
		names = append(names, named{o, o.OptionValue()}, named{o, o.OptionLabel()})
	}
	found := byName(names, wanted)
	if len(found) == 0 || found[0].HoldsRedaction() {
		return noSuchOption(options, (*page.Node).OptionValue)
	}
	return r.enter(ctx, field, found[0].OptionValue())
}

func (r *Runner) chooseNative(ctx context.Context, list *page.Node, wanted []string) error {
	if len(wanted) != 1 && !list.Has("multiple") {
		return invalid("This drop-down takes exactly one value.")
	}
	options := list.Options()
	var labels []named
	for _, o := range options {
		labels = append(labels, named{o, o.OptionLabel()})
	}
	indexes := []int{}
	for _, value := range wanted {
		i := slices.IndexFunc(options, func(o *page.Node) bool { return o.OptionValue() == value })
		if found := byName(labels, value); i < 0 && len(found) > 0 {
			i = slices.Index(options, found[0])
		}
		if i < 0 {
			return noSuchOption(options, (*page.Node).OptionLabel)
		}
		if options[i].Disabled() {
			return unusable("That option is disabled.")
		}
		if err := r.requireAction(ctx, "choose", options[i]); err != nil {
			return err
		}
		indexes, r.chosen = append(indexes, i), list.ID()
	}
	live := browser.Of(list.Doc)
	if len(indexes) == 1 {
		parked, err := live.CallOn(ctx, list.ID(), parkSelectScript, browser.Value(indexes[0]))
		if err != nil {
			return err
		}
		if parked.Bool() {
			if err := r.stroke(ctx, namedKeys["arrowdown"], 0); err != nil {
				return err
			}
			// Only if the key did not arrive is there more to do: a page may well have set another value since.
			if stuck, _ := live.CallOn(ctx, list.ID(), isParkedScript, browser.Value(indexes[0])); !stuck.Bool() {
				return nil
			}
		}
	}
	_, err := live.CallOn(ctx, list.ID(), setOptionsScript, browser.Value(indexes))
	return err
}
