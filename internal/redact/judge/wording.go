package judge

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// meaning is a set of things that a term, a sentence or a line speaks of.
type meaning uint32

const (
	// Credentials.
	secretTerm   meaning = 1 << iota // token, API key
	passwordTerm                     // password
	codeTerm                         // verification code, PIN
	phraseTerm                       // recovery phrase
	linkTerm                         // webhook, invitation: its URL is the credential
	keyTerm                          // key, salt: a credential or not
	anyCodeTerm                      // code: of a sign-in, an error or a country

	// What is harmless.
	idTerm      // id, commit, fingerprint, public key
	thingTerm   // name, order, project: what follows it is a name or an id
	exampleTerm // example, e.g.

	// The parts of a warning.
	negation
	seeVerb
	againWord
	onceWord
	shareVerb
	keepVerb
	safeWord
	nowWord
	warning // a whole one

	copyVerb
	revealVerb
	createVerb
	signInVerb // makes any code a one-time code
	entryWord  // enter, expires: does so unless the text is about a purchase
	useVerb
	purchaseTerm // booking, coupon: its code is meant to be passed on
	asWord
	unitWord   // minutes, bytes: the number before it is an amount
	ofWord     // for, of: joins a thing to its owner
	isWord     // is: joins a name to its value
	fillerWord // your, new, value: adds nothing to a name
	valueWord  // value: as a label, it leaves the naming to the row or the record

	credential = secretTerm | passwordTerm | codeTerm | phraseTerm
	anyTerm    = credential | linkTerm | keyTerm | anyCodeTerm
	harmless   = idTerm | thingTerm
)

func (m meaning) has(other meaning) bool { return m&other != 0 }

// term is a match of the lexicon in a text. A word that it lacks has no meaning.
type term = meaning

// trie holds the lexicon by the bytes of each term's normal form.
type trie struct {
	next  map[uint32]uint32 // by node and byte
	nodes []trieNode
}

type trieNode struct {
	whole  meaning // of a term that must end a word here
	stem   meaning // of one that may have any ending
	inside bool    // the term may start inside a word
}

var lexiconTrie = sync.OnceValue(func() *trie {
	t := &trie{next: make(map[uint32]uint32, 1<<15), nodes: make([]trieNode, 1, 1<<15)}
	eachTerm(func(text string, m meaning) {
		form := string(normalize(nil, text))
		// "Your password" hides "password", as the longest term wins.
		if last := strings.LastIndexByte(form, ' ') + 1; last > 0 && !m.has(anyTerm|harmless) {
			inner, _ := t.longest([]byte(form), last, false)
			m |= inner & anyTerm
		}
		t.add(form, m, text)
		if m.has(credential) {
			t.add(strings.ReplaceAll(form, " ", ""), m, text)
		}
	})
	return t
})

// eachTerm visits the lexicon's terms and those that the rest of the firewall knows, names of credentials first.
func eachTerm(visit func(text string, m meaning)) {
	for class, m := range map[names.Class]meaning{names.Token: secretTerm, names.Password: passwordTerm, names.Code: codeTerm} {
		for text := range names.Terms(class) {
			visit(text, m)
		}
	}
	for text := range names.OTPSetupPhrases() {
		if len(text) > len("authy") {
			text += "*"
		}
		visit(text, secretTerm|signInVerb)
	}
	for _, m := range slices.Sorted(maps.Keys(lexicon)) {
		for text := range strings.SplitSeq(lexicon[m], ",") {
			visit(strings.TrimSpace(text), m)
		}
	}
}

func (t *trie) add(form string, m meaning, pattern string) {
	at := uint32(0)
	for i := range len(form) {
		edge := at<<8 | uint32(form[i])
		if at = t.next[edge]; at == 0 {
			at = uint32(len(t.nodes))
			t.next[edge], t.nodes = at, append(t.nodes, trieNode{})
		}
	}
	node := &t.nodes[at]
	if node.inside = node.inside || strings.HasPrefix(pattern, "*"); strings.HasSuffix(pattern, "*") {
		node.stem |= m
	} else {
		node.whole |= m
	}
}

