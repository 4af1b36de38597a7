package leaks

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// greeting is a page whose script calls show(secret), which writes it with nothing to mark it as one.
func greeting(script string) string {
	return `<p id="o"></p><script>const show=v=>{o.textContent='Hello '+v+' there'};` + script + `</script>`
}

// computed is an expression for a text that the page's source does not hold.
func computed(text string) string {
	return "String.fromCharCode(" + strings.Trim(strings.ReplaceAll(fmt.Sprintf("%d", []byte(text)), " ", ","), "[]") + ")"
}

func padding(bytes int) string { return strings.Repeat("grüße ", bytes/8) }

func openAndWait(a *agenttest.Agent, url string) {
	a.T.Helper()
	a.Call("browser_navigate", `{"url":%q,"snapshot":false}`, url)
	a.Call("browser_wait", `{"text":"Hello","timeout_ms":25000}`)
}

func TestSecretsAreLearnedUnderLoad(t *testing.T) {
	t.Parallel()
	const fetchAndShow = `fetch('/api').then(r=>r.json()).then(j=>show(j.access_token))`
	for name, build := range map[string]func(site *agenttest.Site, secret string) (html string){
		"over a thousand open requests": func(site *agenttest.Site, secret string) string {
			sent := make(chan struct{})
			site.Handle("/picture", agenttest.Hang)
			site.Handle("/sent", func(http.ResponseWriter, *http.Request) { close(sent) })
			site.Handle("/api", func(w http.ResponseWriter, r *http.Request) {
				select {
				case <-sent:
					fmt.Fprintf(w, `{"access_token":%q}`, secret)
				case <-r.Context().Done():
				}
			})
			return greeting(fetchAndShow + `;onload=()=>setTimeout(()=>{for(let i=0;i<1100;i++)fetch('` + site.Other + `/picture?'+i,{mode:'no-cors'});fetch('/sent')})`)
		},
		"start of a large response": func(site *agenttest.Site, secret string) string {
			site.Handle("/api", agenttest.Reply("application/json", fmt.Sprintf(`{"access_token":%q,"z":"%s"}`, secret, padding(9<<20))))
			return greeting(fetchAndShow)
		},
		"large document": func(_ *agenttest.Site, secret string) string {
			return greeting(`const config={accessToken:"` + secret + `"};show(config.accessToken);document.currentScript.remove()/*` + padding(9<<20) + `*/`)
		},
		"large script": func(site *agenttest.Site, secret string) string {
			site.Handle("/config.js", agenttest.Reply("text/javascript", `/*`+padding(200<<10)+`*/window.config={apiKey:"`+secret+`"};show(config.apiKey)`))
			return greeting(``) + `<script src="/config.js"></script>`
		},
	} {
		t.Run(name, func(t *testing.T) {
			a, site, secret := agenttest.Shared(t), agenttest.NewSite(t), agenttest.Token()
			openAndWait(a, site.Page("/", build(site, secret)))
			assert.Equal(t, "Hello [REDACTED] there", a.Text())
			assert.NotContains(t, a.Heard(), secret)
		})
	}
}

// The script never yields, so it is a race whether the body is streamed before the browser drops it.
func TestABodyThatOutgrowsTheBrowsersBufferIsLearnedOrWithheld(t *testing.T) {
	t.Parallel()
	a, site, secret := agenttest.Shared(t), agenttest.NewSite(t), agenttest.Token()
	site.Handle("/api", agenttest.Reply("application/json", fmt.Sprintf(`{"access_token":%q,"z":"%s"}`, secret, strings.Repeat(" ", 18<<20))))
	page := site.Page("/", greeting(`const x=new XMLHttpRequest;x.open('GET','/api',false);x.send();show(JSON.parse(x.response).access_token)`))
	a.Try("browser_navigate", `{"url":%q}`, page)
	if result := a.Try("browser_page_content", `{}`); result.Code() == "limit" {
		assert.Contains(t, result.Raw, "withheld")
	} else {
		assert.Equal(t, "Hello [REDACTED] there", result.Get("content").Str)
	}
	assert.NotContains(t, a.Heard(), secret)

	site.Page("/other", "<p>Another site</p>")
	a.Open(site.Other + "/other")
	assert.Equal(t, "Another site", a.Text())
}

func TestBusyPagesAreReadWhole(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	site.Handle("/api", agenttest.Reply("application/json", `{"items":"`+padding(2000)+`"}`))
	site.Handle("/app.js", agenttest.Reply("text/javascript", `/*`+padding(100<<10)+`*/`))
	site.Handle("/film", agenttest.Reply("video/mp4", strings.Repeat("\x00\x01\x02\xff", 9<<18)))
	site.Handle("/slow", func(w http.ResponseWriter, r *http.Request) {
		agenttest.Reply("text/html", padding(4000))(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	site.Handle("/worker.js", agenttest.Reply("text/javascript", `fetch('/api').then(r=>r.json()).then(postMessage)`))
	site.Page("/frame", `<script src="/app.js"></script><script>fetch('/api').then(r=>r.json()).then(()=>parent.postMessage(1,'*'))</script>`)
	site.Page("/hop", `<script src="/app.js" async></script><script>const n=+location.search.slice(1);for(let i=0;i<5;i++)fetch('/api?'+i).then(r=>r.json()).then(()=>{location=n<5?'/hop?'+(n+1):'/end'})</script>`)
	site.Page("/end", greeting(`show('you')`))
	for name, script := range map[string]string{
		"many requests":     `await Promise.all(Array.from({length:100},(_,i)=>fetch('/api?'+i).then(r=>r.json())))`,
		"aborted requests":  `for(let i=0;i<20;i++){const c=new AbortController,r=await fetch(i%2?'/slow':'/api',{signal:c.signal});await r.body.getReader().read();c.abort()}`,
		"unread responses":  `await fetch('/api');await fetch('{OTHER}/api',{mode:'no-cors'});await fetch('{OTHER}/api').catch(()=>{});await fetch('/api',{method:'HEAD'});navigator.sendBeacon('/api','a=1');await fetch('/api',{keepalive:true})`,
		"prefetch":          `for(const [rel,as,href] of [['prefetch','','/app.js'],['preload','fetch','/api'],['preload','script','/app.js?2'],['modulepreload','','/app.js?3']])await new Promise(d=>document.head.append(Object.assign(document.createElement('link'),{rel,as,href,onload:d,onerror:d})))`,
		"blobs":             `await(await fetch('/film')).blob();await(await fetch('/api')).blob();await new Promise(d=>{const x=new XMLHttpRequest;x.open('GET','/api');x.responseType='blob';x.onload=d;x.send()})`,
		"uploads":           `const file=new File([new Uint8Array(1<<20)],'a.bin'),form=new FormData;form.set('f',file);for(const body of [file,form,new Uint8Array(1<<20)])await fetch('/api',{method:'POST',body})`,
		"removed frames":    `for(const src of ['/frame','{OTHER}/frame','/frame','/slow']){const f=Object.assign(document.createElement('iframe'),{src});document.body.append(f);await new Promise(d=>{onmessage=d;if(src=='/slow')setTimeout(d,200)});f.remove()}`,
		"ended workers":     `for(let i=0;i<5;i++){const w=new Worker('/worker.js');await new Promise(d=>{w.onmessage=d});w.terminate()}`,
		"quick navigations": `location='/hop?0';await new Promise(()=>{})`,
	} {
		openAndWait(a, site.Page("/", greeting(`(async()=>{`+strings.ReplaceAll(script, "{OTHER}", site.Other)+`;show('you')})()`)))
		assert.Equal(t, "Hello you there", a.Text(), name)
	}
}
