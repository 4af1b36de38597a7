//go:build apps

package tours

import (
	"crypto/pbkdf2"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestMediaWiki(t *testing.T) {
	run(t, host.MediaWiki, func(t *tour) {
		t.open("/index.php?title=Special:UserLogin")
		t.Do(agent.Check("#wpRemember"))
		t.signIn("#wpName1", "#wpPassword1")
		t.Do(agent.WaitFor("#pt-userpage, #pt-userpage-2"))

		mediaWikiBotPassword(t)
		mediaWikiTokens(t)
		mediaWikiTwoFactor(t)
		mediaWikiRunbook(t)

		t.sent("password", t.app.Password)
		t.sent("session cookie", t.app.Traffic.Cookies("wiki_session")...)
		t.sent("remember-me cookie", t.app.Traffic.Cookies("wikiToken")...)
	})
}

func mediaWikiBotPassword(t *tour) {
	t.open("/index.php?title=Special:BotPasswords/tidebot2")
	t.Do(agent.Click("button[value=create]"))
	page := t.look("new bot password", "Ada@tidebot2", "Please record this for future reference")
	t.shown("bot password", t.confirmed(page.text, `\b[0-9a-w]{32}\b`, func(password string) bool {
		// The hash is ":pbkdf2:sha512:ROUNDS:LENGTH:SALT:KEY".
		hash := strings.Split(t.app.SQLite(host.MediaWikiDatabase, "SELECT bp_password FROM bot_passwords")[0], ":")
		rounds, err := strconv.Atoi(hash[3])
		require.NoError(t, err)
		salt, err := base64.StdEncoding.DecodeString(hash[5])
		require.NoError(t, err)
		key, err := pbkdf2.Key(sha512.New, password, salt, rounds, sha512.Size)
		require.NoError(t, err)
		return base64.StdEncoding.EncodeToString(key) == hash[6]
	})...)
}

func mediaWikiTokens(t *tour) {
	// The token is stored only once it has been reset.
	t.open("/index.php?title=Special:ResetTokens")
	t.Do(agent.Check("input[value=watchlisttoken]"), agent.Click("label=Reset selected tokens"))
	t.open("/index.php?title=Special:ResetTokens")
	page := t.look("reset tokens", "Token for the web feed")
	t.shown("watchlist token", t.confirmed(page.text, `\b[0-9a-f]{40}\b`, func(token string) bool {
		return t.app.API(http.MethodGet, "/api.php?format=json&action=query&list=watchlist&wlowner=Ada&wltoken="+token, "").Get("query").Exists()
	})...)
	t.open("/index.php?title=Special:Watchlist")
	t.look("watchlist, whose feed link holds the token", "Watchlist")

	t.open("/api.php?action=query&meta=tokens")
	t.look("API result", "csrftoken")
	t.shown("CSRF token", t.matches(t.app.Traffic.Text("meta=tokens"), `([0-9a-f]{32})[0-9a-f]{8}\+`)...)
}

func mediaWikiTwoFactor(t *tour) {
	t.open("/index.php?title=Special:Manage_Two-factor_authentication&action=enable&module=totp")
	page := t.look("two-factor enrolment", "Download a two-factor authentication program")
	seed := t.matches(page.text, `\b(?:[A-Z2-7]{4} ){3,}[A-Z2-7]{2,4}\b`)[0]
	t.Do(agent.Fill("input[name=token]", t.totpCode(seed)).ThenEnter())
	stored := gjson.Parse(t.app.SQLite(host.MediaWikiDatabase, "SELECT data FROM oathauth_users")[0]).Get("keys.0")
	t.shown("TOTP seed", stored.Get("secret").Str)
	t.shown("recovery codes", texts(stored.Get("scratch_tokens"))...)
}

// mediaWikiRunbook reads a page as a team would write it, rendered and in the editor.
func mediaWikiRunbook(t *tour) {
	apiKey, password, checksum := randomHex(16), host.NewChosenPassword(), randomHex(32)
	host.MediaWikiEdit(t.app, "Runbook", fmt.Sprintf(`== Weather feed ==
Our API key for the feed is <code>%s</code>. Rotate it every 90 days.
== Accounts ==
{| class="wikitable"
! System !! User !! Password
|-
| pier-cam-02 || operator || %s
|}
== Firmware ==
Version 4.12.0-rc1 has the SHA-256 checksum <code>%s</code>.`, apiKey, password, checksum))
	for _, action := range []string{"view", "edit"} {
		t.open("/index.php?title=Runbook&action=" + action)
		t.look("runbook: "+action, "Rotate it every 90 days", "pier-cam-02", "4.12.0-rc1")
		t.harmlessIDs(checksum)
	}
	t.shown("API key in a sentence", apiKey)
	t.shown("password in a table", password)
}
