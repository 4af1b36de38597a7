package pixels

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// qr is a real QR code, in red, in the forms that pages draw one in.
type qr struct{ url, path, cells, blocks string }

func newQR(t *testing.T) (code qr, side int) {
	key, err := totp.Generate(totp.GenerateOpts{Issuer: "Shop", AccountName: "ada"})
	require.NoError(t, err)
	var modules image.Image
	for side = 21; modules == nil; side += 4 { // the smallest that it fits has a pixel for each module
		modules, _ = key.Image(side, side)
	}
	side = modules.Bounds().Dx()
	red := image.NewPaletted(modules.Bounds(), color.Palette{color.White, color.RGBA{R: 255, A: 255}})
	for y := range side {
		code.cells += "<tr>"
		for x := range side {
			if r, _, _, _ := modules.At(x, y).RGBA(); r == 0 {
				red.SetColorIndex(x, y, 1)
				code.path += fmt.Sprintf("M%d %dh1v1h-1z", x, y)
				code.cells += `<td bgcolor="red">`
				code.blocks += "██"
			} else {
				code.cells += "<td>"
				code.blocks += "  "
			}
		}
		code.blocks += "\n"
	}
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, red))
	code.url = "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
	return code, side
}

func TestQRCodes(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	code, side := newQR(t)
	const setup = `<p>Scan this with your authenticator app.</p>`
	img := `<img src="` + code.url + `" width="200" style="image-rendering:pixelated">`
	s.page("/code", img)
	s.each(t, [][2]string{
		{"image", setup + img},
		{"small and blurred", setup + `<img src="` + code.url + `" width="100">`},
		{"canvas", setup + `<canvas id="c" width="500" height="200"></canvas><script>const g=c.getContext('2d');g.scale(4,4);g.fillStyle='red';g.fill(new Path2D('` + code.path + `'))</script>`},
		{"SVG", setup + fmt.Sprintf(`<svg viewBox="0 0 %d %d" width="200"><path fill="red" d="%s"/></svg>`, side, side, code.path)},
		{"table", setup + `<style>td{width:4px;height:4px;padding:0}</style><table cellspacing="0">` + code.cells + `</table>`},
		{"background", setup + `<div style="height:200px;background:url(` + code.url + `) center/contain no-repeat"></div>`},
		{"characters", setup + `<pre class="s" style="font:8px/8px monospace">` + code.blocks + `</pre>`},
		{"in a frame", setup + `<iframe src="{OTHER}/code" height="240"></iframe>`},
		{"in another language", `<p>Richten Sie die Zwei-Faktor-Authentifizierung ein.</p>` + img},
		{"asked for by a field", `<p>Scan it, then confirm.</p><input name="otp" aria-label="6-digit code">` + img},
		{"cut off by the viewport", setup + `<div style="position:absolute;top:690px">` + img + `</div>`},
		{"a sliver at the side", setup + `<div style="position:fixed;left:1260px">` + img + `</div>`},
	}, func() { s.assertMasked(s.viewport()) })

	t.Run("alone", func(t *testing.T) {
		s.Open(s.page("/alone", setup+img))
		assert.Zero(t, s.shoot("browser_screenshot_element", `{"ref":%q}`, s.Call("page_query_selector", `{"selector":"img"}`).Get("refs.0.ref").Str).red)
	})
	t.Run("on another kind of page", func(t *testing.T) {
		s.Open(s.page("/ticket", `<p>Show this ticket at the door.</p>`+img))
		assert.Zero(t, s.viewport().masked)
	})
	t.Run("other pictures and text stay", func(t *testing.T) {
		prose := strings.Repeat("Keep this page open while you finish the steps. ", 9)
		s.Open(s.page("/others", setup+`<svg width="120" height="120"><circle cx="60" cy="60" r="50"/><text x="30" y="70" fill="white">Shop</text></svg>
			<div style="width:420px;height:400px;float:left;font:bold 16px/1.1 sans-serif">`+prose+`</div><pre style="float:left;font-size:13px">`+strings.Repeat("aaaa-bbbb mmmm-nnnn 0101-8888\n", 12)+`</pre>
			<table border="1">`+strings.Repeat("<tr><td>Phone<td>Added in May<td>Active", 6)+`</table>`))
		p := s.viewport()
		s.keepIf(!assert.Zero(t, p.masked), p)
	})
}
