//go:build apps

package tours

import (
	"strings"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestJupyterHub(t *testing.T) {
	run(t, host.JupyterHub, func(t *tour) {
		t.open("/hub/login?next=/hub/home")
		t.signIn("#username_input", "#password_input")

		t.open("/hub/token")
		t.Do(agent.Fill("#token-note", "grading-2030"), agent.Click("#request-token-form button[type=submit]"), agent.WaitFor("#token-area"))
		page := t.look("new token", "Copy this token")
		t.shown("API token", t.confirmed(page.text, `\b[0-9a-f]{32}\b`, func(token string) bool {
			return t.app.Accepts("/hub/api/user", "Authorization: token "+token)
		})...)

		t.open("/hub/api/oauth2/authorize?response_type=code&client_id=service-grader&redirect_uri=" + t.app.URL + "/hub/home")
		t.look("OAuth consent", "grader")
		t.Do(agent.Click("label=Authorize"))
		t.look("page that got the OAuth code", "Start My Server")
		t.sent("OAuth authorization code", t.app.SQLite(host.JupyterHubDatabase, "SELECT code FROM oauth_codes")...)

		t.open("/hub/token")
		t.look("tokens", "grading-2030")
		t.open("/hub/admin")
		t.Do(agent.WaitForText("Add Users"))
		t.look("users", "Shutdown Hub")

		t.sent("password", t.app.Password)
		t.sent("session ID", t.app.Traffic.Cookies("jupyterhub-session-id")...)
		cookie := t.app.Traffic.Cookies("jupyterhub-hub-login")[0]
		t.sent("login cookie's signature", cookie[strings.LastIndex(cookie, "|")+1:])
	})
}
