package judge

import "strings"

// Lists of values of one kind, such as recovery codes. One entry in a few looks
// like a word or a number by chance, and is known by the entries beside it.

const (
	minEntry = 6
	// maxBetween is how many bytes of bullets and numbers may part two entries.
	maxBetween = 16
)

// completeLists gives the entries of each list one shape, and adds those that are no candidates yet.
func (r *reading) completeLists() {
	found := r.candidates
	r.candidates = make([]candidate, 0, len(found))
	for i := 0; i < len(found); {
		c := found[i]
		if i++; c.shape != OpaqueValue && c.shape != ShortCode || c.end-c.start < minEntry || c.end-c.start > 2*minLong || c.line != c.lastLine {
			r.candidates = append(r.candidates, c)
			continue
		}
		first := c
		for entry, ok := r.entryBeside(first, -1); ok && r.mayTakeBack(entry); entry, ok = r.entryBeside(first, -1) {
			first = entry
		}
		start, shape := len(r.candidates), c.shape
		for entry, ok := first, true; ok; entry, ok = r.entryBeside(entry, +1) {
			if i < len(found) && found[i].start < entry.end {
				if found[i].span != entry.span {
					break
				}
				if found[i].shape == OpaqueValue {
					shape = OpaqueValue
				}
				i++
			}
			r.candidates = append(r.candidates, entry)
		}
		if n := len(r.candidates); n == start || r.candidates[n-1].end < c.end {
			r.candidates = append(r.candidates[:start], c)
		}
		for j := range r.candidates[start:] {
			r.candidates[start+j].shape = shape
		}
	}
}

// mayTakeBack reports whether an entry lies after the candidates so far. It drops a last one that is that entry.
func (r *reading) mayTakeBack(entry candidate) bool {
	n := len(r.candidates) - 1
	if n >= 0 && r.candidates[n].span == entry.span && r.candidates[n].shape >= Chosen {
		r.candidates = r.candidates[:n]
		return true
	}
	return n < 0 || r.candidates[n].outer.end <= entry.start
}

// entryBeside returns the word after (+1) or before (-1) an entry, if it is written as the entry is.
func (r *reading) entryBeside(c candidate, step int) (entry candidate, ok bool) {
	s, size := r.text, c.end-c.start
	i, line := c.end, c.line
	if step < 0 {
		i = c.start - 1
	}
	for passed := 0; i >= 0 && i < len(s) && passed < maxBetween; i, passed = i+step, passed+1 {
		if s[i] == '\n' {
			line += step
		}
		start := min(i, i+step*(size-1))
		if passed > 0 && start >= 0 && start+size < len(s) && !isAlnum(at(s, start-1)) && oneOf(s[start+size], " \n,") && isWrittenAlike(s[start:start+size], s[c.start:c.end]) {
			entry = candidate{span{start, start + size}, span{start, start + size}, line, line, c.shape}
			word, l := s[start:start+size], r.lines[line]
			// A word is more likely a label or a button, unless it has the same case and a line of its own.
			isWord := count(word, isDigit) == 0 && (isPlainWord(word) || strings.Contains(word, " ") || l.end-l.start > size+len("10. ") && step < 0)
			return entry, !isWord && r.isControl(line) == r.isControl(c.line) && oneOf(at(s, start-1), " \n\x00")
		}
		if isLetter(s[i]) {
			break
		}
	}
	return entry, false
}

// isWrittenAlike reports whether two words of one length have their separators in the same places, and one case.
func isWrittenAlike(a, b string) bool {
	for i := range len(a) {
		if a[i] != b[i] && (!isAlnum(a[i]) || !isAlnum(b[i])) {
			return false
		}
	}
	upperOnly := func(s string) bool { return count(s, isLower) == 0 && count(s, isUpper) > 0 }
	lowerOnly := func(s string) bool { return count(s, isUpper) == 0 && count(s, isLower) > 0 }
	return (!upperOnly(a) || !lowerOnly(b)) && (!lowerOnly(a) || !upperOnly(b))
}

// continuesList reports whether a value is the entry after another one in a list.
func (r *reading) continuesList(previous, c candidate) bool {
	if previous.shape != c.shape || c.shape == URLPart || c.shape >= Chosen || previous.end-previous.start != c.end-c.start || c.start < previous.end || c.start-previous.end > maxBetween {
		return false
	}
	if r.boxes[r.lines[previous.line].box].inHeading != r.boxes[r.lines[c.line].box].inHeading {
		return false
	}
	if _, inTable := r.labelOfTextColumn(c); inTable || r.closest(r.lines[previous.line].box, Table) != r.closest(r.lines[c.line].box, Table) {
		return false
	}
	return !hasLetter(r.text[previous.end:c.start]) && r.labelOfColumn(c) == 0 && r.labelOfElement(c) == 0
}
