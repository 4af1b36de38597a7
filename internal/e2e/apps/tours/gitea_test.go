//go:build apps

package tours

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestGitea(t *testing.T) {
	run(t, host.Gitea, func(t *tour) {
		t.open("/user/login")
		t.Do(agent.Check("input[name=remember]"))
		t.signIn("#user_name", "#password")

		giteaAccessToken(t)
		giteaOAuthApplication(t)
		giteaRepository(t)
		giteaTwoFactor(t)

		t.sent("password", t.app.Password)
		t.sent("session cookie", t.app.Traffic.Cookies("i_like_gitea")...)
		t.sent("remember-me cookie", t.app.Traffic.Cookies("gitea_incredible")...)
	})
}

func giteaAccessToken(t *tour) {
	t.open("/user/settings/applications")
	t.Do(agent.Fill("#name", "deploy-bot-2024"),
		agent.Check(`input[value="read:user"]`), agent.Click("label=Generate Token"))
	page := t.look("new access token", "deploy-bot-2024", "Your new token has been generated")
	t.shown("access token", t.confirmed(page.text, `\b[0-9a-f]{40}\b`, func(token string) bool {
		return t.app.Accepts("/api/v1/user", "Authorization: token "+token)
	})...)
}

func giteaOAuthApplication(t *tour) {
	redirect := t.app.URL + "/explore/repos"
	t.open("/user/settings/applications")
	t.Do(agent.Click("details:has(#application-name) > summary"), agent.Fill("#application-name", "Tide tables"),
		agent.Fill("#redirect-uris", redirect), agent.Click("label=Create Application"))
	page := t.look("new OAuth application", "Tide tables", redirect)
	clientID := t.app.SQLite(host.GiteaDatabase, "SELECT client_id FROM oauth2_application WHERE name = 'Tide tables'")[0]
	t.harmlessIDs(clientID)

	t.open("/login/oauth/authorize?response_type=code&state=tides&client_id=" + clientID + "&redirect_uri=" + redirect)
	t.Do(agent.Click("#authorize-app"))
	code := t.app.SQLite(host.GiteaDatabase, "SELECT code FROM oauth2_authorization_code")[0]
	t.sent("OAuth authorization code", code)
	t.shown("OAuth client secret", t.confirmed(page.values, `gto_\w+`, func(secret string) bool {
		status, _ := t.app.Request(http.MethodPost, "/login/oauth/access_token", fmt.Sprintf(
			`{"grant_type":"authorization_code","client_id":%q,"client_secret":%q,"code":%q,"redirect_uri":%q}`, clientID, secret, code, redirect))
		return status == http.StatusOK
	})...)
}

func giteaRepository(t *tour) {
	admin := host.BasicAuth(host.User, t.app.Password)
	t.app.API(http.MethodPost, "/api/v1/user/repos", `{"name":"covid-19-charts"}`, admin)

	databasePassword, signingKey := host.NewChosenPassword(), randomHex(32)
	file := fmt.Sprintf("LOG_LEVEL=warning\nDATABASE_URL=postgres://charts:%s@db.example.com/charts\nSESSION_SIGNING_KEY=%s\n", databasePassword, signingKey)
	commit := t.app.API(http.MethodPost, "/api/v1/repos/ada/covid-19-charts/contents/.env",
		fmt.Sprintf(`{"message":"Add the settings","content":%q}`, base64.StdEncoding.EncodeToString([]byte(file))), admin).Get("commit.sha").Str
	t.open("/ada/covid-19-charts/src/branch/main/.env")
	t.look("committed file", "covid-19-charts", "LOG_LEVEL=warning", "db.example.com/charts")
	t.open("/ada/covid-19-charts/commit/" + commit)
	t.look("commit", "Add the settings", "LOG_LEVEL=warning")
	t.harmlessIDs(commit[:10])
	t.shown("database password in a file", databasePassword)
	t.shown("signing key in a file", signingKey)

	// The hook is off, so nothing is sent to it.
	hookSecret, hookBearer := randomHex(20), randomHex(16)
	hook := t.app.API(http.MethodPost, "/api/v1/repos/ada/covid-19-charts/hooks", fmt.Sprintf(
		`{"type":"gitea","active":false,"authorization_header":"Bearer %s","config":{"url":"%s/builds","content_type":"json","secret":%q}}`,
		hookBearer, t.app.URL, hookSecret), admin)
	t.open("/ada/covid-19-charts/settings/hooks/" + hook.Get("id").Raw)
	t.look("webhook", t.app.URL+"/builds")
	t.shown("webhook secret", hookSecret)
	t.shown("webhook authorization header", hookBearer)

	t.open("/ada/covid-19-charts/settings/actions/runners")
	t.Do(agent.Click("label=Create new Runner"))
	t.look("runner registration", "Registration Token")
	t.shown("runner registration token", t.app.SQLite(host.GiteaDatabase, "SELECT token FROM action_runner_token")...)
}

func giteaTwoFactor(t *tour) {
	t.open("/user/settings/security/two_factor/enroll")
	page := t.look("two-factor enrolment", "Scan this image with your authentication application")
	// Gitea stores the seed encrypted. It is the right one if enrolment succeeds with its code.
	seed := t.confirmed(page.text, `\b[A-Z2-7]{32,}\b`, func(seed string) bool {
		t.Do(agent.Fill("#passcode", t.totpCode(seed)), agent.Click("label=Verify").Accepting())
		return len(t.app.SQLite(host.GiteaDatabase, "SELECT id FROM two_factor")) == 1
	})
	t.shown("TOTP seed", seed...)

	page = t.look("recovery key", "Your account has been successfully enrolled")
	salt, hash, _ := strings.Cut(t.app.SQLite(host.GiteaDatabase, "SELECT scratch_salt, scratch_hash FROM two_factor")[0], "|")
	t.shown("recovery key", t.confirmed(page.text, `\(([A-Za-z0-9]{8,})\)`, func(key string) bool {
		derived, err := pbkdf2.Key(sha256.New, key, []byte(salt), 10_000, 50)
		require.NoError(t, err)
		return hex.EncodeToString(derived) == hash
	})...)
}
