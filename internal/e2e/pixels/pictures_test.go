package pixels

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/picture/qrtest"
	"github.com/seawall/seawall/protocol"
)

// paintScript defines paint, which returns a canvas with a blue line of harmless text and red lines below it.
const paintScript = `<script>function paint(lines, font = '20px sans-serif', background = '#fff', red = '#f00') {
	const c = Object.assign(document.createElement('canvas'), {width: 620, height: 60 + 26 * lines.length}), g = c.getContext('2d');
	g.fillStyle = background; g.fillRect(0, 0, c.width, c.height);
	g.font = '20px sans-serif'; g.fillStyle = '#33f'; g.fillText('harbor meadow cedar', 10, 24);
	g.font = font; g.fillStyle = red; lines.forEach((line, i) => g.fillText(line, 10, 70 + 26 * i));
	return c;
}</script>`

func painted(arguments string) string {
	return paintScript + `<div id="here"></div><script>here.append(paint(` + arguments + `))</script>`
}

const asBackground = paintScript + `<div id="d" style="height:120px;background:no-repeat"></div><script>d.style.backgroundImage='url('+paint(['{S}']).toDataURL()+')'</script>`

func withPolicy(t *testing.T, policy firewall.Policy) stage {
	s := newStage(agenttest.New(t, protocol.Config{Firewall: policy}))
	s.secret = "k7Hd0Tma4" + "RfeO8Ln1l3Bat6Gkr" // fixed, since how well OCR reads depends on the letters
	return s
}

func TestShownPicturesAreCounted(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	s.page("/framed", `<canvas></canvas>`)
	s.Open(s.page("/", painted(`['{S}']`)+asBackground+`<video width="60" height="40"></video><iframe src="{OTHER}/framed"></iframe>
		<canvas hidden></canvas><canvas width="1" height="1"></canvas><canvas style="position:absolute;top:3000px"></canvas>`))
	p := s.viewport()
	assert.EqualValues(t, 4, p.result.Get("uninspected").Int())
	assert.Zero(t, p.masked)

	s.Open(s.page("/text", `{KEEP}`))
	assert.Zero(t, s.viewport().result.Get("uninspected").Int())
}

func TestMaskedPictures(t *testing.T) {
	t.Parallel()
	s := withPolicy(t, firewall.Policy{Pictures: "mask"})
	s.page("/framed", painted(`['{S}']`))
	s.each(t, [][2]string{
		{"canvas", `{KEEP}` + painted(`['{S}']`)},
		{"image", paintScript + `{KEEP}<img id="i"><script>i.src=paint(['{S}']).toDataURL()</script>`},
		{"background", `{KEEP}` + asBackground},
		{"background under text", strings.Replace(asBackground, "></div>", ">{KEEP}</div>", 1)},
		{"background of the page", paintScript + `{KEEP}<script>document.body.style.background='0 200px no-repeat url('+paint(['{S}']).toDataURL()+')'</script>`},
		{"generated content", paintScript + `<p>{KEEP}</p><script>document.styleSheets[0].insertRule('p::after{content:url('+paint(['{S}']).toDataURL()+')}')</script>`},
		{"in a frame", `{KEEP}<iframe src="{OTHER}/framed" width="700"></iframe>`},
		{"in a rotated frame", `<p>{KEEP}</p><iframe src="/framed" width="500" style="rotate:10deg;margin:80px"></iframe>`},
	}, func() {
		p := s.viewport()
		s.assertMasked(p)
		assert.Contains(s.T, p.result.Get("note").Str, "firewall.pictures is mask")
		assert.False(s.T, p.result.Get("uninspected").Exists())
	})
}

