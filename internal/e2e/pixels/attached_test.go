package pixels

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

// personsBrowser starts a browser as a person has it: with a dense screen, scroll bars and threaded animations.
func personsBrowser(t *testing.T) (endpoint string) {
	return rig.NewBrowser(t, "about:blank", "--force-device-scale-factor=2", "--window-size=1000,760").Socket
}

func TestAttachedBrowserAtDeviceScale2(t *testing.T) {
	t.Parallel()
	s := newStage(agenttest.New(t, protocol.Config{CDPEndpoint: personsBrowser(t)}))
	s.serveFrames()
	s.page("/card", `<div style="height:700px"></div>`+card)
	s.Open(s.page("/", `{KEEP}`))
	assert.Equal(t, 2000, s.viewport().Rect.Dx())
	s.each(t, only(layouts, "right to left", "scrolled", "inner scroller", "controls", "nested frames", "zoomed frames"), s.assertViewport)
	s.each(t, only(fullPages, "sized by the viewport", "fixed and sticky", "right to left and wide"), s.assertFullPage)
	s.each(t, only(elements, "in a frame of another site", "taller than the viewport"), s.assertCard)
	s.assertHeldStill(t, only(motions, "script"), 3)
	s.each(t, only(motions, "CSS", "frames of another site", "marquee and SVG"), func() {
		assert.Contains(s.T, s.Fail("timeout", "browser_screenshot_full", `{}`), "held still")
	})
	s.each(t, [][2]string{
		{"sliding in", `<style>@keyframes m{from{translate:600px}}</style>{KEEP}<p style="animation:m 1s">{RED}</p>`},
		{"beside a spinner", `<style>@keyframes m{to{rotate:1turn}}</style><p style="width:9px;animation:m 1s infinite">|</p>{KEEP} {RED}`},
	}, func() { s.assertMasked(s.viewport()) })
}

func TestAttachedBrowsersSignInsAreLearnedFirst(t *testing.T) {
	t.Parallel()
	config := protocol.Config{CDPEndpoint: personsBrowser(t)}
	person, cookie, stored := newStage(agenttest.New(t, config)), agenttest.Token(), agenttest.Token()
	person.Open(person.page("/in", `<script>document.cookie='visit=`+cookie+`';localStorage.token='`+stored+`'</script>`))
	person.Open(person.page("/", `{KEEP}<p class="s">`+cookie+`</p><p class="s">`+stored+`</p>`))
	require.NoError(t, person.Server.Close())

	s := newStage(agenttest.New(t, config))
	s.assertMasked(s.viewport())
	assert.Equal(t, "harbor meadow cedar\n[REDACTED]\n[REDACTED]", s.Text())
}

func only(pages [][2]string, names ...string) (chosen [][2]string) {
	for _, page := range pages {
		if slices.Contains(names, page[0]) {
			chosen = append(chosen, page)
		}
	}
	return chosen
}
