// Package network tests the capture of a tab's traffic, and the files that it is saved in.
package network

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/harfile/hartest"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

// recorder is an agent whose capture is running, and its site.
type recorder struct {
	*agenttest.Agent
	site *agenttest.Site
}

func record(a *agenttest.Agent, arguments string) recorder {
	a.Call("browser_network_start_capture", "%s", arguments)
	return recorder{a, agenttest.NewSite(a.T)}
}

const withBodies = `{"include_response_bodies":true}`

// run opens a page that runs the body of an async function, and waits for its end.
func (r recorder) run(script string) {
	r.T.Helper()
	r.Open(r.site.Page("/", `<body><script>const get=(url,init)=>fetch(url,init).then(r=>r.arrayBuffer()),next=(e,name)=>new Promise(d=>e.addEventListener(name,d,{once:true}));
		(async()=>{`+script+`;document.body.append('Done')})()</script>`))
	r.Call("browser_wait", `{"text":"Done","timeout_ms":20000}`)
}

// entries returns the entries whose URL holds a text, from a HAR that must be valid.
func (r recorder) entries(text string) []gjson.Result {
	r.T.Helper()
	har := r.Call("browser_network_get_har", `{"url_contains":%q,"max_bytes":8388608}`, text).Get("har")
	hartest.Validate(r.T, []byte(har.Raw))
	return har.Get("log.entries").Array()
}

func (r recorder) entry(text string) gjson.Result {
	r.T.Helper()
	entries := r.entries(text)
	require.Len(r.T, entries, 1, text)
	return entries[0]
}

func header(message gjson.Result, name string) string {
	return message.Get(`headers.#(name=="` + name + `").value`).Str
}
