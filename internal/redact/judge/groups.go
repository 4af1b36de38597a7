package judge

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/shapes"
)

// Values that are written in several pieces: keys and codes in groups, and phrases.

// groupsShape returns the shape of a value in even groups, given without its separators.
func groupsShape(value, joined string, groups int) (Shape, bool) {
	digits, size := count(joined, isDigit), len(joined)/groups
	switch {
	case digits == len(joined) && len(joined) >= minLong:
		return OpaqueValue, shapes.Generated(joined)
	case digits == len(joined):
		isYears := groups == 2 && size == 4 && isYear(joined[:4]) && isYear(joined[4:])
		return ShortCode, len(joined) >= 6 && len(joined)%groups == 0 && !isYears
	case len(joined) >= minLong && isOpaque(value), len(joined) >= 10 && shapes.Generated(value):
		return OpaqueValue, true
	}
	oneCase := count(joined, isUpper) == 0 || count(joined, isLower) == 0
	if digits > 0 {
		return ShortCode, oneCase && len(joined) >= 6 && (count(joined, isLower) == 0 || !isName(value))
	}
	return ShortCode, oneCase && len(joined) >= 6 && !shapes.Spelled(value)
}

func isYear(s string) bool {
	return len(s) == 4 && (strings.HasPrefix(s, "19") || strings.HasPrefix(s, "20")) && all(s, isDigit)
}

// dashedGroups returns the shape of a token that is cut into groups of one length by dashes.
func dashedGroups(token string) (Shape, bool) {
	size := shapes.Alnum.End(token, 0)
	if size < 3 || size == len(token) || (len(token)+1)%(size+1) != 0 {
		return 0, false
	}
	for i := range len(token) {
		if i%(size+1) == size && token[i] != '-' || i%(size+1) != size && !isAlnum(token[i]) {
			return 0, false
		}
	}
	return groupsShape(token, strings.ReplaceAll(token, "-", ""), (len(token)+1)/(size+1))
}

// spacedGroups returns the end and the shape of the value at s[start] that is cut into groups of one length by spaces.
func spacedGroups(s string, start int) (end int, shape Shape, ok bool) {
	const maxGroup, maxGroups = 6, 32
	end = shapes.Alnum.End(s[:min(len(s), start+maxGroup+1)], start)
	size, groups, first := end-start, 1, s[start:end]
	if size < 3 || size > maxGroup || at(s, end) != ' ' || isUpper(first[0]) && all(first[1:], isLower) {
		return 0, 0, false
	}
	for at(s, end) == ' ' && groups < maxGroups {
		next := shapes.Alnum.End(s, end+1)
		group := s[end+1 : next]
		isLast := len(group) < size && groups >= 4 && len(group) > 1 && (count(group, isLower) == 0 || count(group, isDigit) > 0)
		if len(group) != size && !isLast || oneOf(at(s, next), "-_/") || oneOf(at(s, next), ".,:") && isDigit(at(s, next+1)) {
			break
		}
		// A word ends a value in capitals or digits, and any value that is long enough.
		if count(group, isDigit) == 0 && (count(s[start:end], isLower) == 0 && count(group, isLower) > 0 || groups >= 4 && stopWords[group]) {
			break
		}
		if end, groups = next, groups+1; isLast {
			break
		}
	}
	if groups < 2 {
		return 0, 0, false
	}
	value := s[start:end]
	// In a few groups, lower case is more likely words, unless it is hex or digits are mixed into most groups.
	mixed := size >= 4 && count(value, isDigit) > 0 && (strings.Trim(value, "0123456789abcdef ") == "" || mixedGroups(value)*2 > groups)
	if groups < 4 && all(first, isLower) && !mixed {
		return 0, 0, false
	}
	if all(first, isLower) && (stopWords[first] || count(value, isUpper) > 0 && count(s[start+size:end], isLower) == 0) {
		return 0, 0, false // a word before the value
	}
	joined := strings.ReplaceAll(value, " ", "")
	if groups < 4 && !mixed && !all(joined, isDigit) && (count(joined, isLower) > 0 || all(first, isLetter) && shapes.Spelled(first) || size < 4) {
		return 0, 0, false
	}
	shape, ok = groupsShape(value, joined, groups)
	return end, shape, ok
}

// mixedGroups counts the groups that have both letters and digits.
func mixedGroups(value string) (n int) {
	for group := range strings.FieldsSeq(value) {
		if !all(group, isDigit) && !all(group, isLetter) {
			n++
		}
	}
	return n
}

