package harfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/redact"
)

func TestEntriesAreRedactedAsInAFile(t *testing.T) {
	echo := fill(`{"response": {"content": {"text": "$W $S"}}, "_n": 1.50}`)
	engine := newEngine(t, redact.Policy{})
	engine.Learner("https://api.example").Header("Authorization", "Bearer "+secret)
	clean, err := RedactEntry(engine.Pass(redact.Options{}), []byte(echo))
	require.NoError(t, err)
	assert.Equal(t, fill(`{"response":{"content":{"text":"$W [REDACTED]"}},"_n":1.50}`), string(clean))

	file, _ := run(t, Job{}, archive(echo, bearer(secret)))
	assert.Contains(t, compact(t, file), string(clean))
}

func TestBrokenEntriesAreRefused(t *testing.T) {
	engine := newEngine(t, redact.Policy{})
	for _, entry := range []string{``, `[]`, `{"request":`, `{"a":"b}`} {
		_, err := RedactEntry(engine.Pass(redact.Options{}), []byte(entry))
		assert.EqualError(t, err, "the HAR entry is not a JSON object", entry)
	}
}

func TestExportWritesFilesThatVerify(t *testing.T) {
	typed := fake("typed")
	engine := newEngine(t, redact.Policy{}).Child()
	engine.Know(typed)
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }

	summary, err := Export(engine, []byte(archive(bearer(secret), `{"comment":"$W `+typed+`"}`)), in("har"), in("report"), in("manifest"))
	require.NoError(t, err)
	assert.Equal(t, 2, summary.Entries)
	assert.Equal(t, 2, summary.Findings)

	files := map[string]string{}
	for _, name := range []string{"har", "report", "manifest"} {
		text, err := os.ReadFile(in(name))
		require.NoError(t, err)
		assert.NotContains(t, string(text), secret)
		assert.NotContains(t, string(text), typed)
		files[name] = string(text)
	}
	assert.Contains(t, files["har"], witness)
	manifest, err := ReadManifest(strings.NewReader(files["manifest"]))
	require.NoError(t, err)
	assert.Contains(t, files["report"], manifest.SHA256)
	_, err = manifest.Verify(t.Context(), strings.NewReader(files["har"]), nil, nil)
	assert.NoError(t, err)
}

func TestFailedExportLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	engine := newEngine(t, redact.Policy{})

	_, err := Export(engine, []byte(archive()), in("har"), in("report"), in("missing/manifest"))
	require.ErrorIs(t, err, os.ErrNotExist)
	_, err = Export(engine, []byte(`{"log":`), in("har"), in("report"), in("manifest"))
	require.ErrorContains(t, err, "cut off")

	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}
