// Package humanize formats numbers and untrusted text for people to read.
package humanize

import (
	"strconv"
	"strings"
	"unicode"
)

// Count formats a number of things: "1 entry", "1,200 entries".
func Count(n int, noun string) string {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "y"); ok {
			noun = stem + "ie"
		}
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number writes n with commas between the thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Printable replaces the characters that could drive a terminal, or reorder
// or hide the text around them.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}
