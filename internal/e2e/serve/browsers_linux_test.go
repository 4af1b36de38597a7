package serve_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
)

func TestAPairedBrowserDialsIn(t *testing.T) {
	t.Parallel()
	d, secret := deploy(t), agenttest.Token()
	page := agenttest.NewSite(t).Page("/", `<p>Your orders</p><input type="password" aria-label="Password" value="`+secret+`">`)
	plain := d.keys("add", "plain")
	d.serve("--keys=keys.json", "--allow-host=127.0.0.1")
	code, err := d.command("browsers", "add", "ada", "--keys=keys.json", "--public-url="+d.url).Output()
	require.NoError(t, err)
	refusal, _ := d.command("browsers", "add", "far", "--keys=keys.json", "--public-url=http://seawall.example.com").CombinedOutput()
	assert.Contains(t, string(refusal), "must be an https URL")

	agent := d.keys("add", "agent", "--browser=ada")
	agent.prefix = "/b/ada"
	rig.Eventually(t, "the key is known", func() bool { return agent.status(listTools) == http.StatusOK })
	assert.Contains(t, agent.fail("browser_gone", "browser_navigate", `{"url":%q}`, page).Raw, "offline")
	for _, wrong := range []*client{
		{d: d, key: agent.key}, {d: d, key: agent.key, prefix: "/b/bob"}, {d: d, key: plain.key, prefix: "/b/ada"},
		{d: d, key: strings.TrimSpace(strings.Split(string(code), "#")[1]), prefix: "/b/ada"},
	} {
		assert.Contains(t, []int{http.StatusUnauthorized, http.StatusForbidden}, wrong.status(listTools), wrong.prefix)
	}

	browser := agenttest.NewOwnBrowser(t)
	browser.Start("--remote-debugging-port=0", "about:blank")
	popup := rig.NewPerson(t, browser.Data).Popup()
	popup.AwaitText("Waiting")
	popup.Eval(`document.querySelector("details").open = true; document.getElementById("code").value = %q`, code)
	popup.Press("Pair")
	popup.AwaitText("It sees none of your tabs.")
	assert.Contains(t, agent.call("browser_navigate", `{"url":%q}`, page).Raw, "[REDACTED]")
	assert.NotContains(t, agent.heard.String()+d.said(), secret)

	require.NoError(t, d.command("browsers", "revoke", "ada", "--keys=keys.json").Run())
	assert.True(t, agent.try("browser_page_content", `{}`).Failed)
	popup.AwaitText("The pairing may have been revoked.")
}

func TestAutoConnectFindsTheRunningBrowser(t *testing.T) {
	t.Parallel()
	d, browser := deploy(t), agenttest.NewOwnBrowser(t)
	home := filepath.Dir(browser.Data)
	d.env, browser.Data = []string{"XDG_CONFIG_HOME=" + home}, filepath.Join(home, "chromium")
	listTabs := func() string {
		cmd := d.command("mcp", "--auto-connect")
		input, err := cmd.StdinPipe()
		require.NoError(t, err)
		server := start(t, cmd)
		_, err = input.Write([]byte(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\n" +
			`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"browser_tab_list","arguments":{}}}` + "\n"))
		require.NoError(t, err)
		rig.Eventually(t, "the call is answered", func() bool { return strings.Contains(server.said(), `"id":2`) })
		return server.said()
	}
	assert.Contains(t, listTabs(), "chrome://inspect")
	browser.Start("--disable-extensions", "--remote-debugging-port=0", agenttest.NewSite(t).Page("/open", `<script>document.title = "Already open"</script><p>Here</p>`))
	rig.NewPerson(t, browser.Data).Find("/open").AwaitText("Here")
	assert.Contains(t, listTabs(), "Already open")
}
