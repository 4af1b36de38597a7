package extension_test

import (
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestItComesBack(t *testing.T) {
	t.Parallel()
	page, d := agenttest.NewSite(t).Page("/", `<script>document.title = "Work"</script><p>Hello</p>`), newDesk(t, "about:blank")
	a := d.agent(protocol.Config{})
	a.Open(page)

	d.Do(proto.TargetCloseTarget{TargetID: proto.TargetTargetID(d.Find("/worker.js").ID)})
	d.Do(proto.TargetCreateTarget{URL: "about:blank"}) // wakes the worker sooner than its alarm
	rig.Eventually(t, "the agent has its page again", func() bool { return a.Try("browser_page_content", `{}`).Get("content").Str == "Hello" })

	require.NoError(t, a.Server.Close())
	a = d.agent(protocol.Config{})
	assert.Equal(t, `[]`, tabsOf(a), "another seawall does not inherit tabs")

	d.browser.Stop()
	d.browser.Start("about:blank")
	rig.Eventually(t, "the new browser is used", func() bool { return !a.Try("browser_navigate", `{"url":%q}`, page).Failed })
	assert.Equal(t, "Hello", a.Text())
}
