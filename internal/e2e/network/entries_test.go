package network

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func TestTimingsAreReal(t *testing.T) {
	t.Parallel()
	r, began := record(agenttest.Shared(t), withBodies), time.Now()
	r.site.Handle("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(300 * time.Millisecond)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"a":`)
		_ = http.NewResponseController(w).Flush()
		time.Sleep(300 * time.Millisecond)
		fmt.Fprint(w, `1}`)
	})
	r.run(`await get('/slow?a=1&b=x+y&a=2',{method:'PUT',body:'hello',headers:{'X-Team':'blue'}})`)
	e := r.entry("/slow")
	assert.Greater(t, e.Get("timings.wait").Num, 250.0)
	assert.Positive(t, e.Get("timings.receive").Num)
	sum := 0.0
	for _, phase := range strings.Fields("blocked dns connect send wait receive") {
		sum += max(0, e.Get("timings."+phase).Num)
	}
	assert.InDelta(t, sum, e.Get("time").Num, 0.01)
	assert.Greater(t, sum, 590.0)
	assert.WithinRange(t, e.Get("startedDateTime").Time(), began.Add(-time.Second), time.Now())
	assert.JSONEq(t, `["PUT","hello",5,[{"name":"a","value":"1"},{"name":"b","value":"x y"},{"name":"a","value":"2"}],200,"OK","HTTP/1.1",7,"{\"a\":1}"]`,
		e.Get(`[request.method,request.postData.text,request.bodySize,request.queryString,response.status,response.statusText,response.httpVersion,response.content.size,response.content.text]`).Raw)
	assert.Equal(t, "blue", header(e.Get("request"), "X-Team"))
}

func TestRedirectsAndCookies(t *testing.T) {
	t.Parallel()
	r, secret := record(agenttest.Shared(t), withBodies), agenttest.Token()
	r.site.Handle("/hop/1", func(w http.ResponseWriter, request *http.Request) {
		w.Header().Add("Set-Cookie", "sid="+secret+"; Path=/; HttpOnly; Expires=Fri, 01 Jan 2100 00:00:00 GMT")
		w.Header().Add("Set-Cookie", "theme=dark")
		http.Redirect(w, request, "/hop/2", http.StatusSeeOther)
	})
	r.site.Handle("/hop/2", http.RedirectHandler("/hop/3?token="+secret, http.StatusFound).ServeHTTP)
	r.Open(r.site.Page("/", `<form method="post" action="/hop/1"><input type="hidden" name="plan" value="pro"><button>Go</button></form>`))
	r.Click("Go")
	hops := r.entries("/hop/")
	require.Len(t, hops, 3)
	for i, want := range []string{
		`["POST",303,"` + r.site.URL + `/hop/2",[],["sid","theme"],"plan=pro"]`,
		`["GET",302,"` + r.site.URL + `/hop/3?token=[REDACTED]",["theme","sid"],[]]`,
		`["GET",200,"",["theme","sid"],[]]`,
	} {
		assert.JSONEq(t, want, hops[i].Get(`[request.method,response.status,response.redirectURL,request.cookies.#.name,response.cookies.#.name,request.postData.text]`).Raw)
	}
	assert.JSONEq(t, `{"name":"sid","value":"[REDACTED]","path":"/","httpOnly":true,"expires":"2100-01-01T00:00:00Z"}`, hops[0].Get("response.cookies.0").Raw)
	assert.Equal(t, "theme=[REDACTED]; sid=[REDACTED]", header(hops[1].Get("request"), "Cookie"))
	assert.Contains(t, r.entries("")[0].Get("response.content.text").Str, "<form", "a body outlives its page")
	assert.NotContains(t, r.Heard(), secret)
}

