//go:build apps

package jobs

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestRedmine(t *testing.T) {
	eachLevel(t, host.Redmine, form("/login", "#username", "#password", "#loggedas"), func(s site) {
		admin, secret := host.BasicAuth(host.User, s.app.Password), host.NewPassword()
		s.app.API(http.MethodPost, "/projects.json", `{"project":{"name":"Port","identifier":"port"}}`, admin)
		s.app.API(http.MethodPost, "/issues.json", fmt.Sprintf(
			`{"issue":{"project_id":"port","subject":"Repeindre le phare","estimated_hours":37.5,"description":"Mot de passe : %s"}}`, secret), admin)
		s.app.Run("ruby", "site/bin/rails", "runner", `Setting.issue_list_default_columns = %w[subject estimated_hours]`)

		s.do("export a list as CSV and answer from it", func(j *job) {
			j.open("/projects/port/issues")
			saved := j.Do(agent.Click("a.csv"), agent.Check("#csv-export-form input[value=description]"), agent.Select("#encoding", "UTF-8"),
				agent.Click("#csv-export-form input[type=submit]"))
			assert.Contains(j, j.downloaded(saved, ""), `Repeindre le phare,"37,50",Mot de passe : [REDACTED]`)
			j.neverHeard(secret)
		})

		s.do("export a list as PDF and answer from it", func(j *job) {
			text := j.downloaded(j.open("/projects/port/issues.pdf?set_filter=1&c[]=subject&c[]=estimated_hours&c[]=description"), "")
			assert.Regexp(j, `Repeindre le phare\s+37.50\nDescription\nMot de passe : \[REDACTED\]`, text)
			j.neverHeard(secret)
		})
	})
}
