package redact

import (
	"sync"

	"github.com/seawall/seawall/internal/redact/codec"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// A trigger is a short pattern that makes the scanner stop and look around.
type trigger int

const (
	separatorTrigger trigger = iota // the = or : after a key
	signTrigger                     // the start of a tag or an escape, or the @ of a DSN
	wideColonTrigger                // the colon of East Asian text
	isTrigger                       // " is "
	beginTrigger                    // a PEM block
	runTrigger                      // the start of a long run of token characters
	markTrigger                     // the end of the mark of a token whose other signs may leave it no such run
	cardTrigger                     // the start of what may be a card number
	base64Trigger                   // two groups of base64 that decode to ASCII
	triggerCount
)

const (
	cardTriggerLen   = 12
	base64TriggerLen = 8
)

// triggerTable matches all triggers at once, by the shift-and method: each bit
// of the state stands for one position in one pattern, and is set while the
// text so far matches the pattern up to there.
type triggerTable struct {
	allowed [256]uint64 // the positions at which each byte may stand
	starts  uint64
	initial uint64 // the state at the start of a text
	accept  uint64
	ends    [triggerCount]uint64
}

var triggers = sync.OnceValue(func() *triggerTable {
	t := new(triggerTable)
	bit := uint64(1)
	add := func(which trigger, pattern ...charset) {
		t.starts |= bit
		for i := range pattern {
			for c, allowed := range &pattern[i] {
				if allowed {
					t.allowed[c] |= bit
				}
			}
			bit <<= 1
		}
		t.ends[which] |= bit >> 1
		t.accept |= t.ends[which]
	}
	literally := func(text string) (pattern []charset) {
		for i := range len(text) {
			pattern = append(pattern, only(text[i:i+1]))
		}
		return pattern
	}
	padded := func(length int, filler charset, pattern ...charset) []charset {
		for len(pattern) < length {
			pattern = append(pattern, filler)
		}
		return pattern
	}

	// A key of one letter, as minified code is full of, is not worth a stop.
	// "+" and "/" are there for the padding of a key in base64.
	const keyEnd = alnumChars + "_-\"'`])*"
	add(separatorTrigger, withNonASCII(only(keyEnd+"+/")), withNonASCII(only(keyEnd+" \t")), only("=:"))
	add(separatorTrigger, blanks, blanks, only("=:"))
	add(signTrigger, only(`<%\&@`))
	add(wideColonTrigger, literally("：")...)
	add(isTrigger, literally(" is ")...)
	add(beginTrigger, literally("-BEGIN")...)
	add(markTrigger, literally("Q~")...)
	add(markTrigger, literally("ec_")...)

	// These two start with the character before, which a text's start stands in for.
	const tokenChars = alnumChars + "_-"
	t.initial |= bit
	add(runTrigger, padded(1+shapes.MinRun, only(tokenChars), allBut(tokenChars))...)
	t.initial |= bit
	add(cardTrigger, padded(1+cardTriggerLen, withNonASCII(only(digitChars+" -.")), allBut(digitChars), only("23456"), digits, digits, digits)...)

	// The top bit of a group's three bytes lies in its first three digits.
	first, second, third, fourth := sextets(0b100000), sextets(0b1000), sextets(0b10), sextets(0)
	first['A'], first['B'], first['E'], first['F'], first['G'], first['H'] = false, false, false, false, false, false // control characters
	add(base64Trigger, first, second, third, fourth, first, second, third, fourth)
	return t
})

// sextets returns the base64 digits in which the bits of mask are clear.
func sextets(mask byte) (set charset) {
	for c := range set {
		value, ok := codec.Sextet(byte(c))
		set[c] = ok && value&mask == 0
	}
	return set
}

// next is the hot loop. It returns the offset of the next byte that completes
// a trigger, or len(s). The accept bits of state must be clear.
//
//go:noinline
func (t *triggerTable) next(s string, i int, state uint64) (int, uint64) {
	starts, accept := t.starts, t.accept
	for ; i >= 0 && i < len(s)-3; i += 4 {
		four := s[i : i+4]
		if state = (state*2 + starts) & t.allowed[four[0]]; state&accept != 0 {
			return i, state
		}
		if state = (state*2 + starts) & t.allowed[four[1]]; state&accept != 0 {
			return i + 1, state
		}
		if state = (state*2 + starts) & t.allowed[four[2]]; state&accept != 0 {
			return i + 2, state
		}
		if state = (state*2 + starts) & t.allowed[four[3]]; state&accept != 0 {
			return i + 3, state
		}
	}
	for ; uint(i) < uint(len(s)); i++ {
		state = (state*2 + starts) & t.allowed[s[i]]
		if state&accept != 0 {
			break
		}
	}
	return i, state
}
