package harfile

import (
	"crypto/ed25519"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh"
)

var testKey, _ = ssh.NewPublicKey(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public())

func TestAllowedSigners(t *testing.T) {
	for start, allowed := range map[string]bool{
		"ada@example.com": true, `"bob,ada@example.com"`: true, "*@example.com": true, "\ufeff# ours\r\n\r\nad?@example.com\t": true,
		`ada@example.com namespaces="git,seawall-*",valid-after="20260101",valid-before="202801011200Z"`: true,
		"bob@example.com": false, "*,!ada@*": false, "ada": false, `ada@example.com namespaces="git"`: false, "ada@example.com cert-authority": false,
		`ada@example.com valid-before="20260101"`: false, `ada@example.com valid-after="20280101"`: false,
	} {
		signers, err := readSigners(strings.NewReader(start + " " + string(ssh.MarshalAuthorizedKey(testKey))))
		require.NoError(t, err, start)
		assert.Equal(t, allowed, signers[0].allows("ada@example.com", testKey, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)), start)
	}
	_, err := readSigners(strings.NewReader("\n" + string(ssh.MarshalAuthorizedKey(testKey))))
	assert.ErrorContains(t, err, "line 2 of the allowed signers")
}

func FuzzAllowedSigners(f *testing.F) {
	f.Add(`a,b* namespaces="x",valid-after="20260101Z" ` + string(ssh.MarshalAuthorizedKey(testKey)))
	f.Fuzz(func(t *testing.T, text string) {
		signers, _ := readSigners(strings.NewReader(text))
		for _, s := range signers {
			if s.allows("a", testKey, time.Now()) {
				require.Equal(t, testKey.Marshal(), s.key.Marshal())
			}
		}
	})
}
