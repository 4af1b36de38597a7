package names

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Field describes a form control.
type Field struct {
	Type, Name, ID, Autocomplete string
	// Label joins the label's text, aria-label and title.
	Label       string
	Placeholder string
}

var (
	choiceTypes    = []string{"checkbox", "radio", "submit", "button", "reset", "image", "file", "range", "color"}
	secretAutofill = map[string]Class{
		"current-password": Password, "new-password": Password, "one-time-code": Code,
		"cc-number": Code, "cc-csc": Code, "cc-exp": Code, "cc-exp-month": Code, "cc-exp-year": Code,
	}
	personalAutofill = []string{"email", "tel", "street-address", "address-", "postal-code", "bday", "cc-name",
		"cc-given-name", "cc-family-name", "name", "given-name", "additional-name", "family-name"}
)

// Field returns the class of a form control's value.
func (r *Rules) Field(f Field) Class {
	kind := strings.ToLower(strings.TrimSpace(f.Type))
	if kind == "password" {
		return Password
	}
	if slices.Contains(choiceTypes, kind) {
		return Harmless
	}
	personal := kind == "email" || kind == "tel"
	ordinary := kind == "email" || kind == "search"
	for token := range strings.FieldsSeq(strings.ToLower(f.Autocomplete)) {
		if class, ok := secretAutofill[token]; ok {
			return class
		}
		if slices.ContainsFunc(personalAutofill, func(prefix string) bool { return strings.HasPrefix(token, prefix) }) {
			personal, ordinary = true, true
		}
		ordinary = ordinary || token == "username"
	}
	class := max(r.Of(f.Name), r.Of(f.ID), r.prompt(f.Label), r.prompt(f.Placeholder))
	switch {
	case class == Custom:
		return class
	case class == Cookie && !IsTerm(f.Label) && !IsTerm(f.Name):
		class = Harmless
	case class.Telling() && (ordinary || class == Code && isPostal(f)):
		class = Harmless
	}
	if personal && r.personal && !class.Telling() {
		return Personal
	}
	return class
}

// prompt returns the class of a field's label, which may be a whole sentence:
// "Enter the 6-digit code that we sent you". The first clause that has a term
// decides, so that a remark in brackets does not.
func (r *Rules) prompt(text string) Class {
	if r.ignores(text) {
		return Harmless
	}
	for clause := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune("(（:：,*|;\n", c) }) {
		if class, decided := r.clause(clause); decided {
			return class
		}
	}
	return r.Label(text)
}

func (r *Rules) clause(text string) (class Class, decided bool) {
	var w words
	w.splitName(text)
	if class, ok := r.byPolicy(&w); ok {
		return class, true
	}
	var p phrase
	if p.parse(&w); p.has(lookup, 0, p.count) {
		return Harmless, true
	}
	terms := p.terms[:p.count]
	for i, t := range terms {
		next := i + 1
		if next+1 < len(terms) && text[0] >= utf8.RuneSelf && terms[next] == (term{}) {
			next++ // a particle: パスワードのヒント
		}
		switch {
		case t.class == Personal && i == 0 && p.count > 1 && terms[1].roles&link != 0:
			// "Email for password recovery" asks for the address.
			return r.personalOrHarmless(), true
		case !t.class.Telling(), t.class == Cookie && p.count > 1:
		case next < len(terms) && terms[next].roles&(about|message) == about, i > 0 && describesNext(&w, terms[:i]):
			decided = true
		default:
			return t.class, true
		}
	}
	return Harmless, decided
}

// describesNext reports whether the words before a secret term ask for a fact
// about it: "Name of the token", "Hint for your password", "Max tokens".
func describesNext(w *words, before []term) bool {
	first := before[0]
	return first.roles&about != 0 && string(w.span(0, 1)) != "type" && len(before) > 1 && before[1].roles&(link|message) != 0 ||
		first.roles&action != 0 && slices.Contains([]string{"name", "nom", "nombre", "nome", "indice", "pista", "dica", "max"}, string(w.span(0, 1)))
}

func (r *Rules) personalOrHarmless() Class {
	if r.personal {
		return Personal
	}
	return Harmless
}

// isPostal reports whether a field that asks for a PIN means India's postal code.
func isPostal(f Field) bool {
	all := f.Name + " " + f.ID + " " + f.Label + " " + f.Placeholder
	p := parse(all)
	all = strings.ToLower(all)
	return strings.Contains(all, "pin") && (p.has(postal, 0, p.count) || strings.Contains(strings.ToLower(f.Name)+f.ID, "pincode"))
}
