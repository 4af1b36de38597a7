package network

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/harfile/hartest"
)

func TestBodies(t *testing.T) {
	t.Parallel()
	r := record(agenttest.Shared(t), withBodies)
	const login = `{"city":"Köln","token":"%s"}`
	r.site.Handle("/unread", agenttest.Reply("application/json", fmt.Sprintf(login, agenttest.Token())))
	r.site.Handle("/latin", agenttest.Reply("text/plain; charset=iso-8859-1", "{\"city\":\"K\xf6ln\",\"token\":\""+agenttest.Token()+`"}`))
	r.site.Handle("/zipped", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		zipper := gzip.NewWriter(w)
		defer zipper.Close()
		fmt.Fprintf(zipper, login, agenttest.Token())
	})
	r.site.Handle("/binary", agenttest.Reply("application/octet-stream", "\x00\x01\x02\xff"))
	r.site.Handle("/picture", agenttest.Reply("image/gif", "GIF89a\x01\x00\x01\x00\x00\x00\x00;"))
	r.site.Handle("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	r.run(`window.kept=await fetch('/unread');await get('/latin');await get('/zipped');await get('/empty');await get('/binary',{method:'POST',body:new Uint8Array([0,1,255])});
		await new Promise(d=>Object.assign(new Image,{src:'/picture',onload:d,onerror:d}))`)
	for _, path := range []string{"/unread", "/latin", "/zipped"} {
		assert.Equal(t, fmt.Sprintf(login, "[REDACTED]"), r.entry(path).Get("response.content.text").Str, path)
	}
	assert.JSONEq(t, `[0]`, r.entry("/empty").Get("response.content.[size,text,comment]").Raw)
	for _, body := range [][2]string{{"/binary", "request.postData"}, {"/binary", "response.content"}, {"/picture", "response.content"}} {
		content := r.entry(body[0]).Get(body[1])
		assert.Empty(t, content.Get("text").Str, body)
		assert.Regexp(t, "Withheld.*binary", content.Get("comment").Str, body)
	}
}

func TestBodiesAtTheLimit(t *testing.T) {
	t.Parallel()
	r, secret := record(agenttest.Shared(t), withBodies), agenttest.Token()
	end := "\npassword=" + secret
	r.site.Handle("/largest", agenttest.Reply("text/plain", strings.Repeat(" ", 8<<20-len(end))+end))
	r.site.Handle("/oversized", agenttest.Reply("text/plain", strings.Repeat(" ", 8<<20+1)))
	r.run(`await get('/largest');await get('/oversized')`)
	content := r.entry("/oversized").Get("response.content")
	assert.JSONEq(t, `[8388609,"Withheld by seawall: too large to inspect."]`, content.Get("[size,text,comment]").Raw)

	e := r.Call("browser_network_get_har", `{"url_contains":"/largest"}`).Get("har.log.entries.0")
	assert.Equal(t, "Cut to fit max_bytes.", e.Get("comment").Str)
	assert.False(t, e.Get("response.content.comment").Exists())
	r.Open(r.site.Page("/echo", "Hello "+secret))
	assert.Equal(t, "Hello [REDACTED]", r.Text(), "it was read to its end")
}

func TestBounds(t *testing.T) {
	t.Parallel()
	a := agenttest.Shared(t)
	a.Fail("no_capture", "browser_network_get_har", `{}`)
	r := record(a, `{"max_entries":3}`)
	r.run(`for(let n=0;n<6;n++)await get('/api?n='+n)`)
	result := r.Call("browser_network_get_har", `{}`)
	assert.JSONEq(t, `[3,true,["3","4","5"],[]]`, result.Get(`[entry_count,truncated,har.log.entries.#.request.queryString.0.value,har.log.entries.#.response.content.text]`).Raw)

	assert.True(t, r.Call("browser_network_stop_capture", `{}`).Get("stopped").Bool())
	r.Fail("no_capture", "browser_network_get_har", `{}`)
	r.Call("browser_network_start_capture", `{}`)
	assert.JSONEq(t, `[0,false,[]]`, r.Call("browser_network_get_har", `{}`).Get(`[entry_count,truncated,har.log.entries]`).Raw)
}

func TestPaging(t *testing.T) {
	t.Parallel()
	r, secret := record(agenttest.Shared(t), withBodies), agenttest.Token()
	r.site.Handle("/api", agenttest.Reply("text/plain", strings.Repeat("grüße ", 100)))
	r.run(`for(let n=0;n<12;n++){await get('/api?n='+n+'&token=` + secret + `');await get('/other')}`)
	var seen []string
	// A cursor alone goes on with the same filter.
	for arguments := `"url_contains":"/api"`; ; {
		result := r.Call("browser_network_get_har", `{%s,"max_bytes":6000}`, arguments)
		assert.LessOrEqual(t, len(result.Raw), 6000)
		hartest.Validate(t, []byte(result.Get("har").Raw))
		for _, e := range result.Get("har.log.entries").Array() {
			seen = append(seen, e.Get("request.queryString.0.value").Str)
		}
		cursor := result.Get("next_cursor")
		require.Equal(t, cursor.Exists(), result.Get("truncated").Bool())
		if !cursor.Exists() {
			break
		}
		arguments = `"cursor":` + cursor.Raw
	}
	assert.Equal(t, strings.Fields("0 1 2 3 4 5 6 7 8 9 10 11"), seen)
	assert.Empty(t, r.entries(secret[:8]), "the filter sees only redacted URLs")
	r.Fail("invalid_arguments", "browser_network_get_har", `{"cursor":"made up"}`)
	r.Fail("limit", "browser_network_get_har", `{"max_bytes":512}`)
}
