package shapes

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// group is one part of a value that is written in groups.
type group struct{ start, end int }

// findGroups finds values that are written in groups of one length: 7HQ2-MK4D-…, 3f a9 4c ….
func findGroups(s string, report func(Value)) {
	var groups []group
	done := 0
	for i := 0; i < len(s); i++ {
		if !isAlnum(s[i]) {
			continue
		}
		end := chunkBytes.end(s, i)
		size, separator := end-i, separatorAt(s, end)
		groups = append(groups[:0], group{i, end})
		for size >= 2 && size < MinHidden && separator != "" {
			between := separatorAt(s, end)
			next := end + len(between)
			to := chunkBytes.end(s, next)
			if between == "" || between != separator && (!isSpacing(between) || !isSpacing(separator)) || to == next || to-next > size {
				break
			}
			if to-next < size {
				if len(groups)*size+to-next >= MinHidden && isLastGroup(s[i:end], s[next:to], separator) {
					groups, end = append(groups, group{next, to}), to
				}
				break
			}
			groups, end = append(groups, group{next, to}), to
		}
		if len(groups) > 1 && len(groups)*size >= MinHidden && groups[0].start >= done {
			if key := withoutWords(s, groups, separator); isGroupedKey(s, key, separator) {
				reportGroups(s, key, report)
				done = end
			}
		}
		// The last group may be the first of a value with another separator.
		if i = end; len(groups) > 1 && done != end {
			i = groups[len(groups)-1].start - 1
		}
	}
}

// separatorAt returns the sign or the white space at s[i], or "".
func separatorAt(s string, i int) string {
	const maxSpacing = 64
	if c := at(s, i); c == '-' || c == ':' || c == '.' || c == '_' {
		return s[i : i+1]
	}
	if strings.HasPrefix(s[i:], " - ") {
		return " - "
	}
	end := i
	for end < len(s) && end-i < maxSpacing {
		r, size := utf8.DecodeRuneInString(s[end:])
		if !unicode.IsSpace(r) {
			break
		}
		end += size
	}
	return s[i:end]
}

func isSpacing(separator string) bool { return strings.TrimSpace(separator) == "" }

// isLastGroup reports whether a shorter chunk ends the value before it, and is not the next word.
func isLastGroup(value, chunk, separator string) bool {
	if !isSpacing(separator) {
		return separator != "."
	}
	t := textureOf(chunk)
	return t.digits > 0 || t.humps > 0 || t.lower == 0 && len(chunk) > 1
}

// withoutWords drops the words of the same length that stand before and after a value.
func withoutWords(s string, groups []group, separator string) []group {
	middle := s[groups[len(groups)/2].start:groups[len(groups)/2].end]
	inCapitals := textureOf(middle).lower == 0
	isWord := func(g group) bool {
		chunk := s[g.start:g.end]
		return isSpacing(separator) && allOf(chunk[1:], isLower) && isLetter(chunk[0]) && !allOf(chunk, isHexDigit) &&
			(inCapitals || isCommonWord(chunk) || randomness(chunk) < 0 && len(chunk) > 4)
	}
	size := groups[0].end - groups[0].start
	for (len(groups)-1)*size >= MinHidden && isWord(groups[0]) {
		groups = groups[1:]
	}
	for (len(groups)-1)*size >= MinHidden && isWord(groups[len(groups)-1]) {
		groups = groups[:len(groups)-1]
	}
	return groups
}

// isCommonWord knows the English words that are as long as a group and often stand next to one.
func isCommonWord(chunk string) bool {
	const words = " also been code copy does down each from have here into just keep like made make more must name need next once only open " +
		"over page save send sent show some such sure text than that them then they this time type used user uses very were what when will with work your " +
		"about after again below check enter first other reads shown their there these token value where which while works would "
	return len(chunk) >= 4 && strings.Contains(words, " "+strings.ToLower(chunk)+" ")
}

func isGroupedKey(s string, groups []group, separator string) bool {
	const sample = 64
	whole := s[groups[0].start:groups[len(groups)-1].end]
	parts := make([]string, min(len(groups), sample))
	for i := range parts {
		parts[i] = s[groups[i].start:groups[i].end]
	}
	joined, size := strings.Join(parts, ""), len(parts[0])
	t := textureOf(joined)
	switch {
	case len(joined) < MinHidden, distinctBytes(joined) < 4, isIPv6(whole):
		return false
	case len(parts) == 2 && (isSpacing(separator) && size > 8 || separator == "."):
		return false // two short ids
	case t.digits == len(joined):
		return size >= 4 && size <= 6 && separator != "." && separator != ":" && !strings.ContainsAny(whole, "\n\t") && !isSeries(parts)
	case allOf(joined, isHexDigit):
		return true
	case isNumeric(joined), t.digits > 0 && sameLayout(parts):
		return false
	case t.digits == 0 && t.humps < 2:
		// Random letters score about 11 a group, and short words up to 6.
		return size >= 4 && size <= 6 && !slices.ContainsFunc(parts, isCommonWord) && randomness(strings.Join(parts, "-")) >= 7*len(parts)
	}
	return size >= 3 && !slices.ContainsFunc(parts[1:len(parts)-1], isCommonWord) && randomness(strings.Join(parts, "-")) >= 4*len(parts)
}

// isSeries reports whether numbers read as years, steps or round amounts.
func isSeries(numbers []string) bool {
	return !slices.ContainsFunc(numbers, func(n string) bool { return n[0] != numbers[0][0] }) ||
		!slices.ContainsFunc(numbers, func(n string) bool { return n[len(n)-1] != '0' }) ||
		!slices.ContainsFunc(numbers, func(n string) bool { return !strings.HasPrefix(n, "19") && !strings.HasPrefix(n, "20") })
}

// sameLayout reports whether all parts have their digits in the same places, as a list of sizes or flights has.
func sameLayout(parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool {
		for i := range len(part) {
			if isDigit(part[i]) != isDigit(parts[0][i]) {
				return true
			}
		}
		return false
	})
}

// reportGroups reports a value in one piece, but for groups that may be values
// of their own: those on separate lines, and long ones with spaces between.
func reportGroups(s string, groups []group, report func(Value)) {
	const longGroup = 7
	start := groups[0].start
	for i, g := range groups[:len(groups)-1] {
		between := s[g.end:groups[i+1].start]
		if strings.ContainsAny(between, "\n\t") || isSpacing(between) && g.end-g.start >= longGroup {
			report(Value{Start: start, End: g.end})
			start = groups[i+1].start
		}
	}
	report(Value{Start: start, End: groups[len(groups)-1].end})
}
