package redact

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact/codec"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// The rules of the strict level.
const (
	ruleOpaque = "opaque-value"
	// ruleRest is for the later pieces of a value that tags cut up. They are removed, and the first piece gets the handle.
	ruleRest   = "opaque-value-rest"
	ruleForged = "forged-handle"
)

// hideOpaque adds a hit for each opaque value in s. The hits so far, which are
// the secrets, must be merged, and all are merged afterwards.
func (p Pass) hideOpaque(sc *scanner, s string) {
	table := &p.engine.handles
	if p.options.Unredacted {
		eachHandle(s, func(start, end, _ int) {
			sc.hits = append(sc.hits, hit{Span: Span{start, end, Finding{Kind: KindShape, Rule: ruleForged}}, secret: s[start:end]})
		})
	} else {
		p.engine.ReserveHandles(s)
	}
	for _, h := range sc.hits {
		table.revoke(h.secret)
	}
	if len(sc.hits) > 0 {
		sc.merge()
		sc.widenToOpaque(s, table)
	}
	for _, find := range [...]func(*handles, string) []hit{(*handles).find, (*handles).findAcrossTags} {
		known, done := len(sc.hits), 0
		for i := 0; i <= known; i++ {
			end, next := len(s), 0
			if i < known {
				end, next = sc.hits[i].Start, sc.hits[i].End
			}
			for _, h := range find(table, s[done:end]) {
				h.Start, h.End = h.Start+done, h.End+done
				sc.hits = append(sc.hits, h)
			}
			done = next
		}
		if len(sc.hits) > known {
			sc.merge()
		}
	}
}

// widenToOpaque makes a secret of each opaque value that holds one. Otherwise a
// secret of the agent's own choosing would cut a hidden value into ends too short to hide.
func (sc *scanner) widenToOpaque(s string, table *handles) {
	secrets := sc.hits
	for _, v := range table.find(s) {
		for len(secrets) > 0 && secrets[0].End <= v.Start {
			secrets = secrets[1:]
		}
		for i := 0; i < len(secrets) && secrets[i].Start < v.End; i++ {
			// The place of any other secret is known exactly, and what stands next to it is its name or its syntax.
			if h := &secrets[i]; h.Kind == KindLearned {
				h.Start, h.End = min(h.Start, v.Start), max(h.End, v.End)
			}
		}
	}
	sc.merge()
}

func hiddenHit(start, end int, rule, value string) hit {
	return hit{Span: Span{start, end, Finding{Kind: KindHidden, Rule: rule}}, secret: value}
}

// find returns the opaque values in s, in order.
func (t *handles) find(s string) (hits []hit) {
	for _, v := range t.findDecoded(s, 0) {
		hits = append(hits, hiddenHit(v.Start, v.End, ruleOpaque, s[v.Start:v.End]))
	}
	return hits
}

// findDecoded reads s without its escapes and invisible characters.
func (t *handles) findDecoded(s string, depth int) []shapes.Value {
	if len(s) < minFragment {
		return nil
	}
	if depth < maxDepth && strings.ContainsAny(s, `%\&`) {
		if decoded := codec.Unescape(nil, s); len(decoded) < len(s) {
			values := t.findDecoded(string(decoded), depth+1)
			offsets := make([]*int, 0, 2*len(values))
			for i := range values {
				offsets = append(offsets, &values[i].Start, &values[i].End)
			}
			codec.Locate(s, offsets)
			return values
		}
	}
	visible, pieces := without(s, invisibleEnd)
	values := t.findPlain(visible)
	for i := 0; i < len(values) && pieces != nil; i++ {
		values[i].Start, values[i].End = pieces.source(values[i].Start), pieces.source(values[i].End-1)+1
	}
	return values
}

// findPlain searches the text between the markers of s.
func (t *handles) findPlain(s string) (values []shapes.Value) {
	for from := 0; from < len(s); {
		to, next := nextMarker(s, from)
		shapes.FindGenerated(s[from:to], func(v shapes.Value) {
			// The value in row-7f3a… is 7f3a…, if that has been seen on its own.
			if v.Core > v.Start && t.has(s[from+v.Core:from+v.End]) && !t.has(s[from+v.Start:from+v.End]) {
				v.Start = v.Core
			}
			values = append(values, shapes.Value{Start: from + v.Start, End: from + v.End})
		})
		from = next
	}
	if fragments := t.findFragments(s); len(fragments) > 0 {
		values = union(append(values, fragments...))
	}
	return values
}

