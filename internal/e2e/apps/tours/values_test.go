//go:build apps

package tours

import (
	"crypto/rand"
	"encoding/hex"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// randomHex returns n random bytes in hex, for a secret that a person would have pasted into an application.
func randomHex(n int) string {
	value := make([]byte, n)
	_, _ = rand.Read(value) // never fails
	return hex.EncodeToString(value)
}

// randomBase62 returns n random letters and digits.
func randomBase62(n int) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	value := make([]byte, n)
	_, _ = rand.Read(value) // never fails
	for i, b := range value {
		value[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(value)
}

// formEncoded is the header of a request whose body is a form.
const formEncoded = "Content-Type: application/x-www-form-urlencoded"

// texts returns the members of a JSON array.
func texts(array gjson.Result) (members []string) {
	for _, member := range array.Array() {
		members = append(members, member.String())
	}
	return members
}

// matches returns the matches of a pattern (of its group, if it has one) in an unredacted text. There must be one.
func (t *tour) matches(text, pattern string) []string {
	t.Helper()
	return t.confirmed(text, pattern, func(string) bool { return true })
}

// totpCode returns the current code for a seed, which may be in groups.
func (t *tour) totpCode(seed string) string {
	t.Helper()
	code, err := totp.GenerateCode(lettersAndDigits(seed), time.Now())
	require.NoError(t, err)
	return code
}
