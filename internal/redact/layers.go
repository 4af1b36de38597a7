package redact

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/seawall/seawall/internal/redact/codec"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// The limits on decoding. A stretch that lies past them is redacted unread.
const (
	maxDepth     = 8  // layers of encoding
	budgetFactor = 24 // decoded bytes for each byte of input
	minBudget    = 4096
)

// buffer returns the empty buffer that this layer decodes into.
func (l *layer) buffer() []byte {
	if l.depth == maxDepth {
		return nil
	}
	return l.buffers[l.depth][:0]
}

// spend charges for going over l.s[start:end] once more. If that is past the
// limits, it records the stretch as a secret and returns false.
func (l *layer) spend(cost, start, end int) bool {
	if l.budget -= cost; l.budget >= 0 && l.depth < maxDepth {
		return true
	}
	l.giveUp(start, end)
	return false
}

// giveUp records a stretch that cannot be inspected as a secret.
func (l *layer) giveUp(start, end int) {
	l.tooDeep = true
	l.addMatch(KindPlace, shapes.Match{Start: start, End: end, Rule: "too-deep"})
}

// descend scans the decoded form of l.s[start:end]. It returns the new hits,
// whose offsets the caller must map back.
func (l *layer) descend(decoded []byte, start, end int) []hit {
	if !l.spend(len(decoded), start, end) {
		return nil
	}
	if l.buffers[l.depth] = decoded; l.mayBePlain {
		l.layers = append(l.layers, string(decoded))
	}
	first := len(l.hits)
	// The buffer is not written to until the inner scan is over, and the
	// strings that outlive it are copied below.
	inner := layer{scanner: l.scanner, s: unsafe.String(unsafe.SliceData(decoded), len(decoded)), depth: l.depth + 1}
	inner.scan()
	hits := l.hits[first:]
	for i := range hits {
		hits[i].secret, hits[i].Name = strings.Clone(hits[i].secret), strings.Clone(hits[i].Name)
	}
	return hits
}

// bounds returns pointers to the hits' starts and to their ends, each in
// ascending order.
func bounds(hits []hit) (starts, ends []*int) {
	for i := range hits {
		starts, ends = append(starts, &hits[i].Start), append(ends, &hits[i].End)
	}
	ascending := func(a, b *int) int { return *a - *b }
	slices.SortFunc(starts, ascending)
	slices.SortFunc(ends, ascending)
	return starts, ends
}

// escaped decodes the text around the escape at s[i]: out to the quotes or
// line breaks on both sides, since no encoder leaves those inside a value.
func (l *layer) escaped(i int) {
	if i < l.escapedEnd || codec.EscapeLen(l.s, i) == 0 {
		return
	}
	// HTML text does keep its quotes.
	const reach = 32
	s, start, end := l.s, i, i
	if s[i] == '&' {
		start = max(i-reach, l.escapedEnd)
	}
	start = unquoted.start(s, start, start-l.escapedEnd)
	for atLeast := i; ; {
		if end = unescaped.end(s, end); end == len(s) || (s[end] == '"' || s[end] == '\n') && end > atLeast {
			break
		}
		size := codec.EscapeLen(s, end)
		if size > 0 && s[end] == '&' {
			atLeast = end + size + reach
		}
		end += max(size, 1)
	}
	l.escapedEnd = end
	if end-start >= minCode {
		l.scanUnescaped(start, end)
	}
}

