package tabs_test

import (
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

func TestTabsOpenSelectAndClose(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	assert.Empty(t, a.Call("browser_tab_list", `{}`).Get("tabs").Array())
	one := a.Call("browser_tab_new", `{"url":%q}`, site.Page("/one", "<h1>One</h1>")).Get("tab")
	two := a.Call("browser_tab_new", `{"url":%q}`, site.Page("/two", "<h1>Two</h1>")).Get("tab")
	assert.Equal(t, "Test", one.Get("title").Str)
	assert.Equal(t, `[false,true]`, a.Call("browser_tab_list", `{}`).Get("tabs.#.active").Raw)
	assert.Equal(t, "One", a.Call("browser_accessibility_snapshot", `{"tab_id":%s}`, one.Get("id").Raw).Get("tree.0.name").Str)
	assert.Equal(t, "Two", a.Text())

	assert.True(t, a.Call("browser_tab_select", `{"tab_id":%s}`, one.Get("id").Raw).Get("tab.active").Bool())
	assert.Equal(t, "One", a.Text())
	assert.Equal(t, one.Get("id").Str, a.Call("browser_tab_close", `{"tab_id":%s}`, one.Get("id").Raw).Get("tab_id").Str)
	assert.Equal(t, "Two", a.Text())
	a.Fail("no_such_tab", "browser_tab_select", `{"tab_id":%s}`, one.Get("id").Raw)

	a.Call("browser_tab_close", `{"tab_id":%s}`, two.Get("id").Raw)
	assert.Equal(t, "about:blank", a.Call("browser_accessibility_snapshot", `{}`).Get("url").Str)
}

func TestHistory(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	token := agenttest.Token()
	first, second := site.Page("/first", "<h1>First</h1>"), site.Other+"/second"
	site.Page("/second", "<h1>Second</h1>")
	a.Open(first + "?page=2&access_token=" + token)
	a.Fail("navigation_failed", "browser_history", `{"action":"back"}`)
	a.Open(second)
	assert.Equal(t, second+"#part", a.Open(second+"#part").Get("final_url").Str)
	assert.Equal(t, second, a.Call("browser_history", `{"action":"back"}`).Get("final_url").Str)
	back := a.Call("browser_history", `{"action":"back"}`)
	assert.Equal(t, "First", back.Get("tree.0.name").Str)
	assert.EqualValues(t, 200, back.Get("http_status").Int())
	entries := a.Call("browser_history", `{"action":"list"}`).Get("entries")
	assert.Equal(t, first+"?page=2&access_token=[REDACTED]", entries.Get("#(current==true).url").Str)
	assert.Len(t, entries.Array(), 3)
	assert.Equal(t, "Second", a.Call("browser_history", `{"action":"forward"}`).Get("tree.0.name").Str)

	loads := len(site.Received("/second"))
	assert.False(t, a.Call("browser_history", `{"action":"reload","snapshot":false}`).Get("tree").Exists())
	assert.Len(t, site.Received("/second"), loads+1)
	assert.NotContains(t, a.Heard(), token)
}

func TestNavigationOutcomes(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	end := site.Page("/end", "<h1>End</h1>")
	status := func(code int, header, value string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(header, value)
			w.WriteHeader(code)
		}
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		status  int64
		ends    bool
	}{
		"redirect":        {status(302, "Location", end), 200, true},
		"script-redirect": {agenttest.Page(`<script>location.replace("` + end + `")</script>`), 200, true},
		"meta-redirect":   {agenttest.Page(`<meta http-equiv="refresh" content="0;url=` + end + `">`), 200, true},
		"not-found":       {http.NotFound, 404, false},
		"empty-error":     {status(500, "X-None", ""), 500, false},
		"basic-auth":      {status(401, "WWW-Authenticate", `Basic realm="x"`), 401, false},
		"json":            {agenttest.Reply("application/json", `{"a":1}`), 200, false},
	} {
		address := site.Handle("/"+name, c.handler)
		result := a.Open(address)
		if c.ends {
			address = end
		}
		assert.Equal(t, address, result.Get("final_url").Str, name)
		assert.Equal(t, c.status, result.Get("http_status").Int(), name)
	}
}

func TestNavigationWaitsForTheDataThatThePageFetches(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	site.Handle("/slow", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(200 * time.Millisecond)
		w.Header().Set("Content-Type", "application/json")
		w.(http.Flusher).Flush() // the headers come first, and the body late
		time.Sleep(300 * time.Millisecond)
		agenttest.Reply("text/plain", "Loaded")(w, r)
	})
	result := a.Open(site.Page("/", `<h1 id=h>Loading</h1><script>fetch("/slow").then(r => r.text()).then(t => h.textContent = t)</script>`))
	assert.Equal(t, "Loaded", result.Get("tree.0.name").Str)
}

