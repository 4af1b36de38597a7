package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func logFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func read(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func mustOpen(t *testing.T, path string) *Log {
	l, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

// continued returns a log that held content and then got one record a tool.
func continued(t *testing.T, content string, tools ...string) string {
	path := logFile(t, content)
	l := mustOpen(t, path)
	for _, tool := range tools {
		require.NoError(t, l.Append(Record{Tool: tool}))
	}
	require.NoError(t, l.Close())
	return read(t, path)
}

func mustVerify(t *testing.T, content string) Summary {
	t.Helper()
	summary, err := Verify(strings.NewReader(content))
	require.NoError(t, err, content)
	return summary
}

func TestVersion1(t *testing.T) {
	fixture := read(t, "testdata/v1.jsonl")
	summary := mustVerify(t, fixture)
	assert.Equal(t, 2, summary.Records)
	assert.Equal(t, []int{2}, summary.Torn)
	assert.True(t, strings.HasSuffix(fixture, summary.Head+"\"}\n"))
	assert.Equal(t, summary, mustVerify(t, "\ufeff"+strings.ReplaceAll(fixture, "\n", "\r\n")+"\r\n"))
	assert.Equal(t, 3, mustVerify(t, continued(t, fixture, "next")).Records)

	first, _, _ := strings.Cut(fixture, "\n")
	var r Record
	require.NoError(t, json.Unmarshal([]byte(first), &r))
	path := logFile(t, "")
	require.NoError(t, mustOpen(t, path).Append(r))
	assert.Equal(t, first+"\n", read(t, path), "the same record still gives the same bytes")
}

func TestACrashAtAnyByteIsSurvived(t *testing.T) {
	whole := continued(t, "", "a", "b")
	second := strings.Index(whole, "\n") + 1
	cuts := []int{0, 1, 20, second - 2, second - 1, second}
	for cut := second + 1; cut <= len(whole); cut++ {
		before := mustVerify(t, whole[:cut])
		assert.Equal(t, cut < len(whole)-1, len(before.Torn) == 1, cut)
	}
	for _, cut := range append(cuts, second+1, second+50, len(whole)-2, len(whole)-1) {
		before := mustVerify(t, whole[:cut])
		assert.Equal(t, whole[:cut], continued(t, whole[:cut]), "opening alone changes nothing")
		resumed := continued(t, whole[:cut], "c")
		after := mustVerify(t, resumed)
		assert.Equal(t, before.Records+1, after.Records)
		assert.Equal(t, before.Torn, after.Torn)

		twice := mustVerify(t, continued(t, resumed[:len(resumed)-30], "d"))
		assert.Equal(t, after.Records, twice.Records)
		assert.Len(t, twice.Torn, len(before.Torn)+1)
	}
}

func TestTamperingIsFound(t *testing.T) {
	whole := continued(t, "", "a", "b", "c")
	l := strings.SplitAfter(whole, "\n")
	torn := strings.SplitAfter(read(t, "testdata/v1.jsonl"), "\n")
	for name, c := range map[string]struct {
		content string
		line    int
	}{
		"edited":            {strings.Replace(whole, `"tool":"b"`, `"tool":"x"`, 1), 2},
		"first removed":     {l[1] + l[2], 1},
		"middle removed":    {l[0] + l[2], 2},
		"swapped":           {l[0] + l[2] + l[1], 2},
		"repeated":          {whole + l[2], 4},
		"spliced":           {torn[0] + l[1], 2},
		"made to look torn": {l[0] + l[1][:40] + "\n" + l[2], 2},
		"last line spoilt":  {l[0] + l[1] + l[2][:40] + "\n", 3},
		"text inserted":     {l[0] + "note\n" + l[1], 2},
		"member added":      {l[0] + strings.Replace(l[1], "}\n", `,"tool":"x"}`, 1), 2},
		"torn line edited":  {torn[0] + "{\n" + torn[2], 2},
		"torn line removed": {torn[0] + torn[2], 2},
		"another file":      {"hello", 1},
		"other JSON":        {"{\n  \"log\": {}\n}", 1},
		"endless line":      {l[0] + strings.Repeat("x", maxLineBytes+1), 2},
	} {
		_, err := Verify(strings.NewReader(c.content))
		broken, ok := errors.AsType[*BrokenError](err)
		require.True(t, ok, name)
		assert.Equal(t, c.line, broken.Line, name)
	}
	for i := range len(whole) - 1 {
		flipped := []byte(whole)
		flipped[i] ^= 1
		_, err := Verify(bytes.NewReader(flipped))
		assert.Error(t, err, "byte %d", i)
	}
}

func TestOpenRefuses(t *testing.T) {
	busy := logFile(t, "")
	mustOpen(t, busy)
	notes := logFile(t, "my notes\n")
	for want, path := range map[string]string{
		"another process":     busy,
		"not a regular file":  t.TempDir(),
		"move the file aside": notes,
		"upgrade seawall":     logFile(t, `{"version":2}`+"\n"),
		"absent":              filepath.Join(t.TempDir(), "absent", "log"),
	} {
		_, err := Open(path)
		assert.ErrorContains(t, err, want)
	}
	assert.Equal(t, "my notes\n", read(t, notes))
}

func TestConcurrentAndAwkwardRecords(t *testing.T) {
	path := logFile(t, "")
	l := mustOpen(t, path)
	records := []Record{
		{Arguments: []byte("{\n\"a\": \"\xff<\",\n\"hash\":\"x\"}")},
		{Arguments: []byte(`{"cut`)},
		{Arguments: []byte(strings.Repeat("[", 10000) + strings.Repeat("]", 10000))},
		{Arguments: []byte(`"` + strings.Repeat("x", maxArgumentBytes) + `"`)},
		{Tool: strings.Repeat("é", 1<<20), Origin: "a\nb\x1b[2J"},
	}
	var all sync.WaitGroup
	for _, r := range records {
		all.Go(func() { assert.NoError(t, errors.Join(l.Ready(), l.Append(r), l.Append(r))) })
	}
	all.Wait()
	content := read(t, path)
	assert.Equal(t, 2*len(records), mustVerify(t, content).Records)
	assert.Equal(t, 2*len(records), strings.Count(content, "\n"))
	assert.Equal(t, 6, strings.Count(content, "withheld"))
	assert.NotContains(t, content, "\x1b")
	if info, err := os.Stat(path); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	}
}

// fullDisk takes half of each write.
type fullDisk struct{ io.Writer }

func (d fullDisk) Write(p []byte) (int, error) {
	n, _ := d.Writer.Write(p[:len(p)/2])
	return n, errors.New("no space left")
}

func TestAFailedWriteStopsCallsAndLosesNothing(t *testing.T) {
	path := logFile(t, "")
	l := mustOpen(t, path)
	require.NoError(t, l.Append(Record{Tool: "a"}))
	l.out = fullDisk{l.file}
	assert.Error(t, l.Append(Record{Tool: "b"}))
	assert.EqualError(t, l.Ready(), "the audit log cannot be written: no space left")
	assert.Equal(t, 1, mustVerify(t, read(t, path)).Records)

	l.out = l.file
	require.NoError(t, l.Ready())
	require.NoError(t, l.Append(Record{Tool: "c"}))
	assert.Empty(t, mustVerify(t, read(t, path)).Torn)
	assert.Regexp(t, `(?s)"a".*"b".*"c"`, read(t, path))
}

func TestReadyNoticesTheFileGoing(t *testing.T) {
	for want, harm := range map[string]func(*Log) error{
		"moved or deleted": func(l *Log) error { return os.Remove(l.path) },
		"restart seawall":  func(l *Log) error { return os.Rename(logFile(t, ""), l.path) },
		"another program":  func(l *Log) error { return os.Truncate(l.path, 0) },
		"closed":           (*Log).Close,
	} {
		l := mustOpen(t, logFile(t, ""))
		require.NoError(t, l.Append(Record{}))
		require.NoError(t, harm(l))
		assert.ErrorContains(t, l.Ready(), want)
		for range maxBacklog + 1 {
			require.ErrorContains(t, l.Append(Record{}), want)
		}
		assert.Len(t, l.backlog, maxBacklog)
	}
}

func FuzzVerify(f *testing.F) {
	f.Add(read(f, "testdata/v1.jsonl"))
	f.Add("{\"vers\r")
	f.Fuzz(func(t *testing.T, content string) {
		before, err := readChain(strings.NewReader(content))
		if err != nil {
			return
		}
		file := bytes.NewBufferString(content)
		require.NoError(t, (&Log{chain: before, out: file}).write(Record{Tool: "next"}))
		assert.Equal(t, before.Records+1, mustVerify(t, file.String()).Records, "whatever verifies can be continued")
	})
}
