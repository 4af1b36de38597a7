package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact/codec"
	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// A setting says how sure it is that a name and a value are data. The less
// sure, the more the value itself must look like a secret.
type setting uint8

const (
	literal setting = iota // a header, a parameter or a form field
	typed                  // a command's argument or a statement's, which docs also show as an example
	datum                  // JSON or XML, which may also be a translation or an error
	source                 // a string in what may be source code
	prose                  // a word after a caption
)

// place is where a value stands.
type place struct {
	class   names.Class
	name    string
	setting setting
	rule    string // "" for a sensitive name
	escape  byte   // what starts the value's escapes, if it has any; a quote is escaped by doubling it
	quote   string // for a bare JSON number
	partial bool   // the value is cut off
}

const (
	ruleName   = "sensitive-name"
	ruleField  = "sensitive-field"
	ruleLabel  = "sensitive-label"
	ruleAuth   = "authorization"
	ruleBasic  = "basic-password"
	ruleCookie = "cookie"
)

// value records s[start:end] if it is a secret at that place, and reports whether it is.
func (l *layer) value(p place, start, end int) bool {
	text := l.s[start:end]
	if p.class == names.Harmless || text == "" || isMarker(text) {
		return false
	}
	switch {
	case p.class == names.Cookie && l.cookieList(p, start, end):
		return true
	case p.class == names.Cookie:
		p.class = names.Weak
	case p.class == names.Authorization, hasPrefixFold(text, "Bearer "), hasPrefixFold(text, "Basic "):
		return l.credentials(p, start, end)
	}
	secret := decode(text, p.escape)
	if isMarker(secret) || !l.isSecret(p, secret) {
		return false
	}
	if l.isOtherToken(p, start, end, secret) {
		l.taken = max(l.taken, start+1) // so that its name is not read as a caption
		return false
	}
	l.take(p, start, end, secret)
	return true
}

// take records a value that is a secret.
func (l *layer) take(p place, start, end int, secret string) {
	f := Finding{KindPlace, p.rule, p.name}
	switch {
	case p.class == names.Personal:
		f.Kind, f.Rule = KindPersonal, "personal-name"
	case p.rule == ruleField || p.rule == ruleLabel:
		f.Kind = KindField
	case p.rule == "":
		f.Rule = ruleName
	}
	l.add(hit{Span: Span{start, end, f}, class: p.class, secret: secret, quote: p.quote, partial: p.partial, sure: l.isSure(p)})
	l.taken = max(l.taken, end)
}

func decode(text string, escape byte) string {
	if escape == 0 {
		return text
	}
	if isQuote(escape) {
		return strings.ReplaceAll(text, string([]byte{escape, escape}), string(rune(escape)))
	}
	// A plus is a space in a password, but is a digit in base64 that was not escaped.
	if escape == '%' && strings.Contains(text, "+") && !shapes.Opaque(text) {
		text = strings.ReplaceAll(text, "+", " ")
	}
	return codec.Only(escape, text)
}

// isSecret judges a decoded value by its place.
func (l *layer) isSecret(p place, v string) bool {
	if p.setting == source && l.data {
		p.setting = datum
	}
	switch {
	case p.class == names.Contextual, len(v) <= utf8.UTFMax && isAny(p.name, "accesskey"): // HTML's keyboard shortcut
		return false
	case p.class == names.Weak:
		return shapes.Opaque(v) || p.setting == literal && shapes.TokenLike(v)
	case p.class == names.Personal:
		return l.isPersonal(p, v)
	case isBlank(v) && (p.setting != literal || p.class != names.Password), p.class == names.Code && !hasDigit(v) && !shapes.TokenLike(v):
		return false
	case p.setting <= typed, l.request && p.setting == datum:
		return true
	case p.setting == datum:
		return p.class == names.Custom && !names.IsMessage(v) || !isWording(p.class, v)
	case HasMarker(v):
		return false
	case p.setting == prose:
		return isTyped(p.class, v)
	case p.class == names.Token:
		return shapes.Opaque(v) || shapes.TokenLike(v) && !isName(v)
	}
	return !isWording(p.class, v) && !isName(v)
}

func hasDigit(s string) bool { return strings.ContainsAny(s, digitChars) }

// isTyped reports whether a word of prose is a secret of the class, and not
// the next word of the sentence.
func isTyped(class names.Class, v string) bool {
	switch {
	case digits.all(v):
		return class == names.Code && len(v) >= 3 || class != names.Token && len(v) >= 4 || len(v) >= 6
	case class == names.Code && groupedDigits.all(v):
		return len(v) >= 6
	case strings.Count(v, " ") >= minKeyGroups-1:
		return hasDigit(v)
	case class != names.Token && len(v) >= 6 && len(v) < minLearned:
		return isLetter(v[0]) && hasDigit(v) && !strings.ContainsAny(v, "-./")
	}
	// A count starts a rule, not a password: 8-character, 12+ letters.
	count := digits.end(v, 0)
	return shapes.Opaque(v) || shapes.TokenLike(v) && (count == 0 || count > 3 || !oneOf(v[count], "-+"))
}

var groupedDigits = only(digitChars + " -")

// isName reports whether a string in source code is a name, a selector or a
// route that speaks of a secret: "current-password", "#password", "/token".
func isName(v string) bool {
	if shapes.Opaque(v) {
		return false
	}
	term, _ := names.Wording(v)
	return term && !hasDigit(v) || len(v) < minCode || oneOf(v[0], "#./") && !hasDigit(v) || strings.Contains(v, "${")
}

// isWording reports whether a value is a caption or a message about a secret,
// as a translation file or a validation error has under the secret's name.
func isWording(class names.Class, v string) bool {
	if shapes.Opaque(v) || len(v) > 1024 || groupedDigits.all(v) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(v)
	startsUp := unicode.IsLetter(first) && !unicode.IsLower(first) || first == '¿' || first == '¡'
	spaced, foreign := strings.ContainsAny(v, " \u00a0"), !isASCII(v)
	if !spaced && (hasDigit(v) || !foreign && shapes.TokenLike(v)) {
		return false
	}
	if !spaced && !foreign {
		word := strings.TrimRight(v, ":.")
		isWord := startsUp && (word[1:] == strings.ToLower(word[1:]) || len(word) <= 4) && !strings.Contains(word, "_")
		term, _ := names.Wording(v)
		return names.IsMessage(v) || isWord && (term || class != names.Password) || startsUp && names.IsTerm(v)
	}
	if class != names.Password {
		// A key may be shown in groups: ABCD EFGH 2345.
		return v != strings.ToUpper(v) && !hasOpaqueWord(v) || foreign && !hasDigit(v)
	}
	if hasMixedWord(v) {
		return false
	}
	term, message := names.Wording(v)
	last, _ := utf8.DecodeLastRuneInString(v)
	return message || startsUp && (term || spaced && strings.ContainsRune(".?:…", last) || last == '。')
}

// hasMixedWord reports whether a letter and a digit stand side by side.
func hasMixedWord(v string) bool {
	for i := range len(v) {
		if isDigit(v[i]) && (isLetter(at(v, i-1)) || isLetter(at(v, i+1))) {
			return true
		}
	}
	return false
}

func hasOpaqueWord(v string) bool {
	for word := range strings.FieldsSeq(v) {
		if shapes.Opaque(word) {
			return true
		}
	}
	return false
}
