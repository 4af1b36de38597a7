package shapes

import (
	"regexp"
	"strings"
	"sync"
)

// An Alphabet is a set of characters that a token's body is made of.
type Alphabet uint16

// The alphabets.
const (
	Hex        Alphabet = 1 << iota
	UpperAlnum          // A-Z and digits
	Alnum               // letters and digits
	Word                // Alnum and _
	URLSafe             // Word and -
	Dotted              // URLSafe and .
	Path                // URLSafe and /
	Base64              // URLSafe and + / =
	Padded              // Dotted and =
)

var alphabets = func() (table [256]Alphabet) {
	const withDot = Dotted | Padded
	const withDash = URLSafe | Path | Base64 | withDot
	for i := range table {
		c := byte(i)
		if isAlnum(c) {
			table[c] = Alnum | Word | withDash
		}
		if isDigit(c) || isUpper(c) {
			table[c] |= UpperAlnum
		}
		if isDigit(c) || c|0x20-'a' < 6 {
			table[c] |= Hex
		}
	}
	table['_'], table['-'], table['.'] = Word|withDash, withDash, withDot
	table['/'], table['+'], table['='] = Path|Base64, Base64, Base64|Padded
	return table
}()

// Has reports whether c is in the alphabet.
func (a Alphabet) Has(c byte) bool { return alphabets[c]&a != 0 }

// End returns where the run of the alphabet's characters at s[i] ends.
func (a Alphabet) End(s string, i int) int {
	for i < len(s) && alphabets[s[i]]&a != 0 {
		i++
	}
	return i
}

// A Match is a secret found by its shape.
type Match struct {
	Start, End int
	Rule       string
}

type prefixed struct {
	prefix string
	format *Format
}

// index finds the formats by the first two bytes of their prefixes and marks.
type index struct {
	known      [1 << 16 / 64]uint64
	formats    map[uint16][]prefixed
	patterns   map[uint16][]markedPattern
	hasPattern [256]bool // by a mark's first byte, to save a look-up in patterns
}

func pairAt(s string, i int) uint16 { return uint16(s[i])<<8 | uint16(s[i+1]) }

var formatIndex = sync.OnceValue(func() *index {
	x := &index{formats: map[uint16][]prefixed{}, patterns: map[uint16][]markedPattern{}}
	mark := func(pair uint16) { x.known[pair/64] |= 1 << (pair % 64) }
	for i := range Formats {
		for prefix := range strings.FieldsSeq(Formats[i].Prefixes) {
			pair := pairAt(prefix, 0)
			x.formats[pair] = append(x.formats[pair], prefixed{prefix, &Formats[i]})
			mark(pair)
		}
	}
	for i := range patternFormats {
		f := &patternFormats[i]
		pattern := regexp.MustCompile("^" + f.pattern)
		for literal := range strings.FieldsSeq(f.marks) {
			pair := pairAt(literal, 0)
			x.patterns[pair] = append(x.patterns[pair], markedPattern{literal, f, pattern})
			x.hasPattern[literal[0]] = true
			mark(pair)
		}
	}
	mark(pairAt("ey", 0))
	mark(pairAt("ew", 0))
	mark(pairAt("AA", 0))
	return x
})

// MinRun is the length of a run of URLSafe characters that every token holds.
const MinRun = 16

// MaxLead is how far before that run a token's prefix may start.
const MaxLead = 128

// Token returns the first vendor token or JWT that starts in s[from:to], at the
// start of a word.
func Token(s string, from, to int) (Match, bool) {
	x := formatIndex()
	for i := from; i < min(to, len(s)-1); i++ {
		if pair := pairAt(s, i); x.known[pair/64]>>(pair%64)&1 == 0 {
			continue
		}
		if m, ok := x.patternAt(s, i); ok {
			return m, true
		}
		if i >= len(s)-MinRun || isAlnum(at(s, i-1)) && !isUnmistakable(s[i:i+8]) {
			continue
		}
		if m, ok := x.tokenAt(s, i); ok {
			return m, true
		}
	}
	return Match{}, false
}

// patternAt returns the token of a patternFormat whose mark is at s[i].
func (x *index) patternAt(s string, i int) (Match, bool) {
	if x.hasPattern[s[i]] {
		for _, p := range x.patterns[pairAt(s, i)] {
			if m, ok := p.matchAt(s, i); ok {
				return m, true
			}
		}
	}
	return Match{}, false
}

// isUnmistakable reports whether eight bytes start a token even when a word is
// glued to their front.
func isUnmistakable(s string) bool {
	return s == "eyJhbGci" || s == "eyJ0eXAi" || s == "github_p" || s == "sk_live_" || s[:4] == "ghp_"
}

// maxProbe bounds what is read of a candidate before it is accepted, which
// keeps a text full of near misses linear.
const maxProbe = 2048