// findAcrossLines finds a value that starts a line and has each of its pieces
// in a box of its own. It returns the value's last line, or 0.
func (r *reading) findAcrossLines(first int) (last int) {
	const maxGroup, maxGroups = 5, 16
	text := r.lineText(first)
	if number := len(text) - len(strings.TrimLeft(text, "0123456789.) ")); isLower(at(text, number)) && first >= r.phraseLine && len(text) <= 200 {
		before := len(r.candidates)
		if _, found := r.findPhrase(first, r.lines[first].start+number); found && r.candidates[before].lastLine > first {
			return r.candidates[before].lastLine
		}
		r.candidates = r.candidates[:before]
	}
	if len(text) > maxGroup || !all(text, isAlnum) || r.isControl(first) {
		return 0
	}
	parent, joined := r.boxes[r.lines[first].box].parent, text
	for last = first; last+1 < len(r.lines) && last-first < maxGroups; last++ {
		next, b := r.lineText(last+1), r.boxes[r.lines[last+1].box]
		if len(next) != len(text) || !all(next, isAlnum) || b.parent != parent || b.role != Block && len(text) > 1 || r.lines[last+1].box == r.lines[last].box {
			break
		}
		joined += next
	}
	groups, value := last-first+1, span{r.lines[first].start, r.lines[last].end}
	shape, ok := ShortCode, groups >= 6 && groups <= 8 && count(joined, isLower) == 0 && !strings.Contains("0123456789", joined)
	if len(text) > 1 && groups >= 2 && (groups >= 4 || len(text) == 3 && all(joined, isDigit)) {
		shape, ok = groupsShape(strings.ReplaceAll(r.text[value.start:value.end], "\n", " "), joined, groups)
	} else if len(text) > 1 {
		ok = false
	}
	if !ok {
		return 0
	}
	r.candidates = append(r.candidates, candidate{value, value, first, last, shape})
	return last
}

// stopWords are frequent in sentences, and are on no list of words for recovery phrases.
var stopWords = wordSet(`the and for with your are from not was were has had been its our their them these those which who would should could
		but than does did each some such here und der das den dem ein eine ist nicht mit von sie les des une pour dans vous que los las por con del una het een che non`)

// findPhrase finds the recovery phrase that starts at an offset: twelve short
// words or more in lower case, numbered or not, on one line or on several. It
// returns how far it has read.
func (r *reading) findPhrase(line, start int) (end int, found bool) {
	const minWords, maxWords = 12, 33
	s, words, last, end := r.text, 0, line, start
	mayWrap := func() bool {
		lead := s[r.lines[line].start:start]
		return len(lead) < maxCaption && (!hasLetter(lead) || endsInColon(lead))
	}
	for i, current := start, line; words <= maxWords; {
		next := i
		for isLower(at(s, next)) {
			next++
		}
		if next-i < 3 || next-i > 8 || !oneOf(at(s, next), " \n,.\"'`") || stopWords[s[i:next]] {
			break
		}
		if words, end, last = words+1, next, current; s[next] == '.' {
			break
		}
		for i = next; i < len(s) && i-next < 16 && (isDigit(s[i]) || oneOf(s[i], " \n,.)#")); i++ {
			if s[i] == '\n' {
				current++
			}
		}
		if current >= len(r.lines) || current != last && (!mayWrap() || r.endsPhrase(line, current)) {
			break
		}
	}
	// A line that is only begun is the text that follows the phrase.
	for words > minWords && last > line && end < r.lines[last].end-1 {
		words -= len(strings.Fields(s[r.lines[last].start:end]))
		last--
		end = r.lines[last].end
	}
	if words < minWords || words > maxWords {
		r.phraseLine = last
		return max(end, start+1), false
	}
	r.candidates = append(r.candidates, candidate{span{start, end}, span{start, end}, line, last, Phrase})
	return end, true
}

// endsPhrase reports whether a line cannot be part of a phrase that starts on the first one.
func (r *reading) endsPhrase(first, line int) bool {
	oneWord := func(line int) bool {
		return !strings.Contains(strings.TrimLeft(r.lineText(line), "0123456789.)# "), " ")
	}
	return r.isControl(line) || r.boxes[r.lines[line].box].inHeading != 0 || oneWord(first) && !oneWord(line)
}

// isPassphrase reports whether s is four to eleven words with one separator between them, and nothing else.
func isPassphrase(s string) bool {
	const minWords, maxWords = 4, 11
	first := shapes.Alnum.End(s, 0)
	if first < 3 || len(s) > 12*maxWords || !oneOf(at(s, first), " -._") || s[first] == ' ' && !isLower(s[0]) {
		return false
	}
	words := 0
	for word := range strings.SplitSeq(s, s[first:first+1]) {
		for isDigit(at(word, len(word)-1)) {
			word = word[:len(word)-1]
		}
		if len(word) < 3 || !isLetter(word[0]) || !all(word[1:], isLower) || stopWords[word] {
			return false
		}
		words++
	}
	return words >= minWords && words <= maxWords && shapes.Spelled(s)
}
