//go:build apps

package tours

import (
	"strings"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestShaarli(t *testing.T) {
	run(t, host.Shaarli, func(t *tour) {
		t.open("/login")
		t.signIn("#login-form input[name=login]", "#login-form input[name=password]")

		t.open("/admin/configure")
		t.look("settings", "Harbour links", "REST API")
		t.shown("API secret", t.matches(t.app.Read("data/config.json.php"), `"secret": "([^"]+)"`)...)

		t.open("/admin/shaare?post=")
		t.Do(agent.Fill("input[name=lf_title]", "潮汐表 2030"), agent.Check("input[name=lf_private]"), agent.Click("input[name=save_edit]"))
		t.Do(agent.Click(`.linklist-item[data-id="3"] a[href*="/admin/shaare/private/"]`))
		page := t.look("private bookmark with its share link", "潮汐表 2030")
		link := t.confirmed(t.app.Traffic.Text("key="), `GET (/shaare/\S+\?key=\w+)`, func(link string) bool { return t.app.Accepts(link) })[0]
		t.sent("share link's key", link[strings.Index(link, "key=")+4:])
		t.shown("CSRF token", t.matches(page.html, `token=([0-9a-f]{40})`)...)

		t.sent("password", t.app.Password)
		t.sent("session cookie", t.app.Traffic.Cookies("shaarli")...)
	})
}