func TestDeadHost(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	assert.Contains(t, a.Fail("navigation_failed", "browser_navigate", `{"url":"http://%s/private-path"}`, listener.Addr()), "refused")
	assert.NotContains(t, a.Heard(), "private-path")
	assert.Equal(t, "Alive", a.Open(site.Page("/", "<h1>Alive</h1>")).Get("tree.0.name").Str)
}

func TestPageThatNeverFinishesLoading(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	a.Open(site.Page("/before", "<h1>Before</h1>"))
	endless := site.Handle("/endless", func(w http.ResponseWriter, r *http.Request) {
		agenttest.Page("<h1>So far</h1><script>fetch('/parsed')</script>"+strings.Repeat(" ", 2048))(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	for _, c := range []struct{ url, lastRequest, text string }{{site.URL + "/silent", "/silent", "Before"}, {endless, "/parsed", "So far"}} {
		ctx := site.TimeoutOnRequest(c.lastRequest, agenttest.Hang)
		assert.Equal(t, "timeout", a.TryContext(ctx, "browser_navigate", `{"url":%q}`, c.url).Code())
		assert.Equal(t, c.text, a.Text())
	}
}

func TestOnlyWebAddressesOpen(t *testing.T) {
	t.Parallel()
	a := agenttest.New(t, protocol.Config{BrowserPath: "/no/such/browser"}) // a refusal needs none
	for code, addresses := range map[string][]string{
		"blocked":           {"file:///etc/hostname", "javascript:1", "data:text/html,hi", "chrome://version", "view-source:http://127.0.0.1/", "about:version", " FILE:///x"},
		"invalid_arguments": {"example.com", "localhost:3000", "127.0.0.1:80/x", "http://", "http://127.0.0.1/?token=[REDACTED]", "http://127.0.0.1/" + strings.Repeat("a", 8192)},
	} {
		for _, address := range addresses {
			a.Fail(code, "browser_navigate", `{"url":%q}`, address)
			a.Fail(code, "browser_tab_new", `{"url":%q}`, address)
		}
	}
	assert.Contains(t, a.Fail("browser_gone", "browser_navigate", `{"url":"about:blank"}`), "--browser")
}

func TestLeavingAcceptsBeforeUnload(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	clingy := site.Page("/", `<button>Touch</button><script>onbeforeunload = e => e.preventDefault()</script>`)
	a.Open(clingy)
	a.Click("Touch")
	left := a.Open(site.Page("/next", "<h1>Next</h1>"))
	assert.Equal(t, "Next", left.Get("tree.0.name").Str)
	assert.Equal(t, "accepted", left.Get(`events.#(type=="beforeunload").outcome`).Str)

	a.Open(clingy)
	a.Click("Touch")
	a.Call("browser_tab_close", `{"tab_id":"t1"}`)
	assert.Empty(t, a.Call("browser_tab_list", `{}`).Get("tabs").Array())
}

func TestPopupTakesAndReturnsControl(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	site.Handle("/popup", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(700 * time.Millisecond) // as a distant sign-in page does
		agenttest.Page(`<button onclick="window.close()">Done</button>`)(w, r)
	})
	a.Open(site.Page("/", `<h1>Opener</h1><button onclick="window.open('/popup')">Same site</button>
		<button onclick="window.open('`+site.Other+`/popup', '', 'popup')">Other site</button><a href="`+site.Other+`/popup" target="_blank">No opener</a>`))
	for _, name := range []string{"Same site", "Other site", "No opener"} {
		popup := a.Click(name).Get(`events.#(kind=="popup")`)
		assert.True(t, popup.Get("active").Bool(), name)
		assert.Contains(t, popup.Get("url").Str, "/popup", name)
		a.Click("Done")
		rig.Eventually(t, "the popup has closed: "+name, func() bool { return len(a.Call("browser_tab_list", `{}`).Get("tabs").Array()) == 1 })
		assert.Contains(t, a.Text(), "Opener", name)
	}
}

func TestBrowserStartsOnFirstUseWithNoPort(t *testing.T) {
	t.Parallel()
	browser, site := agenttest.Track(t), agenttest.NewSite(t)
	a := agenttest.New(t, protocol.Config{BrowserPath: browser.Path, StartURL: site.Page("/", "<h1>Start</h1>")})
	a.Call("browser_list_secrets", `{}`)
	assert.Empty(t, browser.Started())
	assert.Equal(t, "Start", a.Text())
	require.Len(t, browser.Started(), 1)
	command := browser.Processes()[browser.Started()[0]]
	assert.Contains(t, command, "--remote-debugging-pipe")
	assert.NotContains(t, command, "--remote-debugging-port")

	require.NoError(t, a.Server.Close())
	rig.Eventually(t, "the browser has exited", func() bool { return len(browser.Processes()) == 0 })
	_, rest, _ := strings.Cut(command, "--user-data-dir=")
	assert.NoDirExists(t, strings.Fields(rest)[0])
	a.Fail("unavailable", "browser_tab_list", `{}`)
}
