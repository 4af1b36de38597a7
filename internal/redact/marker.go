package redact

import (
	"strconv"
	"strings"
)

// Marker stands in for a secret, whatever its length.
const Marker = "[REDACTED]"

// maxMarker is the length of the longest spelling of a numbered marker.
const maxMarker = len("%255BREDACTED%253A9999999999%255D")

// HasMarker reports whether s holds a marker: plain, numbered or a handle, in
// any case, URL-encoded or not.
func HasMarker(s string) bool {
	start, _ := nextMarker(s, 0)
	return start < len(s)
}

// nextMarker returns the range of the first marker from s[i] on, or len(s) twice.
func nextMarker(s string, i int) (start, end int) {
	for ; i < len(s); i++ {
		if !opensMarker(s[i]) {
			continue
		}
		if n := markerLen(s[i:]); n > 0 {
			return i, i + n
		}
	}
	return len(s), len(s)
}

func opensMarker(c byte) bool { return c == '[' || c == '%' || c == '\\' }

func isMarker(s string) bool { return s != "" && markerLen(s) == len(s) }

// markerLen returns the length of the marker that s starts with, or 0.
func markerLen(s string) int {
	if s == "" || !opensMarker(s[0]) {
		return 0
	}
	length, _, _ := parseMarker(s)
	return length
}

// parseMarker reads the marker that s starts with. Its length is 0 if there is none.
func parseMarker(s string) (length int, isHandle bool, number string) {
	n := 0
	take := func(spellings ...string) bool {
		for _, spelling := range spellings {
			if hasPrefixFold(s[n:], spelling) {
				n += len(spelling)
				return true
			}
		}
		return false
	}
	if !take("[", "%5B", "%255B", `\[`) {
		return 0, false, ""
	}
	if isHandle = take("HIDDEN"); !isHandle && !take("REDACTED") {
		return 0, false, ""
	}
	numbered := take(":", "%3A", "%253A", `\:`)
	if numbered {
		number = s[n:digits.end(upTo(s, n+10), n)]
		n += len(number)
	}
	if (numbered || isHandle) && number == "" || !take("]", "%5D", "%255D", `\]`) {
		return 0, false, ""
	}
	return n, isHandle, number
}

// eachHandle visits the handles in s, in any of their spellings. A handle, such
// as [HIDDEN:7], is the marker that stands in for an opaque value at the strict level.
func eachHandle(s string, visit func(start, end, number int)) {
	for start, end := nextMarker(s, 0); start < len(s); start, end = nextMarker(s, end) {
		if _, isHandle, digits := parseMarker(s[start:]); isHandle {
			number, _ := strconv.Atoi(digits) // one too large is no handle's number either way
			visit(start, end, number)
		}
	}
}

// RespellHandles returns s with each handle in its plain spelling, passed through spell.
func RespellHandles(s string, spell func(handle string) string) string {
	if !strings.Contains(s, "HIDDEN") {
		return s
	}
	var out strings.Builder
	done := 0
	eachHandle(s, func(start, end, number int) {
		out.WriteString(s[done:start] + spell(handleText(number)))
		done = end
	})
	return out.String() + s[done:]
}

func handleText(number int) string { return "[HIDDEN:" + strconv.Itoa(number) + "]" }

// MarkerStart returns where the marker starts that a cut before s[i] would split, or else i.
func MarkerStart(s string, i int) int {
	if start, _, ok := markerAround(s, i); ok {
		return start
	}
	return i
}

// markerAround returns the range of the marker that s[i] is part of.
func markerAround(s string, i int) (start, end int, ok bool) {
	for start = i; start >= 0 && i-start < maxMarker; start-- {
		if end = start + markerLen(s[start:]); end > i {
			return start, end, true
		}
	}
	return 0, 0, false
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
