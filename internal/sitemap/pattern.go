// Package sitemap holds what is known of a site's structure: its kinds of page, their forms and controls, and what leads where.
package sitemap

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
)

var wordWithDigit = regexp.MustCompile(`^[a-z]+\d$`) // v1, oauth2

// Pattern returns the path of an address, and the route in its fragment, with * for each segment that names
// a record: one with a number or a marker in it, or one that repeats a text of entered.
func Pattern(address string, entered []string) string {
	segments := strings.Split(route(address), "/")
	for i, segment := range segments {
		plain, _ := url.PathUnescape(segment)
		if strings.ContainsAny(plain, "0123456789@*") && !wordWithDigit.MatchString(plain) || redact.HasMarker(plain) || len(segment) > 60 || Repeats(plain, entered) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

// route returns an address without its origin and queries, and without a fragment that is no path.
func route(address string) string {
	path, fragment, _ := strings.Cut(strings.TrimPrefix(address, page.OriginOf(address)), "#")
	path, _, _ = strings.Cut(path, "?")
	if fragment, _, _ = strings.Cut(fragment, "?"); strings.HasPrefix(strings.TrimPrefix(fragment, "!"), "/") {
		path += "#" + fragment
	}
	return cmp.Or(path, "/")
}

// Matches reports whether an address fits a pattern, which may start with an origin.
func Matches(pattern, address string) bool {
	if origin := page.OriginOf(pattern); origin != "" && origin != page.OriginOf(address) {
		return false
	}
	split := func(s string) []string { return strings.Split(strings.TrimSuffix(route(s), "/"), "/") }
	return slices.EqualFunc(split(pattern), split(address), func(want, got string) bool { return want == got || want == "*" })
}

// Repeats reports whether a text holds one of entered, in any case and with any punctuation, as a slug does.
func Repeats(text string, entered []string) bool {
	letters := func(s string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, s)
	}
	text = letters(text)
	return text != "" && slices.ContainsFunc(entered, func(value string) bool {
		value = letters(value)
		return value == text || len(value) > 2 && strings.Contains(text, value)
	})
}
