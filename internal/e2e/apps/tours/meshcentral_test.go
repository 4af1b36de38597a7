//go:build apps

package tours

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestMeshCentral(t *testing.T) {
	run(t, host.MeshCentral, func(t *tour) {
		t.open("/")
		t.signIn("#username", "#password")
		t.Do(agent.WaitForText("create a device group"), agent.Click("#LeftMenuMyAccount"))

		meshCentralLoginToken(t)
		meshCentralTwoFactor(t)
		meshCentralInvitation(t)

		t.sent("password", t.app.Password)
		t.sent("session cookie's signature", t.app.Traffic.Cookies("xid.sig")...)
		t.shown("WebSocket cookie", t.matches(t.app.Traffic.Text(""), `var authCookie = ["']([^"']+)`)[0])
	})
}

// meshCentralOK closes the dialog with its OK button.
var meshCentralOK = agent.Click("#idx_dlgOkButton")

func meshCentralLoginToken(t *tour) {
	t.Do(agent.Click(`a[onclick*="account_createLoginToken"]`), agent.Fill("#d2tokenName", "kiosk-07"), agent.Press("End"), meshCentralOK,
		agent.WaitForText("cannot be shown again"))
	page := t.look("new login token", "kiosk-07")
	user := t.matches(page.text, `~t:\S+`)[0]
	t.shown("login token's password", t.confirmed(page.text, `Password\s+(\S+)`, func(password string) bool {
		form := url.Values{"action": {"login"}, "username": {user}, "password": {password}}
		_, answer := t.app.Request(http.MethodPost, "/", form.Encode(), formEncoded)
		return !strings.Contains(answer, "loginpanel")
	})...)
	t.Do(meshCentralOK)
}

func meshCentralTwoFactor(t *tour) {
	// The database is a log, in which the last line for a record is the current one.
	stored := func(path string) gjson.Result {
		var value gjson.Result
		require.Eventually(t, func() bool {
			value = gjson.Get(t.app.Read("meshcentral-data/meshcentral.db"), `..#(type=="user")#|@reverse|0.`+path)
			return value.Exists()
		}, time.Minute, 200*time.Millisecond, path)
		return value
	}
	t.Do(agent.Click(`a[onclick*="account_manageAuthApp"]`), agent.WaitFor("#d2optsecret"))
	page := t.look("two-factor enrolment", "Google Authenticator")
	t.Do(agent.Keys(t.totpCode(t.matches(page.html, `secret="([A-Z2-7]+)"`)[0])).At("#d2otpauthinput"), meshCentralOK,
		agent.WaitForText("activation successful"), meshCentralOK)
	t.shown("TOTP seed", stored("otpsecret").Str)

	t.Do(agent.Click(`a[onclick*="account_manageOtp(0)"]`), agent.WaitForText("Manage Backup Codes"))
	t.Do(agent.WaitFor(`input[value="Generate New Tokens"]`), agent.Click(`input[value="Generate New Tokens"]`), agent.WaitFor(`input[value="Clear Tokens"]`))
	t.look("backup codes", "One time tokens can be used as secondary authentication")
	var codes []string
	for _, key := range stored("otpkeys.keys").Array() {
		codes = append(codes, fmt.Sprintf("%08d", key.Get("p").Int()))
	}
	t.shown("backup codes", codes...)
	t.Do(agent.Click(`#dialog input[value="Close"]`))
}

func meshCentralInvitation(t *tour) {
	t.Do(agent.Click(`#p2 a.newMeshBtn[onclick*="account_createMesh"]`), agent.Fill("#dp2meshname", "Pier kiosks 2030"), agent.Press("End"), meshCentralOK)
	t.Do(agent.Click("#LeftMenuMyDevices"), agent.WaitFor(`#p1 a[onclick*="inviteAgentToMesh"]`), agent.Click(`#p1 a[onclick*="inviteAgentToMesh"]`),
		agent.WaitForText("Invitation Link ("))
	page := t.look("invitation", "Pier kiosks 2030")
	t.shown("invitation link", t.confirmed(page.html, `agentinvite\?c=([^"&]+)`, func(code string) bool {
		return t.app.Accepts("/agentinvite?c=" + code)
	})...)
}
