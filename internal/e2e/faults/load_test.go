package faults_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestNetworkProcessKilled(t *testing.T) {
	t.Parallel()
	tracked := agenttest.Track(t)
	s := newScene(agenttest.New(t, protocol.Config{BrowserPath: tracked.Path}))
	tracked.Kill("NetworkService")
	rig.Eventually(t, "the crash is reported", func() bool { return s.Try("browser_accessibility_snapshot", `{}`).Code() == "browser_gone" })
	s.recovered()
}

func TestFramesThatKeepReloadingDoNotHoldACall(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	site.Handle("/panel", agenttest.Hang)
	a.Open(site.Page("/", `<button onclick="this.textContent = 'Live'; const turn = () => panel.src = '/panel?' + Date.now(); turn(); setInterval(turn, 1000)">Go</button>
		<iframe id="panel"></iframe>`))
	assert.Contains(t, a.Click("Go").Raw, "Live")
}

func TestAFrameThatStalledIsReadAgain(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	hold, release := holdResponse()
	start, stallNow := holdResponse()
	site.Handle("/hold", hold)
	site.Handle("/start", start)
	site.Page("/report", `<h2>Report</h2><table>`+strings.Repeat("<tr><td>Row<td><a href=#>open</a><td><button>Edit</button>", 6000)+
		`</table><script>const s = new EventSource('/start'); s.onerror = () => { s.close(); `+stall+` }</script>`)
	a.Open(site.Page("/", `<h1>Outer</h1><iframe src="`+site.Other+`/report"></iframe>`))
	showsFrame := func() bool {
		return strings.Contains(a.Call("browser_accessibility_snapshot", `{"max_bytes":1000}`).Raw, "Report")
	}
	stallNow()
	rig.Eventually(t, "the frame stalls", func() bool { return len(site.Received("/hold")) > 0 })
	assert.False(t, showsFrame())
	release()
	rig.Eventually(t, "the frame is read again", showsFrame)
}

func TestABurstOfRequestsKeepsEveryStatus(t *testing.T) {
	t.Parallel()
	const requests = 1200
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	site.Handle("/api", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	site.Handle("/never", agenttest.Hang)
	a.Call("browser_network_start_capture", `{"max_entries":2000}`)
	a.Open(site.Page("/", fmt.Sprintf(`<p id="out"></p><script>Promise.all(Array.from({length: %d}, (_, i) => fetch('/api?' + i))).then(() => out.textContent = 'All done')</script>`, requests)))
	a.Call("browser_wait", `{"text":"All done","timeout_ms":25000}`)
	assert.Less(t, len(a.Call("browser_network_get_har", `{}`).Raw), 40_000, "clients cut a longer result")
	entries := a.Call("browser_network_get_har", `{"url_contains":"/api","max_bytes":8000000}`).Get("har.log.entries.#.response.status").Array()
	require.Len(t, entries, requests)
	for _, status := range entries {
		require.EqualValues(t, http.StatusNoContent, status.Int())
	}

	a.Open(site.Page("/waits", `<script>fetch('/never')</script>`))
	unanswered := func() string {
		return a.Call("browser_network_get_har", `{"url_contains":"/never"}`).Get("har.log.entries.0").Raw
	}
	assert.Contains(t, unanswered(), "No response has come yet")
	a.Open(site.Other + "/elsewhere")
	assert.Regexp(t, "went away first|ERR_ABORTED", unanswered())
}
