package serve_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
)

// The files in testdata/0.1.0 are as that release wrote them, less the browser's own part of the profile.
func TestFilesOfTheFirstReleaseOpen(t *testing.T) {
	t.Parallel()
	d, site := deploy(t), agenttest.NewSite(t)
	d.browser = agenttest.FullBrowser(t)
	require.NoError(t, os.CopyFS(d.dir, os.DirFS("testdata/0.1.0")))
	run := func(args ...string) string {
		out, err := d.command(args...).CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	run("har", "verify", "--manifest=shop.manifest.json", "shop.har")
	assert.Contains(t, run("audit", "verify", "audit.jsonl"), "Records: 3")

	ada := d.keys("add", "ada", "--profile=work")
	assert.Regexp(t, `ci .*work`, run("keys", "list", "--keys=keys.json"))
	d.serve("--keys=keys.json", "--audit-log=audit.jsonl", "--allow-host="+rig.Host(site.URL))
	ada.call("browser_session", `{"action":"open","profile":"work"}`)
	ada.call("browser_navigate", `{"url":%q}`, site.Page("/", "<h1>Shop</h1>"))
	assert.Equal(t, "visitor=ada", site.Received("/")[0].Header.Get("Cookie"))
	require.NoError(t, d.stop())
	assert.Contains(t, run("audit", "verify", "audit.jsonl"), "Records: 5")
}
