package extension_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

// A browser with a window drops input for a moment, while a new page has nothing to paint.
func TestInputReachesAPageThatIsStillBlank(t *testing.T) {
	t.Parallel()
	display := rig.Display(t)
	site, browser := agenttest.NewSite(t), agenttest.NewOwnBrowser(t)
	browser.Display = display
	browser.Start("about:blank")
	a := agenttest.New(t, protocol.Config{Extension: true, ExtensionPairing: browser.Pairing})
	awaitTabs(a, "")
	page := site.Page("/", `<canvas onclick="document.body.append('Clicked')"></canvas><script>onkeydown = () => document.body.append('Pressed')</script>`)
	for step, want := range map[string]string{`{"type":"click","selector":"canvas"}`: "Clicked", `{"type":"press","key":"x"}`: "Pressed"} {
		a.Open(site.Page("/before", "The page before"))
		a.Open(page)
		a.Call("browser_act", `{"steps":[%s]}`, step)
		assert.Contains(t, a.Text(), want)
	}
}
