package pixels

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

const (
	sliding  = `<style>@keyframes m{to{transform:translate(700px,300px)}}</style>{KEEP}<p style="animation:m .4s linear infinite alternate">{RED}</p>`
	scripted = `{KEEP}<p id="p" style="position:absolute">{RED}</p><script>(function move(){p.style.left=Math.random()*600+'px';p.style.top=40+Math.random()*300+'px';requestAnimationFrame(move)})()</script>`
)

var motions = [][2]string{
	{"CSS", sliding},
	{"script", scripted},
	{"frames of another site", `<iframe src="{OTHER}/sliding" width="1100" height="300"></iframe><iframe src="{OTHER}/scripted" width="1100" height="380"></iframe>`},
	{"scrolling", `<p style="position:fixed">{KEEP}</p><p style="margin:500px 300px 900px">{RED}</p><script>setInterval(()=>scrollTo({top:Math.random()*400,behavior:'smooth'}),70)</script>`},
	{"marquee and SVG", `{KEEP}<marquee behavior="alternate" scrollamount="60">{RED}</marquee><svg width="1100" fill="red"><text y="40">{S}<animate attributeName="x" values="0;700;0" dur="1s" repeatCount="indefinite"/></text></svg>`},
	{"coming and going", `{KEEP}<p>{RED}</p><p id="p" class="s"></p><script>setInterval(()=>{p.textContent=p.textContent?'':'{S}'},7)</script>`},
}

func (s stage) assertHeldStill(t *testing.T, pages [][2]string, runs int) {
	s.page("/sliding", sliding)
	s.page("/scripted", scripted)
	s.each(t, pages, func() {
		for range runs {
			result := s.Try("browser_screenshot_full", `{}`)
			if agenttest.ThroughExtension() && strings.Contains(result.Raw, "could not be held still") {
				return // such a browser animates on another thread, and no image is the safe answer
			}
			require.False(s.T, result.Failed, result.Raw)
			s.assertMasked(s.look(result))
		}
	})
}

func TestMoving(t *testing.T) {
	t.Parallel()
	newStage(agenttest.Shared(t)).assertHeldStill(t, motions, 5)
}

// A view transition shows a picture of the page as it was, which the model knows nothing of.
func TestViewTransition(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	s.Open(s.page("/", `<style>::view-transition-group(*){animation-duration:1.5s}</style>{KEEP}<p id="p">{RED}</p>
		<button onclick="document.startViewTransition(()=>{p.style.marginTop='200px'})">Next</button>`))
	s.Click("Next")
	s.assertMasked(s.viewport())
}

func TestPageIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	s.page("/clock", `<style>@keyframes m{to{opacity:.5}}</style><p id="p" style="animation:m .05s infinite"></p>
		<script>onmessage=()=>{p.onanimationiteration=()=>setTimeout(()=>{p.textContent='The frame runs'})}</script>`)
	s.Open(s.page("/", `<input id="i" aria-label="Password" type="password" value="{S}"><iframe src="{OTHER}/clock"></iframe><div style="height:2500px"></div>`+card+`
		<button id="b" style="position:fixed;top:0;right:0">Report</button><script>
		const seen=new Set;scrollTo(0,50);i.focus({preventScroll:true});
		onload=()=>new MutationObserver(()=>seen.add('changed')).observe(document,{subtree:true,attributes:true,childList:true,characterData:true});
		b.onpointerdown=()=>{document.title=[scrollY,document.activeElement.id,i.value.length,innerHeight,...seen].join();frames[0].postMessage(1,'*')}</script>`))
	s.viewport()
	s.shoot("browser_screenshot_full", `{"full_page":true}`)
	s.assertCard()
	s.Click("Report")
	assert.Equal(t, "50,i,24,720", s.Call("browser_tab_list", `{}`).Get("tabs.0.title").Str)
	s.Call("browser_wait", `{"text":"The frame runs"}`)
}

func TestFrameThatCannotBeReadIsMasked(t *testing.T) {
	agenttest.NotThroughExtension(t, "an embedded PDF ends access to its tab")
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	s.site.Handle("/file.pdf", agenttest.Reply("application/pdf", "%PDF-1.1\n"))
	s.Open(s.page("/", `{KEEP}<embed src="/file.pdf" type="application/pdf" width="400" height="300">`))
	p := s.viewport()
	s.assertMasked(p)
	assert.GreaterOrEqual(t, p.masked, 400*300)
}
