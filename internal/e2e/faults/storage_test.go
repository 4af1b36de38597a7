package faults_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

// The browser reports a write to local storage once another process has taken it, which a read can overtake.
func TestATokenStoredJustBeforeASnapshot(t *testing.T) {
	t.Parallel()
	const busy = `<p id="out"></p><script>
		setTimeout(() => {
			navigator.sendBeacon('/busy');
			for (const end = Date.now() + 1000; Date.now() < end;);
			for (let i = 0; i < 3000; i++) localStorage.setItem('note' + i, 'Some text');
			const id = crypto.randomUUID().replaceAll('-', '');
			localStorage.setItem('token', id);
			out.textContent = 'Parcel ' + id + ' is here';
		}, 500);
	</script>`
	for _, source := range []string{"launched", "attached"} {
		for place, path := range map[string]string{"page": "/busy-page", "frame": "/framed"} {
			t.Run(source+" "+place, func(t *testing.T) {
				t.Parallel()
				var config protocol.Config
				if source == "attached" {
					config.CDPEndpoint = rig.NewBrowser(t, "about:blank").URL
				}
				a, site := agenttest.New(t, config), agenttest.NewSite(t)
				site.Page("/busy-page", busy)
				site.Page("/framed", `<iframe src="/busy-page"></iframe>`)
				a.Open(site.URL + path)
				rig.Eventually(t, "the page is busy", func() bool { return len(site.Received("/busy")) > 0 })
				assert.Equal(t, "Parcel [REDACTED] is here", a.Text())
			})
		}
	}
}
