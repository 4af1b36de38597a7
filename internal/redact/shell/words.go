// Package shell reads a command line out of any text, and knows which
// arguments of well-known programs are passwords.
package shell

import "strings"

// maxLookBack is how far before an argument the start of its command is looked for.
const maxLookBack = 1024

// Word is the place of an argument, without the quotes around it.
type Word struct {
	Start, End int
	Quoted     bool
}

// Command appends the words of the command that s[i] is part of, and returns
// its end. It looks no further back than floor.
func Command(words []Word, s string, floor, i int) (_ []Word, end int) {
	start, enclosing := commandStart(s, max(floor, i-maxLookBack), i)
	for end = start; end < len(s); {
		if n := gapLen(s[end:]); n > 0 {
			end += n
			continue
		}
		word, next := readWord(s, end, enclosing)
		// The escapes of a JSON string hide the word from this reading.
		if next == end || startsEscape(s[next:]) && s[next+1] != 'n' && s[next+1] != 'r' {
			break
		}
		words, end = append(words, word), next
	}
	return words, end
}

// gapLen returns the length of the blank or the line continuation that s starts with.
func gapLen(s string) int {
	switch s[0] {
	case ' ', '\t':
		return 1
	case '\\', '`', '^':
		// A page may put each line in a block of its own.
		if rest := strings.TrimLeft(s[1:min(len(s), 8)], " \r"); strings.HasPrefix(rest, "\n") && (s[0] == '\\' || len(s) > 3 && s[3] == ' ') {
			return min(len(s), 8) - len(strings.TrimLeft(rest, "\r\n"))
		}
	}
	return 0
}

func startsEscape(s string) bool {
	return len(s) > 1 && s[0] == '\\' && strings.IndexByte(`nrtu"\`, s[1]) >= 0
}

// commandStart goes back from s[i]. If the command is inside quotes, it also returns their kind.
func commandStart(s string, floor, i int) (start int, enclosing byte) {
	for ; i > floor; i-- {
		switch c := s[i-1]; c {
		case '\n':
			before := strings.TrimRight(s[floor:i], " \r\n")
			if !strings.HasSuffix(before, `\`) && !strings.HasSuffix(before, " `") && !strings.HasSuffix(before, " ^") {
				return i, 0
			}
			i = floor + len(before)
		case '"', '\'':
			if i-1 > floor && isLetter(s[i-2]) && i < len(s) && isLetter(s[i]) {
				continue // an apostrophe
			}
			opening := strings.LastIndexByte(s[floor:i-1], c)
			if i < len(s) && s[i] != ' ' || opening < 0 || strings.Contains(s[floor+opening:i], "\n") {
				return i, c
			}
			i = floor + opening + 1
		case '>':
			// A placeholder such as <user> is an argument, and a tag is not.
			opening := strings.LastIndexByte(s[floor:i], '<')
			if opening < 1 || s[floor+opening-1] != ' ' || i == len(s) || s[i] != ' ' {
				return i, 0
			}
			i = floor + opening + 1
		case '|', ';', '&', '`':
			return i, 0
		}
	}
	return floor, 0
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// readWord reads the word at s[start], and returns the offset after it.
func readWord(s string, start int, enclosing byte) (word Word, next int) {
	if n := strings.IndexByte(s[start:min(len(s), start+40)], '>'); s[start] == '<' && n > 1 && isLetter(s[start+1]) && !strings.Contains(s[start:start+n], "\n") {
		return Word{Start: start, End: start + n + 1}, start + n + 1
	}
	depth := 0
scan:
	for next = start; next < len(s); next++ {
		switch c := s[next]; {
		case c == enclosing && c != 0, c <= ' ', c == '|', c == ';', c == '`', c == '<', c == '>', c == ')' && depth == 0:
			break scan
		case c == '&' && (next == start || next+1 == len(s) || s[next+1] == '&' || s[next+1] <= ' '):
			break scan
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == '\\':
			if startsEscape(s[next:]) || gapLen(s[next:]) > 0 || next+1 == len(s) {
				break scan
			}
			next++
		case c == '"' || c == '\'':
			closing := closingQuote(s, next)
			if closing < 0 {
				break scan
			}
			if next == start && (closing+1 == len(s) || !isLetter(s[closing+1]) && s[closing+1] != ':') {
				return Word{start + 1, closing, true}, closing + 1
			}
			next = closing
		}
	}
	return Word{Start: start, End: next}, next
}

// closingQuote returns the offset of the quote that matches s[i] on its line, or -1.
func closingQuote(s string, i int) int {
	for end := i + 1; end < len(s) && s[end] != '\n'; end++ {
		if s[end] == s[i] {
			return end
		}
		if s[end] == '\\' && s[i] == '"' {
			end++
		}
	}
	return -1
}

// From returns the part of a word that starts n bytes in, without any quotes around that part.
func (w Word) From(s string, n int) Word {
	w.Start += n
	if text := s[w.Start:w.End]; len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] {
		return Word{w.Start + 1, w.End - 1, true}
	}
	return w
}
