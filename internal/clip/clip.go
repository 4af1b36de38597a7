// Package clip shortens text that has already been redacted.
package clip

import (
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact"
)

// Text shortens s to at most limit bytes and an ellipsis.
func Text(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return s[:Boundary(s, limit)] + "…"
}

// Boundary returns the last offset up to at that splits neither a character nor a marker.
func Boundary(s string, at int) int {
	if at >= len(s) {
		return len(s)
	}
	at = redact.MarkerStart(s, max(at, 0))
	for at > 0 && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}