// longest returns the longest term that starts at s[i], and its end.
func (t *trie) longest(s []byte, i int, inside bool) (m meaning, end int) {
	for at := uint32(0); i < len(s); i++ {
		if at = t.next[at<<8|uint32(s[i])]; at == 0 {
			break
		}
		node := t.nodes[at]
		found := node.stem
		if i+1 == len(s) || s[i+1] == ' ' {
			found |= node.whole
		}
		if found != 0 && (node.inside || !inside) {
			m, end = found, i+1
		}
	}
	return m, end
}

// normalize appends a text's words in lower case, without accents and with one
// space between them. It cuts apiKey in two, and leaves out generated values,
// in which a short term turns up by chance.
func normalize(form []byte, text string) []byte {
	const (
		other = iota
		lower
		upper
		digit
		ideograph
	)
	previous := other
	for i := 0; i < len(text); {
		if previous == other {
			if end := shapes.Alnum.End(text, i); end-i >= minOpaque && mayBeGenerated(text[i:end]) && shapes.Generated(text[i:end]) {
				i = end
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		i += size
		kind := lower
		switch {
		case r >= 'a' && r <= 'z':
		case r >= '0' && r <= '9':
			kind = digit
		case r >= 0x300 && r < 0x370: // a combining accent
			continue
		case !unicode.IsLetter(r):
			previous = other
			continue
		case r >= 0x2e80:
			kind = ideograph
		case unicode.IsUpper(r):
			kind = upper
		}
		startsWord := kind != previous && (previous != upper || kind != lower) || kind == ideograph ||
			kind == upper && isLower(at(text, i)) && isLower(at(text, i+1))
		if startsWord && len(form) > 0 {
			form = append(form, ' ')
		}
		form, previous = utf8.AppendRune(form, names.Fold(r)), kind
	}
	return form
}

// termsOf appends the terms of a short text, and a zero for each other word.
func termsOf(terms []term, text string) []term {
	const compound = 8 // the length of a word that may hold another
	t := lexiconTrie()
	form := normalize(make([]byte, 0, 256), text)
	wordEnd := func(i int) int {
		for i < len(form) && form[i] != ' ' {
			i++
		}
		return i
	}
	for i := 0; i < len(form); i++ {
		m, end := t.longest(form, i, false)
		if m == 0 {
			end = wordEnd(i)
			for from := i + 2; m == 0 && end-i >= compound && from < end-3; from++ {
				m, _ = t.longest(form[:end], from, true)
			}
		}
		if m == 0 && isDigit(form[i]) {
			m = fillerWord
		}
		terms, i = append(terms, m), wordEnd(end)
	}
	return terms
}

// maxSentence is how many bytes of a sentence are read on each side of a value.
const maxSentence = 240

// sentenceEnd returns where the first sentence of a text ends, with its full stop.
func sentenceEnd(text string) int {
	for i := range len(text) {
		switch c := text[i]; {
		case (c == '.' || c == '!' || c == '?') && at(text, i+1) == ' ' && !isLower(at(text, i+2)) && at(text, i-2) != '.':
			return i + 1
		case c == 0xe3 && strings.HasPrefix(text[i:], "。"):
			return i + len("。")
		}
	}
	return len(text)
}

func lastSentence(text string) string {
	for {
		end := sentenceEnd(text)
		if strings.TrimSpace(text[end:]) == "" {
			return text
		}
		text = text[end:]
	}
}

// meaningOf returns all that a text speaks of. Of a long one it reads both ends.
func meaningOf(text string) (all meaning) {
	if len(text) > 3*maxSentence {
		return meaningOf(text[:maxSentence]) | meaningOf(text[len(text)-2*maxSentence:])
	}
	for text != "" {
		end := sentenceEnd(text)
		all, text = all|sentenceMeaning(termsOf(make([]term, 0, 48), text[:end])), text[end:]
	}
	return all
}

func sentenceMeaning(terms []term) (m meaning) {
	for _, t := range terms {
		m |= t
	}
	// "We never share your email" and "Keep your account safe" are about something else.
	aboutValue := m.has(anyTerm) || !m.has(harmless)
	if m.has(seeVerb) && (m.has(onceWord) || m.has(negation) && m.has(againWord)) ||
		aboutValue && (m.has(negation) && m.has(shareVerb) || m.has(keepVerb|copyVerb) && m.has(safeWord) || m.has(copyVerb) && m.has(nowWord)) {
		m |= warning
	}
	if m.has(keyTerm) && m.has(useVerb|copyVerb|createVerb|revealVerb|warning) {
		m |= secretTerm
	}
	if m.has(anyCodeTerm) && (m.has(signInVerb|warning) || m.has(entryWord) && !m.has(purchaseTerm)) {
		m |= codeTerm
	}
	return m
}

// subjectOf returns what the words just before a value call it: a kind of
// credential, something harmless, or nothing. closed says that a colon or the
// layout parts them from the value, so that "Token for project" is a token.
func subjectOf(text string, closed bool) meaning {
	if open := strings.LastIndexAny(text, "(（"); open > 0 && strings.ContainsAny(text[open:], ")）") {
		if subject := subjectOf(text[:open], true); subject != 0 {
			return subject
		}
	}
	terms := termsOf(make([]term, 0, 48), text)
	whole := sentenceMeaning(terms)
	for len(terms) > 0 && terms[len(terms)-1].has(isWord|fillerWord) && !terms[len(terms)-1].has(anyTerm|harmless) {
		closed = closed || terms[len(terms)-1].has(isWord)
		terms = terms[:len(terms)-1]
	}
	head := lastIndex(terms, credential)
	if weak := lastIndex(terms, anyTerm); head < 0 || weak > head+2 {
		head = weak
	}
	if head < 0 {
		return harmlessSubject(terms, closed)
	}
	subject, before, after := terms[head]&anyTerm, terms[:head], terms[head+1:]
	if subject == anyCodeTerm && whole.has(signInVerb) {
		subject = codeTerm
	}
	const maxOwner = 6 // words in "for the staging project"
	switch owner := firstIndex(after, ofWord); {
	case len(before) >= 2 && len(before) <= 4 && firstIndex(before, harmless) >= 0 && firstIndex(before, harmless) < lastIndex(before, ofWord):
		return idTerm // "Name of the token"
	case len(before) > 0 && before[len(before)-1].has(thingTerm) && subject == anyCodeTerm:
		return thingTerm // "Order code"
	case len(after) == 0:
		return subject
	case owner == 0 && closed && len(after) <= maxOwner && !after[len(after)-1].has(idTerm):
		return subject
	case after[len(after)-1].has(harmless):
		return harmlessSubject(terms, closed)
	case after[0].has(idTerm):
		return idTerm
	case owner < 0 && len(after) <= 2 && lastIndex(after, anyTerm) == len(after)-1, len(after) == 1 && closed && owner < 0 && after[0]&^(createVerb|safeWord) == 0 && len(before) <= 1:
		return subject // "Secret signing key", "Secret client", "Token created:"
	}
	return 0
}

// harmlessSubject returns what terms with no credential among them name.
func harmlessSubject(terms []term, closed bool) meaning {
	last := lastIndex(terms, harmless)
	// "Paste this into your project:" does not name what follows.
	if last >= 0 && closed && len(terms) > 3 && !terms[last].has(idTerm) {
		return 0
	}
	if last >= 0 && (last == len(terms)-1 || closed && len(terms) <= 4 && terms[last].has(idTerm)) {
		return terms[last] & harmless
	}
	return 0
}

func firstIndex(terms []term, m meaning) int {
	for i, t := range terms {
		if t.has(m) {
			return i
		}
	}
	return -1
}

func lastIndex(terms []term, m meaning) int {
	for i := len(terms) - 1; i >= 0; i-- {
		if terms[i].has(m) {
			return i
		}
	}
	return -1
}
