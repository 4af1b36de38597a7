package extension_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestOnlySharedAndOwnTabsAreSeen(t *testing.T) {
	t.Parallel()
	site := agenttest.NewSite(t)
	cookie, local, session, record, order := agenttest.Token(), agenttest.Token(), agenttest.Token(), agenttest.Token(), agenttest.Token()
	d := newDesk(t, site.Handle("/mail", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: cookie, HttpOnly: true})
		agenttest.Page(`<script>document.title = "Private mail"</script><p>A `+cookie+`, b `+local+`, c `+session+`, d `+record+`, order `+order+`.</p><script>
			localStorage.auth_token = "`+local+`"; sessionStorage.csrf_token = "`+session+`";
			const open = indexedDB.open("app");
			open.onupgradeneeded = () => open.result.createObjectStore("auth").put({accessToken: "`+record+`"}, 1);
			open.onsuccess = () => document.body.append("Ready")</script>`)(w, r)
	}))
	mail := d.Find("/mail")
	mail.AwaitText("Ready")
	popup, a := d.Popup(), d.agent(protocol.Config{})

	a.Open(site.Page("/work", `<script>document.title = "Work"</script><a href="/more" target="_blank">More</a>`))
	site.Page("/more", `<script>document.title = "More"</script>`)
	a.Click("More")
	assert.Equal(t, `["Work","More"]`, tabsOf(a))
	assert.NotContains(t, a.Heard(), "mail")
	rig.Eventually(t, "the person's tab has the focus", func() bool {
		return popup.Eval(`chrome.tabs.query({active: true}).then(tabs => tabs[0].title)`).Str == "Private mail"
	})
	assert.Equal(t, `["seawall agent"]`, popup.Eval(`chrome.tabGroups.query({}).then(groups => groups.map(g => g.title))`).Raw)
	a.Call("browser_tab_close", `{"tab_id":"t2"}`)
	a.Call("browser_tab_close", `{"tab_id":"t1"}`)

	popup.Press("Share this tab")
	awaitTabs(a, "Private mail")
	assert.Contains(t, a.Text(), "A [REDACTED], b [REDACTED], c [REDACTED], d [REDACTED], order "+order)
	assert.NotEmpty(t, a.Call("browser_screenshot_full", `{}`).Image)
	a.Fail("blocked", "browser_storage_clear", `{}`)
	assert.Equal(t, local, mail.Eval(`localStorage.auth_token`).Str)
	assert.Len(t, site.Received("/mail"), 1, "the person's tab was not reloaded")

	popup.AwaitText("Shared by you")
	popup.Press("Stop sharing")
	popup.AwaitText("It sees none of your tabs.")
	assert.Equal(t, `[]`, tabsOf(a))
}

func TestDisconnectAndCancelEndAccess(t *testing.T) {
	t.Parallel()
	page := agenttest.NewSite(t).Page("/", `<script>document.title = "Work"</script>`)
	d := newDesk(t, "about:blank")
	popup, a := d.Popup(), d.agent(protocol.Config{})
	for _, end := range []func(){
		func() { popup.Press("Disconnect") },
		// A headless browser has no debugging bar, so this sends the event that its Cancel does.
		func() { d.Find("/worker.js").Eval(`chrome.debugger.onDetach.dispatch({}, "canceled_by_user")`) },
	} {
		a.Open(page)
		end()
		popup.AwaitText("Disconnected")
		assert.Contains(t, a.Fail("browser_gone", "browser_navigate", `{"url":%q}`, page), "offline")
		popup.Press("Connect")
		awaitTabs(a, `"tabs":[]`)
	}
}

func TestTwoAgentsHaveTheirOwnTabs(t *testing.T) {
	t.Parallel()
	site, d := agenttest.NewSite(t), newDesk(t, "about:blank")
	first, second := d.agent(protocol.Config{}), d.agent(protocol.Config{})
	first.Open(site.Page("/1", `<script>document.title = "One"</script><button onclick="this.append(' done')">Go</button>`))
	second.Open(site.Page("/2", `<script>document.title = "Two"</script><button onclick="this.append(' too')">Go</button>`))
	first.Click("Go")
	second.Click("Go")
	assert.Equal(t, `["One"] Go done`, tabsOf(first)+" "+first.Text())
	assert.Equal(t, `["Two"] Go too`, tabsOf(second)+" "+second.Text())

	opened := first.Call("browser_session", `{"action":"open"}`)
	assert.True(t, opened.Get("shared_sign_ins").Bool())
	assert.Equal(t, `[]`, first.Call("browser_tab_list", `{"session_id":%q}`, opened.Get("session_id").Str).Get("tabs").Raw)
}
