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

// submitForm submits the form of this as its button would, unless it is not valid.
// A form's own members are shadowed by controls of the same name, hence the prototype.
const submitForm = `function () {
	const form = this instanceof HTMLFormElement ? this : this.form ?? this.closest("form"), proto = HTMLFormElement.prototype;
	if (!form) return "none";
	const submits = (e) => e.type === "submit" || e.type === "image";
	const button = this !== form && submits(this) ? this : [...Reflect.get(proto, "elements", form)].find(submits);
	if (!Reflect.get(proto, "noValidate", form) && !button?.formNoValidate && !proto.checkValidity.call(form)) return "invalid";
	if (button?.disabled) return "disabled";
	proto.requestSubmit.call(form, button);
	return "sent";
}`

// complaint gives the browser's message, or only the kind of fault where the message could describe a secret.
const complaint = `function (secret) {
	if (!this.willValidate || this.validity.valid) return "";
	if (!secret || this.validity.valueMissing) return this.validationMessage;
	for (const kind in this.validity) if (this.validity[kind]) return kind;
}`

func (r *Runner) submit(ctx context.Context, s Step) error {
	if !s.aimed() {
		s.Selector = "form"
	}
	return r.on(ctx, s, func(n *page.Node, _ int) error {
		n = controlOf(n)
		outcome, err := browser.Of(n.Doc).CallOn(ctx, n.ID(), submitForm)
		switch {
		case err != nil || outcome.Str == "sent":
			return err
		case outcome.Str == "none":
			return wrongKind(n, "in a form")
		case outcome.Str == "disabled":
			return unusable("The form's submit button is disabled. The page may want something else done first.")
		}
		return fault.New(fault.NotActionable, "The form was not sent, as it is not valid: %s", r.complaints(ctx, n))
	})
}

// complaints lists what the browser finds wrong with the form that n is in.
func (r *Runner) complaints(ctx context.Context, n *page.Node) string {
	pass := r.Tab.Session().Engine().Pass(redact.Options{Origin: n.Doc.Origin})
	var wrong []*page.Node
	messages := map[*page.Node]string{}
	for field := range n.Doc.Root.Subtree() {
		if field.IsField() && view.FormOf(field) == view.FormOf(n) {
			if said, _ := browser.Of(n.Doc).CallOn(ctx, field.ID(), complaint, browser.Value(field.Redacted() || field.Sensitive())); said.Str != "" {
				wrong, messages[field] = append(wrong, field), clip.Text(pass.Text(said.Str), 120)
			}
		}
	}
	return list(wrong, func(field *page.Node) string { return view.Identify(field) + " (" + messages[field] + ")" }, maxCandidates)
}

// whyUnsent gives the complaints about a form that the last step's click or Enter
// did not send. The browser shows them in a bubble that is no part of the page.
func (r *Runner) whyUnsent(ctx context.Context) string {
	if r.aimedAt == nil || !r.action.SawInvalid() {
		return ""
	}
	n := r.Page.Find(browser.Of(r.aimedAt.Doc), r.aimedAt.ID())
	if n == nil || view.FormOf(n) == nil || view.FormOf(n).Has("novalidate") {
		return ""
	}
	return r.complaints(ctx, n)
}
