package pixels

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

// tiles takes the full page.
func (s stage) tiles() (all []picture) {
	all = append(all, s.shoot("browser_screenshot_full", `{"full_page":true}`))
	for {
		cursor := all[len(all)-1].result.Get("next_cursor").Str
		if cursor == "" {
			return all
		}
		all = append(all, s.shoot("browser_screenshot_full", `{"cursor":%q}`, cursor))
	}
}

func TestThinAreas(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.New(t, protocol.Config{Viewport: "1000x700"}))
	s.Open(s.page("/", `<body style="margin:0;height:2015px"><p style="margin:0">{KEEP} {RED}</p><p style="width:2px;height:600px;background:#00f"></p>
		<div style="position:absolute;left:10px;top:100px">{RED}</div>`))
	refs := s.Call("page_query_selector", `{"selector":"p"}`).Get("refs.#.ref").Array()
	for range 4 { // a tab in the background draws its first frames in any case
		s.assertMasked(s.shoot("browser_screenshot_element", `{"ref":%q}`, refs[0].Str))
		bar := s.shoot("browser_screenshot_element", `{"ref":%q}`, refs[1].Str)
		assert.Equal(t, "(2,600) 1200", fmt.Sprint(bar.Rect.Max, bar.blue), "all of the bar, and nothing beside it")
		assert.Equal(t, 15, s.tiles()[1].Rect.Dy())
	}
}

func TestTallPageComesInTiles(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.New(t, protocol.Config{Viewport: "600x400"}))
	var html strings.Builder
	for top := 990; top < 30_000; top += 1000 { // every other one lies across two tiles
		fmt.Fprintf(&html, `<div style="position:absolute;top:%dpx">{KEEP} {RED}</div>`, min(top, 29_900))
	}
	s.Open(s.page("/", `<body style="margin:0;height:30000px">`+html.String()+`<script>scrollTo(0,4321)</script>`))
	height := 0
	for _, tile := range s.tiles() {
		s.assertMasked(tile)
		assert.Equal(t, 600, tile.Rect.Dx())
		height += tile.Rect.Dy()
	}
	assert.Equal(t, 30_000, height)
}

var fullPages = [][2]string{
	{"sized by the viewport", `<div style="height:100vh;display:grid;place-items:center">{RED}</div><p style="height:600px;text-align:center">{KEEP} {RED}</p>`},
	{"fixed and sticky", `<p style="position:sticky;top:0">{RED}</p><p style="position:fixed;bottom:0;right:0">{RED}</p><p style="height:1500px">{KEEP}</p><script>scrollTo(0,300)</script>`},
	{"right to left and wide", `<html dir="rtl"><p style="width:1700px;height:900px">{KEEP} {RED}</p><p>{RED}</p>`},
	{"frames below the fold", `<p style="height:1100px">{KEEP}</p><iframe src="{OTHER}/inner" width="500"></iframe><iframe src="/inner" width="500"></iframe>`},
	{"laid out when near", `<p style="height:1800px">{KEEP}</p><div style="content-visibility:auto;contain-intrinsic-size:20px"><p>a</p><p>b</p><p>{RED}</p></div>`},
	{"that changes with the height", `<style>@media(min-height:900px){p{margin-top:200px}}</style><p style="height:1500px">{KEEP} {RED}</p>`},
}

func (s stage) assertFullPage() {
	tiles := s.tiles()
	s.assertMasked(tiles[0])
	for _, tile := range tiles[1:] {
		assert.Zero(s.T, tile.red)
	}
}

func TestFullPages(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	s.serveFrames()
	s.each(t, fullPages, s.assertFullPage)
}

const card = `<button aria-label="Card" style="width:600px;padding:20px">{KEEP} {RED}</button>`

var elements = [][2]string{
	{"in view", card},
	{"far down", `<div style="height:5000px"></div>` + card},
	{"right to left and wide", `<html dir="rtl"><div style="width:1700px">` + card},
	{"in a scroller", `<div style="height:200px;overflow:auto"><div style="height:900px"></div>` + card + `</div>`},
	{"in a frame of another site", `<div style="height:1500px"></div><iframe src="{OTHER}/card" width="700" style="padding:13px"></iframe>`},
	{"taller than the viewport", `<button aria-label="Card" style="width:600px">{RED}<p style="height:1400px">{KEEP}</p>{RED}</button>`},
	{"under a secret that is not its own", `<button aria-label="Card" style="width:600px;height:90px">{KEEP}</button><p style="position:absolute;top:0">{RED}</p>`},
}

func (s stage) assertCard() {
	s.assertMasked(s.shoot("browser_screenshot_element", `{"ref":%q}`, s.Ref("Card")))
}

func TestElements(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.Shared(t))
	s.page("/card", `<div style="height:700px"></div>`+card)
	s.each(t, elements, func() {
		p := s.shoot("browser_screenshot_element", `{"ref":%q}`, s.Ref("Card"))
		s.assertMasked(p)
		assert.InDelta(s.T, 600, p.Rect.Dx(), 1)
	})

	s.Open(s.page("/hidden", `<p hidden>Gone</p>`))
	s.Fail("not_actionable", "browser_screenshot_element", `{"ref":%q}`, s.Call("page_query_selector", `{"selector":"p"}`).Get("refs.0.ref").Str)
	s.Fail("invalid_arguments", "browser_screenshot_full", `{"cursor":"made up"}`)
}

func TestBigViewportIsScaledDown(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.New(t, protocol.Config{Viewport: "3200x1000"}))
	s.Open(s.page("/", `<p style="position:fixed;right:0;bottom:0;font-size:40px">{KEEP} {RED}</p>`))
	p := s.viewport()
	s.assertMasked(p)
	require.Equal(t, 2000, p.Rect.Dx())
}
