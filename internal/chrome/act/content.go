package act

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

// span is a range of bytes.
type span struct{ start, end int }

// content is the raw text of a field or an editor, and where its secrets are. The raw text never goes into a result.
type content struct {
	raw     string
	secrets []span // sorted, and apart from each other
}

// hide adds secrets.
func (c *content) hide(more ...span) {
	all := append(c.secrets, more...)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	c.secrets = nil
	for _, s := range all {
		if last := len(c.secrets) - 1; last >= 0 && s.start <= c.secrets[last].end {
			c.secrets[last].end = max(c.secrets[last].end, s.end)
		} else {
			c.secrets = append(c.secrets, s)
		}
	}
}

func spansOf(pass redact.Pass, text string) (spans []span) {
	for _, s := range pass.Spans(text) {
		spans = append(spans, span{s.Start, s.End})
	}
	return spans
}

// masked returns the content with standIn in the place of each secret.
func (c content) masked(standIn string) content {
	var text strings.Builder
	var secrets []span
	done := 0
	for _, s := range c.secrets {
		text.WriteString(c.raw[done:s.start])
		secrets = append(secrets, span{text.Len(), text.Len() + len(standIn)})
		text.WriteString(standIn)
		done = s.end
	}
	return content{text.String() + c.raw[done:], secrets}
}

// translate returns the place in other, which differs from c only in its secrets, of a piece that lies outside of them.
func (c content) translate(piece span, other content) span {
	offset := func(at int) int {
		shift := 0
		for i, s := range c.secrets {
			if s.end <= at {
				shift = other.secrets[i].end - s.end
			}
		}
		return at + shift
	}
	return span{offset(piece.start), offset(piece.end)}
}

// edited returns the content with text in the place of a piece that lies outside of its secrets.
func (c content) edited(piece span, text string) content {
	secrets := slices.Clone(c.secrets)
	for i, s := range secrets {
		if shift := len(text) - (piece.end - piece.start); s.start >= piece.end {
			secrets[i] = span{s.start + shift, s.end + shift}
		}
	}
	return content{c.raw[:piece.start] + text + c.raw[piece.end:], secrets}
}

func (c content) text(s span) string { return c.raw[s.start:s.end] }

func (c content) whole() span { return span{0, len(c.raw)} }

func (c content) touchesSecret(piece span) bool {
	return slices.ContainsFunc(c.secrets, func(s span) bool { return s.start <= piece.end && piece.start <= s.end })
}

// find returns the nth match within a part of the content, or its only match if nth is 0.
// It searches the redacted text, so the answer does not depend on a secret.
func (c content) find(pattern *regexp.Regexp, within span, nth int) (span, error) {
	shown := c.masked(redact.Marker)
	within = c.translate(within, shown)
	matches := pattern.FindAllStringIndex(shown.text(within), -1)
	switch {
	case len(matches) == 0:
		return span{}, fault.New(fault.NotFound, "The field does not hold the text in find. Copy it exactly from the field's value.")
	case nth > len(matches):
		return span{}, fault.New(fault.NotFound, "nth is beyond the last match: there are %d.", len(matches))
	case nth == 0 && len(matches) > 1:
		return span{}, invalid("find matches %d times. Make it longer, or give nth, from 1.", len(matches))
	}
	match := matches[max(nth, 1)-1]
	piece := span{within.start + match[0], within.start + match[1]}
	if shown.touchesSecret(piece) {
		return span{}, errTouchesSecret
	}
	return shown.translate(piece, c), nil
}

// utf16Len returns the length of a text as scripts count it.
func utf16Len(text string) (units int) {
	for _, c := range text {
		units += utf16.RuneLen(c)
	}
	return units
}

// byteOffset returns the offset in a text of the UTF-16 offset units.
func byteOffset(text string, units int) int {
	for i, c := range text {
		if units <= 0 {
			return i
		}
		units -= utf16.RuneLen(c)
	}
	return len(text)
}
