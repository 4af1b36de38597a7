// Package judge decides whether a value is a credential from what a person
// would read around it.
package judge

import "github.com/seawall/seawall/internal/redact/shapes"

// Confidence says how sure it is that a value is a credential, and so how far
// its redaction spreads.
type Confidence uint8

// The confidences, from low to high.
const (
	Harmless Confidence = iota // shown
	Possible                   // redacted where it stands, and not learned
	Likely                     // learned for the origin that showed it
	Certain                    // learned for the whole session
)

func (c Confidence) String() string {
	return [...]string{"harmless", "possible", "likely", "certain"}[c]
}

// Opaque reports whether a value looks generated: hex, base64, base32, a UUID
// or a random mix, grouped or not. A word with a digit does not.
func Opaque(value string) bool { return shapes.Generated(value) }
