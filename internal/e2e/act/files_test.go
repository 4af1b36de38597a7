package act_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestUpload(t *testing.T) {
	t.Parallel()
	dir, outside := t.TempDir(), t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	for path, text := range map[string]string{dir + "/a.txt": "alpha", dir + "/sub/b ü.txt": "beta", outside + "/private.txt": "private"} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	for link, target := range map[string]string{"in": dir + "/a.txt", "out": outside + "/private.txt", "door": outside} {
		require.NoError(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	b := bench{agenttest.New(t, protocol.Config{UploadDir: dir}), agenttest.NewSite(t)}
	const script = `<script>async function send(input) { await fetch("/up", {method: "POST", body: await Promise.all([...input.files].map(async f => f.name + "=" + await f.text()))}) }</script>`
	b.site.Page("/frame", script+`<label>Framed <input type="file" onchange="send(this)"></label>`)
	b.show(script + `<label>Plain <input type="file" multiple onchange="send(this)"></label><label>Styled <input type="file" hidden onchange="send(this)"></label>
		<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange() { send(this) }}).click()">Attach</button>
		<iframe src="` + b.site.Other + `/frame"></iframe>`)

	sent := func(label, paths, want string) {
		before := len(b.site.Received("/up"))
		b.do(`{"type":"upload","label":%q,"paths":[%s]}`, label, paths)
		rig.Eventually(t, "the site has the upload from "+label, func() bool { return len(b.site.Received("/up")) > before })
		assert.Equal(t, want, b.site.Received("/up")[before].Body)
	}
	sent("Plain", `"a.txt","sub/b ü.txt"`, "a.txt=alpha,b ü.txt=beta")
	sent("Styled", agenttest.Q(filepath.Join(dir, "a.txt")), "a.txt=alpha")
	sent("Attach", `"in"`, "a.txt=alpha")
	sent("Framed", `"sub/../a.txt"`, "a.txt=alpha")

	upload := func(path string) string {
		return `{"type":"upload","label":"Plain","paths":[` + agenttest.Q(path) + `]}`
	}
	for _, path := range []string{"out", "door/private.txt", "door/missing.txt", "../" + filepath.Base(outside) + "/private.txt", outside + "/private.txt", outside + "/missing.txt"} {
		assert.Contains(t, b.refused("blocked", upload(path)), "--upload-dir", path)
	}
	for _, path := range []string{"missing.txt", "sub"} {
		b.refused("invalid_arguments", upload(path))
	}
	b.refused("invalid_arguments", `{"type":"upload","label":"Styled","paths":["a.txt","in"]}`)
	assert.Len(t, b.site.Received("/up"), 4)
}

func attachment(name, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
		agenttest.Reply("application/octet-stream", body)(w, r)
	}
}

func TestDownloads(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	b := bench{agenttest.New(t, protocol.Config{DownloadDir: dir, BrowserPath: agenttest.FullBrowser(t)}), agenttest.NewSite(t)}
	token, tail := vendorToken()
	b.site.Handle("/report", attachment("report.csv", "a,b"))
	b.site.Handle("/slow", slowly(agenttest.Reply("text/plain", "late")))
	b.site.Handle("/odd", attachment("../../.bash rc", "odd"))
	b.site.Handle("/key", attachment(token+".txt", "key"))
	b.site.Handle("/huge", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "9000000000")
		attachment("huge.bin", string(make([]byte, 1<<16)))(w, r)
		agenttest.Hang(w, r)
	})
	b.show(`<a href="/report">Report</a><a href="/report" target="_blank">Again</a><a href="/odd">Odd</a><a href="/key">Key</a><a href="/huge">Huge</a><a href="/slow" download="slow.txt">Slow</a>
		<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt'}).click()">Export</button>`)
	for _, c := range []struct{ link, file, body string }{
		{"Report", "report.csv", "a,b"}, {"Again", "report-2.csv", "a,b"}, {"Odd", "bash_rc", "odd"}, {"Key", "[REDACTED].txt", "key"},
		{"Export", "made.txt", "made"}, {"Slow", "slow.txt", "late"},
	} {
		result := b.Click(c.link)
		assert.Equal(t, `["saved","`+c.file+`"]`, result.Get(`events.#(kind=="download").[outcome,file]`).Raw, result.Raw)
		saved, err := os.ReadFile(filepath.Join(dir, c.file))
		require.NoError(t, err)
		assert.Equal(t, c.body, string(saved))
	}
	assert.Contains(t, b.Click("Huge").Get(`events.#(kind=="download").outcome`).Str, "larger than 256 MiB")
	rig.Eventually(t, "six files are saved", func() bool { files, _ := os.ReadDir(dir); return len(files) == 6 })
	assert.Len(t, b.Call("browser_observe", `{"kinds":["download"]}`).Get("events").Array(), 7)
	assert.NotContains(t, b.Heard(), tail)
}

func TestUploadsAreOffByDefault(t *testing.T) {
	b := start(t)
	b.show(`<input type="file">`)
	assert.Contains(t, b.refused("blocked", `{"type":"upload","selector":"input","paths":["a.txt"]}`), "--upload-dir")
}

func TestDownloadFolderOverlapsNoOther(t *testing.T) {
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(dir, link))
	for _, config := range []protocol.Config{
		{DownloadDir: dir, UploadDir: dir}, {DownloadDir: filepath.Join(dir, "in"), UploadDir: link}, {DownloadDir: dir, OutputDir: filepath.Join(dir, "out")},
	} {
		_, err := protocol.New(config)
		assert.ErrorContains(t, err, "--download-dir")
	}
}
