//go:build apps

package tours

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestConsul(t *testing.T) {
	run(t, host.Consul, func(t *tour) {
		auth := "X-Consul-Token: " + t.app.Password
		t.open("/ui/dc1/acls/tokens")
		t.signIn("", "input[name=secret]")
		t.Do(agent.WaitForText("Master Token"))

		t.open("/ui/dc1/acls/tokens/create")
		t.Do(agent.WaitFor("textarea[name=Description]"), agent.Fill("textarea[name=Description]", "ci-runner-7"),
			agent.Click("form > div > button[type=submit]"), agent.WaitForText("Master Token"))
		t.look("tokens", "ci-runner-7", "global-management")
		accessor := t.app.API(http.MethodGet, "/v1/acl/tokens", "", auth).Get(`#(Description=="ci-runner-7").AccessorID`).Str
		t.open("/ui/dc1/acls/tokens/" + accessor)
		t.Do(agent.WaitFor("label.type-reveal"), agent.Click("label.type-reveal"))
		t.look("token, revealed", "ci-runner-7", "AccessorID")
		t.harmlessIDs(accessor)
		t.shown("token's secret ID", t.app.API(http.MethodGet, "/v1/acl/token/"+accessor, "", auth).Get("SecretID").Str)

		// The API sends a value in base64, and the page shows it in an editor.
		password, clientSecret := host.NewChosenPassword(), randomBase62(40)
		for key, value := range map[string]string{
			"tides/db/password": password,
			"tides/config":      fmt.Sprintf("{\n  \"region\": \"eu-west-1\",\n  \"client_secret\": %q\n}", clientSecret),
		} {
			t.app.API(http.MethodPut, "/v1/kv/"+key, value, auth)
		}
		t.open("/ui/dc1/kv/tides/db/password/edit")
		t.Do(agent.WaitFor(".CodeMirror-code"))
		t.look("key that is a password", "tides")
		t.shown("password in the key-value store", password)
		t.open("/ui/dc1/kv/tides/config/edit")
		t.Do(agent.WaitForText("client_secret"))
		t.look("key that is a config file", "eu-west-1")
		t.shown("client secret in the key-value store", clientSecret)

		t.sent("management token", t.app.Password)
	})
}
