package act

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/vault"
)

var (
	writeSecretScript  = script("write-secret")
	awaitEnabledScript = script("secret-await-enabled")
)

// dateInputs are the inputs that take a secret as a value and not as typed text, with the form of that value.
var dateInputs = map[string]string{"date": "YYYY-MM-DD", "month": "YYYY-MM", "week": "YYYY-Www", "time": "HH:MM", "datetime-local": "YYYY-MM-DDTHH:MM"}

func (r *Runner) fillSecret(ctx context.Context, s Step) error {
	kind, err := r.kindToFill(s.Name)
	if err != nil {
		return err
	}
	return r.on(ctx, s, func(n *page.Node, _ int) error {
		field, err := secretFieldOf(n)
		if err != nil {
			return err
		}
		facts, err := r.checkBinding(ctx, field, s.Name, kind)
		if err != nil {
			return err
		}
		// A new password replaces the stored one, so it is not made for a field that would cut it short.
		if err := facts.checkLength(r.Secrets.GeneratedLength(s.Name)); err != nil {
			return err
		}
		value, err := r.approvedValue(ctx, s.Name, field)
		if err != nil {
			return err
		}
		fields, texts := spread(field, value)
		if len(fields) == 1 && len(field.CodeRow()) > 0 {
			return refuse("That secret does not fit this row of %d boxes.", len(field.CodeRow()))
		}
		if row := narrowInputsBeside(field); kind == vault.TOTP && len(row) == len(value) {
			fields, texts = row, strings.Split(value, "")
		}
		r.Tab.Session().Engine().Entered(field.Doc.Origin, field.FieldID(), value)
		for i, f := range fields {
			if i > 0 {
				_, _ = callOn(ctx, f, awaitEnabledScript) // the write reports a box that is not ready
			}
			if err := r.writeSecret(ctx, f, s.Name, kind, texts[i]); err != nil {
				return err
			}
		}
		return r.recheckForm(ctx, fields, s.Name)
	})
}

// kindToFill returns the kind of a secret that the caller may put into a field.
func (r *Runner) kindToFill(name string) (vault.Kind, error) {
	kind, known := r.Secrets.Kind(name)
	switch {
	case !r.Secrets.Granted(name): // whether or not it exists, so that a key cannot find out
		return "", refuse("No secret of that name is granted to your key. %s", r.usableSecrets())
	case r.Secrets.IsUnbound(name):
		return vault.Text, nil
	case !known:
		return "", invalid("No secret has that name. %s", r.usableSecrets())
	case kind == vault.Basic:
		return "", refuse("That secret answers the site's HTTP sign-in by itself, and goes into no field. Just navigate.")
	}
	return kind, nil
}

// usableSecrets says which secrets the caller has.
func (r *Runner) usableSecrets() string {
	var names []string
	for _, secret := range r.Secrets.List() {
		if len(secret.Origins) > 0 {
			names = append(names, secret.Name)
		}
	}
	if len(names) == 0 {
		return "You have none; the operator sets them up."
	}
	return "You can use " + clip.Text(strings.Join(names, ", "), 300) + "."
}

// approvedValue returns a secret's value for a field, once a person has approved that or typed it, where one must.
func (r *Runner) approvedValue(ctx context.Context, name string, field *page.Node) (string, error) {
	listed := slices.Contains(person.DeskOf(ctx).Rules.Secrets, strings.TrimSuffix(name, ".previous"))
	switch {
	case r.Secrets.IsAsked(name):
		request := r.requestFor(person.Value, name, field)
		request.State = field.Ref() // a code is good whatever else the page shows
		answer, err := r.require(request)
		return answer.Value, err
	case r.Secrets.IsUnbound(name):
		subject := name + ", kept from " + r.Secrets.KeptFrom(name)
		if _, err := r.require(r.requestFor(person.Secret, subject, field)); err != nil {
			return "", err
		}
	case listed:
		if _, err := r.require(r.requestFor(person.Secret, name, field)); err != nil {
			return "", err
		}
	}
	return r.secretValue(ctx, name)
}

func (r *Runner) secretValue(ctx context.Context, name string) (string, error) {
	value, err := r.Secrets.Value(ctx, name)
	switch {
	case errors.Is(err, vault.ErrNotKept):
		return "", fault.New(fault.Unavailable, "%v. Keep one with browser_keep_secret first.", err)
	case err != nil:
		return "", fault.New(fault.Unavailable, "%v. Nothing was typed. The operator can check it with `seawall doctor`.", err)
	}
	return value, nil
}

func takesSecret(n *page.Node) bool {
	return n.IsField() && (n.TakesText() || dateInputs[n.InputType()] != "")
}

// secretFieldOf returns the field that a fill_secret step on n means.
func secretFieldOf(n *page.Node) (*page.Node, error) {
	if n = controlOf(n); !takesSecret(n) {
		n = only(n, func(f *page.Node) bool {
			return takesSecret(f) && f.Visible() && (!f.IsCodeBox() || slices.Index(f.CodeRow(), f) == 0)
		})
	}
	if n == nil {
		return nil, refuse("A secret goes only into a text or date field of a form.")
	}
	return fieldOf(n)
}

// narrowInputsBeside returns the narrow inputs on the field's line. Boxes that take a pasted code have no maxlength
// of 1 to tell them by, and given the whole code would hand its digits on to fields that nothing marks as sensitive.
func narrowInputsBeside(field *page.Node) (row []*page.Node) {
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

// checkLength refuses a text that the browser would cut short. The piece would be a wrong secret, and one that is easier to guess.
func (f fieldFacts) checkLength(length int) error {
	if f.MaxLength < 0 || length <= f.MaxLength || f.Type == "number" || dateInputs[f.Type] != "" {
		return nil
	}
	return fault.New(fault.NotActionable, "The field takes at most %d characters, and that secret is longer, so nothing was typed. "+
		"Check the field; for a new password, the operator can lower `generate.length`.", f.MaxLength)
}

func (r *Runner) writeSecret(ctx context.Context, field *page.Node, name string, kind vault.Kind, text string) error {
	facts, err := r.checkBinding(ctx, field, name, kind)
	if err == nil {
		err = facts.checkLength(len(utf16.Encode([]rune(text))))
	}
	if err != nil {
		return err
	}
	field.Doc.Live.Mark(field.ID(), page.MarkSensitive|page.MarkFilledSecret)
	outcome, err := browser.Of(field.Doc).CallOn(ctx, field.ID(), writeSecretScript, browser.Value(facts.json), browser.Value(text))
	switch outcome.Str {
	case "changed":
		return refuse("The field changed or lost the focus as the secret was about to be written, so it was not.")
	case "rejected":
		return fault.New(fault.NotActionable, "A %s field takes %s, and that secret has another form. Only the operator can change it.", facts.Type, dateInputs[facts.Type])
	}
	r.noteUsed(name)
	return err
}

func (r *Runner) noteUsed(name string) {
	if !slices.Contains(r.Used, name) {
		r.Used = append(r.Used, name)
	}
}
