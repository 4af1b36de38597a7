package policy_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestNavigationIsBlockedAndSaysSo(t *testing.T) {
	t.Parallel()
	site, denied := stage(t), rig.NewTripwire(t)
	away := "http://" + denied.TCP
	a := agenttest.New(t, protocol.Config{AllowHosts: []string{rig.Host(site.URL)}})
	for _, address := range []string{
		away, "https://" + denied.TCP, site.Other, site.URL + "/redirect?" + away, site.URL + "/redirect?/redirect?" + away,
		"http://" + rig.Host(site.URL) + "@" + denied.TCP, strings.Replace(away, "127.0.0.1", "0x7f.1", 1),
	} {
		assert.Contains(t, a.Fail("blocked", "browser_navigate", `{"url":%q}`, address), "not on the allow list", address)
	}
	a.Fail("blocked", "browser_tab_new", `{"url":%q}`, away)

	for name, control := range map[string]string{
		"link":    `<a href="AWAY">Go</a>`,
		"form":    `<form method=post action="AWAY"><button>Go</button></form>`,
		"script":  `<button onclick="location = 'AWAY'">Go</button>`,
		"popup":   `<button onclick="window.open('AWAY')">Go</button>`,
		"new-tab": `<a target=_blank href="AWAY">Go</a>`,
		"ping":    `<a href="#" ping="AWAY">Go</a>`,
		"refresh": `<a href="/refresh">Go</a>`,
	} {
		site.Page("/refresh", `<meta http-equiv=refresh content="0;url=`+away+`/refresh">`)
		a.Open(site.Page("/", strings.ReplaceAll(control, "AWAY", away+"/"+name)))
		result := a.Click("Go")
		if name == "link" || name == "form" || name == "script" {
			assert.Equal(t, away+"/"+name, result.Get(`events.#(kind=="blocked").url`).Str, result.Raw)
		}
		if name == "popup" || name == "new-tab" {
			assert.Contains(t, result.Raw, `"blocked"`)
			continue
		}
		awaitBlocked(a, denied.TCP+"/"+name)
	}
	assert.Zero(t, denied.Connections.Load())
}

func TestDenyWinsAndAFailureIsNotARefusal(t *testing.T) {
	t.Parallel()
	site, denied, mute := stage(t), rig.NewTripwire(t), rig.NewTripwire(t)
	a := agenttest.New(t, protocol.Config{AllowHosts: []string{"127.0.0.1", "localhost"}, DenyHosts: []string{denied.TCP}})
	for _, host := range []string{denied.TCP, strings.Replace(denied.TCP, "127.0.0.1", "localhost", 1)} {
		assert.Contains(t, a.Fail("blocked", "browser_navigate", `{"url":%q}`, site.URL+"/redirect?http://"+host), "deny list")
	}
	a.Fail("navigation_failed", "browser_navigate", `{"url":"http://%s"}`, mute.TCP)
	assert.Zero(t, denied.Connections.Load())
}

func TestTheBrowsersOwnRequestsAreNotShown(t *testing.T) {
	t.Parallel()
	site := agenttest.NewSite(t)
	a := agenttest.New(t, protocol.Config{AllowHosts: []string{rig.Host(site.URL)}})
	a.Call("browser_network_start_capture", `{}`)
	a.Open(site.Page("/", `<form method=post><input name=email aria-label=Email><input type=password aria-label=Password><button>Go</button></form>`))
	a.Type("Password", agenttest.Token())
	a.Click("Go")
	a.Call("browser_wait", `{"ms":2000}`)
	events := a.Call("browser_observe", `{}`).Get("events").Array()
	require.NotEmpty(t, events)
	for _, event := range events {
		assert.NotEqual(t, "blocked", event.Get("kind").Str, event.Raw)
	}
	assert.Equal(t, `["`+site.URL+`/","`+site.URL+`/"]`, a.Call("browser_network_get_har", `{}`).Get("har.log.entries.#.request.url").Raw)
}

func TestUpstreamProxies(t *testing.T) {
	t.Parallel()
	site, denied, password := stage(t), rig.NewTripwire(t), "p@ss "+agenttest.Token()
	site.Handle("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			_ = conn.CloseNow()
		}
	})
	secure := httptest.NewUnstartedServer(agenttest.Page("Hello"))
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	usual, named := rig.NewProxy(t, password, site.URL, secure.URL), rig.NewProxy(t, "", site.URL)
	a := agenttest.New(t, protocol.Config{
		AllowHosts: []string{rig.Host(site.URL), rig.Host(secure.URL)}, Proxy: usual.URL,
		Proxies: map[string]string{"eu": named.URL, "stale": strings.Replace(usual.URL, "p%40ss", "old", 1)},
	})
	host := rig.Host(site.URL)
	attempt(a, site, script(`new WebSocket("ws://HOST/socket").onopen = done`), host)
	assert.Subset(t, usual.Asked(), []string{"GET " + host + "/", "CONNECT " + host})
	assert.Empty(t, site.Received("/")[0].Header.Get("Proxy-Authorization"))
	// The browser sees the site's own certificate, so the tunnel was not opened.
	assert.Contains(t, a.Fail("navigation_failed", "browser_navigate", `{"url":%q}`, secure.URL), "CERT_AUTHORITY_INVALID")
	for _, scheme := range []string{"http://", "https://"} {
		a.Fail("blocked", "browser_navigate", `{"url":%q}`, site.URL+"/redirect?"+scheme+denied.TCP)
	}
	assert.NotContains(t, strings.Join(usual.Asked(), " "), denied.TCP)
	a.Open(site.Page("/echo", "<p>The proxy takes "+password+" from ada."))
	assert.Contains(t, a.Text(), "The proxy takes [REDACTED] from ada.")

	open := func(proxy string) string {
		return a.Call("browser_session", `{"action":"open","proxy":%q}`, proxy).Get("session_id").Str
	}
	a.Call("browser_navigate", `{"session_id":%q,"url":%q}`, open("eu"), site.Page("/eu", "Hello"))
	assert.Equal(t, []string{"GET " + host + "/eu"}, named.Asked())
	assert.NotContains(t, usual.Asked(), "GET "+host+"/eu")
	assert.Contains(t, a.Fail("navigation_failed", "browser_navigate", `{"session_id":%q,"url":%q}`, open("stale"), site.URL), "proxy")
	a.Fail("invalid_arguments", "browser_session", `{"action":"open","proxy":%q}`, named.URL)
	assert.NotContains(t, a.Heard(), password[5:])
}
