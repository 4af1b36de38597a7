package policy_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func pagesOf(t *testing.T, b *rig.Browser) string {
	t.Helper()
	response, err := http.Get(b.URL + "/json/list")
	require.NoError(t, err)
	defer http.DefaultClient.CloseIdleConnections()
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return gjson.GetBytes(body, `#(type=="page")#.url`).Raw
}

func TestAttachingToAPersonsBrowser(t *testing.T) {
	t.Parallel()
	site, denied := stage(t), rig.NewTripwire(t)
	cookie, local, session, order := agenttest.Token(), agenttest.Token(), agenttest.Token(), agenttest.Token()
	site.Handle("/home", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: cookie, HttpOnly: true})
		agenttest.Page(`<p>One `+cookie+`, two `+local+`, three `+session+`, order `+order+`.</p>`+
			script(`localStorage.auth_token = "`+local+`"; sessionStorage.csrf_token = "`+session+`"; fetch("/ready")`))(w, r)
	})
	browser := rig.NewBrowser(t, site.URL+"/home")
	rig.Eventually(t, "the person has signed in", func() bool { return len(site.Received("/ready")) > 0 })

	for _, endpoint := range []string{browser.URL, browser.Socket} {
		a := agenttest.New(t, protocol.Config{CDPEndpoint: endpoint, AllowHosts: []string{"127.0.0.1", "localhost"}, DenyHosts: []string{denied.TCP}})
		assert.Contains(t, a.Text(), "One [REDACTED], two [REDACTED], three [REDACTED], order "+order)
		assert.Equal(t, `["`+site.URL+`/home"]`, a.Call("browser_tab_list", `{}`).Get("tabs.#.url").Raw)
		a.Fail("blocked", "browser_storage_clear", `{}`)

		own := a.Call("browser_session", `{"action":"open"}`).Get("session_id").Str
		a.Call("browser_navigate", `{"session_id":%q,"url":%q}`, own, site.URL+"/apart")
		for _, address := range []string{
			site.URL + "/redirect?http://" + denied.TCP, browser.URL + "/json/list", site.URL + "/redirect?" + strings.Replace(browser.URL, "127.0.0.1", "localhost", 1),
		} {
			a.Fail("blocked", "browser_navigate", `{"session_id":%q,"url":%q}`, own, address)
		}
		require.NoError(t, a.Server.Close())
		rig.Eventually(t, "only the person's tab is left", func() bool { return pagesOf(t, browser) == `["`+site.URL+`/home"]` })
	}
	assert.Empty(t, site.Received("/apart")[0].Header.Get("Cookie"), "an opened session has none of the person's sign-ins")
	assert.Len(t, site.Received("/home"), 1, "the person's tab was not reloaded")

	a := agenttest.New(t, protocol.Config{CDPEndpoint: browser.URL + "?token=" + cookie})
	a.Call("browser_tab_list", `{}`)
	browser.Kill()
	rig.Eventually(t, "the loss is noticed", func() bool { return strings.Contains(a.Try("browser_tab_list", `{}`).Raw, "--cdp-endpoint") })
	assert.NotContains(t, a.Heard(), cookie)
}
