package redact

import (
	"strings"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

const (
	maxKey = 96
	// maxProbe is how much of a bare value is read before it is judged.
	maxProbe = 256
)

// key is the name before a separator.
type key struct {
	name       string
	start, end int  // with its quotes
	quote      byte // 0 if it is bare
}

// keyBefore returns the key that the separator at s[i] follows.
func keyBefore(s string, i int) (k key) {
	k.end = i
	if c := at(s, i-1); keyGap[c] || c == ']' {
		if k.end = keyGap.start(s, i, maxKey); at(s, k.end-1) == ']' && isQuote(at(s, k.end-2)) {
			k.end-- // object["key"] =
		}
	}
	if k.quote = at(s, k.end-1); !isQuote(k.quote) {
		k.start = keyChars.start(s, k.end, maxKey)
		k.name, k.quote = s[k.start:k.end], 0
		return k
	}
	// An escaped quote belongs to the layer below.
	if floor := max(k.end-maxKey, 0); at(s, k.end-2) != '\\' {
		if n := strings.LastIndexByte(s[floor:k.end-1], k.quote); n >= 0 {
			k.start = floor + n
			k.name = s[k.start+1 : k.end-1]
		}
	}
	return k
}

var keyGap = only(" \t*")

// pair looks at the key and the value on the two sides of the = or : at s[i].
func (l *layer) pair(i int) {
	s, after := l.s, i+1
	switch next := at(s, after); {
	case i < l.taken, next == s[i]:
		return
	case next == '"' && i >= len(" class") && (s[i-6:i] == " class" || s[i-5:i] == " href" || s[i-4:i] == " src"):
		return // the commonest keys by far
	case next == '/' && s[i] == ':' && at(s, i+2) == '/':
		l.userinfo(i + len("://"))
		return
	case next == '>' && s[i] == '=', next == '=':
		after++
	}
	k := keyBefore(s, i)
	if k.name == "WIFI" {
		l.wifiCode(i)
	}
	class := names.Harmless
	if len(k.name) > 1 {
		class = l.names.Of(k.name)
	}
	if class == names.Harmless && k.quote == '"' && l.engine.rules.policy.PersonalData {
		class = l.personalMember(k, after)
	}
	if s[i] == ':' && i >= l.done.document {
		l.member(k, class, after)
	}
	if s[i] == ':' && (class != names.Harmless || mayBeGoField(k.name)) && l.goField(k, i) {
		return
	}
	if class != names.Harmless && l.named(k, class, i, after) {
		return
	}
	switch n := len(k.name); {
	case k.quote != 0 && n != 3 && n != 5 && n != 6:
	case s[i] == '=' && k.quote == 0 && (n == 4 && isAny(k.name, "name") || n == 3 && isAny(k.name, "key")):
		l.nameAttribute(k, after)
	case s[i] == ':' && (n == 3 || n == 5 || n == 6) && isAny(k.name, "value", "values", "val"):
		l.valueMember(k, after)
	case s[i] == '=' && k.quote == 0 && (k.name == "default" || k.name == "value"):
		l.terraformValue(k, after)
	case k.quote != 0:
	case (keyGap[at(s, after)] || at(s, after) >= utf8.RuneSelf) && (n == 0 || at(s, k.start-1) == ' ' && at(s, k.start-2) > '9' || at(s, k.start-1) == '\''), at(s, k.end-1) >= utf8.RuneSelf:
		l.afterLead(i, after) // the key may be the last word of a caption
	}
}

// named reads the value of a key whose class is not harmless, and reports
// whether it was a secret. The separator is s[i:after].
func (l *layer) named(k key, class names.Class, i, after int) bool {
	s := l.s
	p := place{class: class, name: k.name, setting: source}
	before, tight := at(s, k.start-1), s[i] == '=' && k.end == i && after == i+1
	if tight && k.quote == 0 && l.isParam(k) {
		return l.param(p, k.start, after)
	}
	start := blanks.end(s, after)
	// The end of a bold caption, a wide space, a type before a value.
	for _, gap := range [...]string{"** ", "\u00a0", "string = ", "str = "} {
		if strings.HasPrefix(s[start:], gap) {
			start += len(gap)
		}
	}
	switch {
	case s[i] == ':' && at(s, blanks.start(s, k.start, 1)-1) == '?' && (k.quote != 0 || before == '?'),
		s[i] == ':' && k.quote != 0 && before == ':' && isQuote(at(s, k.start-2)):
		return false // c ? "password" : "text"
	case k.quote != 0 && strings.Contains(k.name, " ") && l.names.Label(k.name) == names.Harmless:
		return false
	case k.quote != 0 && (s[i] == ':' || after > i+1):
		p.setting, start = datum, spaces.end(s, start)
	case k.quote != 0 && at(s, k.end) != ']':
		p.setting = prose // textbox "Secret" = "Production"
	case tight && oneOf(before, "\x00\n") && isQuote(at(s, start)) && variableName.all(k.name):
		p.setting = literal // a line of a .env file
	}
	if class == names.Contextual {
		if p.class = l.resolveMember(k, start); p.class == names.Harmless {
			return false
		}
	}
	switch c := at(s, start); {
	case isQuote(c):
		return l.quoted(p, start)
	case c == '{' && tight && before == ';' && l.bare(p, k, start, tight):
		return true // ODBC quotes with braces
	case c == '{' || c == '[' && markerLen(s[start:]) == 0:
		l.container(p, start)
		return false
	case p.setting == datum && (isDigit(c) || c == '-') && l.number(p, k.quote, start):
		return true
	case (c == '|' || c == '>') && s[i] == ':':
		return l.block(p, k, start)
	}
	return l.bare(p, k, start, tight)
}

// stringEnd returns the offset of the quote that closes the string whose
// opening quote is s[i], or else of the end of the line.
func stringEnd(s string, i int) (end int, closed bool) {
	for end = i + 1; end < len(s) && s[end] != '\n'; end++ {
		if s[end] == s[i] {
			return end, true
		}
		if s[end] == '\\' {
			end++
		}
	}
	return min(end, len(s)), false
}

// quoted reads the string value whose opening quote is s[i].
func (l *layer) quoted(p place, i int) bool {
	s := l.s
	if fence := upTo(s[i:], 3); fence == `"""` || fence == "'''" {
		text, _, _ := strings.Cut(upTo(s[i+3:], 64*maxProbe), fence)
		return l.value(p, i+3, i+3+len(text))
	}
	end, closed := stringEnd(s, i)
	// YAML and SQL write an apostrophe twice.
	for closed && end > i+1 && strings.HasPrefix(s[end:], "''") && isAlnum(at(s, end+2)) {
		end, closed = stringEnd(s, end+1)
	}
	if text := s[i+1 : end]; p.setting != datum {
		// The quote may end a string that the key is in: "token=" + t + "&".
		first := at(text, blanks.end(text, 0))
		if oneOf(first, "+,;.:)]}?") && (!shapes.Opaque(text) || strings.ContainsAny(text, "(),")) || !closed && !shapes.Opaque(text) {
			return false
		}
	}
	p.escape, p.partial = '\\', !closed
	return l.value(p, i+1, end)
}

// number reads the JSON number at s[start].
func (l *layer) number(p place, quote byte, start int) bool {
	end := numberChars.end(l.s, start)
	if end-start < 3 && p.class != names.Custom || isAlnum(at(l.s, end)) {
		return false
	}
	p.quote = string(rune(quote))
	return l.value(p, start, end)
}

var numberChars = only(digitChars + "-+.eE")
