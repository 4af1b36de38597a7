package serve_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
)

// gateway puts a browser behind a token, as a fleet does. Its refusal repeats the URL.
func gateway(t *testing.T, browser *rig.Browser, token string) string {
	target, err := url.Parse(browser.URL)
	require.NoError(t, err)
	forward := &httputil.ReverseProxy{Transport: &http.Transport{DisableKeepAlives: true}, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.URL.RawQuery = ""
	}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("token") != token {
			http.Error(w, "refused "+r.URL.String(), http.StatusUnauthorized)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestProviders(t *testing.T) {
	t.Parallel()
	d, site, token, stale := deploy(t), agenttest.NewSite(t), agenttest.Token(), agenttest.Token()
	first, second := rig.NewBrowser(t, "about:blank"), rig.NewBrowser(t, "about:blank")
	d.env = []string{"TOKEN=" + token, "STALE=" + stale}
	d.write("seawall.yaml", strings.NewReplacer("FIRST", first.Socket, "SECOND", gateway(t, second, token)).Replace(`version: 1
providers:
  - {name: backup, url: "SECOND?token=${TOKEN}", max_sessions: 5, priority: 3, network: unenforced}
  - {name: refusing, url: "SECOND?token=${STALE}", priority: 2, network: unenforced}
  - {name: primary, url: "FIRST?token=${TOKEN}", max_sessions: 1, priority: 1, network: unenforced}
`))
	ada, tied := d.keys("add", "ada"), d.keys("add", "tied", "--provider=primary")
	checkup, err := d.command("doctor", "--config=seawall.yaml").CombinedOutput()
	require.Error(t, err)
	assert.Regexp(t, `ok +provider: backup.*\nFIX +provider: refusing.*\nok +provider: primary`, string(checkup))

	d.serve("--keys=keys.json", "--config=seawall.yaml", "--audit-log=audit.jsonl", "--allow-host="+rig.Host(site.URL))
	status := func(c *client) string {
		return c.call("browser_session", `{"action":"status"}`).Get("providers.#.[name,healthy,sessions]").Raw
	}
	page := site.Page("/", "<h1>The fleet takes "+token+" today</h1>")
	visit := func(id string) {
		assert.Equal(t, "The fleet takes [REDACTED] today", ada.call("browser_navigate", `{"session_id":%q,"url":%q}`, id, page).Get("tree.0.name").Str)
	}
	one, two := ada.open(""), ada.open("")
	assert.Equal(t, "primary", one.Get("provider").Str)
	assert.Equal(t, "backup", two.Get("provider").Str, "the first is full, and the second refuses")
	assert.Equal(t, `[["backup",true,1],["refusing",false,0],["primary",true,1]]`, status(ada))

	queued := make(chan agenttest.Result)
	go func() { queued <- tied.try("browser_session", `{"action":"open"}`) }()
	ada.call("browser_session", `{"action":"close","session_id":%q}`, one.Get("session_id").Str)
	assert.Equal(t, "primary", (<-queued).Get("provider").Str, "a tied key waits for its own provider")
	assert.Equal(t, `[["primary",true,1]]`, status(tied))
	tied.call("browser_session", `{"action":"close"}`)

	moved, stays := ada.open("").Get("session_id").Str, two.Get("session_id").Str
	visit(moved)
	visit(stays)
	first.Kill()
	ada.fail("browser_gone", "browser_accessibility_snapshot", `{"session_id":%q}`, moved)
	visit(moved)
	assert.Equal(t, page, ada.call("browser_accessibility_snapshot", `{"session_id":%q}`, stays).Get("url").Str)
	assert.Equal(t, `[["backup",true,2],["refusing",false,0],["primary",false,0]]`, status(ada))
	tied.fail("browser_gone", "browser_navigate", `{"url":%q}`, page)

	require.NoError(t, d.stop())
	for _, untold := range []string{token, stale, rig.Host(first.URL)} {
		assert.NotContains(t, d.said()+d.read("audit.jsonl")+string(checkup)+ada.heard.String()+tied.heard.String(), untold)
	}
}
