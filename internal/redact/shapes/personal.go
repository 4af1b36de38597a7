package shapes

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// Personal calls found for each email address, phone number and IBAN in s, and
// for each IP address too if withIPs is set.
func Personal(s string, withIPs bool, found func(Match)) {
	for i := 0; i < len(s); i++ {
		c := s[i]
		m := Match{Start: i}
		switch {
		case c == '@':
			m.Start, m.End = emailAround(s, i)
			m.Rule = "email"
		case isAlnum(at(s, i-1)):
			continue
		case isUpper(c) && isUpper(at(s, i+1)):
			m.End, m.Rule = ibanEnd(s, i), "iban"
		case c == '+' || c == '(' || isDigit(c):
			m.End, m.Rule = phoneEnd(s, i), "phone"
		}
		if m.End == 0 && withIPs && Hex.Has(c) {
			m.Start, m.End, m.Rule = i, ipEnd(s, i), "ip-address"
		}
		if m.End > 0 {
			found(m)
			i = m.End - 1
		}
	}
}

// escapeRest matches the escape at the start of a text, or else its first byte.
var escapeRest = regexp.MustCompile(`^(\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\[nrt]|%(25)?[0-9a-fA-F]{2}|.)`)

var fileEndings = []string{"png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "js", "css"}

// emailAround returns the address whose @ is at s[i], or zeros.
func emailAround(s string, i int) (start, end int) {
	for start = i; i-start < 64 && (Dotted.Has(at(s, start-1)) || at(s, start-1) == '+'); {
		start--
	}
	if before := at(s, start-1); before == '\\' || before == '%' { // the rest of an escape is no part of it
		start += len(escapeRest.FindString(s[start-1:i])) - 1
	}
	domain := strings.TrimRight(s[i+1:Dotted.End(s[:min(len(s), i+255)], i+1)], ".-_")
	dot := strings.LastIndexByte(domain, '.')
	top := domain[dot+1:]
	if start == i || dot < 1 || len(top) < 2 || textureOf(top).digits > 0 || slices.Contains(fileEndings, top) {
		return 0, 0
	}
	return start, i + 1 + len(domain)
}

var nationalPhones = []string{"(999) 999-9999", "(999)999-9999", "999-999-9999", "999.999.9999", "(999) 999 9999",
	"099 9999 9999", "09999 999999", "099-9999-9999", "09-9999-9999", "09 99 99 99 99"}

// phoneEnd returns the end of the phone number at s[i], or 0. A number without
// a country code counts only in a well-known layout.
func phoneEnd(s string, i int) int {
	if s[i] != '+' {
		for _, layout := range nationalPhones {
			if matches(s[i:], layout) && at(s, i-1) != '-' && at(s, i-1) != '.' && endsNumber(s, i+len(layout)) {
				return i + len(layout)
			}
		}
		return 0
	}
	digits, end := 0, 0
	for j := i + 1; j < len(s) && j-max(end, i) <= 2 && digits < 15; j++ {
		if isDigit(s[j]) {
			digits, end = digits+1, j+1
		} else if digits == 0 || strings.IndexByte(" -.()", s[j]) < 0 {
			break
		}
	}
	if digits < 9 || s[i+1] == '0' || isAlnum(at(s, end)) || strings.Count(s[i:end], ".") == 1 {
		return 0
	}
	return end
}

// ibanEnd returns the end of the IBAN at s[i], or 0. It may be grouped with spaces.
func ibanEnd(s string, i int) (end int) {
	if !isDigit(at(s, i+2)) || !isDigit(at(s, i+3)) {
		return 0
	}
	roll := func(rest int, c byte) int {
		if isDigit(c) {
			return (rest*10 + int(c-'0')) % 97
		}
		return (rest*100 + int(c-'A') + 10) % 97
	}
	rest, count := 0, 4
	for j := i + 4; j < len(s) && count < 34; j++ {
		if s[j] == ' ' && count%4 == 0 && s[j-1] != ' ' {
			continue
		}
		if !UpperAlnum.Has(s[j]) {
			break
		}
		rest, count = roll(rest, s[j]), count+1
		if count >= 15 && !isAlnum(at(s, j+1)) && roll(roll(roll(roll(rest, s[i]), s[i+1]), s[i+2]), s[i+3]) == 1 {
			end = j + 1
		}
	}
	return end
}

// ipEnd returns the end of the IP address at s[i], or 0.
func ipEnd(s string, i int) int {
	if before := at(s, i-1); before == '.' || before == '/' && isLetter(at(s, i-2)) {
		return 0 // a version: Chrome/120.0.0.0
	}
	end := i
	for end-i < 46 && (Hex.Has(at(s, end)) || at(s, end) == '.' || at(s, end) == ':') {
		end++
	}
	text := strings.TrimRight(s[i:end], ".")
	if strings.Count(text, ":") == 1 {
		text, _, _ = strings.Cut(text, ":")
	}
	if len(text) < 7 || isAlnum(at(s, i+len(text))) || strings.Count(text, ".") != 3 && strings.Count(text, ":") < 2 {
		return 0
	}
	if address, err := netip.ParseAddr(text); err != nil || address.IsUnspecified() || address.Is4() && (isVersion(s[max(0, i-32):i]) || isInPathData(s, i)) {
		return 0
	}
	return i + len(text)
}

var versionLead = regexp.MustCompile(`(?i)(version|build|release|revision|oid|(^|[^a-z])(v|ver|rev))(_?(name|number|string|code))?(\\?["']|&quot;|\\x22)?\s*[:=>]?\s*(\\?["']|&quot;|\\x22)?$|[a-z][-_]$`)

func isVersion(before string) bool { return versionLead.MatchString(before) }

// NamesVersion reports whether a key's value is a version, which may look like an IP address.
func NamesVersion(key string) bool { return isVersion(key + "=") }

// isInPathData reports whether s[i] is in the numbers of an SVG path, where 1.25.31.17 is three of them.
func isInPathData(s string, i int) bool {
	const window, pathChars = 200, "0123456789 .,-\nMmLlHhVvCcSsQqTtAaZze"
	before := s[max(0, i-window):i]
	run := strings.TrimLeft(before[len(strings.TrimRight(before, pathChars)):], " \n")
	if len(run) >= window-1 { // a list of addresses has no commands
		return strings.ContainsAny(run, "MmLlHhVvCcSsQqTtAaZz")
	}
	start := i - len(run)
	return len(run) > 0 && run[0]|0x20 == 'm' && (at(s, start-1) == '"' || at(s, start-1) == '\'') && strings.IndexByte("0123456789.- ", at(s, start+1)) >= 0
}
