package judge

import (
	"strings"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact/shapes"
)

// Shape is what a value looks like. It decides which clues can make it a credential.
type Shape uint8

// The shapes.
const (
	OpaqueValue Shape = iota // generated, whole or in groups
	URLPart                  // a generated segment of a URL or a path
	ShortCode                // 482193, WDJB-MJHT
	Phrase                   // twelve words or more
	Chosen                   // could be a password that a person chose
	Passphrase               // a few words
	Word                     // one word, set apart from the text around it
)

func (s Shape) String() string {
	return [...]string{"opaque value", "part of a URL", "short code", "recovery phrase", "possible password", "passphrase", "word"}[s]
}

const (
	minCode   = 4
	minOpaque = 8
	minLong   = shapes.MinHidden
	maxValue  = 8 << 10
)

// candidate is a value that its context may show to be a credential.
type candidate struct {
	span
	outer          span // the URL that it is part of, or else itself
	line, lastLine int
	shape          Shape
}

// span is a range of the outline's text.
type span struct{ start, end int }

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }

func oneOf(c byte, chars string) bool { return strings.IndexByte(chars, c) >= 0 }

// at returns s[i], or 0 outside s.
func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

func all(s string, is func(byte) bool) bool {
	for i := range len(s) {
		if !is(s[i]) {
			return false
		}
	}
	return s != ""
}

func count(s string, is func(byte) bool) (n int) {
	for i := range len(s) {
		if is(s[i]) {
			n++
		}
	}
	return n
}

// isPlainWord reports whether s is one word, in lower case or with a capital.
func isPlainWord(s string) bool {
	return len(s) >= 3 && isLetter(s[0]) && all(s[1:], isLower) && shapes.Spelled(s)
}

// mayBeGenerated is a quick first test, which words and most identifiers fail.
func mayBeGenerated(s string) bool {
	upper := count(s, isUpper)
	return count(s, isDigit) > 0 || upper*4 >= len(s) || upper == 0 && len(s) >= minLong && all(s, isLower)
}

// findCandidates goes over every line.
func (r *reading) findCandidates() {
	r.facts = make([]lineFacts, len(r.lines))
	inPublicBlock := false
	for i := 0; i < len(r.lines); i++ {
		text := r.lineText(i)
		switch {
		case strings.HasPrefix(text, "-----BEGIN "):
			inPublicBlock = !strings.Contains(text, "PRIVATE") && !strings.Contains(text, "-----END ")
		case inPublicBlock && (strings.HasPrefix(text, "-----END ") || strings.Contains(text, " ") && !strings.Contains(text, ": ")):
			inPublicBlock = false
		case inPublicBlock:
		default:
			if last := r.findAcrossLines(i); last > i {
				i = last
			} else if len(text) >= minCode {
				if r.findInLine(i); len(r.candidates) > 0 {
					i = max(i, r.candidates[len(r.candidates)-1].lastLine)
				}
			} else if len(text) == len("123") && all(text, isDigit) { // a card's security code
				r.add(i, r.lines[i].start, r.lines[i].end, ShortCode)
			}
		}
	}
}

func (r *reading) add(line, start, end int, shape Shape) {
	r.candidates = append(r.candidates, candidate{span{start, end}, span{start, end}, line, line, shape})
}

func (r *reading) findInLine(line int) {
	start, s := r.lines[line].start, r.text[:r.lines[line].end]
	if isSalt(s[start:]) {
		r.add(line, start, len(s), OpaqueValue)
		return
	}
	if isPassphrase(s[start:]) {
		r.add(line, start, len(s), Passphrase)
		return
	}
	for i, phraseEnd := start, start; i < len(s); {
		if s[i] <= ' ' || s[i] >= utf8.RuneSelf {
			i++
			continue
		}
		end, plain := i+1, isLetter(s[i])
		for ; end < len(s) && s[end] > ' ' && s[end] < utf8.RuneSelf; end++ {
			plain = plain && isLower(s[end])
		}
		found := len(r.candidates)
		if i >= phraseEnd && isLower(s[i]) {
			if phraseEnd, _ = r.findPhrase(line, i); len(r.candidates) > found {
				i = phraseEnd
				continue
			}
		}
		if to, shape, ok := spacedGroups(s, i); ok {
			r.add(line, i, to, shape)
			end = to
		} else if from, to := quotedSalt(s, i, end, plain); to > from {
			r.add(line, from, to, OpaqueValue)
			end = to + 1
		} else if end-i >= minCode && end-i <= maxValue && (!plain || end-i >= minLong) {
			r.findInWord(line, i, end)
		}
		if len(r.candidates) == found && r.isLoneWord(line, i, end) {
			r.add(line, i, end, Word)
		}
		i = end
	}
}

