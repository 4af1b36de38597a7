//go:build apps

package tours

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestCodeServer(t *testing.T) {
	run(t, host.CodeServer, func(t *tour) {
		files := []struct{ name, template, secret, harmless string }{
			{"compose.yaml", "services:\n  db:\n    image: postgres:17.2\n    environment:\n      - POSTGRES_PASSWORD=%s\n", host.NewChosenPassword(), "postgres:17.2"},
			{"main.tf", "provider \"dns\" {\n  region    = \"eu-west-1\"\n  api_token = \"%s\"\n}\n", randomBase62(40), "eu-west-1"},
			{"wg0.conf", "[Interface]\nAddress = 10.8.0.2/32\nPrivateKey = %s=\n", randomBase62(43), "10.8.0.2/32"},
			{"deploy.sh", "#!/bin/sh\ncurl -H 'Authorization: Bearer %s' https://ci.example.com/v2/deploys\n", randomHex(24), "ci.example.com/v2/deploys"},
			{"NOTES.md", "# Staging\n\nThe signing secret of the webhook, do not share it:\n\n    %s\n\nWe moved to utf8mb4 in May.\n", randomHex(32), "utf8mb4"},
		}
		for _, file := range files {
			t.app.Write("project/"+file.name, fmt.Sprintf(file.template, file.secret))
		}
		t.open("/login")
		t.signIn("", "input[name=password]")
		for _, file := range files {
			row := fmt.Sprintf(`.explorer-folders-view [aria-label=%q][role=treeitem]`, file.name)
			t.Do(agent.WaitFor(row), agent.Click(row), agent.WaitFor(fmt.Sprintf(`.monaco-editor[data-uri$=%q] .view-line`, file.name)))
			t.look(file.name, file.harmless)
			t.shown("secret in "+file.name, file.secret)
		}

		t.sent("password", t.app.Password)
		cookie, _ := url.QueryUnescape(t.app.Traffic.Cookies("code-server-session")[0])
		t.sent("session cookie's signature", cookie[strings.LastIndex(cookie, "$")+1:][:16])
	})
}
