package act

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/redact"
)

var (
	submitFormScript        = script("submit-form")
	validationMessageScript = script("validation-message")
)

func (r *Runner) submit(ctx context.Context, s Step) error {
	if !s.hasTarget() {
		s.Selector = "form"
	}
	return r.on(ctx, s, func(n *page.Node, _ int) error {
		n = controlOf(n)
		if err := r.requireForSubmit(ctx, n); err != nil {
			return err
		}
		outcome, err := callOn(ctx, n, submitFormScript)
		switch {
		case err != nil || outcome.Str == "sent":
			return err
		case outcome.Str == "none":
			return wrongKind(n, "in a form")
		case outcome.Str == "disabled":
			return unusable("The form's submit button is disabled. The page may want something else done first.")
		}
		return fault.New(fault.NotActionable, "The form was not sent, as it is not valid: %s", r.validationErrors(ctx, n))
	})
}

// validationErrors lists what the browser finds wrong with the form that n is in.
func (r *Runner) validationErrors(ctx context.Context, n *page.Node) string {
	pass := r.Tab.Session().Engine().Pass(redact.Options{Origin: n.Doc.Origin})
	var wrong []*page.Node
	messages := map[*page.Node]string{}
	for field := range n.Doc.Root.Subtree() {
		if field.IsField() && view.FormOf(field) == view.FormOf(n) {
			if said, _ := callOn(ctx, field, validationMessageScript, browser.Value(field.Redacted() || field.Sensitive())); said.Str != "" {
				wrong, messages[field] = append(wrong, field), clip.Text(pass.Text(said.Str), 120)
			}
		}
	}
	return list(wrong, func(field *page.Node) string { return view.Identify(field) + " (" + messages[field] + ")" }, maxCandidates)
}

// WhyUnsent gives the validation errors of a form that the last step's click or Enter
// did not send. The browser shows them in a bubble that is no part of the page.
func (r *Runner) WhyUnsent(ctx context.Context) string {
	if r.target == nil || !r.action.SawInvalid() {
		return ""
	}
	n := r.Page.Find(browser.Of(r.target.Doc), r.target.ID())
	if n == nil || view.FormOf(n) == nil || view.FormOf(n).Has("novalidate") {
		return ""
	}
	return r.validationErrors(ctx, n)
}
