//go:build apps

package jobs

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestJupyterLab(t *testing.T) {
	eachLevel(t, host.JupyterLab, form("/login", "", "#password_input", "#jp-main-dock-panel"), func(s site) {
		s.do("edit and run a notebook cell", func(j *job) {
			j.app.Write("files/tides.ipynb", `{"nbformat":4,"nbformat_minor":5,"metadata":{"kernelspec":{"name":"python3","display_name":"Python 3"}},
				"cells":[{"id":"a","cell_type":"code","metadata":{},"execution_count":null,"outputs":[],"source":"print('draft')"}]}`)
			source := j.input("source", "total = 0\nfor hour in range(7):\n    total += hour\nprint('Sum', total * 2)", "print('Sum', 6 * 7)")
			j.open("/lab/tree/tides.ipynb")
			j.Do(agent.WaitForText("| Idle"), agent.Fill(".jp-CodeCell .cm-content", source), agent.Press("Enter", "Control"),
				agent.WaitForText("Sum 42"), agent.Press("s", "Control"))
			j.stored(source+"\n=> Sum 42\n", func() string {
				cell := gjson.Get(j.app.Read("files/tides.ipynb"), "cells.0")
				return joined(cell.Get("source")) + "\n=> " + joined(cell.Get("outputs.0.text"))
			})
		})

		s.do("change a config line beside a password", func(j *job) {
			secret := host.NewPassword()
			config := "[database]\nhost = db.example.com\npassword = " + secret + "\nport = 5432\n"
			j.app.Write("files/tides.ini", config)
			port := j.input("port", "port = 6432", "port = 7432")
			j.open("/lab/tree/tides.ini")
			j.Do(agent.WaitForText("db.example.com"), agent.Replace(".jp-FileEditor .cm-content", "port = 5432", port), agent.Press("s", "Control"))
			j.stored(strings.Replace(config, "port = 5432", port, 1), func() string { return j.app.Read("files/tides.ini") })
			j.neverHeard(secret)
		})
	})
}

// joined returns a notebook's text, which is stored as a list of lines.
func joined(lines gjson.Result) (text string) {
	for _, line := range lines.Array() {
		text += line.Str
	}
	return text
}
