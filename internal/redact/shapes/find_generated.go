package shapes

import (
	"net/netip"
	"strings"
)

// MinHidden is the length of the shortest value that FindGenerated reports.
const MinHidden = 16

// A Value is the place of a generated value in a text.
type Value struct {
	Start, End int
	// Core is where the random part starts, after a type prefix such as "cus_".
	Core int
}

// FindGenerated reports, in order, every value of MinHidden characters or more
// in s that is not words and numbers. Unlike Generated it needs no one to say
// where a value starts and ends, and in doubt it says yes. A value that is laid
// out over several lines is reported line by line.
//
// Nothing is found in the text between the reported values when that is searched again.
func FindGenerated(s string, report func(Value)) { findFrom(s, 0, 0, report) }

// finders each know one layout. What the earlier ones report, the later ones do not see.
var finders = [...]func(s string, report func(Value)){
	findPasswords, findWrapped, findUUIDs, findBase64, findTokens, findGroups, findStretches, findSegments,
}

func findFrom(s string, offset, depth int, report func(Value)) {
	const maxDepth = 16 // keeps the search linear
	if len(s) < MinHidden || depth > maxDepth {
		return
	}
	for _, find := range finders {
		done := 0
		find(s, func(v Value) {
			findFrom(s[done:v.Start], offset+done, depth+1, report)
			report(Value{offset + v.Start, offset + v.End, offset + max(v.Core, v.Start)})
			done = v.End
		})
		if done > 0 {
			findFrom(s[done:], offset+done, depth+1, report)
			return
		}
	}
}

type byteSet [256]bool

func alnumAnd(chars string) (set byteSet) {
	for c := range set {
		set[c] = isAlnum(byte(c)) || strings.IndexByte(chars, byte(c)) >= 0
	}
	return set
}

var (
	chunkBytes    = alnumAnd("")
	segmentBytes  = alnumAnd("-_")
	base64Bytes   = alnumAnd("+/")
	stretchBytes  = alnumAnd("-_+/.:~")
	passwordBytes = alnumAnd("!#$%&()*+,-./:;=?@[]^_{|}~")
)

func (set *byteSet) end(s string, i int) int {
	for i < len(s) && set[s[i]] {
		i++
	}
	return i
}

// longRuns visits the runs of the set's bytes that are at least MinHidden long.
func (set *byteSet) longRuns(s string, visit func(start, end int)) {
	for start := 0; start+MinHidden <= len(s); {
		last := start + MinHidden - 1
		for last >= start && set[s[last]] {
			last--
		}
		if last >= start {
			start = last + 1
			continue
		}
		end := set.end(s, start+MinHidden)
		visit(start, end)
		start = end + 1
	}
}

func isHexDigit(c byte) bool { return isDigit(c) || c|0x20-'a' < 6 }

func allOf(s string, is func(byte) bool) bool {
	for i := range len(s) {
		if !is(s[i]) {
			return false
		}
	}
	return true
}

// paddedEnd steps over base64 padding at s[end], but not over the = of a name and its value.
func paddedEnd(s string, end int) int {
	n := end
	for n < end+6 && at(s, n) == '=' {
		n++
	}
	if next := at(s, n); isAlnum(next) || next == '[' || n == end+1 && (next == '"' || next == '\'') && isAlnum(at(s, n+1)) {
		return end
	}
	return n
}

// isRandom is the test for a value of MinHidden characters or more.
func isRandom(s string) bool {
	const sample = 512
	if len(s) > sample { // no word is this long
		return true
	}
	t := textureOf(s)
	switch {
	case distinctBytes(s) < 4: // a placeholder or a rule: xxxxxxxx, 00000000
		return false
	case t.lower+t.upper == 0:
		return t.longestRun >= MinHidden
	case isNumeric(s):
		return false
	case allOf(s, isHexDigit):
		return true
	}
	// Names seldom change between letters and digits, or between cases, as often as random text does.
	bonus := 4*max(0, t.switches-2) + 4*max(0, t.humps-len(s)/5)
	return randomness(s)+bonus > 0
}

