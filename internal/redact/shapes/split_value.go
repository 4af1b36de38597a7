package shapes

import (
	"slices"
	"strings"
)

// SplitValue is given a generated value that runs over several elements, a
// part for each. It returns the range of the parts that do make one value,
// without the labels that touch it: <code>7f3a…</code><a>Copy</a>. The range is
// empty if each part is a word, a number or a value of its own.
func SplitValue(parts []string) (first, end int) {
	if len(parts) == 1 {
		return 0, 1
	}
	whole := strings.Join(parts, "")
	standsAlone := func(part string) bool {
		part = strings.Trim(part, " -_.:/")
		isNumber := allOf(part, isDigit) && (len(part) < 4 || !allOf(whole, isDigit))
		return isNumber || len(part) >= MinHidden && isRandom(part) || len(part) >= 3 && isSpelledAsWords(part) && kindOf(part) != randomChunk
	}
	isIndex := len(whole) == len(parts) && slices.IsSorted(parts) // A B C D …
	if isIndex || !slices.ContainsFunc(parts, func(part string) bool { return !standsAlone(part) }) {
		return 0, 0
	}
	length := len(whole)
	isLabel := func(part string) bool {
		return len(part) >= 4 && length-len(part) >= MinHidden && isLetter(part[0]) && allOf(part[1:], isLower) && !allOf(part, isHexDigit) &&
			(len(parts) <= 3 || len(part) != len(parts[1])) && kindOf(part) != randomChunk
	}
	first, end = 0, len(parts)
	for ; isLabel(parts[first]); first++ {
		length -= len(parts[first])
	}
	for ; isLabel(parts[end-1]); end-- {
		length -= len(parts[end-1])
	}
	return first, end
}

// IsPlain reports whether a short piece of a generated value could as well be ordinary text.
func IsPlain(piece string) bool {
	return distinctBytes(piece) < 4 || allOf(piece, isLower) && kindOf(piece) == wordChunk
}
