package judge

import (
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
)

// The signs, other than a label, that a value is no credential.

// isLinked reports whether a link or a form has the value in its path, or as an id in its query.
func (r *reading) isLinked(value string) bool {
	if r.linked == nil {
		r.linked = map[string]bool{}
		for _, target := range r.targets {
			r.addIDs(target)
		}
	}
	return r.linked[value]
}

func (r *reading) addIDs(target string) {
	// A commit is shown by the first digits of its hash.
	const minShort, maxShort = 8, 12
	path, query, _ := strings.Cut(target, "?")
	if strings.HasPrefix(path, "otpauth:") || strings.HasPrefix(path, "data:") {
		return
	}
	previous := ""
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '#' }) {
		if len(segment) >= minOpaque && mayBeGenerated(segment) && (strings.HasSuffix(previous, "s") || !r.meaningOfName(previous).has(anyTerm|signInVerb)) {
			r.linked[segment] = true
			for n := minShort; n <= maxShort && len(segment) >= 40; n++ {
				r.linked[segment[:n]] = true
			}
		}
		previous = segment
	}
	for parameter := range strings.SplitSeq(query, "&") {
		if name, id, _ := strings.Cut(parameter, "="); len(id) >= minOpaque && r.meaningOfName(name).has(idTerm) {
			r.linked[id] = true
		}
	}
}

// isShortHash reports whether a value is a commit's first digits as a log shows them: linked, or in brackets.
func (r *reading) isShortHash(c candidate) bool {
	value := r.text[c.start:c.end]
	if len(value) < 7 || len(value) > 12 || strings.Trim(value, "0123456789abcdef") != "" || count(value, isLetter) == 0 {
		return false
	}
	return at(r.text, c.start-1) == '(' && at(r.text, c.end) == ')' || r.isLinked(value)
}

// isPublic reports whether a value is, by its own form, a public key or a checksum.
func (r *reading) isPublic(c candidate) bool {
	value := r.text[c.start:c.end]
	before, after := r.around(c)
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(value, prefix) }
	if slices.ContainsFunc(publicPrefixes, hasPrefix) || strings.HasSuffix(before, " h1:") {
		return true
	}
	// A line of a file of checksums.
	file := strings.TrimLeft(after, " *")
	return before == "" && len(value) >= 32 && len(value)%8 == 0 && len(after) > len(file) && !strings.Contains(file, " ") && hasWordAfterDot(file)
}

// publicPrefixes start SSH and age public keys, DER public keys, publishable keys and integrity hashes.
var publicPrefixes = []string{
	"AAAAB3Nza", "AAAAC3Nza", "AAAAE2VjZHNh", "AAAAGnNrLXNza", "age1", "MIIBIjANBgkq", "MIICIjANBgkq", "MIGfMA0GCSq", "MFkwEwYHKoZI", "MCowBQYDK2V",
	"pk_live_", "pk_test_", "sha1-", "sha256-", "sha384-", "sha512-",
}

// isQuantity reports whether a number is a year, an amount or a part of a longer number.
func (r *reading) isQuantity(c candidate) bool {
	value := r.text[c.start:c.end]
	if count(value, isLetter) > 0 {
		return false
	}
	before, after := r.around(c)
	if isYear(value) && !endsInColon(before) || strings.HasSuffix(value, "0000") && !r.fillsLine(c) {
		return true
	}
	before = strings.TrimRight(before, " ")
	if last := at(before, len(before)-1); oneOf(last, "+)$") || isDigit(last) && !r.fillsLine(c) && len(value) < 6 || strings.HasSuffix(before, "€") || strings.HasSuffix(before, "£") {
		return true
	}
	next := termsOf(make([]term, 0, 16), after[:min(len(after), len(" characters "))])
	return len(next) > 0 && next[0].has(unitWord) && !oneOf(after[0], ".,;(")
}

// describesPassword reports whether the words beside a password's label say
// something about it, as "required" and "never changed" do.
func describesPassword(value string) bool {
	term, message := names.Wording(value)
	if strings.Contains(value, " ") {
		return term || message
	}
	return names.IsTerm(value) || names.IsMessage(value) || passwordStates[strings.ToLower(value)] || strings.Trim(value, "x") == "" ||
		len(value) < minLong && (isUpper(value[0]) || strings.HasSuffix(value, "ed") || strings.HasSuffix(value, "tion") || strings.HasSuffix(value, "ble"))
}

var passwordStates = wordSet(`undefined password passwords boolean nullable readonly writeonly mandatory necessary inactive external internal
	unlimited unknown automatic strength settings security manager recovery keyboard callback function argument parameter property variable
	optional default sensitive plaintext cleartext bytearray bytestring unicode securestring characters`)

func wordSet(list string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		words[word] = true
	}
	return words
}