func distinctBytes(s string) (n int) {
	var seen byteSet
	for i := range len(s) {
		if !seen[s[i]] {
			seen[s[i]] = true
			n++
		}
	}
	return n
}

// isNumeric reports whether the only letters in s are those of a time or a size: 20240501T100000Z, 1920x1080.
func isNumeric(s string) bool {
	t := textureOf(s)
	return t.lower+t.upper <= 2 && t.digits >= 3 && allOf(s, func(c byte) bool { return !isLetter(c) || c == 'T' || c == 'Z' || c == 'x' })
}

// findPasswords finds whole words that mix letters with signs: x7#Kp!2m$Qz9&Lw4.
func findPasswords(s string, report func(Value)) {
	const maxPassword = 128
	passwordBytes.longRuns(s, func(start, end int) {
		word := s[start:end]
		if len(word) > maxPassword || !strings.ContainsAny(word, "!@#$%^&*") || isSourceOrAddress(word) {
			return
		}
		// The name in PASSWORD=… stays.
		if name := segmentBytes.end(word, 0); at(word, name) == '=' && name >= 3 && len(word)-name > MinHidden && !isMixedCase(word[:name]) {
			start, word = start+name+1, word[name+1:]
		}
		if t := textureOf(word); t.lower > 0 && t.upper > 0 && !hasWords(word) && isRandom(word) {
			report(Value{Start: start, End: end})
		}
	})
}

// isSourceOrAddress reports whether the signs in a word are those of source code, a URL or a mail address.
func isSourceOrAddress(word string) bool {
	for _, sign := range [...]string{"://", "&&", "||", "==", "()", "${", "){", ");", "),"} {
		if strings.Contains(word, sign) && (len(sign) > 2 || strings.ContainsAny(word, "(.,;")) && !strings.Contains(word, "^") {
			return true
		}
	}
	others := strings.ContainsAny(word, "!$^*")
	isQuery := strings.Contains(word, "=") && strings.ContainsAny(word, "&#") && !strings.Contains(word, "@")
	isMail := strings.Count(word, "@") == 1 && strings.LastIndexByte(word, '.') > strings.IndexByte(word, '@')+1 && !strings.ContainsAny(word, "#%&")
	inPath := strings.Contains(word, "/") && !strings.ContainsAny(word, "%&") && (word[0] == '/' || word[0] == '#' || strings.Count(word, "/") > 1)
	isOneValue := !strings.ContainsAny(word[1:], "!@#$%^&*") && strings.ContainsAny(word[:1], "#@") // #id, @name
	return !others && (isQuery || isMail || inPath || isOneValue)
}

// hasWords reports whether real words make up a good part of s.
func hasWords(s string) bool {
	letters := 0
	for i := 0; i < len(s); i++ {
		end := chunkBytes.end(s, i)
		if end-i >= 5 && kindOf(s[i:end]) == wordChunk && isSpelledAsWords(s[i:end]) {
			letters += end - i
		}
		i = end
	}
	return letters*5 >= len(s)*2
}

// isSpelledAsWords reports whether a chunk is cased as words are, with no
// digit but at its end: "report", "README", "userName2".
func isSpelledAsWords(chunk string) bool {
	chunk = strings.TrimRight(chunk, "0123456789")
	words := 0
	for i := 0; i < len(chunk); i, words = wordEnd(chunk, i), words+1 {
		if !isLetter(chunk[i]) {
			return false
		}
	}
	return words > 0 && (words == 1 || words*4 <= len(chunk))
}

// findTokens finds URL-safe base64 with dashes or underscores in it, which a name with an id in it must not be taken for.
func findTokens(s string, report func(Value)) {
	segmentBytes.longRuns(s, func(start, end int) {
		run := s[start:end]
		t := textureOf(run)
		if t.longestRun == len(run) || t.lower == 0 || t.upper == 0 || t.switches+t.humps < 3 || isDate(run) {
			return
		}
		core, inWords := start, 0
		for i := start; i < end; i++ {
			next := chunkBytes.end(s, i)
			switch chunk := s[i:next]; {
			case i == start && len(chunk) <= maxPrefix && allOf(chunk, isLower) && end-next > MinHidden:
				core = next + 1
			case len(chunk) >= 4 && isSpelledAsWords(chunk) && randomness(chunk) < minRandomness/2:
				inWords += len(chunk)
			}
			i = next
		}
		// With a long chunk, findStretches can take the value and leave the words.
		if (inWords == 0 || inWords*4 <= len(run) && t.longestRun < MinHidden) && isRandom(s[core:end]) {
			report(Value{start, paddedEnd(s, end), core})
		}
	})
}