// isLoneWord reports whether a range is one long word that ends its line, after a colon or nothing.
func (r *reading) isLoneWord(line, start, end int) bool {
	l := r.lines[line]
	if end != l.end || end-start < minOpaque || end-start > maxCaption || l.linksOnly || r.isControl(line) || !isLetter(r.text[end-1]) {
		return false
	}
	word := r.text[start:end]
	return (start == l.start || strings.HasSuffix(r.text[l.start:start], ": ")) && count(word, isLetter)+strings.Count(word, "-") == len(word)
}

// isSalt reports whether s is one value drawn from all of ASCII, spaces and quotes included.
func isSalt(s string) bool {
	const minSalt, maxSalt = 24, 200
	if len(s) < minSalt || len(s) > maxSalt || strings.Count(s, " ")*10 > len(s) || strings.Contains(s, "://") {
		return false
	}
	name := shapes.URLSafe.End(s, 0)
	if name >= 4 && oneOf(at(s, name), ":=( ") && isName(s[:name]) {
		return false
	}
	signs := 0
	for _, sign := range []byte("!@#$%^&*~|?<>`") {
		if oneOf(sign, s) {
			signs++
		}
	}
	return signs >= 3 && shapes.Generated(s)
}

// quotedSalt returns the range of the salt in the quotes that open in the word s[start:end], if there is one.
func quotedSalt(s string, start, end int, plain bool) (from, to int) {
	for i := start; i < end && !plain; i++ {
		if (s[i] == '\'' || s[i] == '"') && (i == start || oneOf(s[i-1], "=,:(")) {
			if n := strings.IndexByte(s[i+1:min(len(s), i+256)], s[i]); n > 0 && isSalt(s[i+1:i+1+n]) {
				return i + 1, i + 1 + n
			}
		}
	}
	return 0, 0
}

// isName reports whether s is words and small numbers with signs between them: build-bot-2031, AUTH_KEY.
func isName(s string) bool {
	words := 0
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '-' || r == '_' || r == '.' || r == '/' }) {
		word := strings.TrimRight(part, "0123456789")
		if len(part)-len(word) > 4 || word != "" && (!all(word, isLetter) || len(word) > 3 && !shapes.Spelled(word)) {
			return false
		}
		if len(word) >= 3 {
			words++
		}
	}
	return words > 0
}

// isMarker reports whether s[i] is the first letter of [REDACTED] or of a handle.
func isMarker(s string, i int) bool {
	return at(s, i-1) == '[' && (strings.HasPrefix(s[i:], "REDACTED") || strings.HasPrefix(s[i:], "HIDDEN:"))
}

// findInWord looks at text that has no space in it.
func (r *reading) findInWord(line, start, end int) {
	s := r.text
	for start < end && oneOf(s[start], "\"'`([{<*") {
		start++
	}
	for start < end && oneOf(s[end-1], "\"'`)]}>*.,;:") {
		end--
	}
	word := s[start:end]
	if isMarker(s, start) {
		// It takes its value's place, so that a text is judged the same way twice.
		r.facts[line].hasValue = true
		r.facts[line].isValue = r.facts[line].isValue || r.fillsLine(candidate{outer: span{start - 1, end + 1}, line: line, lastLine: line})
		return
	}
	if name, ok := strings.CutPrefix(word, "$"); ok && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_.{") == "" {
		return // a variable or a macro
	}
	if scheme := strings.Index(word, "://"); scheme >= 0 {
		r.findInWord(line, start, start+len(strings.TrimRight(word[:scheme], "abcdefghijklmnopqrstuvwxyz+")))
		start += strings.LastIndexAny(word[:scheme], "\"'(<[=") + 1
		if n := strings.IndexAny(s[start:end], "\"'<>)"); n >= 0 {
			end = start + n
		}
		r.findInURL(line, span{start, end})
		return
	}
	if shape, ok := passwordShape(word); ok {
		r.add(line, start, end, shape)
		return
	}
	for i := start; i < end; i++ {
		if at(s, i-1) == '%' && i+2 < end && isDigit(s[i]) && isAlnum(s[i+1]) {
			i += 2 // the rest of an escape
		}
		from := i
		for i < end && (isAlnum(s[i]) || oneOf(s[i], "-_+/.~")) {
			i++
		}
		if padded := i + len(s[i:end]) - len(strings.TrimLeft(s[i:end], "=")); padded-from >= minLong && !isAlnum(at(s, padded)) && !isName(s[from:i]) {
			i = padded
		}
		if to := from + len(strings.TrimRight(s[from:i], ".")); to-from >= minCode && !isMailAddress(s[:end], from, to) {
			r.findInToken(line, from, to)
		}
	}
}

func isMailAddress(s string, start, end int) bool {
	return at(s, start-1) == '@' || at(s, end) == '@' && strings.Contains(s[end:], ".")
}

