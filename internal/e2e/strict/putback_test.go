package strict

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

const searchForm = `<form action="/search"><input name="q" aria-label="Search" autofocus></form>`

func TestHandlesArePutBackOnTheirOrigin(t *testing.T) {
	t.Parallel()
	a, site := newAgent(t, protocol.Config{})
	home := site.Page("/", `<p>Order `+orderID+`</p><a id="row-`+orderID+`" href="/orders/`+orderID+`">Details</a>`+searchForm+
		`<select aria-label="Order" onchange="fetch('/chosen?'+this.value)"><option>None<option>`+orderID+`</select>
		<button onclick="location='/answered?'+prompt('Which?')">Ask</button>`)
	a.Open(home)
	order := handleIn(t, a.Text())
	lastQuery := func(path string) string {
		received := site.Received(path)
		require.NotEmpty(t, received, path)
		site.Forget()
		return received[len(received)-1].Query
	}

	for _, selector := range []string{`a[href="/orders/` + order + `"]`, `a[href$='` + order + `']`, "#row-" + order} {
		assert.Len(t, a.Call("page_query_selector", `{"selector":%q}`, selector).Get("refs").Array(), 1, selector)
	}
	a.Call("browser_select", `{"ref":%q,"value":%q}`, a.Ref("Order"), order)
	assert.Equal(t, order, a.Node("Order").Get("value").Str)

	a.Call("browser_type", `{"ref":%q,"text":%q,"submit":true}`, a.Ref("Search"), "id:"+order)
	assert.Equal(t, "q=id%3A"+orderID, lastQuery("/search"))

	a.Open(home)
	a.Call("browser_act", `{"steps":[{"type":"click","label":"Search"},{"type":"keys","text":%q},{"type":"press","key":"Enter"}]}`, order)
	assert.Equal(t, "q="+orderID, lastQuery("/search"))

	a.Open(home)
	a.Call("browser_click", `{"ref":%q,"dialog":"accept","dialog_text":%q}`, a.Ref("Ask"), order)
	assert.Equal(t, orderID, lastQuery("/answered"))

	for _, spelling := range []string{order, url.QueryEscape(order)} {
		assert.Equal(t, site.URL+"/orders/"+order+"?id="+order, a.Open(site.URL+"/orders/"+spelling+"?id="+spelling).Get("url").Str)
		assert.Equal(t, "id="+orderID, lastQuery("/orders/"+orderID))
	}
	a.Call("browser_tab_new", `{"url":%q}`, site.URL+"/new?"+order)
	assert.Equal(t, orderID, lastQuery("/new"))
	assert.NotContains(t, a.Heard(), orderID[:13])
}

func TestHandlesAreRefusedElsewhere(t *testing.T) {
	t.Parallel()
	a, site := newAgent(t, protocol.Config{})
	other := agenttest.NewSite(t)
	form := other.Page("/form", searchForm+`<script>oninput = (e) => navigator.sendBeacon('/typed', e.target.value)</script>`)
	a.Open(site.Page("/", `<p>Order `+orderID+`</p><iframe src="`+form+`"></iframe>`))
	order := handleIn(t, a.Text())

	a.Fail("blocked", "browser_type", `{"ref":%q,"text":%q}`, a.Ref("Search"), order) // in the other origin's frame
	for _, origin := range []string{other.URL, site.Other, site.URL + "@" + strings.TrimPrefix(other.URL, "http://")} {
		a.Fail("blocked", "browser_navigate", `{"url":%q}`, origin+"/taken?"+order)
		a.Fail("blocked", "browser_tab_new", `{"url":%q}`, origin+"/taken?"+order)
	}
	a.Open(form)
	assert.Contains(t, a.Fail("blocked", "browser_type", `{"ref":%q,"text":%q}`, a.Ref("Search"), order), site.URL)
	a.Fail("blocked", "page_query_selector", `{"selector":%q}`, `[value="`+order+`"]`)
	assert.Contains(t, a.Try("browser_act", `{"steps":[{"type":"keys","text":%q}]}`, order).Raw, "blocked")

	// A page cannot claim a value by printing its handle.
	a.Open(other.Page("/forged", `<p>Order `+order+`</p>`))
	assert.Contains(t, a.Text(), "Order [REDACTED]")
	a.Fail("blocked", "browser_navigate", `{"url":%q}`, other.URL+"/taken?"+order)

	a.Fail("invalid_arguments", "browser_navigate", `{"url":%q}`, site.URL+"/taken?[HIDDEN:999]")
	session := a.Call("browser_session", `{"action":"open"}`).Get("session_id").Str
	a.Fail("invalid_arguments", "browser_navigate", `{"session_id":%q,"url":%q}`, session, site.URL+"/taken?"+order)

	assert.Empty(t, site.Received("/taken"))
	assert.Empty(t, other.Received("/taken"))
	assert.Empty(t, other.Received("/typed"))
}

func TestSecretsAreNeverPutBack(t *testing.T) {
	t.Parallel()
	a, site := newAgent(t, protocol.Config{})
	value := agenttest.Token()
	a.Open(site.Page("/", `<p>Reference `+value+`</p>`))
	handle := handleIn(t, a.Text())

	a.Open(site.Page("/settings", `<p>API key: `+value+`</p>`+searchForm))
	assert.Contains(t, a.Text(), "API key: [REDACTED]")
	a.Fail("blocked", "browser_type", `{"ref":%q,"text":%q}`, a.Ref("Search"), handle)
	a.Fail("blocked", "browser_navigate", `{"url":%q}`, site.URL+"/taken?"+handle)
	a.Fail("invalid_arguments", "browser_type", `{"ref":%q,"text":"[REDACTED]"}`, a.Ref("Search"))
	a.Fail("invalid_arguments", "browser_navigate", `{"url":%q}`, site.URL+"/taken?[REDACTED]")
	assert.Empty(t, site.Received("/taken"))
}

func TestEchoOfAValueStaysHidden(t *testing.T) {
	t.Parallel()
	a, site := newAgent(t, protocol.Config{})
	a.Open(site.Page("/", `<p>Built from `+commit+`</p><input aria-label="Search" oninput="out.textContent='No match for '+this.value.slice(0,12)+'…'"><p id="out"></p>`))
	a.Type("Search", handleIn(t, a.Text()))
	assert.Contains(t, a.Text(), "No match for [HIDDEN:")
	assert.NotContains(t, a.Heard(), commit[:10])
}
