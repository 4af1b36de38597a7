package act_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// These are the situations in which browser servers are known to fail their users.

func TestOldRefAfterASiblingIsInserted(t *testing.T) {
	b := start(t).show(`<ul><li>Pear <button onclick="log('pear')">Delete</button></ul>
		<button onclick="document.querySelector('ul').insertAdjacentHTML('afterbegin', '<li>Fig <button onclick=log(1)>Delete</button>')">Add</button>`)
	pear := b.Ref("Delete")
	b.Click("Add")
	assert.NotEqual(t, pear, b.Ref("Delete"))
	b.Call("browser_click", `{"ref":%q}`, pear)
	assert.Equal(t, "[pear]", b.log())
}

func TestRefAfterNavigation(t *testing.T) {
	b := start(t).show(`<button onclick="log('pay')">Pay</button>`)
	for _, origin := range []string{b.site.URL, b.site.Other, b.site.URL} {
		old := b.Ref("Pay")
		b.Open(origin)
		assert.NotEqual(t, old, b.Ref("Pay"))
		assert.Contains(t, b.Fail("stale_ref", "browser_click", `{"ref":%q}`, old), "snapshot")
		b.Fail("stale_ref", "browser_page_content", `{"ref":%q}`, old)
		assert.Empty(t, b.log())
	}
}

func TestDialogASecondAfterTheClick(t *testing.T) {
	b := start(t).show(`<button onclick="setTimeout(() => log('said ' + confirm('Really?')), 1000)">Remove</button>`)
	b.Click("Remove")
	b.Call("browser_wait", `{"text":"said false"}`)
	assert.Equal(t, "dismissed", b.Call("browser_observe", `{"kinds":["dialog"]}`).Get(`events.#(text=="Really?").outcome`).Str)

	b.Call("browser_click", `{"ref":%q,"dialog":"accept"}`, b.Ref("Remove"))
	b.Call("browser_wait", `{"text":"[said false][said true]"}`)

	result := b.do(`{"type":"click","label":"Remove","dialog":"accept"},{"type":"wait","text":"[said true][said true]"}`)
	assert.Equal(t, "accepted", result.Get("events.@reverse.0.outcome").Str)
}

const opensPopup = `<button onclick="open('%s', '_blank', 'width=400,height=400')">Sign in</button>
	<script>onmessage = async (e) => log(await (await fetch("/me")).text() + e.data)</script>`

func withPopup(t *testing.T, popup string) bench {
	b := start(t)
	b.site.Page("/popup", popup)
	b.site.Handle("/me", slowly(agenttest.Reply("text/plain", "Welcome ")))
	return b.show(strings.Replace(opensPopup, "%s", b.site.Other+"/popup", 1))
}

const asksForName = `<label>User <input id="u"></label><button onclick="opener.postMessage(u.value, '*'); window.close()">Allow</button>`

func TestSignInPopupThatClosesItself(t *testing.T) {
	b := withPopup(t, asksForName)
	popup := b.Click("Sign in").Get(`events.#(kind=="popup")`)
	assert.True(t, popup.Get("active").Bool())
	assert.Equal(t, b.site.Other+"/popup", popup.Get("url").Str)
	b.Type("User", "ada")
	b.Click("Allow")
	b.Call("browser_wait", `{"text":"Welcome ada"}`)
	assert.Len(t, b.Call("browser_tab_list", `{}`).Get("tabs").Array(), 1)
}

func TestStepsFollowAPopupAndComeBack(t *testing.T) {
	b := withPopup(t, asksForName)
	result := b.do(`{"type":"click","label":"Sign in"},{"type":"fill","label":"User","text":"ada"},{"type":"click","label":"Allow"},{"type":"wait","text":"Welcome"}`)
	assert.Equal(t, []string{"[Welcome ada]"}, names(result.Get("changes.added")))
}

func TestWaitOutlivesAPopup(t *testing.T) {
	b := withPopup(t, `<script>setTimeout(() => { opener.postMessage("bob", "*"); window.close() }, 1200)</script>`)
	b.Click("Sign in")
	b.Call("browser_wait", `{"text":"Welcome bob"}`)
}

func TestButtonInACrossSiteFrameInAShadowRoot(t *testing.T) {
	for _, mode := range []string{"open", "closed"} {
		t.Run(mode, func(t *testing.T) {
			b := start(t)
			b.site.Page("/frame", `<div style="height:900px"></div><label>Note <input id="n"></label>
				<button onclick="fetch('/paid', {method: 'POST', body: n.value + event.isTrusted})">Pay</button>`)
			b.show(`<div style="height:2000px"></div><div><template shadowrootmode="` + mode + `">
				<iframe title="Till" style="margin-left:200px;border:9px solid;padding:7px" src="` + b.site.Other + `/frame"></iframe></template></div>`)
			assert.Equal(t, []string{"Note", "Pay"}, names(b.Node("Till").Get("children")))
			b.Type("Note", "tea ")
			b.Click("Pay")
			require.Len(t, b.site.Received("/paid"), 1)
			assert.Equal(t, "tea true", b.site.Received("/paid")[0].Body)
		})
	}
}

