package person_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestTheConsoleIsGuarded(t *testing.T) {
	t.Parallel()
	site, a := agenttest.NewSite(t), agenttest.New(t, protocol.Config{Console: &protocol.Console{}})
	origin, token, _ := strings.Cut(a.Server.ConsoleURL(), "/#")
	type reply struct {
		StatusCode int
		Header     http.Header
	}
	get := func(path, host, from string) reply {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, origin+path, nil)
		require.NoError(t, err)
		request.Host, request.Close = host, true
		request.Header.Set("Origin", from)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return reply{response.StatusCode, response.Header}
	}
	for _, path := range []string{"/", "/console.js", "/socket"} {
		assert.Equal(t, http.StatusForbidden, get(path, "rebound.example", "http://rebound.example").StatusCode, path)
		assert.Equal(t, http.StatusForbidden, get(path, "", site.URL).StatusCode, path)
	}
	assert.Equal(t, http.StatusForbidden, get("/socket", "", "").StatusCode)
	page := get("/", "", "")
	assert.Equal(t, http.StatusOK, page.StatusCode)
	assert.Regexp(t, `^default-src 'none'.*frame-ancestors 'none'`, page.Header.Get("Content-Security-Policy"))
	for _, credential := range []string{"", token[1:]} {
		assert.True(t, rig.OpenConsole(t, origin+"/#"+credential).Refused())
	}

	a.Fail("blocked", "browser_navigate", `{"url":%q}`, origin)
	a.Fail("blocked", "browser_navigate", `{"url":%q}`, strings.Replace(origin, "127.0.0.1", "localhost", 1))
	a.Open(site.Page("/", `<p>Seen `+token+` here</p><script>fetch('`+origin+`', {mode: 'no-cors'}).then(() => 'reached', () => 'refused').then(s => document.body.append('It was ' + s))</script>`))
	a.Call("browser_wait", `{"text":"It was"}`)
	assert.Regexp(t, `(?s)Seen .* here.*It was refused`, a.Text())
	assert.NotContains(t, a.Heard(), token)
}

func TestAConsoleInAnAttachedBrowserIsOutOfReach(t *testing.T) {
	t.Parallel()
	site := agenttest.NewSite(t)
	browser := rig.NewBrowser(t, site.Page("/", "Mine"))
	a := agenttest.New(t, protocol.Config{CDPEndpoint: browser.URL, Console: &protocol.Console{}})
	// ask sends a command to the browser, as its owner.
	ask := func(command string) gjson.Result {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		socket, _, err := websocket.Dial(ctx, browser.Socket, nil) //nolint:bodyclose // Dial closes it.
		require.NoError(t, err)
		defer func() { _ = socket.CloseNow() }()
		require.NoError(t, wsjson.Write(ctx, socket, gjson.Parse(command).Value()))
		_, reply, err := socket.Read(ctx)
		require.NoError(t, err)
		return gjson.ParseBytes(reply)
	}
	open := func() {
		ask(`{"id":1,"method":"Target.createTarget","params":{"url":"` + a.Server.ConsoleURL() + `"}}`)
	}
	loaded := func() int {
		return len(ask(`{"id":1,"method":"Target.getTargets"}`).Get(`result.targetInfos.#(title=="seawall console")#`).Array())
	}
	open()
	rig.Eventually(t, "the console", func() bool { return loaded() == 1 })
	assert.Len(t, a.Call("browser_tab_list", `{}`).Get("tabs").Array(), 1, "a tab from before seawall attached")
	open()
	a.Call("browser_wait", `{"ms":1000}`)
	assert.Len(t, a.Call("browser_tab_list", `{}`).Get("tabs").Array(), 1, "a tab from after")
	assert.Contains(t, a.Text(), "Mine")
}