// scanUnescaped scans l.s[start:end] with its escapes decoded.
func (l *layer) scanUnescaped(start, end int) {
	stretch := l.s[start:end]
	hits := l.descend(codec.Unescape(l.buffer(), stretch), start, end)
	if len(hits) == 0 {
		return
	}
	starts, ends := bounds(hits)
	codec.Locate(stretch, starts)
	codec.Locate(stretch, ends)
	var quoting *strings.Replacer
	for i := range hits {
		h := &hits[i]
		h.Start, h.End = h.Start+start, h.End+start
		if h.quote != "" && quoting == nil {
			quoting = strings.NewReplacer(`"`, codec.Spelling(stretch, '"'), `\`, codec.Spelling(stretch, '\\'))
		}
		if h.quote != "" {
			h.quote = quoting.Replace(h.quote)
		}
	}
}

var (
	unquoted  = allBut("\"\n")
	unescaped = allBut("\"\n\\&")
)

// base64 decodes the text around s[i], where a group of base64 may start.
func (l *layer) base64(i int) {
	floor := &l.base64End[i%4]
	if i < max(*floor, l.tokenEnd) {
		return
	}
	end := l.radix(codec.Base64, max(*floor, l.tokenEnd), i)
	// This much text does not come about by chance, so the other alignments are wrong.
	if *floor = end; end-i >= 64 {
		l.base64End = [4]int{end, end, end, end}
	}
}

// hex decodes the stretches of s[start:end] that are ASCII in hex.
func (l *layer) hex(start, end int) {
	const probe = 2 * minLearned
	for i := start; i+probe <= end; i++ {
		n := 0
		for n < probe && l.s[i+n]-'2' < 6 && codec.IsHex(l.s[i+n+1]) {
			n += 2
		}
		if n == probe {
			// Digits alone also read as ASCII one place along.
			l.radix(codec.Hex, start, min(i+1, end-1))
			start = l.radix(codec.Hex, start, i)
			i = max(i, start-1)
		}
	}
}

// radix scans the text that the digits around s[i] decode to, and returns their end.
func (l *layer) radix(r codec.Radix, floor, i int) int {
	decoded, start, end := r.Stretch(l.buffer(), l.s, floor, i)
	if len(decoded) < minLearned {
		return end
	}
	hits := l.descend(decoded, start, end)
	if len(hits) == 0 {
		return end
	}
	starts, ends := bounds(hits)
	r.LocateStarts(l.s, start, starts)
	r.LocateEnds(l.s, start, ends)
	for i := range hits {
		h := &hits[i]
		// Padding would tell the secret's length.
		for n := 0; n < 2 && at(l.s, h.End) == '=' && r == codec.Base64; n++ {
			h.End++
		}
		h.quote = ""
	}
	return end
}

// inlineTagEnd returns the end of the tag at s[i] if it is one that can stand
// inside a word, and otherwise 0.
func inlineTagEnd(s string, i int) int {
	const maxInlineTag = 256
	if at(s, i) != '<' {
		return 0
	}
	if strings.HasPrefix(s[i:], "<!-- -->") {
		return i + len("<!-- -->")
	}
	from := i + 1
	if at(s, from) == '/' {
		from++
	}
	to := letters.end(upTo(s, from+len("strong")+1), from)
	switch s[from:to] {
	case "span", "b", "i", "em", "strong", "wbr", "mark", "u", "code", "kbd", "samp", "small", "font", "tspan":
		if n := strings.IndexByte(upTo(s[to:], maxInlineTag), '>'); n >= 0 {
			return to + n + 1
		}
	}
	return 0
}

// joined scans the text around s[i] without its inline tags, if the tags at
// s[i] cut a word in two. A secret found there is replaced piece by piece.
func (l *layer) joined(i int) {
	s := l.s
	if c := at(s, i-1); i < l.joinedEnd || c <= ' ' || c == '>' || inlineTagEnd(s, i) == 0 {
		return
	}
	end := i
	for n := 0; n < 8; n++ {
		next := inlineTagEnd(s, spaces.end(upTo(s, end+maxKey), end))
		if next == 0 {
			break
		}
		end = next
	}
	if c := at(s, end); end == i || c <= ' ' || c == '<' {
		return
	}

	type piece struct{ source, decoded int }
	pieces := make([]piece, 0, 16)
	start, text := outsideTags.start(s, i, i-l.joinedEnd), l.buffer()
	for from := start; ; {
		end = beforeTag.end(s, from)
		if end > from {
			pieces, text = append(pieces, piece{from, len(text)}), append(text, s[from:end]...)
		}
		if from = inlineTagEnd(s, end); from == 0 {
			break
		}
	}
	l.joinedEnd = end
	found := l.descend(text, start, end)
	if len(found) == 0 {
		return
	}
	hits := slices.Clone(found)
	l.hits = l.hits[:len(l.hits)-len(found)]
	pieces = append(pieces, piece{end, len(text)})
	for _, h := range hits {
		n, _ := slices.BinarySearchFunc(pieces, h.Start+1, func(p piece, offset int) int { return p.decoded - offset })
		for n--; pieces[n].decoded < h.End; n++ {
			part, shift := h, pieces[n].source-pieces[n].decoded
			part.Start, part.End = trimmed(s, max(h.Start, pieces[n].decoded)+shift, min(h.End, pieces[n+1].decoded)+shift)
			l.add(part)
			h.partial = true // the first piece teaches the whole
		}
	}
}

var (
	outsideTags = allBut("<>")
	beforeTag   = allBut("<")
)