// maxPrefix is the length of the longest type prefix, such as "cus" in cus_Nfa3….
const maxPrefix = 4

// findWrapped finds base64 that is wrapped in lines of one length, as in mail and certificates.
func findWrapped(s string, report func(Value)) {
	const minLine = 60
	done := 0
	base64Bytes.longRuns(s, func(start, end int) {
		width := end - start
		if start < done || width < minLine || width%4 != 0 || !isMixedCase(s[start:end]) || !isRandom(s[start:end]) {
			return
		}
		for line := width; line == width; {
			next := end + len(s[end:]) - len(strings.TrimPrefix(s[end:], "\r"))
			if at(s, next) != '\n' {
				break
			}
			next++
			to := paddedEnd(s, base64Bytes.end(s, next))
			line = to - next
			if line == 0 || line > width || line%4 != 0 || at(s, to) == ' ' || kindOf(s[next:to]) == wordChunk {
				break
			}
			end = to
		}
		if end-start > width {
			report(Value{Start: start, End: end})
			done = end
		}
	})
}

func isMixedCase(s string) bool {
	t := textureOf(s)
	return t.lower > 0 && t.upper > 0
}

func findUUIDs(s string, report func(Value)) {
	const layout = "########-####-####-####-############"
	segmentBytes.longRuns(s, func(start, end int) {
		for i := start; i+len(layout) <= end; i++ {
			n := 0
			for n < len(layout) && (layout[n] == '#' && isHexDigit(s[i+n]) || layout[n] == '-' && s[i+n] == '-') {
				n++
			}
			if n == len(layout) && !isHexDigit(at(s, i+n)) && distinctBytes(s[i:i+n]) >= 4 {
				report(Value{Start: i, End: i + n})
				i += n - 1
			}
		}
	})
}

// findBase64 finds base64 with a slash or a plus in it, which a path or a query must not be taken for.
func findBase64(s string, report func(Value)) {
	const longerThanPaths = 200
	base64Bytes.longRuns(s, func(start, end int) {
		run, padded := s[start:end], paddedEnd(s, end)
		if !strings.ContainsAny(run, "+/") || !isMixedCase(run) || segmentBytes[at(s, start-1)] || segmentBytes[at(s, end)] {
			return
		}
		if (padded-start)%4 == 0 && isRandom(run) && (len(run) >= longerThanPaths || !hasWords(run) && !isPath(s, start, end, padded > end)) {
			report(Value{Start: start, End: padded})
		}
	})
}

// isPath reports whether the base64 characters s[start:end] are more likely a path.
func isPath(s string, start, end int, padded bool) bool {
	run := s[start:end]
	if at(s, start-1) == '.' || at(s, start-1) == ':' && isDigit(run[0]) { // after a host, or its port
		return strings.Contains(run, "/")
	}
	if padded && run[0] != '/' {
		return false
	}
	for part := range strings.FieldsFuncSeq(run, func(r rune) bool { return r == '/' || r == '+' }) {
		if len(part) >= 3 && allOf(part, isLower) && (run[0] == '/' || kindOf(part) == wordChunk) {
			return true
		}
	}
	return run[0] == '/' && !padded && !strings.Contains(run, "+")
}

// A chunk is a run of letters and digits.
type chunkKind uint8

const (
	shortChunk  chunkKind = iota // too short to tell, or a number
	wordChunk                    // words, with or without numbers
	randomChunk                  // neither
)

