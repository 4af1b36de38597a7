package tree

import (
	"math"
	"strings"
)

// ReadJSON reads the outermost array or object around s[i], which must lie
// outside any string, and returns where it ends. It looks no further back than
// floor. The literals of JavaScript and Python count as JSON.
func (t *Tree) ReadJSON(s string, floor, i int) (end int) {
	t.reset(s[:min(len(s), math.MaxInt32)])
	inner, outer := openersBefore(s, floor, i)
	if outer < 0 {
		return i
	}
	// Quotes in the prose before a document may have misled the way back.
	if end = t.readFlow(span{}, outer, false); end < i && inner != outer {
		t.reset(t.text)
		end = t.readFlow(span{}, inner, false)
	}
	return max(end, i)
}

// openersBefore returns the first and last of the brackets that are open at s[i], or -1.
func openersBefore(s string, floor, i int) (inner, outer int) {
	inner, outer = -1, -1
	for depth := 0; i > floor; {
		i--
		switch c := s[i]; {
		case c == '}' || c == ']':
			depth++
		case (c == '{' || c == '[') && depth > 0:
			depth--
		case c == '{' || c == '[':
			if outer = i; inner < 0 {
				inner = i
			}
		case isQuote(c):
			i = openingQuote(s, floor, i)
		case !isSpace(c) && !isWordChar(c) && c != ',' && c != ':':
			return inner, outer
		}
	}
	return inner, outer
}

// openingQuote returns the start of the string that closes at s[end], or floor.
func openingQuote(s string, floor, end int) int {
	for i := end - 1; i >= floor && s[i] != '\n'; i-- {
		if s[i] != s[end] {
			continue
		}
		slashes := i
		for slashes > floor && s[slashes-1] == '\\' {
			slashes--
		}
		if (i-slashes)%2 == 0 {
			return i
		}
	}
	return floor
}

// readFlow reads the container that opens at s[i], and returns where it ends.
func (t *Tree) readFlow(key span, i int, yaml bool) int {
	s, outside := t.text, t.open
	defer t.closeUpTo(outside)
	for i < len(s) && len(t.nodes) < MaxNodes {
		kind, value, next := Word, span{i, i}, i+1
		switch c := s[i]; {
		case isSpace(c) || c == ',':
			i++
			continue
		case c == '}' || c == ']':
			if t.close(); t.open == outside {
				return next
			}
			i, key = next, span{}
			continue
		case c == '{':
			kind = Object
		case c == '[':
			kind = Array
		case isQuote(c):
			kind, value = Quoted, span{i + 1, closingQuote(s, i)}
			next = min(value.end+1, len(s))
		case yaml:
			kind, value.end = Plain, flowScalarEnd(s, i)
			next = value.end
		case isWordChar(c):
			for next < len(s) && isWordChar(s[next]) {
				next++
			}
			value.end = next
		default:
			return i
		}
		i = skipBlanks(s, next)
		if kind >= Quoted && i < len(s) && s[i] == ':' {
			i, key = i+1, value
			continue
		}
		t.add(kind, key, value)
		key = span{}
	}
	return i
}

// closingQuote returns the end of the string that opens at s[i], or of its line.
func closingQuote(s string, i int) int {
	end := i + 1
	for ; end < len(s) && s[end] != s[i] && s[end] != '\n'; end++ {
		if s[end] == '\\' {
			end++
		}
	}
	return min(end, len(s))
}

// flowScalarEnd returns the end of the YAML scalar at s[i], between brackets.
func flowScalarEnd(s string, i int) int {
	end, inMarker := i+1, false
	for ; end < len(s) && !strings.HasPrefix(s[end:], ": "); end++ {
		inMarker = inMarker || s[end] == '['
		if c := s[end]; c == ',' || c == '}' || c == '\n' || c == ']' && !inMarker {
			break
		}
	}
	return i + len(strings.TrimRight(s[i:end], " \t\r"))
}

func skipBlanks(s string, i int) int {
	for i < len(s) && (s[i] == ' ' || s[i] == '\t') {
		i++
	}
	return i
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }
func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func isWordChar(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c == '$' || c == '.' || c == '-' || c == '+' || c == '!'
}
