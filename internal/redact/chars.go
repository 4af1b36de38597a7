package redact

import (
	"strings"
	"unicode/utf8"
)

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

func isASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) }

// at returns s[i], or 0 outside s.
func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// A charset is a set of bytes.
type charset [256]bool

const (
	digitChars  = "0123456789"
	letterChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnumChars  = digitChars + letterChars
	spaceChars  = " \t\r\n"
)

func only(chars string) (set charset) {
	for i := range len(chars) {
		set[chars[i]] = true
	}
	return set
}

func allBut(chars string) charset {
	set := only(chars)
	for i := range set {
		set[i] = !set[i]
	}
	return set
}

func withNonASCII(set charset) charset {
	for c := 0x80; c < len(set); c++ {
		set[c] = true
	}
	return set
}

var (
	digits     = only(digitChars)
	letters    = only(letterChars)
	alnums     = only(alnumChars)
	lowers     = only(letterChars[:26])
	uppers     = only(letterChars[26:])
	blanks     = only(" \t")
	spaces     = only(spaceChars)
	identifier = only(alnumChars + "_$.")
	keyChars   = withNonASCII(only(alnumChars + "_$.-[]%"))
	urlChars   = allBut(spaceChars + "\"<>`\\\x00")
)

// end returns where the run of the set's bytes that starts at s[i] ends.
func (set *charset) end(s string, i int) int {
	for uint(i) < uint(len(s)) && set[s[i]] {
		i++
	}
	return i
}

// start returns where the run of the set's bytes that ends before s[i] starts,
// going back by at most limit bytes.
func (set *charset) start(s string, i, limit int) int {
	floor := max(i-limit, 0)
	if i <= floor {
		return i
	}
	s = s[floor:i]
	n := len(s) - 1
	for n >= 0 && set[s[n]] {
		n--
	}
	return floor + n + 1
}

// all reports whether s is not empty and has only the set's bytes.
func (set *charset) all(s string) bool { return s != "" && set.end(s, 0) == len(s) }

func oneOf(c byte, chars string) bool { return strings.IndexByte(chars, c) >= 0 }

// isAny reports whether s is one of the words, in any case.
func isAny(s string, words ...string) bool {
	for _, word := range words {
		if len(s) == len(word) && strings.EqualFold(s, word) {
			return true
		}
	}
	return false
}

// containsAny reports whether s holds one of the parts.
func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// upTo returns s, cut off at offset n.
func upTo(s string, n int) string { return s[:min(len(s), n)] }

// trimmed narrows s[start:end] past the spaces at both ends.
func trimmed(s string, start, end int) (int, int) {
	start = spaces.end(s[:end], start)
	return start, spaces.start(s, end, end-start)
}
