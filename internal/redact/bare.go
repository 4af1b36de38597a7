package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/codec"
	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

var line = allBut("\n")

// bare reads the value without quotes at s[start].
func (l *layer) bare(p place, k key, start int, tight bool) bool {
	s := l.s
	if p.class == names.Cookie || p.class == names.Authorization {
		return l.quotedHeader(p, start)
	}
	if hasPrefixFold(s[start:], "Bearer ") {
		start += len("Bearer ")
	}
	if end, ok := l.settingEnd(p, k, start, tight); ok {
		p.setting = datum
		return l.value(p, start, end)
	}
	end := wordEnd(upTo(s, start+maxProbe), start)
	word, next := s[start:end], at(s, end)
	if word == "" || markerLen(s[start:]) > 0 {
		return false
	}
	switch {
	case isCode(word, next, k.name, false):
		return false
	case tight && oneOf(at(s, k.start-1), "\x00 \t\n;\"'-") && (p.class != names.Token || len(word) >= minLearned) && !oneOf(next, ",)}"):
		p.setting = datum // a log line, a command line or a connection string
	case identifier.all(word) && oneOf(next, ",;)}") && !shapes.Opaque(word) && (start == k.end+1 || !digits.all(word)):
		return false
	default:
		p.setting = prose
		end = max(end, groupsEnd(p.class, s, start))
	}
	if end-start > maxProbe-4 {
		if !l.isSecret(p, s[start:end]) {
			return false
		}
		end = max(end, wordEnd(s, start))
	}
	p.partial = end == len(s) && l.depth > 0 && s[k.end] == ':'
	return l.value(p, start, end)
}

// isCode reports whether a bare value is an expression: a call, a member or
// the variable that the key is named after.
func isCode(word string, next byte, name string, isSetting bool) bool {
	if word == "" || oneOf(word[0], "!(<>=&|~/+") && !shapes.Opaque(word) || isAny(word, "new", "await", "function", "void", "typeof", "async", "this") {
		return true
	}
	n := identifier.end(word, 0)
	head := word[:n]
	if n == 0 || n < len(word) && word[n] == '%' && codec.EscapeLen(word, n) > 0 || shapes.Blob(head, true) {
		return false
	}
	if isAny(head, "null", "undefined", "true", "false") && oneOf(at(word, n), ",;&|?") {
		return true
	}
	if rest := word[n:]; oneOf(at(rest, 0), "([") && (!isSetting || strings.ContainsAny(rest, ")]") || rest == "(") && !shapes.Opaque(head) ||
		strings.HasPrefix(rest, "||") || strings.HasPrefix(rest, "&&") || strings.HasPrefix(rest, "??") || strings.HasPrefix(rest, "=>") ||
		n <= 2 && oneOf(at(rest, 0), "?+,;=") && !shapes.Blob(word, false) {
		return true
	}
	isMember := strings.Contains(head, ".") && !isDigit(head[0]) && !shapes.Opaque(strings.ReplaceAll(head, ".", "-"))
	return isMember && (!isSetting || containsAny(head, "env.", "self.", "this.")) || head == word && strings.EqualFold(word, name) && !isSetting ||
		next == '\'' && n == len(word) && n <= 2
}

// wordEnd returns the end of the bare value at s[i]. Punctuation stays in it
// unless it starts the next pair or closes what was opened before.
func wordEnd(s string, i int) int {
	start, open := i, 0
scan:
	for ; i < len(s); i++ {
		switch c := s[i]; c {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			if open--; open < 0 {
				break scan
			}
		case '\'':
			if !isAlnum(at(s, i+1)) {
				break scan
			}
		case ',', ';', '&':
			name := keyChars.end(upTo(s, i+maxKey), i+1)
			if c == '&' && (name > i+1 && oneOf(at(s, name), "=;") || at(s, i+1) == '#') || c != '&' && (name == i+1 || oneOf(at(s, name), "=:( ") || i-start <= 2) {
				break scan
			}
		case 0xc2, 0xe2, 0xe3, 0xef: // wide spaces and punctuation
			if c != 0xc2 || at(s, i+1) == 0xa0 || at(s, i+1) == 0xbb {
				break scan
			}
		default:
			if !urlChars[c] {
				break scan
			}
		}
	}
	for i > start && (oneOf(s[i-1], ".:") || i-start > 2 && s[i-2:i] == "**") {
		if i--; s[i] == '*' {
			i--
		}
	}
	return i
}

// minKeyGroups is how many groups of four make a key that is shown in groups.
const minKeyGroups = 4

// groupsEnd returns the end of the code (123 456) or the key (ABCD 2345 ...)
// that is written in groups at s[i], or else i.
func groupsEnd(class names.Class, s string, i int) int {
	end, groups := i, 0
	for from := i; groups < 16; from = end + 1 {
		to := shapes.Alnum.End(upTo(s, from+8), from)
		group := s[from:to]
		if class == names.Code && (len(group) < 3 || !digits.all(group)) || class != names.Code && (len(group) != 4 || group != strings.ToUpper(group)) {
			break
		}
		if end, groups = to, groups+1; at(s, end) != ' ' {
			break
		}
	}
	if class != names.Code && groups < minKeyGroups {
		return i
	}
	return end
}
