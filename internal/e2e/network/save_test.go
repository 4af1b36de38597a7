package network

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/har"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/harfile/hartest"
	"github.com/seawall/seawall/protocol"
)

func names(t *testing.T, dir string) (all []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		all = append(all, entry.Name())
	}
	return all
}

func TestSavingIsOffByDefault(t *testing.T) {
	t.Parallel()
	r := record(agenttest.Shared(t), `{}`)
	assert.Contains(t, r.Fail("blocked", "browser_network_get_har", `{"save_as":"a"}`), "--output-dir")
}

func TestSaveAs(t *testing.T) {
	t.Parallel()
	out, secret := filepath.Join(t.TempDir(), "out"), agenttest.Token()
	r := record(agenttest.New(t, protocol.Config{OutputDir: out, Firewall: firewall.Policy{PersonalData: true}}), withBodies)
	r.site.Handle("/orders", agenttest.Reply("application/json", `{"order":"blue-17","from":"203.0.113.9"}`))
	r.run(`await get('/orders',{headers:{authorization:'Bearer ` + secret + `'}});await get('/profile',{method:'POST',body:'name=ada&password=quiet+walnut'})`)
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(out, name))
		require.NoError(t, err)
		return data
	}

	t.Run("writes three files that verify", func(t *testing.T) {
		result := r.Call("browser_network_get_har", `{"save_as":"run.har","url_contains":"/orders"}`)
		assert.JSONEq(t, `{"har":"run.har","report":"run.report.html","manifest":"run.manifest.json"}`, result.Get("saved").Raw)
		assert.NotContains(t, result.Raw, "203.0.113.9")
		require.Equal(t, []string{"run.har", "run.manifest.json", "run.report.html"}, names(t, out))
		for _, name := range names(t, out) {
			for _, private := range []string{secret, "walnut", "203.0.113.9"} {
				assert.NotContains(t, string(read(name)), private, name)
			}
		}
		hartest.Validate(t, read("run.har"))
		assert.Contains(t, string(read("run.har")), "name=ada&password=[REDACTED]", "the file holds the whole capture")
		_, err := har.Verify(t.Context(), bytes.NewReader(read("run.har")), bytes.NewReader(read("run.manifest.json")))
		assert.NoError(t, err)
	})

	t.Run("replaces nothing", func(t *testing.T) {
		first := read("run.har")
		assert.Equal(t, "run-2.har", r.Call("browser_network_get_har", `{"save_as":"run"}`).Get("saved.har").Str)
		assert.Equal(t, first, read("run.har"))
	})

	t.Run("refuses bad names", func(t *testing.T) {
		for _, name := range []string{"../up", "a/b", `a\b`, filepath.Join(filepath.Dir(out), "x"), ".hidden", "..", "a\nb", "C:x", "a\x00", "x-" + secret} {
			r.Fail("invalid_arguments", "browser_network_get_har", `{"save_as":%s}`, agenttest.Q(name))
		}
		assert.Len(t, names(t, out), 6)
		assert.Equal(t, []string{"out"}, names(t, filepath.Dir(out)))
	})

	t.Run("the report's filter works", func(t *testing.T) {
		a := agenttest.Shared(t)
		a.Open(r.site.Handle("/report", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(read("run.report.html")) }))
		findings := func() string {
			ref := a.Call("page_query_selector", `{"selector":"#findings"}`).Get("refs.0.ref").Str
			return a.Call("browser_page_content", `{"format":"text","ref":%q}`, ref).Get("content").Str
		}
		assert.Contains(t, findings(), "/orders")
		assert.Contains(t, findings(), "/profile")
		a.Type("Filter findings", "profile password")
		assert.Regexp(t, `\d+ of \d+ findings match: profile password`, findings())
		assert.Contains(t, findings(), "/profile")
		assert.NotContains(t, findings(), "/orders")
		assert.Empty(t, a.Call("browser_observe", `{"kinds":["error"]}`).Get("events").Array())
	})

	t.Run("a folder that cannot be written loses nothing", func(t *testing.T) {
		require.NoError(t, os.RemoveAll(out))
		require.NoError(t, os.WriteFile(out, nil, 0o600)) // unlike a mode, this stops root too
		assert.Contains(t, r.Fail("unavailable", "browser_network_get_har", `{"save_as":"late"}`), "still there")
		require.NoError(t, os.Remove(out))
		require.NoError(t, os.Mkdir(out, 0o700))
		r.Call("browser_network_get_har", `{"save_as":"late"}`)
		assert.Contains(t, string(read("late.har")), "blue-17")
	})
}
