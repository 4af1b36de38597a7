package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// This file reads maps and structs as Go's fmt package prints them:
//
//	%v, %+v   map[X-Api-Key:[abc]]   {User:ada Password:two words}
//	%#v       http.Header{"X-Api-Key":[]string{"abc"}}   main.Login{PIN:1234}
//
// The first two quote nothing, so a value runs to the next field or to the
// closing bracket.

// maxGoType is the length of the longest type that is skipped before a literal.
const maxGoType = 512

var (
	goKeyChars  = withNonASCII(only(alnumChars + "_.-/"))
	goTypeChars = only(alnumChars + "_./*&[]")
)

// mayBeGoField is a quick test for the keys that goField must see even though
// their name is harmless: one that starts with "map[", and "Value".
func mayBeGoField(name string) bool {
	return len(name) > len("map[") && (name[3] == '[' || name[0] == '[' || name[1:] == "alue")
}

// goField reads the field or map entry whose colon is s[i]. It reports whether
// the text is Go's, in which case no other rule needs to read the value.
func (l *layer) goField(k key, i int) bool {
	s, start := l.s, i+1
	if k.end != i {
		return false
	}
	first := strings.LastIndex(k.name, "map[")
	if first >= 0 && k.quote == 0 {
		k.name, k.start = k.name[first+len("map["):], k.start+first+len("map[")
	}
	p := place{class: l.names.Of(k.name), name: k.name, setting: datum}
	if k.quote == 0 && isAny(k.name, "value") {
		p = l.goNamedValue(k)
	}
	if p.class == names.Harmless {
		return false
	}
	if open := goLiteralStart(s, start); open > 0 {
		l.goLiteral(p, open)
		return true
	}
	switch before := at(s, k.start-1); {
	case k.quote != 0:
		return false
	case isGoSyntaxField(s, k):
		return l.goSyntaxValue(p, start)
	case first >= 0, before == ' ' && !oneOf(at(s, k.start-2), "\x00\n ,;{"):
	case before == '{' && (k.start == 1 || oneOf(s[k.start-2], " \t\n&=\":[(")):
		// A struct's first field looks like the start of an object in minified script.
		if isQuote(at(s, start)) || looksLikeScript(s, k, start) {
			return false
		}
	default:
		return false
	}
	if at(s, start) == ' ' {
		return startsGoField(s, start+1) && followsGoOpener(s, k.start) // an empty string
	}
	return l.goValue(p, start, first >= 0)
}

// goNamedValue returns the place of the value in {Name:DB_PASSWORD Value:...},
// or in an http.Cookie.
func (l *layer) goNamedValue(k key) place {
	before := strings.TrimSuffix(l.s[max(0, k.start-maxKey):k.start], " ")
	label, name, _ := strings.Cut(before[strings.LastIndexAny(before, " {[")+1:], ":")
	if !isAny(label, "name", "key") {
		return place{}
	}
	name = strings.Trim(name, `",`)
	if rest, _, _ := strings.Cut(upTo(l.s[k.end:], 16*maxProbe), "}"); strings.Contains(rest, " Quoted:") {
		return place{class: names.Token, name: name, setting: literal, rule: ruleCookie}
	}
	return place{class: l.names.Of(name), name: name, setting: datum}
}

// looksLikeScript reports whether {key:value is more likely script or CSS than a struct.
func looksLikeScript(s string, k key, start int) bool {
	if at(s, start) == ' ' || goCompositeStart(s, start) > 0 {
		return false
	}
	end, _ := goScalarEnd(upTo(s, start+maxProbe), start)
	value := s[start:end]
	if at(s, end) == ' ' && !strings.ContainsAny(value, ",;(") {
		return false // another field follows
	}
	// An exported field, in a struct that stands by itself and not in an expression.
	lead := strings.TrimRight(s[max(0, k.start-8):k.start], "{[&")
	if isUpper(k.name[0]) && len(value) > 2 && (lead == "" || oneOf(lead[len(lead)-1], " \t\n\"")) {
		return false
	}
	word := value[:wordEnd(value, 0)]
	if len(word) <= 2 || isCode(word, at(s, start+len(word)), k.name, false) || len(word) < len(value) && oneOf(value[len(word)], ",;") {
		return !isUpper(k.name[0]) || !shapes.TokenLike(value) || containsAny(value, ",", "()")
	}
	return !isUpper(k.name[0]) && (isName(value) || at(s, k.start-2) == '(' || oneOf(at(s, end+1), ",;)"))
}

// startsGoField reports whether a field's name and colon stand at s[i].
func startsGoField(s string, i int) bool {
	end := goKeyChars.end(upTo(s, i+maxKey), i)
	return end > i && !isDigit(s[i]) && at(s, end) == ':' && !strings.HasPrefix(s[end:], "://")
}

