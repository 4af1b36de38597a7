package names

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact/shapes"
)

const (
	maxWords = 48
	maxBytes = 240
)

// words is a name cut into lower-case words without accents. They lie end to
// end, so that any run of them is one slice. What does not fit is left out.
type words struct {
	text  [maxBytes]byte
	ends  [maxWords + 1]uint8 // word n is text[ends[n]:ends[n+1]]
	count int
}

func (w *words) span(from, to int) []byte { return w.text[w.ends[from]:w.ends[to]] }

type letterKind uint8

const (
	separator letterKind = iota
	lower
	upper
	digit
	ideograph // of a script without spaces; each is a word of its own
)

func kindOf(r rune) letterKind {
	switch {
	case r >= 'a' && r <= 'z':
		return lower
	case r >= 'A' && r <= 'Z':
		return upper
	case r >= '0' && r <= '9':
		return digit
	case r < utf8.RuneSelf || !unicode.IsLetter(r):
		return separator
	case r >= 0x2e80 || unicode.Is(unicode.Thai, r):
		return ideograph
	case unicode.IsUpper(r):
		return upper
	}
	return lower
}

// split cuts at separators, at digits and where the case changes, as in
// new_password2, newPassword and APIKey.
func (w *words) split(name string) {
	size, previous := 0, separator
	for i, r := range name {
		if r >= 0x300 && r < 0x370 { // a combining accent
			continue
		}
		kind := kindOf(r)
		if kind == separator {
			previous = kind
			continue
		}
		starts := kind != previous && (previous != upper || kind != lower) || kind == ideograph ||
			kind == upper && i+2 < len(name) && kindOf(rune(name[i+1])) == lower && kindOf(rune(name[i+2])) == lower
		if size+utf8.UTFMax > maxBytes || starts && w.count == maxWords {
			return
		}
		if starts {
			w.count++
		}
		size += utf8.EncodeRune(w.text[size:], Fold(r))
		w.ends[w.count], previous = uint8(size), kind
	}
}

// splitName is split without the random runs, in which a short term such as
// "pw" or "sid" turns up by chance.
func (w *words) splitName(name string) {
	for i := 0; i < len(name); i++ {
		end := shapes.Alnum.End(name, i)
		if run := name[i:end]; shapes.Opaque(run) && !holdsLongTerm(strings.ToLower(run)) {
			name = name[:i] + strings.Repeat("q", len(run)) + name[end:]
		}
		i = end
	}
	w.split(name)
}

func holdsLongTerm(run string) bool {
	return slices.ContainsFunc(compoundEnds[:], func(term string) bool { return strings.Contains(run, term) })
}

// accented holds, for each letter from a to z, its forms with an accent.
var accented = [26]string{
	0: "àáâãäåąăậ", 2: "çćč", 3: "ďđ", 4: "èéêëęěė", 6: "ğ", 8: "ìíîïıī", 11: "ł", 13: "ñńň", 14: "òóôõöøő",
	17: "ř", 18: "śšşș", 19: "ťțţ", 20: "ùúûüůű", 24: "ý", 25: "źżž",
}

// Fold returns a letter in lower case and without its accent.
func Fold(r rune) rune {
	r = unicode.ToLower(r)
	if r >= utf8.RuneSelf && r < 0x2000 {
		for i, forms := range &accented {
			if strings.ContainsRune(forms, r) {
				return 'a' + rune(i)
			}
		}
	}
	return r
}

// phrase is a name as a row of terms. A word that the vocabulary lacks is a
// zero term.
type phrase struct {
	terms [maxWords]term
	count int
}

// parse takes the longest term at each step.
func (p *phrase) parse(w *words) {
	vocabulary := vocabulary()
	for at := 0; at < w.count; p.count++ {
		found, next := term{}, at+1
		for to := at + 1; to <= w.count; to++ {
			t, ok := vocabulary[string(w.span(at, to))]
			if t != (term{}) {
				found, next = t, to
			}
			if !ok && to > at+1 {
				break
			}
		}
		if found == (term{}) {
			found = unlisted(w.span(at, next))
		}
		p.terms[p.count], at = found, next
	}
}

// unlisted gives the meaning of a word that is a number or a compound.
func unlisted(word []byte) term {
	if kindOf(rune(word[0])) == digit {
		return term{roles: same}
	}
	if len(word) <= len("token") {
		return term{}
	}
	for _, end := range &compoundEnds {
		if n := len(word) - len(end); n > 0 && string(word[n:]) == end {
			return vocabulary()[end]
		}
	}
	for _, start := range [...]string{"password", "passwort"} {
		if rest, ok := bytes.CutPrefix(word, []byte(start)); ok && vocabulary()[string(rest)].roles&same != 0 {
			return term{class: Password}
		}
	}
	return term{}
}

// has reports whether any term in [from, to) has the role.
func (p *phrase) has(r role, from, to int) bool {
	for _, t := range p.terms[from:to] {
		if t.roles&r != 0 {
			return true
		}
	}
	return false
}

// head returns the index of the term that decides what the phrase names: the
// last telling one, else the last of any class, else -1.
func (p *phrase) head() int {
	head := -1
	for i, t := range p.terms[:p.count] {
		if t.class != Harmless && (head < 0 || t.class.Telling() || !p.terms[head].class.Telling() && t.class != Contextual ||
			p.terms[head].class == Contextual) {
			head = i
		}
	}
	return head
}

// LongestWord returns a word that every spelling of a name has, in lower case, or "" if it is not plain ASCII.
func LongestWord(name string) (longest string) {
	var w words
	w.split(name)
	for i := range w.count {
		if word := string(w.span(i, i+1)); len(word) > len(longest) && shapes.Alnum.End(word, 0) == len(word) {
			longest = word
		}
	}
	return longest
}
