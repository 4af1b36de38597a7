package serve_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestSessionsShareNothing(t *testing.T) {
	t.Parallel()
	site, typed := agenttest.NewSite(t), agenttest.Token()
	first, second := agenttest.Shared(t), agenttest.Shared(t)
	first.Call("browser_network_start_capture", `{}`)
	first.Open(site.Page("/first", `<input type=password aria-label=Password><script>document.cookie = "who=first"; localStorage.who = "first"</script>`))
	first.Type("Password", typed)

	echo := site.Page("/echo", `<p>`+typed+`</p><script>document.write("cookie:" + document.cookie + ", stored:" + localStorage.length)</script>`)
	second.Open(echo)
	assert.Contains(t, second.Text(), "cookie:, stored:0")
	assert.Contains(t, second.Text(), typed, "a marker would tell what another session typed")
	assert.Len(t, second.Call("browser_tab_list", `{}`).Get("tabs").Array(), 1)
	second.Fail("no_capture", "browser_network_get_har", `{}`)
	assert.NotContains(t, second.Call("browser_observe", `{}`).Raw, "/first")
	assert.EqualValues(t, 1, first.Call("browser_network_get_har", `{}`).Get("entry_count").Int())

	second.Call("browser_storage_clear", `{}`)
	first.Open(echo)
	assert.Contains(t, first.Text(), "stored:1")
	assert.NotContains(t, first.Text(), typed)
}

func TestASessionHasItsOwnIdentity(t *testing.T) {
	t.Parallel()
	site, a := agenttest.NewSite(t), agenttest.New(t, protocol.Config{Viewport: "900x700"})
	const facts = `[innerWidth + "x" + innerHeight, navigator.language, (1234.5).toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone, navigator.userAgent].join("|")`
	page := site.Page("/", `<h1 id=h></h1><a href="/popup" target=_blank>More</a><iframe src="`+site.Other+`/frame"></iframe><script>h.textContent = `+facts+`</script>`)
	site.Page("/frame", `<h1 id=h></h1><script>h.textContent = `+facts+`</script>`)
	site.Page("/popup", `<h1 id=h></h1><script>h.textContent = `+facts+`</script>`)
	open := func(arguments string) string {
		return a.Call("browser_session", `{"action":"open"%s}`, arguments).Get("session_id").Str
	}
	german := open(`,"viewport":"800x600","locale":"de-DE","timezone":"Asia/Tokyo","user_agent":"Harbor/1.0"`)
	shown := a.Open(page) // the only session needs no id
	const identity = "|de-DE|1.234,5|Asia/Tokyo|Harbor/1.0"
	assert.Equal(t, "800x600"+identity, shown.Get("tree.0.name").Str)
	assert.Contains(t, shown.Get("tree.2.children.0.name").Str, identity)
	a.Click("More")
	assert.Contains(t, a.Text(), identity)
	for _, path := range []string{"/", "/frame", "/popup"} {
		assert.Equal(t, "Harbor/1.0", site.Received(path)[0].Header.Get("User-Agent"), path)
		assert.Contains(t, site.Received(path)[0].Header.Get("Accept-Language"), "de-DE", path)
	}

	plain := open("")
	usual := a.Call("browser_navigate", `{"session_id":%q,"url":%q}`, plain, page).Get("tree.0.name").Str
	assert.Regexp(t, `^900x700\|.*Chrome`, usual)
	assert.NotContains(t, usual, "Tokyo")
	assert.Contains(t, a.Fail("invalid_arguments", "browser_tab_list", `{}`), "session_id")
	assert.Equal(t, `[2,1]`, a.Call("browser_session", `{"action":"list"}`).Get("sessions.#.tabs").Raw)

	a.Call("browser_session", `{"action":"close","session_id":%q}`, german)
	assert.Contains(t, a.Fail("no_such_session", "browser_tab_list", `{"session_id":%q}`, german), "closed")
	for _, bad := range []string{`"viewport":"wide"`, `"locale":"no such"`, `"timezone":"Mars/Olympus"`, `"user_agent":"a\r\nCookie: b"`, `"idle_minutes":31`, `"idle_minutes":0`} {
		a.Fail("invalid_arguments", "browser_session", `{"action":"open",%s}`, bad)
	}
	assert.Equal(t, plain, a.Call("browser_session", `{"action":"status"}`).Get("session_id").Str)
}

func TestTabsAreLimited(t *testing.T) {
	t.Parallel()
	a := agenttest.Shared(t)
	for range browser.MaxTabs {
		a.Call("browser_tab_new", `{}`)
	}
	a.Fail("limit", "browser_tab_new", `{}`)
	a.Call("browser_tab_close", `{"tab_id":"t1"}`)
	a.Call("browser_tab_new", `{}`)
}

func TestStorageOfSitesThatWereLeft(t *testing.T) {
	t.Parallel()
	site, a, value := agenttest.NewSite(t), agenttest.Shared(t), agenttest.Token()
	site.Handle("/store", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: value, HttpOnly: true})
		agenttest.Page(`<script>localStorage.cart = sessionStorage.draft = localStorage.dropped = "`+value+`"; delete localStorage.dropped;
			indexedDB.open("orders").onsuccess = (e) => { e.target.result.close(); document.documentElement.append("stored") }</script>`)(w, r)
	})
	site.Page("/count", `<script>indexedDB.databases().then((all) => document.documentElement.append("left ", localStorage.length, sessionStorage.length, all.length))</script>`)
	for _, origin := range []string{site.URL, site.Other} {
		a.Open(origin + "/store")
		a.Call("browser_wait", `{"text":"stored"}`)
	}
	listed := a.Call("browser_storage_list", `{}`)
	assert.Equal(t, `["127.0.0.1","localhost"]`, listed.Get(`cookies.#(name=="sid")#.domain`).Raw)
	assert.JSONEq(t, `[{"name":"cart","origin":"`+site.URL+`","area":"local"},{"name":"draft","origin":"`+site.URL+`","area":"session"},
		{"name":"cart","origin":"`+site.Other+`","area":"local"},{"name":"draft","origin":"`+site.Other+`","area":"session"}]`, listed.Get("items").Raw)
	assert.NotContains(t, listed.Raw, value)

	a.Open(site.Other + "/elsewhere")
	assert.True(t, a.Call("browser_storage_clear", `{}`).Get("cleared").Bool())
	assert.JSONEq(t, `{"cookies":[],"items":[]}`, a.Call("browser_storage_list", `{}`).Raw)
	assert.Equal(t, `[["t1","`+site.Other+`/elsewhere"]]`, a.Call("browser_tab_list", `{}`).Get("tabs.#.[id,url]").Raw)
	for _, origin := range []string{site.URL, site.Other} {
		a.Open(origin + "/count")
		rig.Eventually(t, "the page has counted", func() bool { return a.Text() != "" })
		assert.Contains(t, a.Text(), "left 000")
	}
	for _, r := range site.Received("/count") {
		assert.Empty(t, r.Header.Get("Cookie"))
	}
	a.Open(site.Page("/echo", "<p>It was "+value+" before."))
	assert.Contains(t, a.Text(), "It was [REDACTED] before.")
}