func TestButtonUnderACookieBanner(t *testing.T) {
	b := start(t).show(`<button onclick="log('bought')">Buy</button>
		<div style="position:fixed;inset:0;background:#fff8" onclick="log('banner')">We use cookies <button onclick="event.stopPropagation();this.parentNode.remove()">Accept</button></div>`)
	assert.Contains(t, b.Fail("not_actionable", "browser_click", `{"ref":%q}`, b.Ref("Buy")), "We use cookies")
	b.do(`{"type":"click","label":"Accept"},{"type":"click","label":"Buy"}`)
	assert.Equal(t, "[bought]", b.log())
}

func TestButtonIsScrolledOutFromUnderABanner(t *testing.T) {
	b := start(t).show(`<div style="height:calc(100vh - 120px)"></div><button onclick="log('bought')">Buy</button><div style="height:100vh"></div>
		<div style="position:fixed;inset:40% 0 0;background:#fff">We use cookies</div>`)
	b.Click("Buy")
	assert.Equal(t, "[bought]", b.log())
}

func TestButtonThatIsEnabledLate(t *testing.T) {
	b := start(t).show(`<button onclick="setTimeout(() => go.disabled = false, 1000)">Start</button><button id="go" disabled onclick="log('went')">Go</button>`)
	b.do(`{"type":"click","label":"Start"},{"type":"click","label":"Go"}`)
	assert.Equal(t, "[went]", b.log())
}

func TestPageThatPollsForever(t *testing.T) {
	for name, script := range map[string]string{
		"on a timer":   `setInterval(() => fetch("/tick").then(r => r.text()), 50)`,
		"back to back": `(async () => { for (;;) await (await fetch("/slow")).text() })()`,
		"long poll":    `fetch("/hang"); new EventSource("/hang"); onclick = () => fetch("/hang")`,
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			b.site.Handle("/hang", agenttest.Hang)
			b.site.Handle("/slow", slowly(agenttest.Reply("text/plain", "none")))
			b.show(`<button onclick="log('done')">Go</button><script>` + script + `</script>`)
			assert.Equal(t, []string{"[done]"}, names(b.Click("Go").Get("changes.added")))
		})
	}
}

func TestResponseWhoseBodyIsNeverRead(t *testing.T) {
	b := start(t)
	b.site.Handle("/big", agenttest.Reply("application/json", `"`+strings.Repeat("word ", 600_000)+`"`))
	b.site.Handle("/endless", func(w http.ResponseWriter, r *http.Request) {
		agenttest.Reply("application/json", `{"items":[`)(w, r)
		_ = http.NewResponseController(w).Flush()
		agenttest.Hang(w, r)
	})
	b.show(`<button onclick="Promise.all([fetch('/big'), fetch('/endless')]).then(all => log((window.kept = all).map(r => r.status)))">Go</button>`)
	b.Call("browser_network_start_capture", `{"include_response_bodies":true}`)
	assert.Equal(t, []string{"[200,200]"}, names(b.Click("Go").Get("changes.added")))
	assert.EqualValues(t, 2, b.Call("browser_network_get_har", `{}`).Get("entry_count").Int())
}

func TestPageOf30000Pixels(t *testing.T) {
	b := start(t).show(`<button onclick="log('top')">Top</button><div style="height:30000px"></div><button onclick="log('end')">End</button>`)
	inView := func() []string {
		return names(b.Call("browser_accessibility_snapshot", `{"viewport_only":true}`).Get("tree"))
	}
	assert.Equal(t, []string{"Top"}, inView())
	b.Click("End")
	assert.Equal(t, []string{"End"}, inView())
	b.Click("Top")
	assert.Equal(t, "[end][top]", b.log())
}

func Test400NestedElements(t *testing.T) {
	b := start(t).show(strings.Repeat("<div>", 400) + `<p>The very bottom</p><label>Depth <input></label><button onclick="log('deep')">Dig</button>`)
	b.Type("Depth", "400")
	b.do(`{"type":"click","selector":"div div button"}`)
	assert.Equal(t, "[deep]", b.log())
	for _, view := range []string{`{}`, `{"reader":true}`, `{"format":"text"}`, `{"format":"html"}`} {
		assert.Contains(t, b.Call("browser_page_content", "%s", view).Get("content").Str, "The very bottom", view)
	}
	assert.EqualValues(t, 1, b.Call("browser_search_in_page", `{"pattern":"very bottom"}`).Get("total_matches").Int())
}