// followsGoOpener reports whether a map or a struct starts shortly before s[i], on its line.
func followsGoOpener(s string, i int) bool {
	for n := i - 1; n >= max(0, i-4*maxProbe) && s[n] != '\n'; n-- {
		if (s[n] == '{' || strings.HasSuffix(s[:n+1], "map[")) && startsGoField(s, n+1) {
			return true
		}
	}
	return false
}

// goScalarEnd returns the end of the unquoted value at s[i], and whether the
// next field or a closing bracket ends it. A bracket in the middle of a word,
// as a password may have, ends nothing.
func goScalarEnd(s string, i int) (end int, closed bool) {
	isList := oneOf(at(s, i), "[{")
	for open := 0; i < len(s) && s[i] != '\n'; i++ {
		switch s[i] {
		case ' ':
			if startsGoField(s, i+1) {
				return i, true
			}
		case '[', '{':
			open++
		case ']', '}':
			run := goClosers.end(s, i)
			goesOn := run-i <= open && at(s, run) == ' ' && (isList || startsGoField(s, run+1))
			if endsGoValue(s, run) && !goesOn {
				return min(i+open, run-1), true
			}
			open, i = max(0, open-(run-i)), run-1
		}
	}
	return i, false
}

var goClosers = only("]}")

// endsGoValue reports whether s[i] is what may follow a printed map or struct.
func endsGoValue(s string, i int) bool {
	const gaps = "\x00 \t\r\n"
	c, next := at(s, i), at(s, i+1)
	return oneOf(c, gaps) || c == '\\' && oneOf(next, `n"`) || oneOf(c, `"',.:;)<`+"`") && (oneOf(next, gaps+`"',.:;)]}/`) || c == '"' && !isAlnum(next))
}

// goCompositeStart returns the offset of the bracket of the map or struct at
// s[i], or of the list of them, and otherwise 0.
func goCompositeStart(s string, i int) int {
	first := 0
	for n := i; n < i+16; n++ {
		if at(s, n) == '&' {
			continue
		}
		isMap := strings.HasPrefix(s[min(n, len(s)):], "map[")
		if isMap {
			n += len("map")
		}
		if first == 0 {
			first = n
		}
		if isMap || at(s, n) == '{' && startsGoField(s, n+1) {
			return first
		}
		if at(s, n) != '[' {
			break
		}
	}
	return 0
}

// goValue reads the unquoted value at s[start]. Unless the key is surely in a
// map, something must end the value to show that it is Go's.
func (l *layer) goValue(p place, start int, inMap bool) bool {
	s := l.s
	if open := goCompositeStart(s, start); open > 0 {
		l.goComposite(p, open)
		return true
	}
	if start < l.walkedGo || isQuote(at(s, start)) && !inMap || strings.HasPrefix(s[start:], "//") {
		return false
	}
	end, closed := goScalarEnd(s, start)
	l.walkedGo = end
	// In "password:abc [1]" the last bracket closes no map.
	ownBracket := at(s, end) == ']' && strings.Count(s[start:end], "[") > strings.Count(s[start:end], "]")
	if !inMap && (!closed || ownBracket && !followsGoOpener(s, start)) {
		return false
	}
	p.partial = !closed
	l.goScalar(p, start, end)
	return true
}

// goScalar records the string, number or list of them that is s[start:end].
func (l *layer) goScalar(p place, start, end int) {
	text := l.s[start:end]
	isList := at(text, 0) == '[' && (p.partial || strings.HasSuffix(text, "]"))
	if isList && !isMarker(text) {
		start, text = start+1, strings.TrimSuffix(text[1:], "]")
		end = start + len(text)
	}
	if p.class == names.Contextual {
		p.class = resolveAlone(p.name, text)
	}
	isAddress := strings.HasPrefix(text, "0x") && len(text) >= len("0xc000000000") && len(text) <= len("0x7fffffffffff")
	switch {
	case isAddress, len(text) < 3 && digits.all(text) && p.class != names.Custom:
	case p.class == names.Cookie && strings.Contains(text, "="):
		l.goCookies(p, start, end)
	case isList && allTokenLike(text):
		for word := range strings.SplitSeq(text, " ") {
			l.value(p, start, start+len(word))
			start += len(word) + 1
		}
	default:
		l.value(p, start, end)
	}
}

func allTokenLike(list string) bool {
	for word := range strings.SplitSeq(list, " ") {
		if !shapes.TokenLike(word) && !isMarker(word) {
			return false
		}
	}
	return true
}

