//go:build apps

package tours

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestNodeRED(t *testing.T) {
	run(t, host.NodeRED, func(t *tour) {
		variable, inCode, inHeader := randomHex(16), randomBase62(32), randomBase62(40)
		t.app.API(http.MethodPost, "/flows", fmt.Sprintf(`[
			{"id":"f6f2187d0c5e41aa","type":"tab","label":"Tides 24h","env":[
				{"name":"STATION","value":"north-pier-02","type":"str"},{"name":"WEATHER_API_KEY","value":%q,"type":"str"}]},
			{"id":"a1","z":"f6f2187d0c5e41aa","type":"function","name":"Sign request","x":200,"y":100,"outputs":1,"wires":[],
				"func":"const signingSecret = '%s';\nmsg.topic = 'tides/v2/north';\nreturn msg;"},
			{"id":"a2","z":"f6f2187d0c5e41aa","type":"http request","name":"Fetch tides","x":200,"y":200,"wires":[],"method":"GET","ret":"txt",
				"url":"%s/tides","headers":[{"keyType":"other","keyValue":"X-Api-Key","valueType":"other","valueValue":%q}]}
		]`, variable, inCode, t.app.URL, inHeader), host.NodeREDAuth(t.app))

		t.open("/")
		t.signIn("#node-dialog-login-username", "#node-dialog-login-password")
		t.Do(agent.WaitFor("#a1"))
		closeEditor := func() { t.Do(agent.Click("#node-dialog-cancel"), agent.WaitUntilGone(".red-ui-tray")) }

		t.Do(agent.DoubleClick("#a1"), agent.WaitForText("signingSecret"))
		t.look("function node", "Sign request", "tides/v2/north")
		t.shown("secret in a function's code", inCode)
		closeEditor()

		t.Do(agent.DoubleClick("#a2"), agent.WaitFor("#node-input-url"))
		t.look("HTTP request node", "Fetch tides", t.app.URL+"/tides", "X-Api-Key")
		t.shown("API key in a header", inHeader)
		closeEditor()

		t.Do(agent.DoubleClick("#red-ui-workspace-tabs .red-ui-tab"), agent.Click(".red-ui-tray a.red-ui-tab-link-button:has(.fa-list)"))
		t.look("environment of the flow", "WEATHER_API_KEY", "north-pier-02")
		t.shown("API key in a variable", variable)
		closeEditor()

		t.Do(agent.Press("e", "Control"), agent.Click("#red-ui-clipboard-dialog-export-rng-full"), agent.Click("label=JSON"))
		t.look("export", "Tides 24h", "north-pier-02")
		t.harmlessIDs("f6f2187d0c5e41aa")

		t.sent("password", t.app.Password)
		t.sent("access token", texts(gjson.Get(t.app.Read(".sessions.json"), "@keys"))...)
	})
}
