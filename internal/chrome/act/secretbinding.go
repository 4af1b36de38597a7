package act

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/vault"
)

func refuse(format string, args ...any) error { return fault.New(fault.Blocked, format, args...) }

// location is where a document is, as the browser says now.
type location struct {
	Origin string `json:"origin"` // "null" in a sandbox
	URL    string `json:"url"`
}

// resolve gives a blank or srcdoc frame, and a form that only runs a script, the frame's origin and no path.
func (l location) resolve(address string) string {
	if strings.HasPrefix(address, "about:") || strings.HasPrefix(address, "javascript:") {
		return l.Origin + "/"
	}
	return address
}

// address is the URL to check a binding against. It is "" if the document does not have its URL's origin.
func (l location) address() string {
	if address := l.resolve(l.URL); page.OriginOf(address) == l.Origin {
		return address
	}
	return ""
}

// fieldFacts are what write-secret.js reports of a field.
type fieldFacts struct {
	location
	Type      string   `json:"type"`
	MaxLength int      `json:"maxLength"` // -1 for none
	Targets   []string `json:"targets"`   // where its form may post

	json string
}

func factsOf(ctx context.Context, field *page.Node) (facts fieldFacts, err error) {
	raw, err := browser.Of(field.Doc).CallOn(ctx, field.ID(), writeSecretScript)
	if err != nil {
		return facts, err
	}
	facts.json = raw.Str
	return facts, json.Unmarshal([]byte(raw.Str), &facts)
}

// checkBinding checks a field against a secret's origins and kind, and returns the facts that passed.
func (r *Runner) checkBinding(ctx context.Context, field *page.Node, name string, kind vault.Kind) (fieldFacts, error) {
	facts, err := factsOf(ctx, field)
	switch {
	case err != nil:
	case r.Secrets.IsUnbound(name): // the person approves the field's origin, so the form must stay on it
		if facts.address() == "" || !r.postsToBoundOrigins(facts, name) {
			err = refuse("The field's form posts to another site than the one that a person would approve.")
		}
	case !r.Secrets.Allows(name, facts.address()):
		err = refuse("That secret is not bound to the site that this field is on. browser_list_secrets shows where it may go.")
	case !r.postsToBoundOrigins(facts, name):
		err = refuse("The field's form posts to a site that the secret is not bound to.")
	case kind == vault.Password && facts.Type != "password":
		err = refuse("A password goes only into a password field.")
	case kind == vault.TOTP && !slices.Contains([]string{"text", "password", "tel", "number"}, facts.Type):
		err = refuse("A one-time code goes only into a field for a short code.")
	}
	return facts, err
}

func (r *Runner) postsToBoundOrigins(facts fieldFacts, name string) bool {
	return !slices.ContainsFunc(facts.Targets, func(target string) bool {
		if r.Secrets.IsUnbound(name) {
			return page.OriginOf(facts.resolve(target)) != facts.Origin
		}
		return !r.Secrets.AllowsOrigin(name, facts.resolve(target))
	})
}

// recheckForm takes a secret back from a form that turned to another site on getting it.
func (r *Runner) recheckForm(ctx context.Context, fields []*page.Node, name string) error {
	facts, err := factsOf(ctx, fields[0])
	if err != nil || r.postsToBoundOrigins(facts, name) {
		return nil // a page may well move on as soon as it has a code
	}
	for _, field := range fields {
		_, _ = browser.Of(field.Doc).CallOn(ctx, field.ID(), `function () { this.value = "" }`) // it may be gone
	}
	return refuse("The field's form turned to a site that the secret is not bound to, so the field was emptied.")
}
