package harfile

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/redact"
)

func manifestOf(t *testing.T, r *Result) (string, *Manifest) {
	t.Helper()
	var text strings.Builder
	require.NoError(t, r.WriteManifest(&text))
	m, err := ReadManifest(strings.NewReader(text.String()))
	require.NoError(t, err)
	return text.String(), m
}

func TestVerifyFailsOnAnyChangedByte(t *testing.T) {
	out, result := run(t, Job{}, archive(bearer(secret)))
	_, m := manifestOf(t, result)
	assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(out))), m.SHA256)
	_, err := m.Verify(t.Context(), piped(out), nil, nil)
	require.NoError(t, err)

	for i := range out {
		changed := []byte(out)
		changed[i] ^= 1
		_, err := m.Verify(t.Context(), strings.NewReader(string(changed)), nil, nil)
		require.ErrorIs(t, err, ErrNotVerified, "byte %d", i)
	}
	_, err = m.Verify(t.Context(), strings.NewReader(out+"\n"), nil, nil)
	assert.ErrorIs(t, err, ErrNotVerified)
}

// Anyone can write a manifest whose hash fits, so the file is scanned too.
func TestVerifyScansUnderTheManifestsPolicy(t *testing.T) {
	engine := newEngine(t, redact.Policy{SensitiveKeys: []string{"member_no"}})
	_, result := run(t, Job{Engine: engine}, archive(`{}`))
	for entries, want := range map[string]string{
		`{"_a":{"member_no":"$S"}}`: "still holds 1 secret",
		`{"response":{"content":{"encoding":"base64","text":"` + b64(png) + `"}}}`: "holds 1 body that its policy withholds",
		`{"response":{"content":{"_file":"a.txt"}}}`:                               "has 1 body not inspected, and the manifest counts 0",
		`{},{}`: "has 2 entries, and the manifest counts 1",
	} {
		_, m := manifestOf(t, result)
		m.SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(archive(entries))))
		_, err := m.Verify(t.Context(), strings.NewReader(archive(entries)), nil, nil)
		require.ErrorIs(t, err, ErrNotVerified)
		assert.ErrorContains(t, err, want)
	}
}

func TestVerifyNoticesAnEditedPolicy(t *testing.T) {
	out, result := run(t, Job{}, archive())
	_, m := manifestOf(t, result)
	m.Policy.KeepBinary = true
	_, err := m.Verify(t.Context(), strings.NewReader(out), nil, nil)
	assert.EqualError(t, err, "not verified: the manifest's policy does not match its hash")
}

// If two inputs that differ in a secret give the same manifest and report,
// then neither holds anything to check a guess against.
func TestProofDoesNotDependOnSecrets(t *testing.T) {
	proof := func(token, spelled string) string {
		engine := newEngine(t, redact.Policy{Patterns: []string{`ACME-[0-9]{12}`, `(?i)\b` + spelled}})
		out, result := run(t, Job{Engine: engine, Options: Options{Pseudonyms: true}}, archive(bearer(token), `{"comment":"$W `+spelled+`"}`))
		text, m := manifestOf(t, result)
		assert.Equal(t, []string{`ACME-[0-9]{12}`, redact.Marker}, m.Policy.Firewall.Patterns)
		_, err := m.Verify(t.Context(), strings.NewReader(out), nil, nil)
		require.NoError(t, err)
		return text + reportOf(t, result)
	}
	assert.Equal(t, proof(secret, "bluebird"), proof(fake("longer")+"0", "kestrel"))
}

func TestVersion1ManifestStillVerifies(t *testing.T) {
	text, err := os.ReadFile("testdata/v1.manifest.json")
	require.NoError(t, err)
	file, err := os.ReadFile("testdata/v1.har")
	require.NoError(t, err)
	for _, saved := range []string{string(text), "\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n")} {
		m, err := ReadManifest(strings.NewReader(saved))
		require.NoError(t, err)
		result, err := m.Verify(t.Context(), strings.NewReader(string(file)), nil, nil)
		require.NoError(t, err)
		assert.Equal(t, 2, result.Summary.Entries)
	}
}

func TestBadManifests(t *testing.T) {
	for text, want := range map[string]string{
		``:        "not a manifest: it is not valid JSON",
		`[]`:      "not a manifest: give the file",
		archive(): "not a manifest: give the file",
		`{"format":"seawall-har-manifest","version":3,"sha256":[]}`: "has version 3, and this seawall reads up to version 2: upgrade seawall",
		`{"format":"seawall-har-manifest","version":1}`:             "the manifest is damaged",
		strings.Repeat(" ", maxManifestSize+1):                      "larger than 32 MiB",
	} {
		_, err := ReadManifest(strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
}
