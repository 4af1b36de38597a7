//go:build apps

package jobs

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestDjango(t *testing.T) {
	eachLevel(t, host.Django, form("/admin/", "#id_username", "#id_password", "#user-tools"), func(s site) {
		query := func(sql string) func() string {
			return func() string { return strings.Join(s.app.SQLite(host.DjangoDatabase, sql), ",") }
		}
		s.app.SQLite(host.DjangoDatabase, `WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)
			INSERT INTO fleet_port (name) SELECT 'Jetty ' || i FROM n UNION ALL VALUES ('Tromsø'), ('Old pier'), ('Old dock'), ('New pier'), ('New dock')`)

		s.do("add a record with an autocomplete and inline forms", func(j *job) {
			j.open("/admin/fleet/ship/add/")
			ship, port := j.input("ship", "Nordlys", "Polarlys"), j.input("port", "Tromsø", "Jetty 57")
			j.Do(agent.Fill("#id_name", ship), agent.Select("#id_home_port", port), agent.Fill("#id_sailor_set-0-name", "Grace"),
				agent.Click("label=Add another Sailor"), agent.Fill("#id_sailor_set-1-name", "Edsger"), agent.Click("input[name=_save]"))
			j.stored(fmt.Sprintf("%[1]s|%[2]s|Grace,%[1]s|%[2]s|Edsger", ship, port), query(
				"SELECT s.name, p.name, c.name FROM fleet_ship s JOIN fleet_port p ON p.id = home_port_id JOIN fleet_sailor c ON ship_id = s.id ORDER BY c.id"))
		})

		s.do("search a list and delete the matches", func(j *job) {
			j.open("/admin/fleet/port/")
			search := j.input("search", "Old", "New")
			j.Do(agent.Fill("#searchbar", search).ThenEnter(), agent.Check("#action-toggle"), agent.Select("select[name=action]", "Delete selected ports"),
				agent.Click("label=Go"), agent.Click("#content input[type=submit]"))
			j.stored("63|0", query("SELECT count(*), sum(name LIKE '"+search+"%') FROM fleet_port"))
		})

		store := filepath.Join(s.t.TempDir(), "password.txt")
		generated := fmt.Sprintf("{generate: {length: 24}, store: {file: %q}, origins: [%q]}", store, s.app.URL)
		s.doWith("rotate a password and sign in with it", agent.Options{Secrets: map[string]string{"new_password": generated}}, func(j *job) {
			j.open("/admin/password_change/")
			j.Do(agent.FillSecret("#id_old_password", agent.SignInSecret(j.app)), agent.FillSecret("#id_new_password1", "new_password"),
				agent.FillSecret("#id_new_password2", "new_password").ThenEnter(), agent.Click("label=Log out"), agent.Click("label=Log in again"),
				agent.Fill("#id_username", host.User), agent.FillSecret("#id_password", "new_password").ThenEnter(), agent.WaitFor("#user-tools"))
			j.finish()
			password, err := os.ReadFile(store)
			require.NoError(j, err)
			assert.Equal(j, "True", host.DjangoShell(j.app, fmt.Sprintf(
				"from django.contrib.auth.models import User; print(User.objects.get().check_password(%q))", strings.TrimSpace(string(password)))))
			j.neverHeard(strings.TrimSpace(string(password)))
		})
	})
}
