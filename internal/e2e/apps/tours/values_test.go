//go:build apps

package tours

import (
	"crypto/rand"
	"encoding/hex"
)

// randomHex returns n random bytes in hex, for a secret that a person would have pasted into an application.
func randomHex(n int) string {
	value := make([]byte, n)
	_, _ = rand.Read(value) // never fails
	return hex.EncodeToString(value)
}
