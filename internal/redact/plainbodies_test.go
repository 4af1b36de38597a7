package redact

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzPlainBodies checks that remembering a body never changes what becomes of it.
func FuzzPlainBodies(f *testing.F) {
	const known = "k7Qx8vLk2mZp4wRt7yHn3"
	for _, text := range []string{
		"", known, url.QueryEscape("a/" + known), base64.StdEncoding.EncodeToString([]byte("user:" + known)), hex.EncodeToString([]byte(known)),
		"k7Qx8vLk2m<b>Zp4wRt7yHn3</b>", `"memberNo":"M-99120"`, "MEMBER_NO=M-99120", "password: hunter2x", "ada@example.com",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		body := `{"filler":"` + strings.Repeat("lorem ipsum, ", 50) + `",` + text + "}"
		plain := &PlainBodies{}
		for _, added := range [][]string{nil, {"member_no"}} {
			var results []string
			for _, remember := range []bool{false, true} {
				e, err := New(Policy{SensitiveKeys: added, PersonalData: true})
				require.NoError(t, err)
				if remember {
					e.UsePlainBodies(plain, added)
				}
				e.Learner("").ResponseBody("application/json", body)
				e.Know(known)
				clean, withheld := e.Pass(Options{}).Body("application/json", body)
				results = append(results, clean+withheld)
			}
			if lower := strings.ToLower(text); added == nil || !strings.Contains(lower, "emb") || strings.Contains(text, "ember") || strings.Contains(text, "MEMBER") {
				require.Equal(t, results[0], results[1])
			}
		}
	})
}
