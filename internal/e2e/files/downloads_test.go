package files_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func TestEveryKindOfDownloadIsQuarantined(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	u := visit(agenttest.New(t, protocol.Config{BrowserPath: agenttest.FullBrowser(t)}))
	u.site.Handle("/link", attachment("../../link.txt", "link"))
	u.site.Handle("/post", attachment("post.txt", "post"))
	u.site.Handle("/popup", attachment("popup.txt", "popup"))
	u.Open(u.site.Page("/", `<a href="/link">link</a><form method="post" action="/post"><button>post</button></form>
		<button onclick="window.open('/popup')">popup</button><a href="data:text/plain,data" download="data.txt">data</a>
		<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['blob'])), download: 'blob.txt'}).click()">blob</button>`))
	for _, kind := range []string{"link", "post", "popup", "data", "blob"} {
		result := u.Click(kind)
		assert.Equal(t, kind+".txt", result.Get(`events.#(outcome=="saved").file`).Str, result.Raw)
		assert.Equal(t, kind, u.read(kind+".txt"))
	}
	assert.JSONEq(t, `{"name":"link.txt","size":4,"mime_type":"text/plain"}`, u.Call("browser_read_file", `{}`).Get("files.0").Raw)
	for _, name := range []string{"../link.txt", "/etc/passwd", "seawall.lock", "."} {
		u.Fail("not_found", "browser_read_file", `{"name":%q}`, name)
	}
	assert.NotContains(t, u.Heard(), temp)

	folders, _ := filepath.Glob(filepath.Join(temp, "seawall-files-*"))
	require.Len(t, folders, 1)
	info, err := os.Stat(folders[0])
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())
	u.Call("browser_session", `{"action":"close"}`)
	assert.NoDirExists(t, folders[0])
}

func TestAFileBelongsToItsSession(t *testing.T) {
	t.Parallel()
	name := visit(agenttest.Shared(t)).download("own.txt", "mine")
	other := agenttest.Shared(t)
	other.Fail("not_found", "browser_read_file", `{"name":%q}`, name)
	assert.JSONEq(t, `{"files":[]}`, other.Call("browser_read_file", `{}`).Raw)
}

func TestTheDownloadFolderIsStillUsedAndCanBeRead(t *testing.T) {
	t.Parallel()
	dir, secret := t.TempDir(), agenttest.Token()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "older.txt"), []byte("not this session's"), 0o600))
	u := visit(agenttest.New(t, protocol.Config{DownloadDir: dir}))
	assert.Equal(t, "API_TOKEN=[REDACTED]", u.read(u.download("app.env", "API_TOKEN="+secret)))
	raw, err := os.ReadFile(filepath.Join(dir, "app.env"))
	require.NoError(t, err)
	assert.Equal(t, "API_TOKEN="+secret, string(raw))
	u.Fail("not_found", "browser_read_file", `{"name":"older.txt"}`)
}

func TestAFileWithASecretIsUploadedOnlyToItsOwnSite(t *testing.T) {
	t.Parallel()
	u, secret := visit(agenttest.New(t, protocol.Config{UploadDir: t.TempDir()})), agenttest.Token()
	u.site.Handle("/take", func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("f")
		if assert.NoError(t, err) {
			size, _ := io.Copy(io.Discard, file)
			agenttest.Page(fmt.Sprintf("Got %s of %d bytes", header.Filename, size))(w, r)
		}
	})
	u.site.Page("/form", `<form method="post" action="/take" enctype="multipart/form-data"><input type="file" name="f"></form>`)
	u.download("prices.csv", "item,price\nrope,12\n")
	u.download("logins.csv", "user,password\nada,"+secret+"\n")
	u.download("logins.zip", zipOf(t, "a.env", "TOKEN="+secret))
	upload := func(origin, name string) agenttest.Result {
		u.Open(origin + "/form")
		return u.Try("browser_act", `{"steps":[{"type":"upload","selector":"input","paths":[%q]},{"type":"submit","selector":"form"}]}`, name)
	}
	upload(u.site.Other, "prices.csv")
	assert.Equal(t, "Got prices.csv of 19 bytes", u.Text())
	for _, name := range []string{"logins.csv", "logins.zip"} {
		assert.Equal(t, "blocked", upload(u.site.Other, name).Get("steps.0.error.code").Str)
		upload(u.site.URL, name)
		assert.Contains(t, u.Text(), "Got "+name)
	}
}
