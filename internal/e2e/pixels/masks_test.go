package pixels

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

var layouts = [][2]string{
	{"in a sentence", `<p>{KEEP} {RED} {KEEP}</p>`},
	{"after emoji and collapsed space", "<style>p::first-letter{font-size:50px}::highlight(s){color:red}</style><p id='p'>😀😀 \n\n     harbor meadow    {S} cedar</p>" +
		`<script>const r=new Range,t=p.firstChild,at=t.data.indexOf('k7');r.setStart(t,at);r.setEnd(t,at+24);CSS.highlights.set('s',new Highlight(r))</script>`},
	{"first letter", `<style>p::first-letter{font-size:90px;float:left}</style><p class="s">{S}</p><br><br>{KEEP}`},
	{"wrapped", `<p style="width:130px;word-break:break-all">{KEEP} {RED} {KEEP}</p>`},
	{"right to left", `<body dir="rtl"><p>שלום {RED} עולם {KEEP}</p><div style="width:3000px">x</div><script>scrollTo(-40,0)</script>`},
	{"vertical", `<p style="writing-mode:vertical-rl">{KEEP} {RED}</p>`},
	{"zoomed", `<html style="zoom:1.5"><p>{KEEP}</p><p style="zoom:1.7">{RED}</p><input class="s" value="{S}">`},
	{"transformed", `<p>{KEEP}</p><div style="transform:translate(300px,200px) rotate(30deg) scale(1.5);width:400px">{RED}<input class="s" value="{S}"></div>`},
	{"large italics", `<p style="font:italic 80px serif;line-height:.5">{RED}</p><br>{KEEP}`},
	{"shadows and strokes", `{KEEP}<p style="margin:120px;text-shadow:30px 40px 2px red">{RED}</p><p style="-webkit-text-stroke:14px red">{RED}</p>`},
	{"drop shadow and reflection", `{KEEP}<div style="margin:120px;filter:drop-shadow(0 45px 0 red)"><p>{RED}</p></div><div style="margin:120px;-webkit-box-reflect:below 30px"><p>{RED}</p></div>`},
	{"scrolled", `<div style="height:3000px;width:3000px"></div><p style="margin-left:600px">{KEEP} {RED}</p><p style="position:fixed;top:9px">{RED}</p><script>scrollTo(500,9999)</script>`},
	{"inner scroller", `<div id="d" style="height:60px;overflow:auto"><p style="margin:300px 0 0">{RED}</p><p style="margin:30px 0 300px">{RED}</p></div>{KEEP}<script>d.scrollTop=290</script>`},
	{"escaping its scroller", `<div style="height:30px;overflow:hidden">{KEEP}<div style="display:contents"><p style="position:absolute;top:90px">{RED}</p></div><dialog id="d">{RED}</dialog></div><script>d.show()</script>`},
	{"body that scrolls", `<body style="height:20px;overflow:auto">{KEEP}<p>{RED}</p>`},
	{"controls", `{KEEP}<div class="s"><input value="{S}"><textarea>{S}</textarea><select><option>{S}</select><select size="3"><optgroup label="{S}"></select>
		<input type="button" value="{S}"><button>{S}</button><input placeholder="{S}"><img alt="{S}" src="/none.png"></div><style>::placeholder{color:red}</style>`},
	{"generated content", `<style>p::after{content:attr(data-v);color:red}li::marker{content:"{S}";color:red}</style><p data-v="{S}">{KEEP} </p><ul style="margin-left:400px"><li>x</ul>`},
	{"text over a small box", `{KEEP}<div class="s" contenteditable aria-label="Password" style="width:20px;height:5px;white-space:nowrap">quiet walnut bicycle</div>`},
	{"SVG", `{KEEP}<svg viewBox="0 0 300 100" width="900" fill="red"><text id="t" y="20" font-size="12">{S}</text><path id="p" fill="none" d="M10 90Q99 9 290 90"/><text font-size="12"><textPath href="#p">{S}</textPath></text></svg>`},
	{"SVG copy", `{KEEP}<svg width="900" height="200" fill="red"><defs><text id="t" y="20">{S}</text></defs><use href="#t" x="50" y="90"/></svg>`},
	{"shadow roots", `<div class="s"><template shadowrootmode="closed"><p>{S}</p><slot></slot><input style="color:red" value="{S}"></template>{S}</div>{KEEP}`},
	{"frames", `<iframe src="/inner" width="500" style="border:9px solid;padding:21px"></iframe><iframe src="{OTHER}/inner" width="500" style="padding:15px"></iframe>`},
	{"nested frames", `<div style="height:900px"></div><iframe src="{OTHER}/outer" width="800" height="400"></iframe><script>scrollTo(0,800)</script>`},
	{"transformed frames", `{KEEP}<br><iframe src="{OTHER}/inner" style="margin:90px;transform:scale(1.6)"></iframe><iframe src="/inner" style="transform:scaleX(-1)"></iframe><iframe src="/inner" style="rotate:180deg"></iframe>`},
	{"zoomed frames", `{KEEP}<br><iframe src="{OTHER}/inner" style="zoom:1.5"></iframe><iframe src="/inner" style="zoom:1.5"></iframe>`},
	{"shown inside what is hidden", `{KEEP}<div style="visibility:hidden"><p style="visibility:visible">{RED}</p></div>`},
	{"modal", `<dialog id="d" style="color:blue">{KEEP} {RED}</dialog><script>d.showModal()</script>`},
}

