package browser

import (
	"slices"
	"unicode/utf8"
)

// scanOverlap is scanned again with each new part of a body, so that a secret that spans two parts is found.
const scanOverlap = 64 << 10

// bodyBuffer collects a response body that arrives in pieces. Past MaxBody it
// keeps only what has yet to be scanned, so a body of any size can be inspected.
type bodyBuffer struct {
	data     []byte
	scanned  int // how much of data
	received int // all that was ever added
}

func (b *bodyBuffer) append(piece string) {
	b.data = append(b.data, piece...)
	b.received += len(piece)
}

// prepend adds the start of the body, which the browser hands over separately.
func (b *bodyBuffer) prepend(head string) {
	if head != "" {
		b.data, b.scanned = append([]byte(head), b.data...), 0
		b.received += len(head)
	}
}

func (b *bodyBuffer) isFull() bool { return len(b.data) > MaxBody }

// takeUnscanned returns what was added since the last call, with some overlap, or "".
func (b *bodyBuffer) takeUnscanned() string {
	if b.scanned == len(b.data) {
		return ""
	}
	text := string(b.data[b.overlapStart(b.scanned):])
	if b.isFull() {
		b.data = slices.Clone(b.data[b.overlapStart(len(b.data)):])
	}
	b.scanned = len(b.data)
	return text
}

// overlapStart is never inside a character, or the text would be taken for binary and skipped.
func (b *bodyBuffer) overlapStart(end int) int {
	start := max(0, end-scanOverlap)
	for n := 1; n < utf8.UTFMax && start > 0 && !utf8.RuneStart(b.data[start]); n++ {
		start--
	}
	return start
}
