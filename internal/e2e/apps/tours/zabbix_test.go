//go:build apps

package tours

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestZabbix(t *testing.T) {
	run(t, host.Zabbix, func(t *tour) {
		t.open("/index.php")
		t.signIn("#name", "#password")
		t.Do(agent.WaitFor(".sidebar"))

		t.open("/zabbix.php?action=user.token.list")
		t.Do(agent.Click("label=Create API token"), agent.Fill("#name", "grafana-eu-1"),
			agent.Click(`label[for=expires_state] span`), agent.Click("#add"), agent.WaitForText("Auth token"))
		page := t.look("new API token", "grafana-eu-1")
		t.shown("API token", t.confirmed(page.text, `\b[0-9a-f]{64}\b`, func(token string) bool {
			return len(t.app.MariaDB("SELECT name FROM token WHERE token = SHA2('"+token+"', 512)")) == 1
		})...)

		zabbixHost(t)
		zabbixMediaType(t)

		t.sent("password", t.app.Password)
		t.sent("session ID", t.matches(lastBase64(t, t.app.Traffic.Cookies("zbx_session")), `"sessionid":"(\w+)"`)...)
	})
}

// lastBase64 decodes the last of some cookies that are in base64.
func lastBase64(t *tour, cookies []string) string {
	decoded, err := base64.StdEncoding.DecodeString(unescape(cookies[len(cookies)-1]))
	require.NoError(t, err)
	return string(decoded)
}

func zabbixHost(t *tour) {
	community, authPhrase, ipmi, macro := randomBase62(14), host.NewChosenPassword(), host.NewChosenPassword(), host.NewChosenPassword()
	snmp := `{"type":2,"useip":1,"ip":"127.0.0.1","dns":"","port":"161",`
	id := host.ZabbixAPI(t.app)("host.create", fmt.Sprintf(`{"host":"pier-switch-02","status":1,"groups":[{"groupid":"2"}],"ipmi_username":"operator","ipmi_password":%q,
		"macros":[{"macro":"{$MYSQL.PASSWORD}","value":%q},{"macro":"{$MYSQL.HOST}","value":"db-eu-west-1"}],"interfaces":[
		`+snmp+`"main":1,"details":{"version":2,"community":%q}},
		`+snmp+`"main":0,"details":{"version":3,"securityname":"monitor","securitylevel":1,"authpassphrase":%q}}]}`,
		ipmi, macro, community, authPhrase)).Get("hostids.0").Str
	t.open("/zabbix.php?action=host.edit&hostid=" + id)
	t.Do(agent.Click(".interface-row:first-child .interface-btn-toggle"))
	t.look("host with SNMP v2", "pier-switch-02")
	t.Do(agent.Click(".interface-row:nth-child(2) .interface-btn-toggle"))
	t.look("host with SNMP v3", "Security name")
	t.Do(agent.Click("#tab_ipmi-tab"))
	t.look("host's IPMI", "operator")
	t.Do(agent.Click("#tab_macros-tab"))
	t.look("host's macros", "{$MYSQL.PASSWORD}", "db-eu-west-1")
	t.shown("SNMP community", community)
	t.shown("SNMP passphrase", authPhrase)
	t.shown("IPMI password", ipmi)
	t.shown("password in a macro", macro)
}

// zabbixMediaType reads the settings of a notification service, whose parameters are pairs of fields.
func zabbixMediaType(t *tour) {
	token := randomHex(16)
	id := t.app.MariaDB("SELECT mediatypeid FROM media_type WHERE name = 'PagerDuty'")[0]
	t.app.MariaDB("UPDATE media_type_param SET value = '" + token + "' WHERE name = 'token' AND mediatypeid = " + id)
	t.open("/zabbix.php?action=mediatype.edit&mediatypeid=" + id)
	t.look("media type", "PagerDuty", "{EVENT.NSEVERITY}", "{$ZABBIX.URL}")
	t.shown("token of a media type", token)
}
