// Package editors_test drives real editors, lists and input masks from npm through the tools.
// Each is judged by the library's own value, which its page posts to the test's server.
package editors_test

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

const libraries = "testdata/libraries"

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "2")
	agenttest.Main(m)
}

// user is an agent on a page that shows one library.
type user struct {
	*agenttest.Agent
	site *agenttest.Site
}

// open shows one of the pages, whose name may end in a query, with the text or markup that its editor starts with.
func open(t *testing.T, page, initial string) user {
	t.Helper()
	require.DirExists(t, filepath.Join(libraries, "dist"), "run make fixtures")
	name, query, _ := strings.Cut(page, "?")
	body, err := os.ReadFile(filepath.Join(libraries, "pages", name+".html"))
	require.NoError(t, err)
	u := user{agenttest.Shared(t), agenttest.NewSite(t)}
	files := http.FileServer(http.Dir(libraries))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path.Ext(r.URL.Path) == "" {
			u.site.ServeHTTP(w, r)
		} else {
			files.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	// The text is spelled backwards, or the firewall would learn its secrets from the script.
	start := `<script src="/pages/harness.js"></script><script>window.initial = [...` + agenttest.Q(reversed(initial)) + `].reverse().join("")</script>`
	u.site.Page("/", start+string(body))
	u.Open(server.URL + "/?" + query)
	u.Call("browser_wait", `{"selector":"body > button","timeout_ms":25000}`)
	return u
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

// do runs steps, all of which must succeed.
func (u user) do(steps string, args ...any) agenttest.Result {
	u.T.Helper()
	return u.Call("browser_act", `{"steps":[`+steps+`]}`, args...)
}

// refused runs a step that must fail with the code, and returns its message.
func (u user) refused(code, step string, args ...any) string {
	u.T.Helper()
	result := u.Try("browser_act", `{"steps":[`+step+`]}`, args...)
	require.Equal(u.T, code, result.Get("steps.0.error.code").Str, result.Raw)
	return result.Get("steps.0.error.message").Str
}

// saved returns the library's own value.
func (u user) saved() string {
	u.T.Helper()
	u.site.Forget()
	u.do(`{"type":"click","label":"Save"}`)
	posts := u.site.Received("/saved")
	require.Len(u.T, posts, 1)
	return posts[0].Body
}
