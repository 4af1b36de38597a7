package faults_test

import (
	"context"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

// scene is an agent that has typed a password, and a page that repeats it.
type scene struct {
	*agenttest.Agent
	site     *agenttest.Site
	password string
}

func newScene(a *agenttest.Agent) scene {
	s := scene{a, agenttest.NewSite(a.T), agenttest.Token()}
	a.Open(s.site.Page("/", `<label>Password <input type="password"></label>`))
	a.Type("Password", s.password)
	return s
}

// recovered checks that the next call works, and that what was learned is still known.
func (s scene) recovered() {
	s.T.Helper()
	s.Call("browser_accessibility_snapshot", `{}`)
	s.Open(s.site.Page("/after", "<p>Still here: "+s.password+"</p>"))
	assert.Equal(s.T, "Still here: [REDACTED]", s.Text())
	assert.NotContains(s.T, s.Heard(), s.password)
}

// during makes a call that waits on the site, and causes the fault while it does.
func (s scene) during(fault func()) agenttest.Result {
	arrived := make(chan struct{})
	var once sync.Once
	s.site.Handle("/hang", func(w http.ResponseWriter, r *http.Request) {
		once.Do(func() { close(arrived) })
		agenttest.Hang(w, r)
	})
	s.Open(s.site.Page("/wait", `<button onclick="fetch('/hang')">Go</button>`))
	var faulting sync.WaitGroup
	defer faulting.Wait()
	faulting.Go(func() {
		<-arrived
		fault()
	})
	return s.Try("browser_click", `{"ref":%q}`, s.Ref("Go"))
}

func TestBrowserKilledMidCall(t *testing.T) {
	t.Parallel()
	tracked := agenttest.Track(t)
	s := newScene(agenttest.New(t, protocol.Config{BrowserPath: tracked.Path}))
	assert.Equal(t, "browser_gone", s.during(func() { tracked.Kill("--remote-debugging-pipe") }).Code())
	s.recovered()
	assert.Len(t, tracked.Started(), 2)
}

func TestBrowserKilledBetweenCalls(t *testing.T) {
	t.Parallel()
	tracked := agenttest.Track(t)
	s := newScene(agenttest.New(t, protocol.Config{BrowserPath: tracked.Path}))
	tracked.Kill("")
	s.Fail("browser_gone", "browser_accessibility_snapshot", `{}`)
	s.recovered()
}

func TestCrashedRenderer(t *testing.T) {
	t.Parallel()
	tracked := agenttest.Track(t)
	s := newScene(agenttest.New(t, protocol.Config{BrowserPath: tracked.Path}))
	result := s.during(func() { tracked.Kill("--type=renderer") })
	assert.Equal(t, "browser_gone", result.Code())
	assert.Contains(t, result.Raw, "crashed")
	s.recovered()
	assert.Equal(t, `["t1"]`, s.Call("browser_tab_list", `{}`).Get("tabs.#.id").Raw)
	assert.Len(t, tracked.Started(), 1)
}

func TestEndlessLoop(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{"once": spin, "again and again": "setInterval(() => { for (;;); }); " + spin} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(agenttest.Shared(t))
			s.Open(s.site.Page("/loop", `<button onclick='`+script+`'>Spin</button>`))
			ref := s.Ref("Spin")
			ctx := s.site.TimeoutOnRequest("/spinning", agenttest.Page(""))
			assert.Equal(t, "timeout", s.TryContext(ctx, "browser_click", `{"ref":%q}`, ref).Code())
			s.recovered()
		})
	}
}

// stall blocks its page until /hold answers. Like a long layout, it runs no script that could be interrupted.
const stall = `const r = new XMLHttpRequest; r.open('GET', '/hold', false); r.send()`

// holdResponse returns a handler that answers only after release.
func holdResponse() (handler http.HandlerFunc, release func()) {
	released := make(chan struct{})
	return func(http.ResponseWriter, *http.Request) { <-released }, func() { close(released) }
}

func TestAPageThatIsOnlySlowIsKept(t *testing.T) {
	t.Parallel()
	s := newScene(agenttest.Shared(t))
	hold, release := holdResponse()
	ctx := s.site.TimeoutOnRequest("/hold", hold)
	s.Open(s.site.Page("/slow", `<h1>Kept</h1><button onclick="`+stall+`">Fill</button>`))
	ref := s.Ref("Fill")
	result := s.TryContext(ctx, "browser_click", `{"ref":%q}`, ref)
	release()
	assert.Equal(t, "timeout", result.Code())
	assert.Equal(t, "Kept", s.Call("browser_accessibility_snapshot", `{}`).Get("tree.0.name").Str)
}

