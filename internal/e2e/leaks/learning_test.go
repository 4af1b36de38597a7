package leaks

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

// source is a scene whose script passes a secret somewhere, and then shows it with no label.
func source(name, script string, routes ...string) scene {
	s := scene{name: name, steps: steps(waitFor("Served")), routes: map[string]string{},
		html: `<h1>{K}</h1><p id="o"></p><script>const v={JS},show=()=>{o.textContent='Served to '+v+' today'};` + script + `</script>`}
	for i := 0; i < len(routes); i += 2 {
		s.routes[routes[i]] = routes[i+1]
	}
	return s
}

const tokenReply = `application/json {"data":{"access_token":"{S}"}}`

func TestSources(t *testing.T) {
	t.Parallel()
	header := source("response header", `show()`)
	header.header = "X-Auth-Token: {S}"
	play(t, agenttest.Shared(t), []scene{
		header,
		source("cookie set by script", `document.cookie='visit='+v+';path={PATH}';show()`),
		source("JSON in a cookie", `document.cookie='app='+encodeURIComponent(JSON.stringify({token:v}))+';path={PATH}';show()`),
		source("JSON in a stored string", `localStorage['persist:root']=JSON.stringify({auth:JSON.stringify({accessToken:v})});show()`),
		source("local storage", `localStorage.authToken=v;show();localStorage.clear()`),
		source("JSON in session storage", `sessionStorage.setItem('app',JSON.stringify({user:{refresh_token:v}}));show()`),
		source("storage of another site's frame", `onmessage=show;document.write('<iframe src="{OTHER}f"></iframe>')`,
			"f", `<script>localStorage.token={JS};parent.postMessage(1,'*')</script>`),
		source("request header", `fetch('api',{headers:{'X-Api-Key':v}});show()`),
		source("Basic credentials", `fetch('api',{headers:{authorization:'Basic '+btoa('ada:'+v)}});show()`),
		source("request in a blob", `fetch('api',{method:'POST',body:new Blob([JSON.stringify({password:v})])}).then(show)`),
		source("beacon", `navigator.sendBeacon('api','token='+v);show()`),
		source("address that was replaced", `location.hash='access_token='+v;history.replaceState(null,'','.');show()`),
		source("synchronous request", `const x=new XMLHttpRequest;x.open('GET','api',false);x.send();show()`, "api", tokenReply),
		source("response read as a blob", `fetch('api').then(r=>r.blob()).then(show)`, "api", tokenReply),
		source("response read as a stream", `fetch('api').then(r=>r.body.getReader().read()).then(show)`, "api", tokenReply),
		source("configuration script", `document.head.append(Object.assign(document.createElement('script'),{src:'c.js',onload:show}))`,
			"c.js", `text/javascript window.config={apiKey:"{S}"}`),
		source("JSON module", `import('./c.json',{with:{type:'json'}}).then(show)`, "c.json", tokenReply),
		source("event stream", `const e=new EventSource('e');e.onmessage=()=>{e.close();show()}`, "e", "text/event-stream data: {\"token\":\"{S}\"}\n\n"),
		source("worker", `new Worker('w.js').onmessage=show`, "w.js", `text/javascript fetch('api').then(r=>r.json()).then(postMessage)`, "api", tokenReply),
		source("worker that is ended", `const w=new Worker('w.js');w.onmessage=()=>{w.terminate();show()}`,
			"w.js", `text/javascript fetch('api').then(r=>r.json()).then(postMessage)`, "api", tokenReply),
		source("shared worker", `new SharedWorker('w.js').port.onmessage=show`,
			"w.js", `text/javascript onconnect=e=>fetch('api').then(r=>r.json()).then(j=>e.ports[0].postMessage(j))`, "api", tokenReply),
		source("service worker", `navigator.serviceWorker.onmessage=show;navigator.serviceWorker.register('w.js');navigator.serviceWorker.ready.then(r=>r.active.postMessage(1))`,
			"w.js", `text/javascript onmessage=e=>fetch('api').then(r=>r.json()).then(j=>e.source.postMessage(j))`, "api", tokenReply),
		source("frame that is removed", `onmessage=()=>{f.remove();show()};document.write('<iframe id=f src="{OTHER}f"></iframe>')`,
			"f", `<script>fetch('api').then(r=>r.json()).then(j=>parent.postMessage(j,'*'))</script>`, "api", tokenReply),
		source("response just before a navigation", `fetch('api').then(r=>r.json()).then(()=>{location='{OTHER}next'})`,
			"api", tokenReply, "next", `<p>{K} Served to {S}</p>`),
	}, readPage)
}

