package act

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/person"
)

// Code that is about to send input calls require, which fails with a question unless the step has
// that approval. withApprovals then asks, reads the page again and starts the code anew. If the page
// has changed meanwhile, the request is another one, and so is asked too.

// The bounds of a request.
const maxFields, maxText = 30, 200

// question interrupts a step before its input is sent.
type question struct{ person.Request }

func (question) Error() string { return "the step needs a person's answer" }

// require returns the person's answer to a request, if this step has one.
func (r *Runner) require(request person.Request) (person.Answer, error) {
	if answer, ok := r.answers[request.Key()]; ok {
		return answer, nil
	}
	return person.Answer{}, question{request}
}

// withApprovals runs work, which may ask for approvals. They hold for that one piece of work.
func (r *Runner) withApprovals(ctx context.Context, work func() error) error {
	const maxQuestions = 4
	defer func() { r.answers = nil }()
	for range maxQuestions {
		err := work()
		asked, ok := errors.AsType[question](err)
		if !ok {
			return err
		}
		answer, err := person.DeskOf(ctx).Require(ctx, asked.Request)
		if err != nil {
			return err
		}
		if r.answers == nil {
			r.answers = map[string]person.Answer{}
		}
		if r.answers[asked.Key()] = answer; asked.Kind == person.Host {
			r.Tab.Session().AllowHost(asked.Subject)
		}
		if err := r.read(ctx); err != nil {
			return err
		}
	}
	return fault.New(fault.NotActionable, "The page changed each time that the person approved, so nothing was done. Wait until it is still.")
}

// requestFor describes an act on a control, with the form that it is in.
func (r *Runner) requestFor(kind person.Kind, subject string, n *page.Node) person.Request {
	request := person.Request{Kind: kind, Origin: r.Page.Pass().URL(n.Doc.Origin), Subject: subject, Control: clip.Text(nameOf(n), maxText), Target: boxOf(n)}
	state := sha256.New()
	_, _ = fmt.Fprintf(state, "%s %q %q", n.Ref(), r.Page.URL, clocks.ReplaceAllString(n.Doc.Root.Lines(), ""))
	form := view.FormOf(controlOf(n))
	if form != nil {
		_, _ = fmt.Fprintf(state, "%q", form.Address())
	}
	for field := range n.Doc.Root.Subtree() {
		if !field.IsElement() || !field.IsField() && !field.IsEditor() || field.Role() == "button" || view.FormOf(field) != form {
			continue
		}
		value := cmp.Or(field.Checked(), field.Value())
		_, _ = fmt.Fprintf(state, "%q", value)
		switch {
		case !view.Shows(field) || value == "" || value == "false":
		case len(request.Form) < maxFields:
			request.Form = append(request.Form, person.Field{Name: clip.Text(nameOf(field), maxText), Value: clip.Text(value, maxText)})
		case len(request.Form) == maxFields:
			request.Form = append(request.Form, person.Field{Name: "…", Value: "and more fields"})
		}
	}
	request.State = fmt.Sprintf("%s %x", n.Ref(), state.Sum(nil))
	return request
}

// clocks matches the text that changes by itself, and so is no change of the page.
var clocks = regexp.MustCompile(`\b\d{1,2}:\d\d(:\d\d)?\b|\b\d+ ?(s|secs?|seconds?|mins?|minutes?)\b`)

func nameOf(n *page.Node) string {
	if n.IsField() {
		return cmp.Or(n.Label(), n.Caption(), n.Attr("name"))
	}
	return cmp.Or(n.Label(), n.Content(200))
}

// boxOf returns about where a node is in the tab's viewport.
func boxOf(n *page.Node) person.Box {
	box, d := n.Box.Shift(-n.Doc.Viewport.X, -n.Doc.Viewport.Y), n.Doc
	for ; d.Owner != nil; d = d.Owner.Doc {
		box = box.Shift(d.Owner.Box.X-d.Owner.Doc.Viewport.X, d.Owner.Box.Y-d.Owner.Doc.Viewport.Y)
	}
	if d.Viewport.Empty() {
		return person.Box{}
	}
	return person.Box{X: box.X / d.Viewport.W, Y: box.Y / d.Viewport.H, W: box.W / d.Viewport.W, H: box.H / d.Viewport.H}
}

// coveredName returns the name, of all that an element goes by, for which setting it off needs an approval, or "".
func coveredName(rules person.Rules, n *page.Node) string {
	if len(rules.Actions) == 0 || n == nil || !n.IsElement() || n.TakesText() || n.Tag == "select" ||
		!n.IsControl() && !n.IsClickable() && n.Tag != "label" && n.Tag != "option" {
		return ""
	}
	return rules.FirstCovered(n.Label(), n.Name(), n.Content(maxText), n.Attr("title"))
}