func TestFailedAndPendingRequests(t *testing.T) {
	t.Parallel()
	r := record(agenttest.Shared(t), withBodies)
	r.site.Handle("/dropped", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	r.site.Handle("/missing", http.NotFound)
	r.site.Handle("/aborted", agenttest.Hang)
	r.site.Handle("/pending", agenttest.Hang)
	r.run(`await Promise.allSettled([get('/dropped'),get('/missing'),get('/aborted',{signal:AbortSignal.timeout(100)}),get('` + r.site.Other + `/foreign')]);new Image().src='/pending'`)
	for _, path := range []string{"/dropped", "/aborted", "/foreign"} {
		assert.NotEmpty(t, r.entry(path).Get("_error").Str, path)
	}
	assert.EqualValues(t, 0, r.entry("/dropped").Get("response.status").Int())
	assert.JSONEq(t, `[404,"404 page not found\n"]`, r.entry("/missing").Get("[response.status,response.content.text,_error]").Raw)
	assert.Equal(t, "No response has come yet.", r.entry("/pending").Get("comment").Str)
}

func TestFramesWorkersAndPopups(t *testing.T) {
	t.Parallel()
	r := record(agenttest.Shared(t), withBodies)
	makers := []string{"frame", "foreign", "popup", "worker", "shared", "service"}
	for _, maker := range makers {
		r.site.Handle("/by/"+maker, agenttest.Reply("text/plain", "for the "+maker))
	}
	script := func(path, source string) { r.site.Handle(path, agenttest.Reply("text/javascript", source)) }
	r.site.Page("/inner", `<script>fetch('/by/'+location.search.slice(1)).then(r=>r.text()).then(t=>(opener??parent).postMessage(t,'*'))</script>`)
	script("/worker.js", `fetch('/by/worker').then(r=>r.text()).then(postMessage)`)
	script("/shared.js", `onconnect=e=>fetch('/by/shared').then(r=>r.text()).then(t=>e.ports[0].postMessage(t))`)
	script("/service.js", `onmessage=e=>fetch('/by/service').then(r=>r.text()).then(t=>e.source.postMessage(t))`)
	r.run(`for(const src of['/inner?frame','` + r.site.Other + `/inner?foreign']){document.body.append(Object.assign(document.createElement('iframe'),{src}));await next(window,'message')}
		await next(new Worker('/worker.js'),'message');
		await new Promise(d=>{new SharedWorker('/shared.js').port.onmessage=d});
		const s=navigator.serviceWorker;s.register('/service.js');(await s.ready).active.postMessage(1);await new Promise(d=>{s.onmessage=d})`)
	r.Open(r.site.Page("/opener", `<button onclick="window.open('/inner?popup')">Open</button><script>onmessage=m=>document.body.append(m.data)</script>`))
	r.Click("Open")
	r.Call("browser_wait", `{"text":"for the popup","tab_id":"t1"}`)
	for _, maker := range makers {
		assert.Equal(t, "for the "+maker, r.entry("/by/"+maker).Get("response.content.text").Str)
	}
	for _, document := range []string{"?frame", "?foreign", "?popup"} {
		assert.Contains(t, r.entry(document).Get("response.content.text").Str, "<script>", document)
	}

	r.Call("browser_tab_new", `{"url":%q}`, r.site.URL+"/elsewhere")
	r.Fail("no_capture", "browser_network_get_har", `{}`)
	r.Call("browser_tab_select", `{"tab_id":"t1"}`)
	assert.Empty(t, r.entries("/elsewhere"))
}

func TestWebSocketFrames(t *testing.T) {
	t.Parallel()
	r, secret := record(agenttest.Shared(t), withBodies), agenttest.Token()
	r.site.Handle("/socket", func(w http.ResponseWriter, request *http.Request) {
		conn, err := websocket.Accept(w, request, nil)
		for err == nil {
			var kind websocket.MessageType
			var data []byte
			if kind, data, err = conn.Read(request.Context()); err == nil {
				err = conn.Write(request.Context(), kind, data)
			}
		}
	})
	r.Open(r.site.Page("/login", `<input type="password" value="`+secret+`">`))
	r.run(`const s=new WebSocket('ws://'+location.host+'/socket?token=` + secret + `');await next(s,'open');
		for(const m of['{"room":"blue","password":"quiet walnut"}',new TextEncoder().encode('\0\x01\xff` + secret + `')]){s.send(m);await next(s,'message')}s.close()`)
	e := r.entry("/socket")
	assert.EqualValues(t, 101, e.Get("response.status").Int())
	assert.JSONEq(t, `[["send","receive","send","receive"],[1,1,2,2]]`, e.Get("[_webSocketMessages.#.type,_webSocketMessages.#.opcode]").Raw)
	for i, message := range e.Get("_webSocketMessages").Array() {
		if i < 2 {
			assert.JSONEq(t, `{"room":"blue","password":"[REDACTED]"}`, message.Get("data").Str)
		} else {
			assert.Empty(t, message.Get("data").Str)
			assert.Contains(t, message.Raw, "Withheld")
		}
		assert.InDelta(t, time.Now().Unix(), message.Get("time").Num, 120)
	}
	assert.NotContains(t, r.Heard(), secret)
}

func TestStreamsThatStayOpen(t *testing.T) {
	t.Parallel()
	r := record(agenttest.Shared(t), withBodies)
	for _, path := range []string{"/events", "/fetched"} {
		r.site.Handle(path, func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "event: hello\ndata: {\"room\":\"blue\",\"token\":%q}\n\n", agenttest.Token())
			_ = http.NewResponseController(w).Flush()
			<-request.Context().Done()
		})
	}
	r.run(`await next(new EventSource('/events'),'hello');await(window.reader=(await fetch('/fetched')).body.getReader()).read()`)
	for _, path := range []string{"/events", "/fetched"} {
		assert.Equal(t, "event: hello\ndata: {\"room\":\"blue\",\"token\":\"[REDACTED]\"}\n\n", r.entry(path).Get("response.content.text").Str, path)
	}
}
