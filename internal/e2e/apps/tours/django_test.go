//go:build apps

package tours

import (
	"encoding/base32"
	"encoding/hex"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestDjango(t *testing.T) {
	run(t, host.Django, func(t *tour) {
		t.open("/admin/")
		t.signIn("#id_username", "#id_password")

		djangoAPIToken(t)
		djangoOAuth(t)
		djangoTwoFactor(t)

		t.open("/admin/auth/user/1/change/")
		t.look("user", "pbkdf2_sha256", "Raw passwords are not stored", "ada@example.com")
		t.Open(t.app.URL + "/broken/")
		t.look("debug page", "The tide table is missing", "PASSWORD_HASHERS", "CSRF_COOKIE_NAME")

		t.sent("password", t.app.Password)
		t.sent("session cookie", t.app.SQLite(host.DjangoDatabase, "SELECT session_key FROM django_session")...)
		t.sent("CSRF cookie", t.app.Traffic.Cookies("csrftoken")...)
	})
}

func djangoAPIToken(t *tour) {
	t.open("/admin/authtoken/tokenproxy/add/")
	t.Do(agent.Select("#id_user", host.User), agent.Click("input[name=_save]"))
	t.look("API tokens", "was added successfully")
	t.open("/admin/")
	t.look("recent actions, which name the token", "Site administration")
	t.shown("API token", t.app.SQLite(host.DjangoDatabase, "SELECT key FROM authtoken_token")...)
}

func djangoOAuth(t *tour) {
	t.open("/o/applications/register/")
	t.Do(agent.Fill("#id_name", "Tide tables v2"), agent.Select("#id_client_type", "confidential"),
		agent.Select("#id_authorization_grant_type", "client-credentials"))
	page := t.look("new OAuth application", "Tide tables v2")
	t.Do(agent.Click("button[type=submit]"))
	t.look("OAuth application", "Tide tables v2", "client-credentials")
	clientID := t.app.SQLite(host.DjangoDatabase, "SELECT client_id FROM oauth2_provider_application")[0]
	t.harmlessIDs(clientID)
	t.shown("OAuth client secret", t.confirmed(page.values, `\w{100,}`, func(secret string) bool {
		status, _ := t.app.Request(http.MethodPost, "/o/token/", "grant_type=client_credentials", formEncoded, host.BasicAuth(clientID, secret))
		return status == http.StatusOK
	})...)

	t.open("/admin/oauth2_provider/accesstoken/")
	t.look("access tokens", "Tide tables v2")
	t.open("/admin/oauth2_provider/accesstoken/1/change/")
	t.look("access token", "read write")
	t.shown("OAuth access token", t.app.SQLite(host.DjangoDatabase, "SELECT token FROM oauth2_provider_accesstoken")...)
}

func djangoTwoFactor(t *tour) {
	t.open("/admin/otp_totp/totpdevice/add/")
	t.Do(agent.Fill("#id_user", "1"), agent.Fill("#id_name", "Pixel-8a"), agent.Click("input[name=_continue]"))
	t.look("TOTP device", "Pixel-8a", "A hex-encoded secret key")
	key := t.app.SQLite(host.DjangoDatabase, "SELECT key FROM otp_totp_totpdevice")[0]
	t.shown("TOTP key in hex", key)

	t.open("/admin/otp_totp/totpdevice/1/config/")
	t.look("TOTP QR code")
	seed, err := hex.DecodeString(key)
	require.NoError(t, err)
	t.shown("TOTP seed", base32.StdEncoding.EncodeToString(seed))

	for range 3 {
		t.app.Run("/usr/bin/python3", "manage.py", "addstatictoken", host.User)
	}
	t.open("/admin/otp_static/staticdevice/1/change/")
	t.look("backup codes", "Backup Code")
	t.shown("backup codes", t.app.SQLite(host.DjangoDatabase, "SELECT token FROM otp_static_statictoken")...)
}