func kindOf(chunk string) chunkKind {
	t := textureOf(chunk)
	switch {
	case len(chunk) >= MinHidden && isRandom(chunk):
		return randomChunk
	case len(chunk) >= MinHidden:
		return wordChunk
	case len(chunk) <= 3, t.digits == len(chunk), isNumeric(chunk):
		return shortChunk
	case allOf(chunk, isHexDigit) && t.digits > 0, randomness(chunk) > 2 && t.switches+t.humps >= 2, randomness(chunk) > 10:
		return randomChunk
	case randomness(chunk) >= 0:
		return shortChunk
	}
	return wordChunk
}

// findStretches finds random chunks, with those that are joined to them. The
// words around them stay: in /orders/7f3a…/items and in report-7f3a….pdf.
func findStretches(s string, report func(Value)) {
	stretchBytes.longRuns(s, func(runStart, runEnd int) {
		if isIPv6(s[runStart:runEnd]) {
			return
		}
		start, end, longest, done := -1, 0, 0, runStart
		flush := func() {
			if start >= 0 && end-start >= MinHidden && (longest >= MinHidden || randomness(s[start:end]) >= minRandomness) {
				v := withEdges(s, start, end, done)
				report(v)
				done = v.End
			}
			start, longest = -1, 0
		}
		for i := runStart; i < runEnd; i++ {
			next := chunkBytes.end(s, i)
			kind := kindOf(s[i:next])
			if kind == randomChunk && isFraction(s, i, next) {
				kind = wordChunk
			}
			if start >= 0 && (kind == wordChunk || kind == randomChunk && !joins(s[end:i], longest, next-i)) {
				flush()
			}
			if kind == randomChunk && i >= done {
				if start < 0 {
					start = i
				}
				end, longest = next, max(longest, next-i)
			}
			i = next
		}
		flush()
	})
}

func isIPv6(s string) bool {
	if s = strings.TrimRight(s, "."); len(s) > 45 || strings.Count(s, ":") < 2 {
		return false
	}
	_, err := netip.ParseAddr(s)
	return err == nil
}

// isFraction reports whether s[start:end] is one side of a decimal number.
func isFraction(s string, start, end int) bool {
	if at(s, start-1) == '.' && isDigit(at(s, start-2)) {
		return allOf(strings.TrimRight(s[start:end], "eE"), isDigit)
	}
	return false
}

// joins reports whether two random chunks with this text between them are one
// value. A slash or a dot parts values that are long enough on their own.
func joins(between string, longestBefore, lengthAfter int) bool {
	if len(between) > 12 {
		return false
	}
	if !strings.ContainsAny(between, "/.:~") {
		return true
	}
	return longestBefore < MinHidden && lengthAfter < MinHidden && (len(between) == 1 || !strings.ContainsAny(between, ".:"))
}

// withEdges adds to a value its padding, its type prefix, and the short ends
// that a dash cuts off base64. It goes no further back than floor.
func withEdges(s string, start, end, floor int) Value {
	const maxEdge = maxPrefix + len("_")
	from := start
	for from > floor && start-from <= maxEdge && segmentBytes[s[from-1]] {
		from--
	}
	v := Value{start, end, start}
	mixed := isMixedCase(s[start:end])
	if prefix := strings.Trim(s[from:start], "-_"); start-from <= maxEdge && allOf(prefix, isLower) && prefix != "" {
		v.Start = from
	} else if start-from <= maxEdge && mixed {
		v.Start, v.Core = from, from
	}
	if to := segmentBytes.end(s[:min(len(s), end+maxEdge+1)], end); mixed && to-end <= maxEdge && (to-end <= 3 || !allOf(s[end+1:to], isLower)) {
		v.End = to
	}
	v.End = paddedEnd(s, v.End)
	return v
}

// findSegments finds what is random only as a whole, since its chunks are too short to tell.
func findSegments(s string, report func(Value)) {
	found := false
	for _, set := range [...]*byteSet{&segmentBytes, &base64Bytes} {
		set.longRuns(s, func(start, end int) {
			run := s[start:end]
			if t := textureOf(run); t.switches+t.humps >= 3 && !isNumeric(run) && !isDate(run) && !hasWords(run) && randomness(run) >= minRandomness/2 && distinctBytes(run) >= 10 {
				report(Value{Start: start, End: paddedEnd(s, end)})
				found = true
			}
		})
		if found {
			return
		}
	}
}
