package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/codec"
	"github.com/seawall/seawall/internal/redact/learned"
	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// A learned value is redacted on every later page, so a wrong verdict costs far
// more once it is learned. How sure a verdict is decides how far it spreads:
//
//   - A sure one, such as a header, a form field or a member of an API's JSON
//     under a sensitive name, is learned if the value is token-like.
//   - A guess, from a caption, a sentence, source code or an ambiguous name, is
//     redacted where it stands. It is learned only if the value looks generated,
//     since such a value has no harmless meaning to lose elsewhere.

// Guesses holds the values that are redacted within one page or file, and not
// learned by the session. The zero value is empty. Passes may share it once
// nothing is added. See [Learner.WithGuesses] and [Options].
type Guesses struct {
	set   learned.Set
	codes []code
}

// WithGuesses returns a learner whose Guess keeps in g what it does not learn.
func (l Learner) WithGuesses(g *Guesses) Learner {
	l.guesses = g
	return l
}

// Guess reports a value that its context suggests is a secret. One that looks
// generated is learned. Any other of 8 characters or more goes to the learner's
// [Guesses], if it has them.
func (l Learner) Guess(s string) {
	switch s = strings.TrimSpace(s); {
	case HasMarker(s):
	case looksGenerated(s):
		l.engine.memory.learn(l.origin, s, learned.Provisional)
	case l.guesses != nil:
		for _, key := range keysOf(nil, s) {
			l.guesses.set.Add(key, learned.Kept)
		}
	}
}

// isSure reports whether a value at that place is a secret whatever it looks like.
func (l *layer) isSure(p place) bool {
	switch {
	case !p.class.Telling() || p.setting > datum:
		return false
	case p.class == names.Token && isAmbiguousToken(p.name):
		return false
	}
	// Page text and scripts quote JSON as an example.
	return p.setting == literal || l.data
}

// looksGenerated reports whether a value is random enough that it means nothing
// but itself wherever it turns up.
func looksGenerated(s string) bool {
	return shapes.Opaque(s) && !isWords(s) && !isAddress(s) && !isExpression(s)
}

// looksChosen reports whether a value could be a password that a person chose,
// and could not be a name, an address or code.
func looksChosen(s string) bool {
	return shapes.TokenLike(s) && !isWords(s) && !isAddress(s) && !isExpression(s)
}

// isWords reports whether a value is words and small numbers, as names are:
// covid-19, saml2-bridge, X-Demo-Token-V2, oauth2Client, api.php?meta=tokens.
func isWords(s string) bool {
	letterCount, inWords, numbers := 0, 0, 0
	for i := 0; i < len(s); {
		end := i + 1
		switch c := s[i]; {
		case isDigit(c):
			end = digits.end(s, i)
			if numbers++; end-i > 4 || numbers > 4 {
				return false
			}
			// A name goes on after a number with a new word, or is short: oauth2Client, i18n.
			startsWord := isUpper(at(s, end)) && isLower(at(s, end+1))
			if isLetter(at(s, end)) && !startsWord && alnums.end(s, end)-alnums.start(s, i, maxKey) > 8 {
				return false
			}
			if isLetter(at(s, end)) {
				numbers++
			}
		case isLetter(c):
			if end = lowers.end(s, i+1); end == i+1 && isUpper(c) {
				end = uppers.end(s, i)
			}
			if letterCount += end - i; isPronounceable(s[i:end]) {
				inWords += end - i
			}
		case !oneOf(c, "-_./: ") && (!oneOf(c, "?=&") || !strings.Contains(s, "?") || !strings.Contains(s, "=")):
			return false
		}
		i = end
	}
	return letterCount > 0 && inWords*4 >= letterCount*3
}

// isPronounceable reports whether a run of letters has the vowels of a word.
func isPronounceable(word string) bool {
	vowels, consonantRun := 0, 0
	for i := range len(word) {
		if consonantRun++; oneOf(word[i]|0x20, "aeiouy") {
			vowels, consonantRun = vowels+1, 0
		}
		if consonantRun > 4 {
			return false
		}
	}
	return len(word) >= 3 && len(word) <= 16 && vowels*5 >= len(word)
}

// isAddress reports whether a value is a URL, a path or a host with a path,
// however often it was percent-encoded. A secret inside one is a hit of its own.
func isAddress(s string) bool {
	for n := 0; n < maxDepth && strings.Contains(s, "%"); n++ {
		s = codec.Only('%', s)
	}
	if strings.Contains(upTo(s, 12), "://") || strings.HasPrefix(s, "www.") {
		return true
	}
	path, _, hasQuery := strings.Cut(strings.TrimPrefix(s, "/"), "?")
	return (hasQuery && strings.Contains(s, "=") || strings.HasPrefix(s, "/")) && isWords(path)
}

// isExpression reports whether a value has the operators of source code.
func isExpression(s string) bool {
	return len(s) < 32 && containsAny(s, "&&", "||", "=>", "()") || strings.Contains(s, "this.")
}