// union sorts values, and joins those that overlap.
func union(values []shapes.Value) []shapes.Value {
	slices.SortFunc(values, func(a, b shapes.Value) int { return a.Start - b.Start })
	joined := values[:1]
	for _, v := range values[1:] {
		if last := &joined[len(joined)-1]; v.Start < last.End {
			last.End = max(last.End, v.End)
		} else {
			joined = append(joined, v)
		}
	}
	return joined
}

// findAcrossTags returns the pieces of the opaque values that inline tags cut up in markup.
func (t *handles) findAcrossTags(s string) (hits []hit) {
	if strings.IndexByte(s, '<') < 0 {
		return nil
	}
	text, pieces := without(s, inlineTagEnd)
	if pieces == nil {
		return nil
	}
	for _, v := range t.findDecoded(text, 0) {
		var parts []string
		var starts []int
		for i, from := pieces.index(v.Start), v.Start; from < v.End; i++ {
			to := v.End
			if i+1 < len(pieces) {
				to = min(to, pieces[i+1].kept)
			}
			parts, starts, from = append(parts, text[from:to]), append(starts, pieces.source(from)), to
		}
		first, end := shapes.SplitValue(parts)
		for i, rule := first, ruleOpaque; i < end; i, rule = i+1, ruleRest {
			value := ""
			if i == first {
				value = strings.Join(parts[first:end], "")
			}
			hits = append(hits, hiddenHit(starts[i], starts[i]+len(parts[i]), rule, value))
		}
	}
	return hits
}

// SplitValue is given an opaque value that runs over several elements, a part
// for each. It returns the range of the parts that do make one value, without
// the labels and the values of their own that merely touch it. That range may be empty.
func SplitValue(parts []string) (first, end int) { return shapes.SplitValue(parts) }

// keptPieces says where the pieces of a text stood before some of it was left out.
type keptPieces []struct{ kept, source int }

func (p keptPieces) index(offset int) int {
	i, _ := slices.BinarySearchFunc(p, offset+1, func(piece struct{ kept, source int }, offset int) int { return piece.kept - offset })
	return i - 1
}

func (p keptPieces) source(offset int) int {
	piece := p[p.index(offset)]
	return piece.source + offset - piece.kept
}

// without leaves out of s each stretch for whose start skipTo returns an end.
// If there is none, it returns s and no pieces.
func without(s string, skipTo func(s string, i int) int) (string, keptPieces) {
	var text strings.Builder
	var pieces keptPieces
	keep := func(from, to int) {
		if from < to {
			pieces = append(pieces, struct{ kept, source int }{text.Len(), from})
			text.WriteString(s[from:to])
		}
	}
	from := 0
	for i := 0; i < len(s); i++ {
		if s[i] != '<' && s[i] < utf8.RuneSelf {
			continue
		}
		if end := skipTo(s, i); end > 0 {
			keep(from, i)
			from, i = end, end-1
		}
	}
	if from == 0 {
		return s, nil
	}
	keep(from, len(s))
	return text.String(), pieces
}

// invisibleEnd returns the end of the character at s[i] if it is one that pages
// put in a long value to let it wrap, and otherwise 0.
func invisibleEnd(s string, i int) int {
	if r, size := utf8.DecodeRuneInString(s[i:]); r == '\u00ad' || r >= '\u200b' && r <= '\u200f' || r == '\u2060' || r == '\ufeff' {
		return i + size
	}
	return 0
}

// plainValue returns the value that a spelling stands for.
func plainValue(spelling string) string {
	for range maxDepth {
		if !strings.ContainsAny(spelling, `%\&`) {
			break
		}
		spelling = string(codec.Unescape(nil, spelling))
	}
	spelling, _ = without(spelling, invisibleEnd)
	return spelling
}
