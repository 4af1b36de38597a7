package extension_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestThePolicyHoldsForTheAgentsTabsAlone(t *testing.T) {
	t.Parallel()
	site, denied := agenttest.NewSite(t), rig.NewTripwire(t)
	site.Handle("/sw.js", agenttest.Reply("text/javascript", `onactivate = () => clients.claim(); onfetch = e => e.respondWith(fetch(e.request))`))
	page := site.Page("/", `<script>
		const socket = url => new Promise(done => { new WebSocket(url).onerror = done });
		const reach = () => Promise.allSettled([fetch("http://`+denied.TCP+`", {mode: "no-cors"}), socket("ws://`+denied.TCP+`")]);
		navigator.serviceWorker.register("/sw.js");
		navigator.serviceWorker.ready.then(() => document.body.append("Ready"))</script>
		<button onclick="reach().then(() => this.after('Tried, with ' + typeof SharedWorker))">Try</button>`)
	d := newDesk(t, page+"?own")
	own := d.Find("?own")
	own.AwaitText("Ready")
	a := d.agent(protocol.Config{DenyHosts: []string{denied.TCP}})

	a.Fail("blocked", "browser_navigate", `{"url":"http://%s/"}`, denied.TCP)
	a.Open(page)
	a.Click("Try")
	a.Call("browser_wait", `{"text":"Tried, with undefined"}`)
	assert.Zero(t, denied.Requests.Load())

	own.Press("Try")
	own.AwaitText("Tried, with function")
	assert.GreaterOrEqual(t, denied.Requests.Load(), int64(2))
}

func TestAServiceWorkerDoesNotShowThePersonsRequests(t *testing.T) {
	t.Parallel()
	site := agenttest.NewSite(t)
	site.Handle("/sw.js", agenttest.Reply("text/javascript", `onactivate = () => clients.claim(); onfetch = e => { console.log(e.request.url); e.respondWith(fetch(e.request)) }`))
	page := site.Page("/", `<script>navigator.serviceWorker.register("/sw.js"); navigator.serviceWorker.oncontrollerchange = () => document.body.append("Ready")</script><p>Mail</p>`)
	d := newDesk(t, page+"?own")
	own := d.Find("?own")
	own.AwaitText("Ready")
	a := d.agent(protocol.Config{})
	a.Call("browser_network_start_capture", `{}`)
	a.Open(page + "?agent")
	own.Eval(`fetch("/private-letter").then(r => r.status)`)
	assert.Len(t, site.Received("/private-letter"), 1)
	assert.Contains(t, a.Call("browser_network_get_har", `{}`).Raw, "?agent")
	a.Call("browser_observe", `{}`)
	assert.NotContains(t, a.Heard(), "private-letter")
}