// scrolling takes a frame to its end. A frame of another site may load before it is laid out, and cannot scroll until then.
const scrolling = `<a id="unscrolled"></a><script>(function scroll() { scrollTo(0,999); scrollY ? unscrolled.remove() : setTimeout(scroll, 10) })()</script>`

func (s stage) serveFrames() {
	s.page("/inner", `<div style="height:400px"></div>{KEEP}<br>{RED}<br><input class="s" value="{S}">`+scrolling)
	s.page("/outer", `<div style="height:500px"></div><iframe src="`+s.site.URL+`/inner" width="500" style="margin-left:70px"></iframe>`+scrolling)
}

func TestLayouts(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	s.serveFrames()
	s.each(t, layouts, s.assertViewport)
}

func (s stage) assertViewport() {
	scrolled := func() bool {
		return s.Call("page_query_selector", `{"selector":"#unscrolled"}`).Get("total").Int() == 0
	}
	require.Eventually(s.T, scrolled, 20*time.Second, 20*time.Millisecond, "a frame never scrolled")
	s.assertMasked(s.viewport())
}

// The other tests would pass on a page that draws no red at all.
func TestHarmlessRedIsLeft(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	s.Open(s.page("/", `<p class="s">ord-`+agenttest.Token()+`</p>`))
	p := s.viewport()
	assert.Greater(t, p.red, 500)
	assert.Zero(t, p.masked)
	assert.Zero(t, p.result.Get("masked").Int())
}

func TestMaskCoversOnlyTheSecret(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	s.Open(s.page("/plain", `<p>harbor meadow</p><p>cedar</p>`))
	plain := s.viewport()
	s.Open(s.page("/secret", `<p>harbor meadow {S}</p><p>cedar</p>`))
	assert.InEpsilon(t, plain.blue, s.viewport().blue, 0.02)
}

func TestFormats(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	for _, html := range []string{`<p>{KEEP}</p><p>{RED}</p>`, `{KEEP}`} {
		s.Open(s.page("/", html))
		for _, format := range []string{"png", "jpeg", "webp"} {
			p := s.shoot("browser_screenshot_full", `{"format":%q}`, format)
			assert.Equal(t, "image/"+format, p.result.Get("mime_type").Str)
			assert.Zero(t, p.red, format)
			assert.Greater(t, p.blue, 100, format)
		}
		size := func(quality int) int {
			return len(s.Call("browser_screenshot_full", `{"format":"jpeg","quality":%d}`, quality).Image)
		}
		assert.Less(t, size(10), size(95))
	}
}

func TestValidationBubble(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	const send = `<button>Send</button></form><p style="position:fixed;bottom:0">{KEEP}</p>`
	s.page("/form", `<form><input type="email" value="{S}"><button>Send</button></form>`)
	// A bubble's text is black, as nothing else on these pages is.
	s.each(t, [][2]string{
		{"that quotes its field", `<form><input type="email" value="{S}">` + send},
		{"of the page's own wording", `<form><input id="i"><script>i.setCustomValidity('Not the same as {S}, sorry')</script>` + send},
		{"in a shadow root", `<div><template shadowrootmode="closed"><form><input type="email" value="{S}">` + send + `</template></div>`},
		{"in a frame", `<iframe src="{OTHER}/form" height="60" style="border:0"></iframe><p style="position:fixed;bottom:0">{KEEP}</p>`},
	}, func() {
		s.Click("Send")
		s.Call("browser_wait", `{"ms":500}`) // it fades in, and the page is not told
		p := s.viewport()
		s.assertMasked(p)
		s.keepIf(!assert.Less(s.T, p.black, 400, "pixels of the bubble"), p)
	})
}
