package extension_test

import (
	"bytes"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestADenseScreenAndAZoomedPage(t *testing.T) {
	t.Parallel()
	site, d, secret := agenttest.NewSite(t), newDesk(t, "about:blank", "--force-device-scale-factor=2"), agenttest.Token()
	popup, a := d.Popup(), d.agent(protocol.Config{Console: &protocol.Console{}})
	a.Open(site.Page("/", `<body style="font:20px sans-serif"><input type="hidden" name="token" value="`+secret+`">
		<main style="margin:100px 0 0 30px"><div><div><textarea id="proxy" style="position:absolute;height:1em;opacity:0"></textarea></div><pre style="color:#f00;margin-left:200px">`+secret+`</pre></div>
		<p style="color:#00f">harbor meadow cedar</p></main><p id="clicked"></p>
		<canvas width="300" height="3000" onwheel="clicked.innerText = 'Turned by ' + Math.round(event.deltaY); return false"
			onclick="clicked.innerText = [event.offsetX, event.offsetY].map(n => Math.round(n / 10) * 10) + ' at ' + devicePixelRatio"></canvas>`))
	window := d.Find(site.URL + "/")

	for _, c := range []struct {
		zoom  float64
		ratio string
	}{{1, "2"}, {1.5, "3"}, {0.75, "1.5"}, {1.25, "2.5"}} {
		popup.Eval(`chrome.tabs.query({url: "http://127.0.0.1/*"}).then(([tab]) => chrome.tabs.setZoom(tab.id, %v))`, c.zoom)
		rig.Eventually(t, "the page is zoomed", func() bool { return window.Eval(`scrollTo(0, 55), devicePixelRatio`).Raw == c.ratio })

		for _, shot := range [][2]string{
			{"browser_screenshot_full", `{}`}, {"browser_screenshot_full", `{"full_page":true}`},
			{"browser_screenshot_element", `{"ref":"` + a.Call("page_query_selector", `{"selector":"main"}`).Get("refs.0.ref").Str + `"}`},
		} {
			red, blue := countColours(t, a.Call(shot[0], "%s", shot[1]).Image)
			assert.Zero(t, red, "the secret is masked at zoom %v in %v", c.zoom, shot)
			assert.Greater(t, blue, 100, "the text beside it is not at zoom %v in %v", c.zoom, shot)
		}

		typed := a.Try("browser_act", `{"steps":[{"type":"keys","selector":"#proxy","text":" "}]}`)
		assert.Equal(t, "blocked", typed.Get("steps.0.error.code").Str, "an editor that is known by its size holds a secret")

		a.Call("browser_act", `{"steps":[{"type":"click","selector":"canvas","offset_x":20,"offset_y":2900}]}`)
		assert.Contains(t, a.Text(), "20,2900 at "+c.ratio)
		a.Call("browser_act", `{"steps":[{"type":"scroll","selector":"canvas","dy":200}]}`)
		assert.Contains(t, a.Text(), "Turned by 200")
	}

	console := rig.OpenConsole(t, a.Server.ConsoleURL())
	console.Watch()
	console.Do("take_over", "")
	console.Await(`state.sessions.#(status=="yours")`)
	window.Eval(`onmousedown = (event) => clicked.innerText = "Pressed at " + Math.round(event.clientX)`)
	console.Do("input", `,"input":{"type":"down","x":500,"y":100,"button":"left","clicks":1}`)
	window.AwaitText("Pressed at 400")
}

func countColours(t *testing.T, screenshot []byte) (red, blue int) {
	picture, err := png.Decode(bytes.NewReader(screenshot))
	require.NoError(t, err)
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			switch r, g, b, _ := picture.At(x, y).RGBA(); {
			case r > 0xc000 && g < 0x4000 && b < 0x4000:
				red++
			case b > 0xc000 && r < 0x4000 && g < 0x4000:
				blue++
			}
		}
	}
	return red, blue
}