func isCovered(rules person.Rules, n *page.Node) bool { return coveredName(rules, n) != "" }

// requireAction needs an approval if the rules cover one of the elements.
func (r *Runner) requireAction(ctx context.Context, how string, elements ...*page.Node) error {
	for _, n := range elements {
		if name := coveredName(person.DeskOf(ctx).Rules, n); name != "" {
			request := r.requestFor(person.Action, how, n)
			request.Control = clip.Text(name, maxText)
			_, err := r.require(request)
			return err
		}
	}
	return nil
}

// checksPointer reports whether a rule depends on what is under the pointer.
func checksPointer(ctx context.Context) bool {
	rules := person.DeskOf(ctx).Rules
	return len(rules.Actions) > 0 || rules.Hosts
}

// requireForPointer needs the approvals for a press of the pointer, which is on n or something in it.
func (r *Runner) requireForPointer(ctx context.Context, how string, n *page.Node) error {
	if !checksPointer(ctx) {
		return nil
	}
	rules := person.DeskOf(ctx).Rules
	reached := []*page.Node{controlOf(n)}
	for around := n; around != nil; around = around.Parent {
		reached = append(reached, around, controlOf(around))
		if around.IsControl() { // it takes the click, so a card around it does not count
			break
		}
	}
	for inner := range r.Page.Nodes() {
		if inner != n && inner.Visible() && (isCovered(rules, inner) || isCovered(rules, controlOf(inner)) || rules.Hosts && inner.Tag == "a") && liesIn(inner, n) {
			if hovered, _ := callOn(ctx, inner, isHoveredScript); hovered.Bool() { // one that is gone is not
				reached = append(reached, inner, controlOf(inner))
			}
		}
	}
	for _, element := range reached {
		if err := r.requireHost(ctx, element); err != nil {
			return err
		}
	}
	return r.requireAction(ctx, how, reached...)
}

// liesIn is Within, across frames.
func liesIn(inner, outer *page.Node) bool {
	for ; inner != nil; inner = inner.Doc.Owner {
		if inner.Doc == outer.Doc {
			return inner.Within(outer)
		}
	}
	return false
}

// requireHost needs an approval if a link, or the form of a submit button, leads off the allow list.
func (r *Runner) requireHost(ctx context.Context, n *page.Node) error {
	leads := n
	if n.Role() == "button" && cmp.Or(n.Attr("type"), "submit") == "submit" {
		leads = view.FormOf(n)
	}
	if !person.DeskOf(ctx).Rules.Hosts || leads == nil || leads.Tag != "a" && leads.Tag != "form" {
		return nil
	}
	host := r.Tab.Session().UnlistedHost(leads.Address())
	if host == "" {
		return nil
	}
	_, err := r.require(r.requestFor(person.Host, host, n))
	return err
}

var keySetsOffScript = script("key-sets-off")

// approveKey gets the approval that a key press needs, if any.
func (r *Runner) approveKey(ctx context.Context, k key, modifiers int) error {
	rules := person.DeskOf(ctx).Rules
	if len(rules.Actions) == 0 {
		return nil
	}
	if k.name == "Enter" { // the keys before it may have brought up a button, and have changed the form
		if err := r.read(ctx); err != nil {
			return err
		}
	}
	return r.withApprovals(ctx, func() error {
		for n := range r.Page.Nodes() {
			mayApply := k.name == "Enter" || k.name == " " || modifiers&alt != 0 || n.Tag == "option" && k.name != "Tab" && k.name != "Escape"
			if !mayApply || !isCovered(rules, n) || n.Tag == "option" && r.chosen != 0 {
				continue
			}
			setsOff, err := callOn(ctx, n, keySetsOffScript, browser.Value(k.name), browser.Value(modifiers&alt != 0))
			if err != nil && !fault.Is(err, fault.StaleRef) {
				return err
			}
			if setsOff.Bool() {
				return r.requireAction(ctx, "press "+cmp.Or(k.code, "a key")+", which may set off", n)
			}
		}
		return nil
	})
}

// requireForSubmit needs the approvals for sending the form that n is or is in.
func (r *Runner) requireForSubmit(ctx context.Context, n *page.Node) error {
	form := cmp.Or(view.FormOf(n), n)
	var buttons []*page.Node
	for b := range n.Doc.Root.Subtree() {
		if kind := b.Attr("type"); b.Role() == "button" && view.FormOf(b) == form && kind != "button" && kind != "reset" {
			buttons = append(buttons, b)
		}
	}
	if err := r.requireHost(ctx, form); err != nil {
		return err
	}
	return r.requireAction(ctx, "send the form of", buttons...)
}
