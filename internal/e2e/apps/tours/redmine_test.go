//go:build apps

package tours

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestRedmine(t *testing.T) {
	run(t, host.Redmine, func(t *tour) {
		t.open("/login")
		t.Do(agent.Check("#autologin"))
		t.signIn("#username", "#password")
		t.Do(agent.WaitFor("#loggedas"))
		t.sent("remember-me cookie", redmineTokens(t, "autologin")...)

		redmineKeys(t)
		redmineIssue(t)
		redmineTwoFactor(t)

		t.sent("password", t.app.Password)
		t.sent("session cookie", t.app.Traffic.Cookies("Redmine")[0], t.app.Traffic.Cookies("Redmine")[1])
	})
}

func redmineTokens(t *tour, action string) []string {
	return t.app.SQLite(host.RedmineDatabase, "SELECT value FROM tokens WHERE action = '"+action+"'")
}

func redmineKeys(t *tour) {
	t.open("/my/account")
	t.Do(agent.Click(`a[href="/my/api_key"][data-remote]`), agent.WaitFor("#api-access-key"))
	t.look("account", "Clé d'accès API", "admin@example.net")
	t.shown("API key", redmineTokens(t, "api")...)

	t.open("/activity")
	t.look("activity, whose feed link holds a key", "Atom")
	t.shown("feed key", redmineTokens(t, "feeds")...)

	for _, service := range []struct{ tab, setting string }{{"mail_handler", "mail_handler_api"}, {"repositories", "sys_api"}} {
		t.open("/settings?tab=" + service.tab)
		tab := "#tab-content-" + service.tab
		t.Do(agent.Check("#settings_"+service.setting+"_enabled"), agent.Click(tab+` a[onclick*="randomKey"]`))
		t.look("settings: "+service.tab, "Générer une clé")
		t.Do(agent.Click(tab+" input[type=submit]"), agent.WaitFor("#flash_notice"))
		t.shown("key of the web service for "+service.tab,
			t.app.SQLite(host.RedmineDatabase, "SELECT value FROM settings WHERE name = '"+service.setting+"_key'")...)
	}
}

// redmineIssue reads a ticket as a French team would write it.
func redmineIssue(t *tour) {
	admin := host.BasicAuth(host.User, t.app.Password)
	password, token, commit := host.NewChosenPassword(), randomBase62(32), randomHex(20)
	t.app.API(http.MethodPost, "/projects.json", `{"project":{"name":"Marées 2030","identifier":"marees-2030"}}`, admin)
	t.app.API(http.MethodPost, "/issues.json", fmt.Sprintf(`{"issue":{"project_id":1,"subject":"Accès à la préproduction","description":%q}}`,
		"Le mot de passe du compte de test est "+password+" (à changer).\n\nVoici le jeton pour l'API :\n\n<pre>"+token+"</pre>"), admin)
	t.app.API(http.MethodPut, "/issues/1.json", `{"issue":{"notes":"Corrigé dans le commit `+commit+`, livré en 2.4.0-rc2."}}`, admin)
	t.open("/issues/1")
	t.look("ticket", "Marées 2030", "Accès à la préproduction", "2.4.0-rc2")
	t.harmlessIDs(commit)
	t.shown("password in a ticket", password)
	t.shown("token in a ticket", token)
}

func redmineTwoFactor(t *tour) {
	t.open("/my/account")
	t.Do(agent.Click(`a[href$="/totp/activate/init"]`), agent.WaitFor("#twofa_form"))
	t.look("two-factor enrolment")
	seed := t.app.SQLite(host.RedmineDatabase, "SELECT twofa_totp_key FROM users WHERE id = 1")[0]
	t.shown("TOTP seed", seed)
	t.Do(agent.Fill("input#twofa_code", t.totpCode(seed)).ThenEnter(), agent.WaitFor("#flash_notice"))

	// Redmine takes each code once. Forgetting the last one saves a wait for the next.
	t.app.SQLite(host.RedmineDatabase, "UPDATE users SET twofa_totp_last_used_at = NULL")
	t.Do(agent.Click(`#content .box a[href$="/backup_codes/init"]`), agent.WaitFor("input#twofa_code"))
	t.Do(agent.Fill("input#twofa_code", t.totpCode(seed)).ThenEnter(), agent.WaitFor(".twofa_backup_codes"))
	t.look("backup codes", "Mon compte")
	t.shown("backup codes", redmineTokens(t, "twofa_backup_code")...)
}
