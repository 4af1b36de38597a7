package redact

import (
	"strings"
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
	lineTrigger                     // a line break and the character after it
	listTrigger                     // the start of what may be a list of strings
	callTrigger                     // the start of a call's arguments, if the first may be a string
	flagTrigger                     // the start of a command's flag
	keywordTrigger                  // the end of a word after which a space is enough to announce a secret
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
	allowed [2][256]uint64 // where each byte may stand, in each word of the state
	starts  positions
	initial positions // the state at the start of a text
	accept  positions
	ends    [triggerCount]uint64
}

// positions is a set of positions in patterns. The triggers from lineTrigger on
// are in the second word, and each word has room for 64.
type positions struct{ values, layouts uint64 }

func (p *positions) wordOf(which trigger) *uint64 {
	if which >= lineTrigger {
		return &p.layouts
	}
	return &p.values
}

var triggers = sync.OnceValue(func() *triggerTable {
	t := new(triggerTable)
	free := positions{1, 1}
	add := func(which trigger, pattern ...charset) {
		bit := free.wordOf(which)
		*t.starts.wordOf(which) |= *bit
		for i := range pattern {
			if *bit == 0 {
				panic("redact: the triggers do not fit their table")
			}
			for c, allowed := range &pattern[i] {
				if allowed {
					t.allowed[which/lineTrigger][c] |= *bit
				}
			}
			if i == len(pattern)-1 {
				t.ends[which] |= *bit
				*t.accept.wordOf(which) |= *bit
			}
			*bit <<= 1
		}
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
	t.initial.values |= free.values
	add(runTrigger, padded(1+shapes.MinRun, only(tokenChars), allBut(tokenChars))...)
	t.initial.values |= free.values
	add(cardTrigger, padded(1+cardTriggerLen, withNonASCII(only(digitChars+" -.")), allBut(digitChars), only("23456"), digits, digits, digits)...)

	// The top bit of a group's three bytes lies in its first three digits.
	first, second, third, fourth := sextets(0b100000), sextets(0b1000), sextets(0b10), sextets(0)
	first['A'], first['B'], first['E'], first['F'], first['G'], first['H'] = false, false, false, false, false, false // control characters
	add(base64Trigger, first, second, third, fourth, first, second, third, fourth)

	// No table starts with a tag or a brace.
	add(lineTrigger, only("\n"), allBut("<{}\n"))
	add(listTrigger, only("["), only("\"' \r\n"))
	add(callTrigger, only("("), only(`"' `))
	add(flagTrigger, only(" \t"), only("-"), only(letterChars+"-"))
	for _, ending := range keywordEndings {
		var pattern []charset
		for _, c := range ending {
			pattern = append(pattern, only(string(c)+strings.ToUpper(string(c))))
		}
		add(keywordTrigger, append(pattern, only(" \t("))...)
	}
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
func (t *triggerTable) next(s string, i int, state positions) (int, positions) {
	a, startsA, acceptA := state.values, t.starts.values, t.accept.values
	b, startsB, acceptB := state.layouts, t.starts.layouts, t.accept.layouts
	values, layouts := &t.allowed[0], &t.allowed[1]
	for ; i >= 0 && i < len(s)-3; i += 4 {
		four := s[i : i+4]
		if a, b = (a*2+startsA)&values[four[0]], (b*2+startsB)&layouts[four[0]]; a&acceptA != 0 || b&acceptB != 0 {
			return i, positions{a, b}
		}
		if a, b = (a*2+startsA)&values[four[1]], (b*2+startsB)&layouts[four[1]]; a&acceptA != 0 || b&acceptB != 0 {
			return i + 1, positions{a, b}
		}
		if a, b = (a*2+startsA)&values[four[2]], (b*2+startsB)&layouts[four[2]]; a&acceptA != 0 || b&acceptB != 0 {
			return i + 2, positions{a, b}
		}
		if a, b = (a*2+startsA)&values[four[3]], (b*2+startsB)&layouts[four[3]]; a&acceptA != 0 || b&acceptB != 0 {
			return i + 3, positions{a, b}
		}
	}
	for ; uint(i) < uint(len(s)); i++ {
		if a, b = (a*2+startsA)&values[s[i]], (b*2+startsB)&layouts[s[i]]; a&acceptA != 0 || b&acceptB != 0 {
			return i, positions{a, b}
		}
	}
	return i, positions{a, b}
}
