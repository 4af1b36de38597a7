package content_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

const search = "browser_search_in_page"

func TestSearch(t *testing.T) {
	secret := agenttest.Token()
	a, _ := show(t, `<p>Order <b>A</b>-17 has shipped</p><button>Cancel order A-18</button><p hidden>Order A-19</p><iframe srcdoc="order A-20"></iframe>
		<input type="password" value="`+secret+`"><p>Echo `+secret+`</p>`)
	found := a.Call(search, `{"pattern":"order a-\\d+"}`)
	assert.Equal(t, `["Order A-17","order A-18","order A-20"]`, found.Get("matches.#.text").Raw)
	assert.Contains(t, found.Get("matches.0.context").Str, "has shipped")
	assert.Equal(t, a.Ref("Cancel order A-18"), found.Get("matches.1.ref").Str)
	assert.Equal(t, `[1,2]`, a.Call(search, `{"pattern":"order","case_sensitive":true,"max_matches":1}`).Get("[matches.#,total_matches]").Raw)
	assert.Equal(t, `{"matches":[],"total_matches":0}`, a.Call(search, `{"pattern":"Echo %s"}`, secret[:3]).Raw)
	assert.EqualValues(t, 1, a.Call(search, `{"pattern":"Echo"}`).Get("total_matches").Int())
	for _, pattern := range []string{"(zebra", "(?=zebra)", `(zebra)\1`} {
		message := a.Fail("invalid_arguments", search, `{"pattern":%q}`, pattern)
		assert.Contains(t, message, "RE2")
		assert.NotContains(t, message, "zebra")
	}
}

func TestWait(t *testing.T) {
	a, _ := show(t, `<p id="spin">Loading</p><button onclick="setTimeout(() => spin.outerHTML = '<a href=/x>All   <b>done</b></a>', 400)">Load</button>
		<button onclick="setTimeout(() => location = '/orders/7/view', 400)">Leave</button>`)
	assert.Contains(t, a.Fail("timeout", "browser_wait", `{"text":"All done","timeout_ms":100}`), "did not appear")
	assert.Contains(t, a.Fail("timeout", "browser_wait", `{"selector":"#spin","state":"hidden","timeout_ms":100}`), "did not go away")
	a.Click("Load")
	came := a.Call("browser_wait", `{"text":"all done"}`)
	assert.Equal(t, a.Ref("All done"), came.Get("ref").Str)
	assert.Less(t, len(came.Raw), 60)
	assert.Equal(t, came.Get("ref").Str, a.Call("browser_wait", `{"selector":"a[href]"}`).Get("ref").Str)
	a.Call("browser_wait", `{"selector":"#spin","text":"Loading","state":"hidden"}`)
	a.Click("Leave")
	a.Call("browser_wait", `{"url":"/orders/*/view"}`)
	a.Fail("timeout", "browser_wait", `{"url":"/orders","state":"hidden","timeout_ms":0}`)
	assert.GreaterOrEqual(t, a.Call("browser_wait", `{"ms":120}`).Get("waited_ms").Int(), int64(120))
	for _, bad := range []string{`{}`, `{"selector":"a["}`, `{"ms":60000}`} {
		a.Fail("invalid_arguments", "browser_wait", "%s", bad)
	}
}

func TestObserve(t *testing.T) {
	a, site := show(t, `<button onclick="console.warn('low', {stock: 3}); alert('Hi'); fetch('/missing'); fetch('/cut').catch(() => {}); Promise.reject(new Error('unkept')); null.x">Go</button>
		<a href="/other" target="_blank">Open</a><button onclick="for (let i = 0; i < 1000; i++) console.log('line ' + i)">Flood</button>`)
	site.Handle("/missing", http.NotFound)
	site.Handle("/cut", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	open := a.Ref("Open")
	a.Click("Go")
	events := a.Call("browser_observe", `{}`).Get("events")
	assert.Equal(t, `["warning","low {\"stock\":3}"]`, events.Get(`#(kind=="console").[type,text]`).Raw)
	assert.Regexp(t, "TypeError.*unkept", events.Get(`#(kind=="error")#.text`).Raw)
	assert.EqualValues(t, 404, events.Get(`#(url%"*/missing").status`).Int())
	assert.NotEmpty(t, events.Get(`#(url%"*/missing").failed`).Str)
	assert.Contains(t, events.Get(`#(url%"*/cut").failed`).Str, "net::ERR")
	assert.False(t, events.Get(`#(type=="document").failed`).Exists())

	a.Click("Flood")
	a.Call("browser_click", `{"ref":%q}`, open)
	latest := a.Call("browser_observe", `{"kinds":["console"],"limit":1000}`)
	assert.Equal(t, `[200,"line 999",true]`, latest.Get("[events.#,events.199.text,truncated]").Raw)
	assert.Equal(t, `["dialog","popup"]`, a.Call("browser_observe", `{"kinds":["dialog","popup"]}`).Get("events.#.kind").Raw, "a flood of one kind loses no other")
}
