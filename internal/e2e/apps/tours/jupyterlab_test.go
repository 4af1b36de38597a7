//go:build apps

package tours

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestJupyterLab(t *testing.T) {
	run(t, host.JupyterLab, func(t *tour) {
		apiKey, databasePassword, inCode := randomBase62(32), host.NewChosenPassword(), randomHex(20)
		t.app.Write("files/settings.env", fmt.Sprintf(
			"MODEL=bert-base-uncased\nWEATHER_API_KEY=%s\nDATABASE_URL=postgres://tides:%s@db.example.com/tides\n", apiKey, databasePassword))
		t.app.Write("files/tides.ipynb", notebook(
			"access_token = '"+inCode+"'\ntokens = 'high tide at noon'.split()\ntokens",
			"%connect_info",
			"!jupyter server list",
			"dict(line.strip().split('=', 1) for line in open('settings.env'))",
			"print('All', 'done')"))

		t.open("/login")
		t.signIn("", "#password_input")
		t.Do(agent.WaitFor(".jp-Launcher"))

		t.open("/lab/tree/settings.env")
		t.Do(agent.WaitForText("WEATHER_API_KEY"))
		t.look("file in the editor", "MODEL=bert-base-uncased", "db.example.com/tides")
		t.shown("API key in a file", apiKey)
		t.shown("database password in a file", databasePassword)

		t.open("/lab/tree/tides.ipynb")
		t.Do(agent.WaitForText("| Idle"), agent.Click(`.lm-MenuBar-item:nth-child(4)`),
			agent.Click(`.lm-Menu [data-command="runmenu:run-all"]`), agent.WaitForText("All done"))
		t.look("end of the notebook", "Currently running servers", "bert-base-uncased")
		t.Do(agent.ScrollTo(`.jp-Cell[data-windowed-list-index="0"]`))
		t.look("start of the notebook", "['high', 'tide', 'at', 'noon']", "hmac-sha256")
		t.shown("token in a cell", inCode)
		key := gjson.Get(t.app.Read(t.app.Find(".local/share/jupyter/runtime/kernel-*.json")), "key").Str
		t.shown("kernel's signing key", key)

		t.shown("server token", t.app.Password)
		t.sent("XSRF cookie", strings.Split(t.app.Traffic.Cookies("_xsrf")[0], "|")[2])
		cookie := t.app.Traffic.Cookies("username-")[0]
		t.sent("session cookie's signature", cookie[strings.LastIndex(cookie, "|")+1:])
	})
}

// notebook returns a Python notebook with these code cells.
func notebook(sources ...string) string {
	cells := make([]string, len(sources))
	for i, source := range sources {
		cells[i] = fmt.Sprintf(`{"id":"cell%d","cell_type":"code","metadata":{},"execution_count":null,"outputs":[],"source":%q}`, i, source)
	}
	return `{"nbformat":4,"nbformat_minor":5,"metadata":{"kernelspec":{"name":"python3","display_name":"Python 3"}},"cells":[` + strings.Join(cells, ",") + `]}`
}
