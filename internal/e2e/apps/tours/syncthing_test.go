//go:build apps

package tours

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestSyncthing(t *testing.T) {
	run(t, host.Syncthing, func(t *tour) {
		setting := func(name string) []string {
			return t.matches(t.app.Read("config.xml"), "<"+name+">([^<]+)<")
		}
		openAction := func(handler, dialog string) {
			t.open("/?lang=de")
			item := `[ng-click="` + handler + `"]`
			t.Do(agent.WaitFor("#device-this"), agent.Click("li.action-menu:has("+item+") > a"), agent.Click("li.action-menu "+item), agent.WaitFor(dialog+".in"))
		}
		firstKey := setting("apikey")[0]
		auth := "X-API-Key: " + firstKey
		deviceID := t.app.API(http.MethodGet, "/rest/system/status", "", auth).Get("myID").Str
		// The other device is paused, so it is never dialled.
		const peer = "MFZWI3D-BONSGYC-YLTMRWG-C43ENR5-QXGZDMM-FZWI3DP-BONSGYY-LTMRWAD"
		folderPassword := host.NewChosenPassword()
		t.app.API(http.MethodPost, "/rest/config/devices", `{"deviceID":"`+peer+`","name":"nas-02","untrusted":true,"paused":true}`, auth)
		t.app.API(http.MethodPost, "/rest/config/folders", fmt.Sprintf(
			`{"id":"tides-2030","path":%q,"devices":[{"deviceID":%q,"encryptionPassword":%q}]}`, t.app.File("tides"), peer, folderPassword), auth)

		t.open("/?lang=de")
		t.signIn("#user", "#password")
		t.Do(agent.WaitFor("#device-this"))

		openAction("showDeviceIdentification(thisDevice())", "#idqr")
		t.look("device ID", "tides-2030", "nas-02")
		t.harmlessIDs(deviceID)

		t.open("/?lang=de")
		t.Do(agent.WaitForText("tides-2030"), agent.Click(`[data-target="#folder-0"]`), agent.Click(`#folder-0 [ng-click^="editFolderExisting"]`),
			agent.Click(`a[href="#folder-sharing"]`), agent.Click(`#folder-sharing [ng-click^="togglePasswordVisibility"]`))
		t.look("folder's sharing, with the password revealed", "nas-02")
		t.shown("folder's encryption password", folderPassword)

		openAction("advanced()", "#advanced")
		t.Do(agent.Click("#guiHeading"), agent.WaitFor("#guiConfig.in"))
		t.look("advanced settings", fmt.Sprint("127.0.0.1:", t.app.Port))
		t.shown("API key", firstKey)
		t.shown("password hash", setting("password")...)

		openAction("showSettings()", "#settings")
		t.Do(agent.Click(`[ng-click="setAPIKey(tmpGUI)"]`))
		t.look("settings, with a new key", "API-Schlüssel")
		t.Do(agent.Click(`[ng-click="saveSettings()"]`), agent.WaitUntilGone("#settings"))
		require.Eventually(t, func() bool { return setting("apikey")[0] != firstKey }, time.Minute, time.Second)
		t.shown("new API key", setting("apikey")...)

		t.sent("password", t.app.Password)
		t.sent("session cookie", t.app.Traffic.Cookies("sessionid-")...)
		t.sent("CSRF cookie", t.app.Traffic.Cookies("CSRF-Token-")...)
	})
}
