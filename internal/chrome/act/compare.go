package act

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// This file decides whether a field holds a text, "reformatting aside".

func isSignificant(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsNumber(c) || unicode.Is(unicode.So, c)
}

// significant returns the letters, digits and emoji of a text, in lower case.
func significant(text string) string {
	return strings.Map(func(c rune) rune {
		if !isSignificant(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, norm.NFC.String(text))
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFC.String(text)), func(c rune) bool { return !isSignificant(c) })
}

// separators are the punctuation that an input mask may drop, move or add.
const separators = "-()./+,:_$€£%"

var (
	decimal     = regexp.MustCompile(`^-?\d*\.\d+$|^-\d+$`)
	nonNumerals = regexp.MustCompile(`[^\d.,-]`)
)

// isReformatted reports whether a field's value is the text in another format: in another case, with other
// separators, or with a short prefix or suffix such as a country code or a unit.
// A value that the step left unchanged gets no allowance for a prefix or suffix.
func isReformatted(value, text string, unchanged bool) bool {
	const affixes = 5 // letters and digits, as in "https"
	if text = strings.TrimSpace(text); decimal.MatchString(text) {
		return isSameNumber(value, text)
	}
	for _, c := range text {
		if !isSignificant(c) && !unicode.IsSpace(c) && !unicode.IsMark(c) && !strings.ContainsRune(separators, c) && !strings.ContainsRune(value, c) {
			return false
		}
	}
	held, wanted := words(value), significant(text)
	if wanted == "" {
		// An empty mask shows its blanks, and an empty amount its zeros.
		rest := significant(value)
		return strings.TrimSpace(value) == text || text == "" && (strings.Trim(rest, "0") == "" && (!unchanged || rest == "" || rest != value) ||
			strings.Contains(value, "__") && len(rest) <= 2)
	}
	unpadded := func(a, b string) bool { return strings.TrimLeft(a, "0") == strings.TrimLeft(b, "0") }
	if significant(value) == wanted || len(held) > 1 && slices.EqualFunc(held, words(text), unpadded) || isSameNumber(value, text) {
		return true
	}
	if unchanged && !strings.ContainsAny(value, "+(") || len(significant(value))-len(wanted) > affixes {
		return false
	}
	for first := range held {
		for end := first + 1; end <= len(held); end++ {
			// Further digits behind the text, or right before it, would make it another number.
			before, after := strings.Join(held[:first], ""), strings.Join(held[end:], "")
			if strings.Join(held[first:end], "") == wanted && !strings.ContainsAny(after, "123456789") &&
				(!strings.ContainsFunc(before, unicode.IsDigit) || strings.HasPrefix(value, "+")) {
				return true
			}
		}
	}
	return false
}

// isSameNumber reports whether a formatted amount, with a decimal point or a decimal comma, equals a plain number.
func isSameNumber(value, number string) bool {
	wanted, err := strconv.ParseFloat(number, 64)
	if err != nil || len(number) > 15 || len(number) > 1 && number[0] == '0' && number[1] != '.' { // a float would blur a long number, and a code keeps its zeros
		return significant(value) == significant(number) && strings.ContainsAny(value, ".,") == strings.Contains(number, ".") && err == nil
	}
	numerals := nonNumerals.ReplaceAllString(value, "")
	for _, plain := range []string{strings.ReplaceAll(numerals, ",", ""), strings.ReplaceAll(strings.ReplaceAll(numerals, ".", ""), ",", ".")} {
		if held, err := strconv.ParseFloat(plain, 64); err == nil && held == wanted {
			return true
		}
	}
	return false
}

func squeeze(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(c rune) bool { return unicode.IsSpace(c) || c == '\ufeff' || c == '\u200b' }), " ")
}

// isSameProse reports whether a rich editor that held before now holds the text. Such editors
// change white space, quotes and dashes, so those count only if nothing changed at all.
func isSameProse(now, text, before string) bool {
	now = squeeze(now)
	return now == squeeze(text) || now != squeeze(before) && significant(now) == significant(text)
}

// isSameCode reports whether two texts are equal but for trailing white space and the spelling of tabs.
func isSameCode(a, b string) bool {
	lines := func(text string) []string {
		return strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\t", "    "), " \r\n"), "\n")
	}
	return slices.EqualFunc(lines(a), lines(b), func(a, b string) bool { return strings.TrimRight(a, " \r") == strings.TrimRight(b, " \r") })
}
