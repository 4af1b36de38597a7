package person_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

// human uses the console's page in a browser of their own, which another seawall drives.
type human struct{ *agenttest.Agent }

func sitDown(t *testing.T, a *agenttest.Agent, viewport string) human {
	h := human{agenttest.New(t, protocol.Config{Viewport: viewport, UnsafeEvaluate: true})}
	h.Open(a.Server.ConsoleURL())
	return h
}

func (h human) do(steps string, args ...any) {
	h.T.Helper()
	h.Call("browser_act", `{"steps":[`+steps+`]}`, args...)
}

func (h human) see(text string) {
	h.T.Helper()
	h.Call("browser_wait", `{"text":%q,"timeout_ms":25000}`, text)
}

func (h human) eval(expression string) agenttest.Result {
	return agenttest.Result{Result: h.Call("browser_evaluate", `{"code":%q}`, "return "+expression).Get("value")}
}

// clickView clicks the live view at a point of a tab that is 800 pixels wide.
func (h human) clickView(x, y float64) {
	h.T.Helper()
	h.do(`{"type":"wait","selector":"#view"}`)
	scale := h.eval(`document.getElementById('view').width`).Num / 800
	h.do(`{"type":"click","selector":"#view","offset_x":%f,"offset_y":%f}`, x*scale, y*scale)
}

// photograph saves the page in $SEAWALL_TEST_PICTURES, for people to look at.
func (h human) photograph(name string) {
	if dir := os.Getenv("SEAWALL_TEST_PICTURES"); dir != "" {
		require.NoError(h.T, os.WriteFile(filepath.Join(dir, name+".png"), h.Call("browser_screenshot_full", `{}`).Image, 0o600))
	}
}

func TestAPersonApprovesAndDenies(t *testing.T) {
	t.Parallel()
	site, password := agenttest.NewSite(t), agenttest.Token()
	a := agenttest.New(t, protocol.Config{
		Viewport: "800x400", Console: &protocol.Console{}, Approve: payments, AllowHosts: []string{rig.Host(site.URL)},
		Secrets: []protocol.Secret{{Name: "bank", Kind: protocol.SecretPassword, Origins: []string{site.URL}, Ask: true}},
	})
	h := sitDown(t, a, "390x800")
	h.see("No sessions")
	a.Open(site.Page("/", checkout+`<img src="http://tracker.example/pixel.gif">`))
	a.Type("Amount", "<img src=x>")

	filled := later(a, "browser_act", `{"steps":[{"type":"fill_secret","label":"Password","name":"bank"}]}`)
	h.see("Secret needed")
	h.do(`{"type":"fill","selector":".request [type=password]","text":%q},{"type":"click","label":"Fill it in"}`, password)
	assert.Empty(t, codeOf(<-filled))

	const pay = `{"steps":[{"type":"click","label":"Pay now"}]}`
	paid := later(a, "browser_act", pay)
	h.see("Approval needed")
	h.do(`{"type":"wait","selector":".request img"},{"type":"wait","selector":".target"},{"type":"wait","selector":"#view"}`)
	h.photograph("phone")
	assert.Equal(t, "(1) Waiting for you · seawall console", h.eval("document.title").Str)
	assert.True(t, h.eval("document.documentElement.scrollWidth <= innerWidth").Bool(), "it fits a phone")
	shown := h.eval("document.body.innerText").Str
	for _, want := range []string{`"Pay now" on ` + site.URL, "<img src=x>", "tracker.example/pixel.gif", "1 redacted: "} {
		assert.Contains(t, shown, want)
	}
	h.do(`{"type":"fill","label":"Note for the agent","text":"Too much","submit":true},{"type":"press","label":"Deny","key":"Enter"}`)
	assert.Contains(t, (<-paid).Raw, "Too much")
	assert.Empty(t, site.Received("/paid"))

	h.do(`{"type":"wait","text":"Approval needed","state":"hidden"}`)
	paid = later(a, "browser_act", pay)
	h.do(`{"type":"wait","text":"Approval needed"},{"type":"click","label":"Approve"}`)
	assert.Empty(t, codeOf(<-paid))
	require.Len(t, site.Received("/paid"), 1)
	assert.Contains(t, site.Received("/paid")[0].Body, "password="+password)
	assert.NotContains(t, a.Heard(), password)
	assert.Empty(t, h.Call("browser_observe", `{}`).Get(`events.#(kind=="error")#`).Array())

	require.NoError(t, a.Server.Close())
	h.see("Connection lost")
}

