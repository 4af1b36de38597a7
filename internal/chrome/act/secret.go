package act

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/vault"
)

// writeSecret returns the facts that a binding is checked against. Given the
// facts that were approved, it writes the value in the same task, so that the
// page cannot change them, or move the focus, between the check and the write.
const writeSecret = `function (approved, value) {
	if (approved) { this.focus(); this.select() }
	const attribute = (e, name) => Element.prototype.getAttribute.call(e, name);
	const base = Reflect.get(Node.prototype, "baseURI", document);
	const resolve = (address) => address ? URL.parse(address, base)?.href ?? "invalid:" : location.href;
	const form = this.form, targets = form ? [resolve(attribute(form, "action"))] : [];
	for (const button of this.getRootNode().querySelectorAll("[formaction]")) {
		if (form && button.form === form) targets.push(resolve(attribute(button, "formaction")));
	}
	const facts = JSON.stringify({origin: self.origin, url: location.href, type: this.type, targets});
	if (!approved) return facts;
	return facts === approved && this.getRootNode().activeElement === this && document.execCommand("insertText", false, value);
}`

// awaitEnabled gives a row that unlocks box by box a second to do so.
const awaitEnabled = `async function () {
	for (let i = 0; i < 50 && (this.disabled || this.readOnly); i++) await new Promise((next) => setTimeout(next, 20));
}`

func refuse(format string, args ...any) error { return fault.New(fault.Blocked, format, args...) }

func (r *Runner) fillSecret(ctx context.Context, s Step) error {
	if !r.Granted(s.Name) { // whether or not it exists, so that a key cannot find out
		return refuse("No secret of that name is granted to your key. %s", r.offer())
	}
	kind, known := r.Vault.Kind(s.Name)
	if !known {
		return invalid("No secret has that name. %s", r.offer())
	}
	return r.on(ctx, s, func(n *page.Node, _ int) error {
		if n = controlOf(n); !n.IsField() || !n.TakesText() {
			if n = only(n, func(f *page.Node) bool {
				return f.IsField() && f.TakesText() && f.Visible() && (!f.IsCodeBox() || first(f.CodeRow()) == f)
			}); n == nil {
				return refuse("A secret goes only into a text field of a form.")
			}
		}
		field, err := fieldOf(n)
		if err != nil {
			return err
		}
		if _, err := r.approve(ctx, field, s.Name, kind); err != nil {
			return err
		}
		value, err := r.Vault.Value(ctx, s.Name)
		if err != nil {
			return fault.New(fault.Unavailable, "%v. The operator can check it with `seawall doctor`.", err)
		}
		fields, texts := spread(field, value)
		if len(fields) == 1 && len(field.CodeRow()) > 0 {
			return refuse("That secret does not fit this row of %d boxes.", len(field.CodeRow()))
		}
		if row := drawnRow(field); kind == vault.TOTP && len(row) == len(value) {
			fields, texts = row, strings.Split(value, "")
		}
		r.Tab.Session().Engine().Entered(field.Doc.Origin, field.FieldID(), value)
		for i, f := range fields {
			if i > 0 {
				_, _ = browser.Of(f.Doc).CallOn(ctx, f.ID(), awaitEnabled) // the write reports a box that is not ready
			}
			if err := r.write(ctx, f, s.Name, kind, texts[i]); err != nil {
				return err
			}
		}
		return r.confirm(ctx, fields, s.Name)
	})
}

// drawnRow returns the narrow inputs on the field's line. Boxes that take a pasted code have no maxlength of 1 to
// tell them by, and given the whole code would hand its digits on to fields that nothing marks as sensitive.
func drawnRow(field *page.Node) (row []*page.Node) {
	const widest = 90
	for n := range field.Doc.Root.Subtree() {
		if n.Tag == "input" && n.TakesText() && n.Visible() && n.Box.W <= widest && math.Abs(n.Box.Y-field.Box.Y) < field.Box.H/2 {
			row = append(row, n)
		}
	}
	if !slices.Contains(row, field) {
		return nil
	}
	return row
}

// offer says which secrets the caller has.
func (r *Runner) offer() string {
	var names []string
	for _, secret := range r.Vault.List() {
		if r.Granted(secret.Name) {
			names = append(names, secret.Name)
		}
	}
	if len(names) == 0 {
		return "You have none; the operator sets them up."
	}
	return "You can use " + clip.Text(strings.Join(names, ", "), 300) + "."
}

// confirm takes a secret back from a form that turned to another site on getting it.
func (r *Runner) confirm(ctx context.Context, fields []*page.Node, name string) error {
	live := browser.Of(fields[0].Doc)
	raw, err := live.CallOn(ctx, fields[0].ID(), writeSecret)
	if err != nil || r.postsHome(gjson.Parse(raw.Str), name) {
		return nil // a page may well move on as soon as it has a code
	}
	for _, field := range fields {
		_, _ = live.CallOn(ctx, field.ID(), `function () { this.value = "" }`) // it may be gone
	}
	return refuse("The field's form turned to a site that the secret is not bound to, so the field was emptied.")
}

// postsHome reports whether every target of a field's form is bound to the secret.
func (r *Runner) postsHome(facts gjson.Result, name string) bool {
	return !slices.ContainsFunc(facts.Get("targets").Array(), func(target gjson.Result) bool {
		return !r.Vault.AllowsOrigin(name, placed(facts, target.Str))
	})
}

// placed gives a blank or srcdoc frame, and a form that only runs a script, the frame's origin and no path.
func placed(facts gjson.Result, address string) string {
	if strings.HasPrefix(address, "about:") || strings.HasPrefix(address, "javascript:") {
		return facts.Get("origin").Str + "/"
	}
	return address
}

func first(row []*page.Node) *page.Node {
	if len(row) == 0 {
		return nil
	}
	return row[0]
}

func (r *Runner) write(ctx context.Context, field *page.Node, name string, kind vault.Kind, text string) error {
	facts, err := r.approve(ctx, field, name, kind)
	if err != nil {
		return err
	}
	field.Doc.Live.Mark(field.ID(), page.MarkSensitive)
	written, err := browser.Of(field.Doc).CallOn(ctx, field.ID(), writeSecret, browser.Value(facts), browser.Value(text))
	if err == nil && !written.Bool() {
		return refuse("The field changed or lost the focus as the secret was about to be written, so it was not.")
	}
	if !slices.Contains(r.Used, name) {
		r.Used = append(r.Used, name)
	}
	return err
}

// approve checks a field against a secret's binding, and returns the facts that it passed on.
func (r *Runner) approve(ctx context.Context, field *page.Node, name string, kind vault.Kind) (string, error) {
	raw, err := browser.Of(field.Doc).CallOn(ctx, field.ID(), writeSecret)
	if err != nil {
		return "", err
	}
	facts := gjson.Parse(raw.Str)
	here := placed(facts, facts.Get("url").Str)
	if page.OriginOf(here) != facts.Get("origin").Str || !r.Vault.Allows(name, here) {
		return "", refuse("That secret is not bound to the site that this field is on. browser_list_secrets shows where it may go.")
	}
	if !r.postsHome(facts, name) {
		return "", refuse("The field's form posts to a site that the secret is not bound to.")
	}
	switch fieldType := facts.Get("type").Str; {
	case kind == vault.Password && fieldType != "password":
		return "", refuse("A password goes only into a password field.")
	case kind == vault.TOTP && (fieldType == "textarea" || fieldType == "search" || fieldType == "email" || fieldType == "url"):
		return "", refuse("A one-time code goes only into a field for a short code.")
	}
	return raw.Str, nil
}