func TestPauseAndEnd(t *testing.T) {
	t.Parallel()
	site, a := agenttest.NewSite(t), agenttest.New(t, protocol.Config{Console: &protocol.Console{}})
	a.Open(site.Page("/", "One"))
	c := rig.OpenConsole(t, a.Server.ConsoleURL())
	c.Watch()
	c.Do("pause", "")
	c.Await(`state.sessions.#(status=="paused")`)
	next := later(a, "browser_navigate", `{"url":%q}`, site.Page("/two", "Two"))
	c.Do("take_over", "")
	c.AwaitText(`"raw":true`)
	assert.Empty(t, site.Received("/two"))
	c.Close() // in the middle of the take-over

	c = rig.OpenConsole(t, a.Server.ConsoleURL())
	c.Watch()
	c.Await(`state.timeline.#(detail%"The connection was lost*")`)
	assert.Empty(t, site.Received("/two"), "the session stays paused")
	c.Do("resume", "")
	assert.False(t, (<-next).Failed)
	c.Do("end", "")
	c.AwaitText(`"sessions":[]`)
	assert.Contains(t, a.Try("browser_navigate", `{"url":%q}`, site.URL).Raw, "ended by a person")
}

func TestOnlyWhoTookOverSeesRawPictures(t *testing.T) {
	t.Parallel()
	site, a := agenttest.NewSite(t), agenttest.New(t, protocol.Config{Console: &protocol.Console{}})
	a.Open(site.Page("/", `<script>setInterval(() => document.body.textContent = Date.now(), 30)</script>Hello`))
	driver, other := rig.OpenConsole(t, a.Server.ConsoleURL()), rig.OpenConsole(t, a.Server.ConsoleURL())
	driver.Watch()
	other.Watch()
	other.Await("picture.jpeg")
	driver.Do("take_over", "")
	driver.AwaitText(`"raw":true`)
	other.Await(`state.sessions.#(status=="taken")`)
	other.Do("take_over", "")
	assert.Contains(t, other.Await("error").Str, "already")
	driver.Do("hand_back", "")
	other.Await("picture.jpeg")
	assert.NotContains(t, other.Heard(), `"raw":true`)
}

func TestHandingBackWaitsForThePageThatThePersonAskedFor(t *testing.T) {
	t.Parallel()
	site, a := agenttest.NewSite(t), agenttest.New(t, protocol.Config{Console: &protocol.Console{}})
	site.Handle("/check", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(300 * time.Millisecond)
		_, _ = io.WriteString(w, "Welcome back")
	})
	for _, form := range []string{
		`<form method=post action=/check><button>Verify</button></form>`,
		`<button onclick="fetch('/check').then(r => r.text()).then(text => this.replaceWith(text))">Verify</button>`,
	} {
		a.Open(site.Page("/", form))
		c := rig.OpenConsole(t, a.Server.ConsoleURL())
		c.Watch()
		c.Do("take_over", "")
		c.Await(`state.sessions.#(status=="yours")`)
		c.Do("input", `,"input":{"type":"key","key":"Tab"}`)
		c.Do("input", `,"input":{"type":"key","key":"Enter"}`)
		c.Do("hand_back", "")
		c.Await(`state.sessions.#(status!="yours")`)
		assert.Equal(t, "Welcome back", a.Text(), form)
	}
}

func TestADecisionIsPickedUpOnceByTheNextTry(t *testing.T) {
	t.Parallel()
	site, a := agenttest.NewSite(t), agenttest.New(t, protocol.Config{Console: &protocol.Console{}, Approve: payments})
	a.Open(site.Page("/", `<button onclick="fetch('/paid')">Pay</button>`))
	const pay = `{"steps":[{"type":"click","label":"Pay"}]}`
	assert.Equal(t, "pending", codeOf(a.Try("browser_act", pay)))
	c := rig.OpenConsole(t, a.Server.ConsoleURL())
	first := c.Watch().Get("requests.0.id").Str
	c.Do("approve", `,"request":%q`, first)
	c.AwaitText(`"requests":[]`)
	assert.Empty(t, site.Received("/paid"))
	a.Call("browser_act", pay)

	again := later(a, "browser_act", pay)
	second := c.Await("state.requests.0.id").Str
	c.Do("approve", `,"request":%q`, first)
	assert.Contains(t, c.Await("error").Str, "no longer open")
	c.Do("deny", `,"request":%q`, second)
	assert.Equal(t, "denied", codeOf(<-again))
	assert.Len(t, site.Received("/paid"), 1)
}