func TestAPersonTakesOver(t *testing.T) {
	t.Parallel()
	site, password := agenttest.NewSite(t), "tide pool é "+agenttest.Token()[:6]
	a := agenttest.New(t, protocol.Config{Viewport: "800x400", Console: &protocol.Console{}})
	const corner = `style="position:fixed;left:0;top:0;width:300px;height:80px"`
	site.Page("/popup", `<input type=password `+corner+` onkeydown="if (event.key == 'Enter') { opener.done(this.value); window.close() }" onfocus="fetch('/focused')">`)
	a.Open(site.Page("/", `<button `+corner+` onclick="window.open('/popup')">Sign in</button><p id=said style="padding:100px 0 2000px"></p><script>
		onscroll = () => fetch('/scrolled');
		function done(value) { said.textContent = 'We heard ' + value + ' from you'; fetch('/done', {method: 'POST', body: value}) }</script>`))
	h := sitDown(t, a, "1280x800")
	reached := func(path string) { rig.Eventually(t, path, func() bool { return len(site.Received(path)) > 0 }) }

	asked := later(a, "browser_ask_person", `{"reason":"Please sign in"}`)
	h.do(`{"type":"wait","text":"Please sign in"},{"type":"click","label":"Take over now"},{"type":"wait","text":"You have the browser"}`)
	h.clickView(100, 40)
	reached("/popup")
	rig.Eventually(t, "the popup's field", func() bool { h.clickView(100, 40); return len(site.Received("/focused")) > 0 })
	h.do(`{"type":"keys","text":%q},{"type":"press","key":"Backspace"}`, password[:5]+"x")
	h.eval(`document.execCommand('insertText', false, '` + password[5:] + `')`) // as a paste arrives
	h.photograph("take-over")
	h.do(`{"type":"press","key":"Enter"}`)
	reached("/done")
	assert.Equal(t, password, site.Received("/done")[0].Body)
	rig.Eventually(t, "the wheel", func() bool {
		h.eval(`document.getElementById('view').dispatchEvent(new WheelEvent('wheel', {clientX: 400, clientY: 400, deltaY: 30}))`)
		return len(site.Received("/scrolled")) > 0
	})
	h.do(`{"type":"press","key":"Escape","modifiers":["Shift"]},{"type":"keys","text":"Signed in\n"}`)

	result := <-asked
	for codeOf(result) == "pending" { // on a busy machine
		result = a.Try("browser_ask_person", `{"reason":"Please sign in"}`)
	}
	assert.True(t, result.Get("done").Bool(), result.Raw)
	assert.Equal(t, "Signed in", result.Get("note").Str)
	assert.Contains(t, result.Raw, "Sign in")
	assert.Regexp(t, `We heard \[REDACTED.* from you`, a.Text())
	assert.NotContains(t, a.Heard(), password[len(password)-6:])
}

func TestAPersonAnswersThePagesDialogs(t *testing.T) {
	t.Parallel()
	site, pin := agenttest.NewSite(t), "84"+"20917"
	a := agenttest.New(t, protocol.Config{Viewport: "800x400", Console: &protocol.Console{}})
	a.Open(site.Page("/", `<p id=said></p><script>onkeydown = () => said.append('Room 1200345 got ' + prompt('Your PIN?') + ', sure: ' + confirm('<b>Sure?</b>'))</script>`))
	h := sitDown(t, a, "1280x800")
	h.do(`{"type":"wait","text":"Take over"},{"type":"click","label":"Take over"},{"type":"wait","text":"You have the browser"},{"type":"press","key":"a"}`)
	h.do(`{"type":"wait","text":"The page says: Your PIN?"},{"type":"keys","text":%q},{"type":"wait","text":"<b>Sure?</b>"}`, pin+"\n")
	h.do(`{"type":"click","label":"Hand back"}`) // which dismisses the open dialog
	assert.Regexp(t, `Room 1200345 got \[REDACTED.*, sure: false`, a.Text())
}
