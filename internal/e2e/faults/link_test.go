package faults_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestRoundTripsToARemoteBrowser(t *testing.T) {
	t.Parallel()
	link := rig.NewLink(t, rig.NewBrowser(t, "about:blank").URL, 25*time.Millisecond)
	a, site := agenttest.New(t, protocol.Config{CDPEndpoint: link.URL}), agenttest.NewSite(t)
	var keys strings.Builder
	for range 40 {
		keys.WriteString("<tr><td>" + agenttest.Token())
	}
	a.Open(site.Page("/", `<label>Note <textarea></textarea></label><button onclick="this.after('Done')">Go</button><table><tr><th>API key`+keys.String()+`</table>`))

	button, fewest := a.Ref("Go"), 100
	for range 3 { // a busy machine may split what is sent together
		fewest = min(fewest, link.RoundTrips(func() { a.Call("browser_click", `{"ref":%q}`, button) }))
	}
	assert.LessOrEqual(t, fewest, 5)
	assert.Less(t, link.RoundTrips(func() {
		assert.EqualValues(t, 40, a.Call("browser_screenshot_full", `{"full_page":true}`).Get("masked").Int())
	}), 25)
	text := strings.Repeat("The tide. ", 15) + "End"
	assert.Less(t, link.RoundTrips(func() { a.Call("browser_act", `{"steps":[{"type":"keys","label":"Note","text":%q}]}`, text) }), 50)
	assert.Equal(t, text, a.Node("Note").Get("value").Str)
}

// A remote browser is asked for its cookies with the snapshot, and answers that while the page is still busy.
func TestACookieSetJustBeforeARemoteSnapshot(t *testing.T) {
	t.Parallel()
	a, site := agenttest.New(t, protocol.Config{CDPEndpoint: rig.NewBrowser(t, "about:blank").URL}), agenttest.NewSite(t)
	a.Open(site.Page("/", `<p id="out"></p><script>
		setTimeout(() => {
			navigator.sendBeacon('/busy');
			for (const end = Date.now() + 1500; Date.now() < end;);
			const id = crypto.randomUUID().replaceAll('-', '');
			document.cookie = 'sid=' + id;
			out.textContent = 'Parcel ' + id + ' is here';
		}, 500);
	</script>`))
	rig.Eventually(t, "the page is busy", func() bool { return len(site.Received("/busy")) > 0 })
	assert.Equal(t, "Parcel [REDACTED] is here", a.Text())
}