func (x *index) tokenAt(s string, i int) (Match, bool) {
	if end := jwtEnd(s, i); end > 0 {
		return Match{i, end, "jwt"}, true
	}
	if start, end := telegramAround(s, i); end > 0 {
		return Match{start, end, "telegram-bot-token"}, true
	}
	for _, p := range x.formats[pairAt(s, i)] {
		if !strings.HasPrefix(s[i:], p.prefix) {
			continue
		}
		f, body := p.format, i+len(p.prefix)
		end := body + len(strings.TrimRight(s[body:f.Alphabet.End(s[:min(len(s), body+256)], body)], "."))
		if end-body < f.Min || f.Max > 0 && (end-body > f.Max || isAlnum(at(s, end))) || !isFilledIn(s[body:end], f) {
			continue
		}
		// A prefix of letters alone turns up by chance inside any long base64.
		if Alnum.End(p.prefix, 0) == len(p.prefix) && insideBase64(s, i) {
			continue
		}
		for end = f.Alphabet.End(s, end); s[end-1] == '.'; {
			end--
		}
		if f.Alphabet == Path {
			i = body // a webhook's host stays
		}
		return Match{i, end, f.Rule}, true
	}
	return Match{}, false
}

// isFilledIn reports whether a token's body is random, and not a placeholder
// (ghp_xxxx) or a name that happens to have the prefix (sk-loading-spinner).
func isFilledIn(body string, f *Format) bool {
	if isRepetitive(body) {
		return !isPlaceholder(body)
	}
	t := textureOf(body)
	switch {
	case f.Alphabet&(UpperAlnum|Hex) != 0:
		return true
	case t.upper == 0 && t.longestRun < 14 && t.switches <= 2 && t.lower*2 > len(body):
		return false // words with a number among them
	}
	manyCapitals := t.humps >= 2 && t.upper*10 >= len(body)*3
	return t.digits > 0 || t.randomLetters() || manyCapitals || t.humps >= 3 && t.vowels*3 < len(body)
}

// isRepetitive reports whether over three quarters of s are its last character.
func isRepetitive(s string) bool { return strings.Count(s, s[len(s)-1:])*4 > len(s)*3 }

func isPlaceholder(s string) bool {
	return isRepetitive(s) && strings.ContainsAny(s[len(s)-1:], "xX0_-")
}

func insideBase64(s string, i int) bool {
	const lead = 24
	return i >= lead && s[i-1] != '=' && Base64.End(s[:i], i-lead) == i && textureOf(s[i-lead:i]).upper >= 4
}

// jwtEnd returns the end of the signed or encrypted JWT at s[i], or 0.
func jwtEnd(s string, i int) int {
	if !startsJSONObject(s[i:]) {
		return 0
	}
	probe := s
	if Base64.Has(at(s, i-1)) && s[i-1] != '=' {
		probe = s[:min(len(s), i+maxProbe)]
	}
	end := URLSafe.End(probe, i)
	if end-i < 15 || at(s, end) != '.' {
		return 0
	}
	parts := 1
	for signed := strings.HasPrefix(s[end:], ".ey") || startsJSONObject(s[end+1:]); at(s, end) == '.' && parts < 5 && (!signed || parts < 3); parts++ {
		next := URLSafe.End(s, end+1)
		if next == end+1 && parts > 1 {
			// An unsigned JWT ends in a dot.
			if signed {
				return end
			}
			break
		}
		for end = next; at(s, end) == '=' && (at(s, end+1) == '=' || !isAlnum(at(s, end+1))); {
			end++
		}
	}
	if parts < 3 {
		return 0
	}
	return end
}

// startsJSONObject reports whether s starts as a JSON object does in base64,
// compact or indented.
func startsJSONObject(s string) bool {
	switch s[:min(len(s), 4)] {
	case "eyAi", "ewog", "ewoJ", "ewoi", "ew0K":
		return true
	}
	return strings.HasPrefix(s, "eyJ")
}

// telegramAround finds a bot token, 123456789:AA..., from its "AA" at s[i].
func telegramAround(s string, i int) (start, end int) {
	if at(s, i-1) != ':' || !strings.HasPrefix(s[i:], "AA") {
		return 0, 0
	}
	for start = i - 1; i-start <= 12 && isDigit(at(s, start-1)); {
		start--
	}
	if end = URLSafe.End(s, i); i-start < 9 || end-i < 33 || end-i > 36 {
		return 0, 0
	}
	return start, end
}

// maxKeyBlock is the length of the longest private key block.
const maxKeyBlock = 32 << 10

// PrivateKey returns the PEM or PGP private key block whose "BEGIN" is at s[i].
// A block that is cut off ends with its last line of base64.
func PrivateKey(s string, i int) (Match, bool) {
	title, _, ok := strings.Cut(s[i:min(len(s), i+64)], "-----")
	if !ok || !strings.Contains(title, "PRIVATE KEY") {
		return Match{}, false
	}
	m := Match{Start: i, Rule: "private-key"}
	for i-m.Start < 5 && at(s, m.Start-1) == '-' {
		m.Start--
	}
	body := i + len(title) + len("-----")
	block := s[body:min(len(s), body+maxKeyBlock)]
	if n := strings.Index(block, "-----"); n >= 0 {
		footer := "-----END" + title[len("BEGIN"):] + "-----"
		closed := strings.HasPrefix(block[n:], footer)
		if block = block[:n]; closed && !strings.ContainsAny(block, "{}") && textureOf(block).longestRun >= 12 {
			m.End = body + n + len(footer)
			return m, true
		}
	}
	for from := 0; from < len(block); {
		end := Base64.End(block, from)
		switch {
		case end-from >= MinRun:
			m.End = body + end
		case end > from:
			return m, m.End > 0
		case block[from] == '\\':
			end += 2
		case block[from] <= ' ':
			end++
		default:
			return m, m.End > 0
		}
		from = end
	}
	return m, m.End > 0
}