func TestInspectedPictures(t *testing.T) {
	t.Parallel()
	s := withPolicy(t, firewall.Policy{Strict: true})
	red := color.RGBA{R: 255, A: 255}
	setup := `<img src="` + qrtest.New(t, "otpauth://totp/ada?secret="+s.secret).DataURL(red) + `"`
	s.page("/framed", painted(`['{S}']`))
	s.each(t, [][2]string{
		{"learned secret", painted(`['{S}']`)},
		{"small print", painted(`['{S}'], '11px monospace'`)},
		{"light on dark", painted(`['{S}'], '16px serif', '#111', '#f66'`)},
		{"opaque values", painted(`['3f9a1c77e2b05d3864c1a9e07b5d2f81', '7c9e6679-7425-40de-944b-e07fc1f90ae7']`)},
		{"wrapped", painted(`['9b1de47a03c85f6e2d7a41b0c93e', '58f2a']`)},
		{"password of words", `<input type="hidden" name="password" value="quiet walnut bicycle">` + painted(`['quiet walnut bicycle']`)},
		{"captioned by the page", paintScript + `{KEEP}<p>Password</p><script>const c=paint(['Tulip#4821']);c.getContext('2d').clearRect(0,0,620,40);document.body.append(c)</script>`},
		{"background", asBackground},
		{"in a frame", `<iframe src="{OTHER}/framed" width="700"></iframe>`},
		{"cut at the side", `<div style="width:130px;overflow:hidden">` + painted(`['{S}']`) + `</div>{KEEP}`},
		{"cut at the bottom", `<div style="height:64px;overflow:hidden">` + painted(`['{S}']`) + `</div>`},
		{"QR code", `<p>{KEEP}</p>` + setup + `>`},
		{"half a QR code", `{KEEP}` + setup + ` style="position:fixed;bottom:-70px">`},
	}, func() {
		p := s.viewport()
		s.assertMasked(p)
		assert.False(s.T, p.result.Get("note").Exists() || p.result.Get("uninspected").Exists(), p.result.Raw)
	})

	t.Run("harmless pictures stay", func(t *testing.T) {
		s.Open(s.page("/harmless", painted(`['Sales by quarter, 2024-2026', 'Q1 Q2 Q3 Q4   10 20 30 40 50', 'covid-19 response: 1,204 orders']`)+
			fmt.Sprintf(`<img src=%q>`, qrtest.New(t, "https://shop.example/menu").DataURL(red))))
		p := s.viewport()
		s.keepIf(!assert.Zero(t, p.masked), p)
	})
	t.Run("a hidden value in text is masked", func(t *testing.T) {
		s.Open(s.site.Page("/text", style+`harbor meadow cedar <span class="s">`+agenttest.Token()+`</span>`))
		s.assertMasked(s.viewport())
	})
}

func TestInspectActsAsMaskWithoutTesseract(t *testing.T) {
	s := withPolicy(t, firewall.Policy{Pictures: "inspect"})
	s.Open(s.page("/", `{KEEP}`+painted(`['{S}']`)))
	for variable, reason := range map[string]string{"PATH": "tesseract is not installed", "TESSDATA_PREFIX": "tesseract failed"} {
		t.Run(reason, func(t *testing.T) {
			t.Setenv(variable, t.TempDir())
			p := s.viewport()
			s.assertMasked(p)
			assert.GreaterOrEqual(t, p.masked, 620*86)
			assert.Contains(t, p.result.Get("note").Str, reason)
		})
	}
}

func TestDrawnQRCodeIsLeftOutOfContent(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	setup, menu := qrtest.New(t, "otpauth://totp/ada?secret="+s.secret), qrtest.New(t, "https://shop.example/menu")
	html := func(body string) string {
		s.Open(s.page("/", `{KEEP}<style>path{fill:red}.on{background:red}td{padding:2px}table{border-spacing:0}</style>`+body))
		return s.Call("browser_page_content", `{"format":"html","max_bytes":200000}`).Get("content").Str
	}
	for _, drawing := range []string{setup.SVG(), setup.Table()} {
		content := html(drawing)
		assert.Contains(t, content, "harbor meadow cedar")
		assert.Less(t, len(content), 1000, content[:min(len(content), 1000)])
		s.assertMasked(s.viewport())
	}
	assert.Contains(t, html(menu.SVG()), menu.Modules("M%d %dh1v1h-1z"))
}
