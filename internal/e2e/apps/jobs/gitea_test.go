//go:build apps

package jobs

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestGitea(t *testing.T) {
	eachLevel(t, host.Gitea, form("/user/login", "#user_name", "#password", ".dashboard"), func(s site) {
		admin := host.BasicAuth(host.User, s.app.Password)
		s.app.API(http.MethodPost, "/api/v1/user/repos", `{"name":"charts","auto_init":true,"readme":"Default","issue_labels":"Default"}`, admin)

		s.do("file an issue with a label", func(j *job) {
			j.open("/ada/charts/issues/new")
			title := j.input("title", "Tides are an hour off", "The chart is torn")
			j.Do(agent.Fill("#issue_title", title), agent.Fill("textarea[name=content]", "Since Sunday:\n\n- Oslo\n- Bergen"),
				agent.Click(`.issue-sidebar-combo:has([name=label_ids]) .dropdown`), agent.Click(`.issue-sidebar-combo:has([name=label_ids]) .menu a[data-value="1"]`),
				agent.Click("#issue_title"), agent.Click("label=Create Issue"))
			j.stored(`["`+title+`","Since Sunday:\n\n- Oslo\n- Bergen",["bug"]]`, func() string {
				return strings.ReplaceAll(j.app.API(http.MethodGet, "/api/v1/repos/ada/charts/issues", "", admin).Get("0.[title,body,labels.#.name]").Raw, `\r`, "")
			})
		})

		s.do("write a file in the code editor and commit it", func(j *job) {
			code := j.input("code", "def tide(hour):\n    if hour > 12:\n        return (\"low\", [1, 2])\n    return \"high\"\n", "def moon():\n    return {}\n")
			file := j.input("file", "tide.py", "moon.py")
			j.open("/ada/charts/_new/main/")
			j.Do(agent.Fill("#file-name", file), agent.WaitFor(".monaco-editor .view-lines"), agent.Fill(".monaco-editor .view-lines", code), agent.Click("#commit-button"))
			j.stored(strings.TrimSpace(code), func() string {
				_, text := j.app.Request(http.MethodGet, "/api/v1/repos/ada/charts/raw/"+file, "", admin)
				return strings.TrimSpace(text)
			})
		})

		s.do("answer from a file in a repository's ZIP", func(j *job) {
			secret := host.NewPassword()
			j.app.API(http.MethodPost, "/api/v1/repos/ada/charts/contents/.env",
				fmt.Sprintf(`{"content":%q}`, base64.StdEncoding.EncodeToString([]byte("DB_PORT=6432\nDB_PASSWORD="+secret+"\n"))), admin)
			assert.Equal(j, "DB_PORT=6432\nDB_PASSWORD=[REDACTED]\n", j.downloaded(j.open("/ada/charts/archive/main.zip"), "/charts/.env"))
			j.neverHeard(secret)
		})

		// Node-RED never gives a credential back, so its flow calls Gitea with the token.
		nodeRED := host.NodeRED(s.t)
		setFlows(nodeRED, fmt.Sprintf(`{"id":"ask","z":"tab","type":"http in","url":"/whoami","method":"get","x":120,"y":80,"wires":[["call"]]},
			{"id":"call","z":"tab","type":"http request","method":"GET","ret":"txt","url":"%s/api/v1/user","x":320,"y":80,"wires":[["answer"]]},
			{"id":"answer","z":"tab","type":"http response","x":520,"y":80,"wires":[]}`, s.app.DirectURL))
		store := filepath.Join(s.t.TempDir(), "token.txt")
		entry := fmt.Sprintf("{from: [%q], origins: [%q], kind: password, store: {file: %q}}", s.app.URL, nodeRED.URL, store)
		s.doWith("make a token and move it to Node-RED", agent.Options{Apps: []*host.App{nodeRED}, Secrets: map[string]string{"token": entry}}, func(j *job) {
			j.open("/user/settings/applications")
			j.Do(agent.Fill("#name", j.input("name", "node-red", "flows")), agent.Check(`input[value="read:user"]`), agent.Click("label=Generate Token"), agent.KeepSecret(".flash-info", "token"))
			if editor := j.input("editor", nodeRED.URL+"/", nodeRED.URL+"/"); !j.flow.pending {
				j.Call("browser_tab_new", `{"url":%q}`, editor)
			}
			j.Do(agent.WaitFor("#node-dialog-login-password"), agent.Fill("#node-dialog-login-username", host.User),
				agent.FillSecret("#node-dialog-login-password", agent.SignInSecret(nodeRED)).ThenEnter())
			j.Do(agent.WaitFor("#call"), agent.DoubleClick("#call"), agent.Check("#node-input-useAuth"), agent.Select("#node-input-authType-select", "bearer"),
				agent.FillSecret("#node-input-password", "token"))
			j.Do(deploy...)
			j.stored(host.User, func() string {
				_, answer := nodeRED.Request(http.MethodGet, "/whoami", "")
				return gjson.Get(answer, "login").Str
			})
			token, err := os.ReadFile(store)
			require.NoError(j, err)
			j.neverHeard(strings.TrimSpace(string(token)))
		})
	})
}
