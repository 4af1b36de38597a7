//go:build apps

package tours

import (
	"fmt"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestPHPMyAdmin(t *testing.T) {
	run(t, host.PHPMyAdmin, func(t *tour) {
		t.open("/index.php")
		t.signIn("#input_username", "#input_password")
		t.Do(agent.WaitFor("#pma_navigation_tree"))

		phpMyAdminNewUser(t)
		phpMyAdminTable(t)

		t.sent("password", t.app.Password)
		t.sent("session cookie", t.app.Traffic.Cookies("phpMyAdmin")...)
		t.sent("cookie with the encrypted password", t.app.Traffic.Cookies("pmaAuth")...)
	})
}

func phpMyAdminNewUser(t *tour) {
	t.open("/index.php?route=/server/privileges&adduser=1")
	t.Do(agent.WaitFor("#button_generate_password"), agent.Fill("#pma_username", "reports2"), agent.Click("#button_generate_password"))
	page := t.look("new user", "reports2", "Native MySQL authentication")
	t.Do(agent.Click("#adduser_submit"), agent.WaitForText("You have added a new user"))
	t.look("added user", "CREATE USER 'reports2'@'%'")
	t.shown("generated password", t.confirmed(page.values, `(?m)^\S{12,}$`, func(password string) bool {
		query := fmt.Sprintf("SELECT user FROM mysql.user WHERE user = 'reports2' AND password = PASSWORD(UNHEX('%x'))", password)
		return len(t.app.MariaDB(query)) == 1
	})...)

	t.open("/index.php?route=/server/privileges")
	t.Do(agent.Click(`a.export_user_anchor[href*="reports2"]`), agent.WaitForText("IDENTIFIED BY PASSWORD"))
	t.look("exported privileges", "GRANT USAGE ON")
	t.shown("password hash", t.app.MariaDB("SELECT password FROM mysql.user WHERE user = 'reports2'")...)
}

// phpMyAdminTable reads an application's table as a grid, a form and a dump. Each has a row of its own, so that none is known beforehand.
func phpMyAdminTable(t *tour) {
	t.app.MariaDB("CREATE TABLE integrations (id INT PRIMARY KEY, name TEXT, api_key VARCHAR(64), smtp_password VARCHAR(64), order_uuid VARCHAR(36))")
	fill := func(where string) (uuid string) {
		key, password := randomHex(16), host.NewChosenPassword()
		t.app.MariaDB(fmt.Sprintf("REPLACE INTO integrations VALUES (1, 'shop-eu-west-1', '%s', '%s', UUID())", key, password))
		t.shown("API key in "+where, key)
		t.shown("password in "+where, password)
		return t.app.MariaDB("SELECT order_uuid FROM integrations")[0]
	}

	uuid := fill("a grid")
	t.open("/index.php?route=/sql&db=app&table=integrations")
	t.look("rows", "shop-eu-west-1", "smtp_password")
	t.harmlessIDs(uuid)

	uuid = fill("a row's form")
	t.Do(agent.Click(`.table_results a:has(.ic_b_edit)`), agent.WaitFor("#insertForm"))
	t.look("row's form", "shop-eu-west-1", "varchar(64)")
	t.harmlessIDs(uuid)

	uuid = fill("an SQL dump")
	t.open("/index.php?route=/table/export&db=app&table=integrations&single_table=true")
	t.Do(agent.Check("#radio_custom_export"), agent.Check("#radio_view_as_text"), agent.Click("#buttonGo"), agent.WaitFor("#textSQLDUMP"))
	t.look("dump", "shop-eu-west-1", "CREATE TABLE `integrations`")
	t.harmlessIDs(uuid)
}
