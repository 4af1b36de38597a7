package learned

import (
	"encoding/binary"
	"unicode/utf8"
)

// folded gives each byte's normal form, and kept is 0 for those that it drops
// and 1 for the others.
var folded, kept = func() (folded, kept [256]uint8) {
	for c := range 256 {
		switch {
		case c == ' ' || c >= '\t' && c <= '\r' || c == '+' || c == '\\':
		case c >= 'A' && c <= 'Z':
			folded[c], kept[c] = uint8(c|0x20), 1
		default:
			folded[c], kept[c] = uint8(c), 1
		}
	}
	return folded, kept
}()

// ignored returns the length of the character at s[i] if the normal form drops
// it, and otherwise 0.
func ignored(s string, i int) int {
	switch c := s[i]; {
	case kept[c] == 0:
		return 1
	case c != 0xc2 && c != 0xe2 && c != 0xe3 && c != 0xef:
		return 0
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	if r == 0xa0 || r == 0xad || r >= 0x2000 && r <= 0x200f || r >= 0x2028 && r <= 0x202f ||
		r >= 0x205f && r <= 0x2069 || r == 0x3000 || r == 0xfeff {
		return size
	}
	return 0
}

// A Match is the place of a secret in a text.
type Match struct{ Start, End int }

// A Finder holds the working memory of Find, for reuse.
type Finder struct {
	matches []Match

	// The normal form of the text before the latest hit: where each of its
	// bytes stands, and the hash of everything up to it. Hits extend it, which
	// keeps the whole search linear.
	upTo      int
	positions []int
	hashes    []uint64 // one longer than positions
}

// Find returns the places of the set's secrets in text, in order and not
// overlapping. The result is valid until the next call.
func (f *Finder) Find(set *Set, text string) []Match {
	filter := set.filter.Load()
	if filter == nil || len(text) < MinLen {
		return nil
	}
	f.matches, f.upTo = f.matches[:0], -1
	var b block
	for from := 0; from < len(text); {
		to, size := b.fill(text, from)
		// source is the end in text of the block's first located bytes.
		source, located := from, carried
		for at := stride - 1; ; at += stride {
			if at = filter.nextGram(&b, at, size); at+gramLen > size {
				break
			}
			for start := at + 1 - stride; start <= at && start+MinLen <= size; start++ {
				anchor := b.word(start)
				if !filter.anchors.has(anchor) {
					continue
				}
				for ; located < start+MinLen; source++ {
					if n := ignored(text, source); n > 0 {
						source += n - 1
					} else {
						located++
					}
				}
				f.confirm(set, text, source, anchor)
			}
		}
		copy(b[:carried], b[size-carried:size])
		from = to
	}
	return f.matches
}

// A block is a piece of text without the characters that the normal form
// drops. It starts with the last bytes of the piece before.
type block [256 + 8]byte

const (
	carried  = MinLen - 1
	blockLen = 240
)

// word returns the eight bytes at i, as an anchor.
func (b *block) word(i int) uint64 { return binary.LittleEndian.Uint64(b[uint8(i):]) | caseBits }

// fill puts the piece at text[from] in the block. It returns the piece's end
// and the block's size.
func (b *block) fill(text string, from int) (to, size int) {
	n, end := uint8(carried), min(from+blockLen, len(text))
	for from < end {
		if end-from >= 8 {
			w := text[from : from+8]
			word := binary.LittleEndian.Uint64([]byte(w))
			if keepsAll(word) {
				binary.LittleEndian.PutUint64(b[n:], word)
				n, from = n+8, from+8
				continue
			}
			// Eight ASCII bytes go in without a branch: a dropped one is overwritten.
			if word&highBits == 0 {
				b[n], n = w[0], n+kept[w[0]]
				b[n], n = w[1], n+kept[w[1]]
				b[n], n = w[2], n+kept[w[2]]
				b[n], n = w[3], n+kept[w[3]]
				b[n], n = w[4], n+kept[w[4]]
				b[n], n = w[5], n+kept[w[5]]
				b[n], n = w[6], n+kept[w[6]]
				b[n], n = w[7], n+kept[w[7]]
				from += 8
				continue
			}
		}
		for stop := min(from+8, end); from < stop; from++ {
			if c := text[from]; c < 0xc2 {
				b[n], n = c, n+kept[c]
			} else if skip := ignored(text, from); skip > 0 {
				from += skip - 1
			} else {
				b[n], n = c, n+1
			}
		}
	}
	return from, int(n)
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x80 * lowBits
)

// keepsAll reports whether eight bytes are all ASCII, and none is a control
// character, a space, a plus or a backslash. Each test borrows from a byte's
// high bit if it fails.
func keepsAll(word uint64) bool {
	return (word|(word-'!'*lowBits)|(word^'+'*lowBits-lowBits)|(word^'\\'*lowBits-lowBits))&highBits == 0
}

// nextGram steps through the block from at, to the first gram that is in the
// filter or does not fit.
func (f *filter) nextGram(b *block, at, size int) int {
	grams := f.grams
	for ; at+gramLen <= size && !grams.has(b.word(at)&gramMask); at += stride {
	}
	return at
}

// confirm records the longest secret, if any, that ends at end.
func (f *Finder) confirm(set *Set, text string, end int, anchor uint64) {
	set.mu.RLock()
	defer set.mu.RUnlock()
	lengths := set.lengthsOf(anchor, new([1]uint16))
	if len(lengths) == 0 {
		return
	}
	f.extend(text, end, set.longest)
	n := len(f.positions)
	for _, length := range lengths {
		first := n - int(length)
		if first < 0 {
			continue
		}
		if e, ok := set.entries[f.hashes[n]-f.hashes[first]*power(length)]; ok {
			m := widen(text, Match{f.positions[first], end}, e)
			if last := len(f.matches) - 1; last >= 0 && m.Start < f.matches[last].End {
				m.Start, f.matches = min(m.Start, f.matches[last].Start), f.matches[:last]
			}
			f.matches = append(f.matches, m)
			return
		}
	}
}

// extend brings the normal form up to end, with at least need bytes of it.
func (f *Finder) extend(text string, end, need int) {
	from := end
	for left := need; from > max(f.upTo, 0) && left > 0; {
		from--
		if utf8.RuneStart(text[from]) && ignored(text, from) == 0 {
			left--
		}
	}
	if from != f.upTo {
		f.positions, f.hashes = f.positions[:0], append(f.hashes[:0], 0)
	} else if extra := len(f.positions) - MaxLen; extra > MaxLen {
		f.positions = append(f.positions[:0], f.positions[extra:]...)
		f.hashes = append(f.hashes[:0], f.hashes[extra:]...)
	}
	hash := f.hashes[len(f.hashes)-1]
	for i := from; i < end; i++ {
		if n := ignored(text, i); n > 0 {
			i += n - 1
			continue
		}
		hash = hash*base + uint64(folded[text[i]])
		f.positions, f.hashes = append(f.positions, i), append(f.hashes, hash)
	}
	f.upTo = end
}

func power(n uint16) uint64 {
	result := uint64(1)
	for square := base; n > 0; n, square = n>>1, square*square {
		if n&1 != 0 {
			result *= square
		}
	}
	return result
}

// widen takes in the pluses and backslashes at a secret's ends, and the
// backslash that quotes its first character.
func widen(text string, m Match, e entry) Match {
	dropped := func(c byte) bool { return c == '+' || c == '\\' }
	for n := e.head; n > 0 && m.Start > 0 && dropped(text[m.Start-1]); n-- {
		m.Start--
	}
	for n := e.tail; n > 0 && m.End < len(text) && dropped(text[m.End]); n-- {
		if text[m.End] == '\\' && m.End+1 < len(text) && text[m.End+1] == '\\' {
			m.End++
		}
		m.End++
	}
	quotes := 0
	for quotes < m.Start && quotes < 255 && text[m.Start-1-quotes] == '\\' {
		quotes++
	}
	m.Start -= quotes % 2
	return m
}