func TestAPageThatLoadsButIsTooBusyToReadSaysSo(t *testing.T) {
	t.Parallel()
	s := newScene(agenttest.Shared(t))
	hold, release := holdResponse()
	s.site.Handle("/hold", hold)
	busy := s.site.Page("/busy", `<h1>Kept</h1><script>onload = () => setTimeout(() => { `+stall+` })</script>`)
	ctx, cancel := context.WithTimeout(t.Context(), 6*time.Second)
	defer cancel()
	result := s.TryContext(ctx, "browser_navigate", `{"url":"%s?echo=%s"}`, busy, s.password)
	release()
	assert.Equal(t, s.site.URL, result.Get("final_url").Str, result.Raw)
	assert.Contains(t, result.Get("events.0.text").Str, "too slow to read")
	assert.Equal(t, "Kept", s.Call("browser_accessibility_snapshot", `{}`).Get("tree.0.name").Str)
	s.recovered()
}

func TestNavigatingAwayFromAnEndlessLoop(t *testing.T) {
	t.Parallel()
	s := newScene(agenttest.Shared(t))
	release := make(chan struct{})
	s.site.Handle("/start", func(http.ResponseWriter, *http.Request) { <-release })
	s.Open(s.site.Page("/loop", `<script>fetch("/start").then(() => { `+spin+` })</script>`))
	close(release)
	rig.Eventually(t, "the page spins", func() bool { return len(s.site.Received("/spinning")) > 0 })
	assert.Equal(t, "Away", s.Open(s.site.Page("/away", "<h1>Away</h1>")).Get("tree.0.name").Str)
	s.recovered()
}

// spin tells the site, and never ends.
const spin = `const r = new XMLHttpRequest; r.open("GET", "/spinning", false); r.send(); for (;;);`

func TestEndlessLoopInACrossSiteFrame(t *testing.T) {
	t.Parallel()
	s := newScene(agenttest.Shared(t))
	s.site.Page("/frame", `<script>onload = () => setTimeout(() => { `+spin+` })</script>`)
	s.Open(s.site.Page("/outer", `<h1>Outer</h1><iframe title="Ad" src="`+s.site.Other+`/frame"></iframe>`))
	rig.Eventually(t, "the page spins", func() bool { return len(s.site.Received("/spinning")) > 0 })
	tree := s.Call("browser_accessibility_snapshot", `{}`).Get("tree")
	assert.Equal(t, "Outer", tree.Get("0.name").Str)
	assert.True(t, tree.Get("1.withheld").Bool())
	s.Open("about:blank")
	s.recovered()
}

func TestFloods(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ kind, script string }{
		{"console", `for (let i = 0; i < 20000; i++) console.log("line", i, secret)`},
		{"request", `await Promise.allSettled(Array.from({length: 1200}, (_, i) => fetch("/api?n=" + i + "&echo=" + secret).then(r => r.text())))`},
		{"dialog", `for (let i = 0; i < 250; i++) alert(secret)`},
		{"popup", `for (let i = 0; i < 25; i++) open("about:blank")`},
	} {
		t.Run(c.kind, func(t *testing.T) {
			t.Parallel()
			tracked := agenttest.Track(t)
			script, err := os.ReadFile(tracked.Path)
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(tracked.Path, []byte(strings.Replace(string(script), `"$@"`, `--disable-popup-blocking "$@"`, 1)), 0o700))
			s := newScene(agenttest.New(t, protocol.Config{BrowserPath: tracked.Path}))
			s.Call("browser_network_start_capture", `{"include_response_bodies":true}`)
			s.Open(s.site.Page("/flood", `<button id="b">Flood</button><script>const secret = "`+s.password+`";
				b.onclick = async () => { `+c.script+`; b.textContent = "Over" }</script>`))
			assert.Less(t, len(s.Click("Flood").Raw), 24_000)
			s.Call("browser_wait", `{"tab_id":"t1","text":"Over","timeout_ms":25000}`)
			seen := s.Call("browser_observe", `{"kinds":[%q],"limit":1000}`, c.kind)
			assert.LessOrEqual(t, len(seen.Raw), 24_000)
			assert.Greater(t, len(seen.Get("events").Array()), 15)
			assert.LessOrEqual(t, s.Call("browser_network_get_har", `{"tab_id":"t1"}`).Get("entry_count").Int(), int64(1000))
			assert.LessOrEqual(t, len(s.Call("browser_tab_list", `{}`).Get("tabs").Array()), browser.MaxTabs)
			s.Call("browser_tab_select", `{"tab_id":"t1"}`)
			s.recovered()
		})
	}
}
