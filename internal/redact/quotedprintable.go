package redact

import (
	"slices"
	"strconv"
	"strings"
)

// A mail's source is quoted-printable: "=" and a newline break a line of more
// than 76 characters anywhere, inside a secret too, and "=3D" stands for "=".

// The lengths of a line that an encoder is taken to have broken.
const minBrokenLine, maxBrokenLine = 60, 100

// softBreakLen returns the length of the soft line break at s[i], or 0.
func softBreakLen(s string, i int) int {
	for _, softBreak := range [...]string{"=\n", "=\r\n"} {
		if strings.HasPrefix(s[i:], softBreak) {
			return len(softBreak)
		}
	}
	return 0
}

// quotedPrintable scans each broken line as its sender wrote it.
func (l *layer) quotedPrintable() {
	for start := 0; len(l.s)-start > minBrokenLine; {
		length := strings.IndexByte(l.s[start:], '\n')
		if length < 0 {
			return
		}
		if length >= minBrokenLine && length <= maxBrokenLine && strings.HasSuffix(strings.TrimSuffix(l.s[start:start+length], "\r"), "=") {
			start = l.scanBrokenLine(start) + 1
		} else {
			start += length + 1
		}
	}
}

// scanBrokenLine returns the end of the line's last piece.
func (l *layer) scanBrokenLine(start int) int {
	s := l.s
	// From each shift on, an offset in the source is that much larger than in the decoded text.
	type shift struct{ decoded, by int }
	text, shifts, end := l.buffer(), []shift{{0, start}}, start
	for end < len(s) && s[end] != '\n' {
		size := softBreakLen(s, end)
		if size == 0 {
			c := s[end]
			if size = 1; c == '=' && end+3 <= len(s) {
				if value, err := strconv.ParseUint(s[end+1:end+3], 16, 8); err == nil {
					c, size = byte(value), 3
				}
			}
			text = append(text, c)
		}
		if end += size; size > 1 {
			shifts = append(shifts, shift{len(text), end - len(text)})
		}
	}
	locate := func(offset int) int {
		n, _ := slices.BinarySearchFunc(shifts, offset+1, func(s shift, offset int) int { return s.decoded - offset })
		return offset + shifts[n-1].by
	}
	hits := l.descend(text, start, end)
	for i := range hits {
		h := &hits[i]
		h.Start, h.End, h.quote = locate(h.Start), locate(h.End), ""
	}
	return end
}