func TestOpenStreamsAndSockets(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	streamed, pushed := agenttest.Token(), agenttest.Token()
	site.Handle("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/x-ndjson")
		fmt.Fprintf(w, "{\"token\":%q}\n", streamed)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	site.Handle("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			_ = conn.Write(r.Context(), websocket.MessageText, fmt.Appendf(nil, `42["hello",{"token":%q}]`, pushed))
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	})
	a.Open(site.Page("/", `<p id="a"></p><p id="b"></p><script>
		fetch('/stream').then(r=>(window.reader=r.body.getReader()).read()).then(p=>{a.textContent='Streamed '+JSON.parse(new TextDecoder().decode(p.value)).token});
		new WebSocket('ws://'+location.host+'/socket').onmessage=m=>{b.textContent='Pushed '+JSON.parse(m.data.slice(2))[1].token}</script>`))
	a.Call("browser_act", `{"steps":[{"type":"wait","text":"Streamed"},{"type":"wait","text":"Pushed"}]}`)
	assert.Equal(t, "Streamed [REDACTED]\nPushed [REDACTED]", a.Text())
	assertHidden(t, a.Heard(), streamed)
	assertHidden(t, a.Heard(), pushed)
}

func TestLearningOutlivesStorageButNotTheSession(t *testing.T) {
	agenttest.NotThroughExtension(t, "storage cannot be cleared")
	t.Parallel()
	a, site, secret := agenttest.Shared(t), agenttest.NewSite(t), agenttest.Token()
	site.Handle("/in", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Set-Cookie", "sid="+secret) })
	site.Page("/echo", "<p>Visit "+secret+" ended</p>")
	a.Open(site.URL + "/in")
	a.Call("browser_storage_clear", `{}`)
	a.Open(site.Other + "/echo")
	assert.Equal(t, "Visit [REDACTED] ended", a.Text())

	other := agenttest.Shared(t)
	other.Open(site.Other + "/echo")
	assert.Contains(t, other.Text(), secret, "another session has no way to test a guess against this one's secrets")
}

func TestHalfTypedPasswordIsNotKept(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	a.Open(site.Page("/", `<p>Our strawberry jam, by the jar</p><input type="password" aria-label="Password" onkeyup="o.textContent='Tried '+this.value"><p id="o"></p>`))
	a.Call("browser_act", `{"steps":[{"type":"keys","label":"Password","text":"strawberry jam 77"}]}`)
	assert.Equal(t, "Our strawberry jam, by the jar\n[REDACTED]\nTried [REDACTED]", a.Text())
}

func TestShortCodesStayOnTheirOrigin(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	a.Open(site.Page("/", `<label>PIN <input></label><p>Room 4821, part 148210</p>`))
	a.Type("PIN", "4821")
	assert.Contains(t, a.Text(), "Room [REDACTED], part 148210")
	a.Open(site.Other + "/")
	assert.Contains(t, a.Text(), "Room 4821, part 148210")
}

func TestFloodWithholdsOnlyItsOrigin(t *testing.T) {
	t.Parallel()
	a, site, password := agenttest.Shared(t), agenttest.NewSite(t), plainWords()
	var flood strings.Builder
	for i := range 50_100 {
		fmt.Fprintf(&flood, "token=Zq7x%dKp3w\n", i+100_000)
	}
	site.Handle("/tokens", agenttest.Reply("text/plain", flood.String()))
	site.Page("/flood", `<h1>Flooding</h1><script>console.log('Flooding');const x=new XMLHttpRequest;x.open('GET','/tokens',false);x.send()</script>`)
	a.Open(site.Page("/", `<label>Password <input type="password"></label>`))
	a.Type("Password", password)
	a.Call("browser_network_start_capture", `{"include_response_bodies":true}`)

	a.Fail("limit", "browser_navigate", `{"url":%q}`, site.Other+"/flood")
	for _, tool := range []string{"browser_page_content", "browser_accessibility_snapshot", "browser_screenshot_full"} {
		a.Fail("limit", tool, `{}`)
	}
	a.Call("browser_tab_list", `{}`)
	a.Call("browser_observe", `{}`)
	assert.Contains(t, a.Call("browser_network_get_har", `{}`).Get("har.log.entries.0.comment").Str, "Withheld by seawall: limit")
	assert.NotContains(t, a.Heard(), "Flooding")
	assert.NotContains(t, a.Heard(), "Zq7x")

	a.Open(site.Page("/after", `<p>Hello `+password+`</p>`))
	assert.Equal(t, "Hello [REDACTED]", a.Text())
}

// lockedBuffer is a log that the server writes while a test reads it.
type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

func TestPolicyAndSideDoors(t *testing.T) {
	t.Parallel()
	log, downloads := &lockedBuffer{}, t.TempDir()
	a := agenttest.New(t, protocol.Config{Log: log, LogLevel: "debug", DownloadDir: downloads, Firewall: firewall.Policy{
		PersonalData: true, SensitiveSelectors: []string{".salary"}, SensitiveKeys: []string{"member_no"},
		HarmlessKeys: []string{"continuation_token"}, Patterns: []string{`ACME-[0-9]{12}`},
	}})
	play(t, a, []scene{
		{name: "selector", html: `<p>{K} earns <span class="salary" title="{S} a year" data-value="{S}"><b>{S}</b> a year</span></p>`, secret: digits(5)},
		{name: "selector over a link and a picture", html: `<div class="salary"><a href="pay?sum={S}" aria-label="{S}"><img alt="{S}"></a><input value="{S}"></div>`, secret: digits(5)},
		{name: "key", html: `<label>Member no <input value="{S}"></label><a href="?memberNo={S}">Me</a>`, secret: digits(7)},
		{name: "harmless key", html: `<a href="?continuation_token={K}&token={S}">Next</a>`},
		{name: "pattern", html: `<p>See <b>ACME-</b>{S}</p>`, secret: digits(12)},
		{name: "email", html: `<a href="mailto:{S}@example.com">{S}@example.com</a>`, secret: func() string { return pick("abcdefgh", 12) }},
		{name: "phone", html: `<p>Call +44 {S}</p>`, secret: digits(10)},
		{name: "address field", html: `<input autocomplete="street-address" value="{S}">`, secret: plainWords},
	}, readPage)

	site, secret := agenttest.NewSite(t), agenttest.Token()
	site.Handle("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=statement-"+secret+".txt")
		fmt.Fprint(w, "paid")
	})
	site.Handle("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	a.Open(site.Page("/", `<input type="password" value="`+secret+`"><a href="/file">Statement</a><select aria-label="Pick"><option>`+secret+`<option>Plain</select>
		<div style="position:relative"><button>Under</button><p style="position:absolute;inset:0;margin:0">Over `+secret+`</p></div>`))
	a.Click("Statement")
	assert.Contains(t, a.Try("browser_select", `{"ref":%q,"value":"none"}`, a.Ref("Pick")).Get("error.message").Str, "Plain")
	assert.Contains(t, a.Try("browser_click", `{"ref":%q}`, a.Ref("Under")).Get("error.message").Str, "Over")
	a.Fail("navigation_failed", "browser_navigate", `{"url":%q}`, site.URL+"/broken?token="+secret)
	readPage(a)

	files, err := os.ReadDir(downloads)
	require.NoError(t, err)
	require.Len(t, files, 1)
	assert.Contains(t, files[0].Name(), "statement-")
	assert.Contains(t, log.String(), "navigation_failed")
	assertHidden(t, a.Heard()+log.String()+files[0].Name(), secret)
}