// goCookies reads a list of Cookie or Set-Cookie headers, which only a space separates.
func (l *layer) goCookies(p place, start, end int) {
	s := l.s[:end]
	for i := start + 1; i <= end; i++ {
		if i == end || s[i] == ' ' && s[i-1] != ';' && at(s, cookieName.end(s, i+1)) == '=' {
			l.cookieHeader(start, i, isSetCookie(p.name))
			start = i + 1
		}
	}
}

// goComposite reads the map or struct at s[i], which stands under a sensitive
// name. As in JSON, the members that only describe the secret stay.
func (l *layer) goComposite(p place, i int) {
	if i < l.walked {
		return
	}
	s, taken := l.s, l.taken
	// Members with sensitive names of their own are still to be read.
	defer func() { l.walked, l.taken = i, taken }()
	for depth := 0; i < len(s) && s[i] != '\n'; {
		switch c := s[i]; {
		case c == '[' || c == '{':
			depth, i = depth+1, i+1
		case c == ']' || c == '}':
			if depth, i = depth-1, i+1; depth == 0 {
				return
			}
		case oneOf(s[i-1], " [{") && startsGoField(s, i):
			colon := goKeyChars.end(s, i)
			member := s[i:colon]
			if i = colon + 1; goCompositeStart(s, i) > 0 {
				continue
			}
			end, _ := goScalarEnd(s, i)
			if leaf, ok := l.leaf(p, member, strings.Trim(s[i:end], "[]")); ok {
				l.goScalar(leaf, i, end)
			}
			i = end
		default:
			i++
		}
	}
}

// isGoSyntaxField reports whether a key is a field of a struct printed with %#v:
// it follows a type and a brace, or a comma and a space, and no space follows its colon.
func isGoSyntaxField(s string, k key) bool {
	if at(s, k.end+1) == ' ' {
		return false
	}
	if before := s[:k.start]; strings.HasSuffix(before, ", ") || strings.HasSuffix(before, " }{") {
		return followsGoOpener(s, k.start)
	}
	return at(s, k.start-1) == '{' && isGoNamedType(s[goTypeChars.start(s, k.start-1, maxKey):k.start-1])
}

// isGoNamedType reports whether a word has the form package.Type.
func isGoNamedType(word string) bool {
	dot := strings.LastIndexByte(word, '.')
	return dot > 0 && isAlnum(word[dot-1]) && isLetter(at(word, dot+1))
}

// goSyntaxValue reads the string or number at s[start] in a struct printed with %#v.
func (l *layer) goSyntaxValue(p place, start int) bool {
	switch c := at(l.s, start); {
	case p.class == names.Contextual:
		return false
	case c == '"':
		return l.quoted(p, start)
	case isDigit(c):
		end := shapes.Alnum.End(l.s, start)
		l.goScalar(p, start, end)
		return oneOf(at(l.s, end), ",}")
	}
	return strings.HasPrefix(l.s[start:], "(*") // a pointer's address
}

// goLiteralStart returns the offset of the brace that follows the type at s[i],
// as in []string{ or &main.Login{, and otherwise 0.
func goLiteralStart(s string, i int) int {
	s = upTo(s, i+maxGoType)
	end := goTypeChars.end(s, i)
	for strings.HasSuffix(s[i:end], "interface") || strings.HasSuffix(s[i:end], "struct") {
		if !strings.HasPrefix(s[end:], " {") {
			return 0
		}
		end += len(" {")
		for depth := 1; depth > 0 && end < len(s); end++ {
			switch s[end] {
			case '{':
				depth++
			case '}':
				depth--
			}
		}
		end = goTypeChars.end(s, end)
	}
	name := strings.TrimPrefix(s[i:end], "&")
	isSlice := at(name, 0) == '[' && at(name, digits.end(name, 1)) == ']'
	isType := isSlice || strings.HasPrefix(name, "map[") && strings.Contains(name, "]") || strings.HasPrefix(name, "struct {") ||
		isGoNamedType(name) && (oneOf(at(s, end+1), `"}0`) || startsGoField(s, end+1))
	if !isType || at(s, end) != '{' {
		return 0
	}
	return end
}

var goBytes = only(digitChars + "abcdefx, ")

// goLiteral reads the composite literal whose brace is s[open], under a sensitive name.
func (l *layer) goLiteral(p place, open int) {
	if p.class == names.Contextual {
		p.class = l.resolveMember(key{name: p.name}, open+1)
	}
	switch {
	case p.class == names.Harmless:
	case !strings.HasPrefix(l.s[open:], "{0x"):
		l.container(p, open)
	case p.class.Telling():
		p.setting, p.partial = literal, true
		l.value(p, open+1, goBytes.end(l.s, open+1))
	}
}
