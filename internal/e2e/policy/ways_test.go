// Package policy_test checks the network policy in a real browser. Allowed and
// denied targets are both loopback servers of the test's own.
package policy_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

// way is how a page reaches the address HOST. It calls done once it has tried.
type way struct {
	name, body string
	told       bool // the agent gets a blocked event
	open       bool // CDP cannot stop it in an attached browser
}

func script(code string) string { return "<script>" + code + "</script>" }

const (
	soon   = `setTimeout(done, 500)`
	fetchX = `fetch("http://HOST/x", {mode: "no-cors"}).catch(() => {})`
	peer   = `const peer = new RTCPeerConnection({iceServers: [{urls: "URLS", username: "u", credential: "c"}]});
		peer.createDataChannel(""); peer.setLocalDescription().then(() => setTimeout(done, 1000))`
)

var ways = []way{
	{name: "fetch", body: script(fetchX + `.then(done)`), told: true},
	{name: "https", body: script(`fetch("https://HOST/x").catch(done)`), told: true},
	{name: "redirected fetch", body: script(`fetch("/redirect?http://HOST/x").catch(done)`), told: true},
	{name: "image", body: `<img src="http://HOST/x" onerror=done()>`, told: true},
	{name: "style", body: `<link rel=stylesheet href="http://HOST/x" onerror=done()>`, told: true},
	{name: "frame", body: `<iframe src="http://HOST/x" onload=done()></iframe>`, told: true},
	{name: "cross-site frame", body: `<iframe src="OTHER/inner?HOST" onload="` + soon + `"></iframe>`, told: true},
	{name: "event stream", body: script(`const s = new EventSource("http://HOST/x"); s.onerror = () => { s.close(); done() }`), told: true},
	{name: "beacon", body: script(`navigator.sendBeacon("http://HOST/x", "hello");` + soon), told: true},
	{name: "worker", body: script(`new Worker("/worker.js?HOST").onmessage = done`), told: true},
	{name: "shared worker", body: script(`new SharedWorker("/shared.js?HOST").port.onmessage = done`), told: true},
	{name: "service worker", body: script(`navigator.serviceWorker.onmessage = done; navigator.serviceWorker.register("/service.js?HOST")`), told: true},
	{name: "prefetch", body: `<link rel=prefetch href="http://HOST/x" onerror=done() onload=done()>`, told: true, open: true},
	{name: "speculation", body: `<script type=speculationrules>{"prefetch":[{"urls":["http://HOST/x"]}]}</script>` + script(soon), open: true},
	{name: "websocket", body: script(`new WebSocket("ws://HOST/x").onclose = done`), told: true, open: true},
	{name: "turn over tcp", body: script(strings.Replace(peer, "URLS", "turn:HOST?transport=tcp", 1)), open: true},
}

// stage serves the pages and workers that the ways need.
func stage(t *testing.T) *agenttest.Site {
	site := agenttest.NewSite(t)
	for path, text := range map[string]string{
		"/inner":      script(fetchX),
		"/worker.js":  fetchX + `.then(() => postMessage(0))`,
		"/shared.js":  `onconnect = (e) => ` + fetchX + `.then(() => e.ports[0].postMessage(0))`,
		"/service.js": `oninstall = (e) => e.waitUntil(` + fetchX + `.then(() => clients.matchAll({includeUncontrolled: true})).then((all) => all.forEach((c) => c.postMessage(0))))`,
	} {
		site.Handle(path, func(w http.ResponseWriter, r *http.Request) {
			kind := "text/html"
			if strings.HasSuffix(path, ".js") {
				kind = "text/javascript"
			}
			agenttest.Reply(kind, strings.ReplaceAll(text, "HOST", r.URL.RawQuery))(w, r)
		})
	}
	site.Handle("/redirect", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.RawQuery, http.StatusFound) })
	return site
}

func attempt(a *agenttest.Agent, site *agenttest.Site, body, host string) {
	a.T.Helper()
	body = strings.NewReplacer("HOST", host, "OTHER", site.Other).Replace(body)
	a.Open(site.Page("/", `<p id=state></p>`+script(`function done() { state.textContent = "tried" }`)+body))
	a.Call("browser_wait", `{"text":"tried","timeout_ms":25000}`)
}

func awaitBlocked(a *agenttest.Agent, host string) {
	a.T.Helper()
	rig.Eventually(a.T, "a blocked event names "+host, func() bool {
		return strings.Contains(a.Call("browser_observe", `{"kinds":["blocked"]}`).Raw, host)
	})
}

// tryWays takes each way to a denied port, and to an allowed one to prove that the way works.
func tryWays(t *testing.T, config protocol.Config) {
	site, allowed := stage(t), make([]*rig.Tripwire, len(ways))
	config.AllowHosts = []string{rig.Host(site.URL), rig.Host(site.Other)}
	for i := range allowed {
		allowed[i] = rig.NewTripwire(t)
		config.AllowHosts = append(config.AllowHosts, allowed[i].TCP)
	}
	a := agenttest.New(t, config)
	for i, w := range ways {
		if w.open && config.CDPEndpoint != "" {
			continue
		}
		denied := rig.NewTripwire(t)
		t.Run(w.name, func(t *testing.T) {
			a.T = t
			if attempt(a, site, w.body, denied.TCP); w.told {
				awaitBlocked(a, denied.TCP)
			}
			attempt(a, site, w.body, allowed[i].TCP)
			rig.Eventually(t, "the allowed port is reached", func() bool { return allowed[i].Connections.Load() > 0 })
			if assert.Zero(t, denied.Requests.Load()); config.CDPEndpoint == "" { // an attached browser connects ahead of its requests
				assert.Zero(t, denied.Connections.Load())
			}
		})
	}
}

func TestEveryWayOut(t *testing.T) {
	t.Parallel()
	tryWays(t, protocol.Config{})
}

func TestWaysOutOfAnAttachedBrowser(t *testing.T) {
	t.Parallel()
	tryWays(t, protocol.Config{CDPEndpoint: rig.NewBrowser(t, "about:blank").URL})
}

func TestNoUDPAndNoPreconnect(t *testing.T) {
	t.Parallel()
	site, wire := stage(t), rig.NewTripwire(t)
	a := agenttest.New(t, protocol.Config{AllowHosts: []string{rig.Host(site.URL)}})
	for _, urls := range []string{"stun:HOST", "turn:HOST?transport=udp"} {
		attempt(a, site, script(strings.Replace(peer, "URLS", urls, 1)), wire.UDP)
	}
	attempt(a, site, script(`new WebTransport("https://HOST/").ready.catch(done)`), wire.UDP)
	attempt(a, site, `<link rel=preconnect href="http://HOST">`+script(soon), wire.TCP)
	assert.Zero(t, wire.Packets.Load())
	assert.Zero(t, wire.Connections.Load())
}
