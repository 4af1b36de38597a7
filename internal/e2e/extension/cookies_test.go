package extension_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestCookiesAreFollowedAsTheyChange(t *testing.T) {
	t.Parallel()
	site, d := agenttest.NewSite(t), newDesk(t, "about:blank")
	a := d.agent(protocol.Config{})
	a.Open(site.Page("/", `<button onclick="const value = crypto.randomUUID(); document.cookie = 'session=' + value + ';path=/api'; shown.innerText = 'Hello ' + value">Renew</button><p id="shown"></p>`))
	for range 10 { // no request carries that cookie, and the page cannot read it
		a.Click("Renew")
	}
	assert.Contains(t, a.Text(), "Hello [REDACTED]")
	assert.NotRegexp(t, `Hello [0-9a-f]`, a.Heard())

	set := func(cookie proto.NetworkCookieParam) {
		d.Do(proto.StorageSetCookies{Cookies: []*proto.NetworkCookieParam{&cookie}})
	}
	listed := func() string { return a.Call("browser_storage_list", `{}`).Get("cookies.#.name").Raw }
	secret, unrelated := agenttest.Token(), agenttest.Token()
	a.Open(site.Page("/shown", fmt.Sprintf("Hello %s and %s", secret, unrelated)))
	set(proto.NetworkCookieParam{Name: "sid", Value: secret, URL: site.URL, HTTPOnly: true}) // as another of the person's tabs might
	set(proto.NetworkCookieParam{Name: "sid", Value: unrelated, URL: "http://elsewhere.test"})
	assert.Equal(t, "Hello [REDACTED] and "+unrelated, a.Text(), "another site's cookies stay in the browser")
	assert.Equal(t, `["session","sid"]`, listed())
	set(proto.NetworkCookieParam{Name: "sid", URL: site.URL, HTTPOnly: true, Expires: 1})
	assert.Equal(t, `["session"]`, listed())
}

func TestNothingIsShownWithoutAccessToCookies(t *testing.T) {
	t.Parallel()
	site, d, secret := agenttest.NewSite(t), newDesk(t, "about:blank"), agenttest.Token()
	a := d.agent(protocol.Config{})
	a.Open(site.Page("/", "Hello"))
	worker, err := url.Parse(d.Popup().URL)
	require.NoError(t, err)
	d.Do(proto.TargetCreateTarget{URL: "chrome://extensions/"})
	settings := d.Find("chrome://extensions/")
	setSiteAccess := func(access string) {
		rig.Eventually(t, "site access is "+access, func() bool {
			return settings.Eval(`chrome.developerPrivate.updateExtensionConfiguration({extensionId: %q, hostAccess: %q}).then(() => true)`, worker.Host, access).Bool()
		})
	}

	setSiteAccess("ON_CLICK")
	d.Do(proto.StorageSetCookies{Cookies: []*proto.NetworkCookieParam{{Name: "sid", Value: secret, URL: site.URL, HTTPOnly: true}}})
	d.Find(site.URL+"/").Eval(`document.title = document.body.innerText = "Hello %s"`, secret)
	for _, tool := range []string{"browser_accessibility_snapshot", "browser_screenshot_full", "browser_storage_list"} {
		assert.Contains(t, a.Fail("unavailable", tool, `{}`), "On all sites", tool)
	}
	a.Try("browser_tab_list", `{}`)
	assert.NotContains(t, a.Heard(), secret)
	setSiteAccess("ON_ALL_SITES")
	assert.Equal(t, "Hello [REDACTED]", a.Text())
}