// passwordShape returns the shape of a word that has the signs of a password in it.
func passwordShape(word string) (Shape, bool) {
	const maxPassword = 128
	if len(word) < minOpaque || len(word) > maxPassword || !strings.ContainsAny(word[1:], "!@#$%^&*?") && !oneOf(word[0], "!%^&?") || strings.ContainsAny(word, `"\`) {
		return 0, false
	}
	name := shapes.URLSafe.End(word, 0)
	for name < len(word) && oneOf(word[name], "./") {
		name = shapes.URLSafe.End(word, name+1)
	}
	if name >= 3 && oneOf(at(word, name), "=:([?") && isName(word[:name]) || strings.Contains(word, "**") || strings.Contains(word, "${") || word[0] == '/' {
		return 0, false
	}
	if shapes.Generated(word) {
		return OpaqueValue, true
	}
	return Chosen, shapes.TokenLike(word) && count(word, isLetter) > 0 && (count(word, isDigit) > 0 || count(word[1:], isUpper) > 0)
}

// findInToken looks at a run of the characters that tokens are made of.
func (r *reading) findInToken(line, start, end int) {
	token := r.text[start:end]
	if shape, ok := dashedGroups(token); ok {
		r.add(line, start, end, shape)
		return
	}
	switch {
	case isPassphrase(token):
		r.add(line, start, end, Passphrase)
	case !mayBeGenerated(token), hasWordAfterDot(token) && !strings.Contains(token, "/"):
	case isPath(token):
		r.findInURL(line, span{start, end})
	case isOpaque(token):
		r.add(line, start, end, OpaqueValue)
	case isShortCode(token):
		if !oneOf(at(r.text, start-1), "#$:") && !oneOf(at(r.text, end), "%:") || at(r.text, start-1) == ':' && !isDigit(at(r.text, start-2)) {
			r.add(line, start, end, ShortCode)
		}
	case len(token) >= 6 && count(token, isDigit) > 0 && count(token, isLetter) > 1 && (len(token) < minOpaque || shapes.TokenLike(token)):
		r.add(line, start, end, Chosen)
	}
}

func isOpaque(token string) bool {
	if shapes.Generated(token) {
		return true
	}
	found := false
	if len(token) >= minLong && !isName(token) {
		shapes.FindGenerated(token, func(shapes.Value) { found = true })
	}
	return found
}

// hasWordAfterDot reports whether a token ends as the name of a file or a host does.
func hasWordAfterDot(token string) bool {
	dot := strings.LastIndexByte(token, '.')
	ending := strings.TrimRight(token[dot+1:], "234")
	return dot > 0 && len(ending) >= 2 && len(ending) <= 8 && all(ending, isLower)
}

// isPath reports whether the slashes in a token are those of a path, and not of base64.
func isPath(token string) bool {
	if !strings.Contains(token, "/") || strings.Contains(token, "+") || strings.HasSuffix(token, "=") {
		return false
	}
	words := 0
	for segment := range strings.SplitSeq(token, "/") {
		if count(segment, isUpper) == 0 && (isName(segment) || hasWordAfterDot(segment)) {
			words += len(segment)
		}
	}
	return words >= 4 || words > 0 && token[0] == '/' || count(token, isUpper) == 0
}

// findInURL finds the generated parts of a URL after its host.
func (r *reading) findInURL(line int, url span) {
	s, i := r.text[:url.end], url.start
	if scheme := strings.Index(s[i:], "://"); scheme >= 0 {
		i += scheme + len("://")
		for i < len(s) && !oneOf(s[i], "/?#") {
			i++
		}
	}
	for ; i < len(s); i++ {
		from := i
		for i < len(s) && !oneOf(s[i], "/?#&=;,@") {
			i++
		}
		to := i
		if hasWordAfterDot(s[from:to]) {
			to = from + strings.LastIndexByte(s[from:to], '.')
		}
		if part := s[from:to]; len(part) >= minOpaque && mayBeGenerated(part) && count(part, isLetter) > 0 && isOpaque(part) {
			r.candidates = append(r.candidates, candidate{span{from, to}, url, line, line, URLPart})
		}
	}
}

// isShortCode reports whether a token is a few digits, or capitals and digits: 482193, G-482193, K7QF2M.
func isShortCode(token string) bool {
	const maxCode = 12
	if at(token, 1) == '-' && isUpper(token[0]) {
		token = token[2:]
	}
	digits, upper := count(token, isDigit), count(token, isUpper)
	switch {
	case len(token) < minCode || len(token) > maxCode || digits+upper < len(token):
		return false
	case digits == 0:
		return len(token) > 5 && !shapes.Spelled(token)
	}
	return upper == 0 || len(token) > minCode
}
