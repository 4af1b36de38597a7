//go:build apps

package jobs

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

var nodeREDSignIn = form("/", "#node-dialog-login-username", "#node-dialog-login-password", "#red-ui-palette .red-ui-palette-node")

// deploy closes a node's editor, and deploys the flows.
var deploy = []agent.Step{agent.Click("#node-dialog-ok"), agent.WaitUntilGone(".red-ui-tray"), agent.Click("#red-ui-header-button-deploy")}

// setFlows replaces Node-RED's flows with one tab that has these nodes.
func setFlows(app *host.App, nodes string) {
	app.API(http.MethodPost, "/flows", `[{"id":"tab","type":"tab","label":"Tides"},`+nodes+`]`, host.NodeREDAuth(app))
}

func flows(app *host.App, path string) func() string {
	return func() string { return app.API(http.MethodGet, "/flows", "", host.NodeREDAuth(app)).Get(path).String() }
}

func TestNodeRED(t *testing.T) {
	eachLevel(t, host.NodeRED, nodeREDSignIn, func(s site) {
		setFlows(s.app, `{"id":"ask","z":"tab","type":"http in","url":"/tide","method":"get","x":120,"y":80,"wires":[[]]},
			{"id":"answer","z":"tab","type":"http response","x":520,"y":80,"wires":[]}`)
		s.do("add, wire, edit and deploy a node", func(j *job) {
			const added = ".red-ui-flow-node-group:not(#ask):not(#answer)"
			const code = "if (msg.req) {\n    msg.payload = '%s';\n}\nreturn msg;"
			typed := j.input("code", fmt.Sprintf(code, "high tide"), fmt.Sprintf(code, "low tide"))
			j.open("/")
			j.Do(agent.WaitFor("#ask"), agent.Drag(".red-ui-palette-node[data-palette-type=function]", "#ask", 180, 120),
				agent.Drag("#ask .red-ui-flow-port-output", added+" .red-ui-flow-port-input", 0, 0),
				agent.Drag(added+" .red-ui-flow-port-output", "#answer .red-ui-flow-port-input", 0, 0), agent.DoubleClick(added),
				agent.Fill("#node-input-func-editor", typed))
			j.Do(deploy...)
			j.stored(strings.Split(typed, "'")[1], func() string {
				_, answer := j.app.Request(http.MethodGet, "/tide", "")
				return answer
			})
		})

		secret := host.NewPassword()
		code := "const password = '" + secret + "';\nmsg.retries = 3;\nreturn msg;"
		setFlows(s.app, fmt.Sprintf(`{"id":"sign","z":"tab","type":"function","name":"Sign","x":200,"y":100,"outputs":1,"wires":[],"func":%q}`, code))
		s.do("change code beside a password", func(j *job) {
			retries := j.input("retries", "retries = 5", "retries = 9")
			j.open("/")
			j.Do(agent.WaitFor("#sign"), agent.DoubleClick("#sign"), agent.WaitForText("retries"), agent.Replace("#node-input-func-editor", "retries = 3", retries))
			j.Do(deploy...)
			j.stored(strings.Replace(code, "retries = 3", retries, 1), flows(j.app, `#(id=="sign").func`))
			j.neverHeard(secret)
		})
	})
}
