package setup

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

var launch = Launch{Command: `C:\My tools\seawall`, Args: []string{"mcp", "--headless"}, Env: []string{"SHOP_PASSWORD"}}

func add(t *testing.T, client, text string) string {
	t.Helper()
	c, found := Find(client)
	require.True(t, found)
	once, err := c.Add([]byte(text), launch)
	require.NoError(t, err)
	twice, err := c.Add(once, launch)
	require.NoError(t, err)
	assert.Equal(t, string(once), string(twice))
	return string(once)
}

func TestEachClientPassesTheVariableOn(t *testing.T) {
	for client, want := range map[string]string{
		"Claude Code": `mcpServers.seawall.env.SHOP_PASSWORD=${SHOP_PASSWORD:-}`, "claude-desktop": `mcpServers.seawall.args.1=--headless`,
		"cursor": `mcpServers.seawall.env.SHOP_PASSWORD=${env:SHOP_PASSWORD}`, "vs-code": `servers.seawall.env.SHOP_PASSWORD=${env:SHOP_PASSWORD}`,
		"gemini-cli": `mcpServers.seawall.env.SHOP_PASSWORD=${SHOP_PASSWORD}`, "opencode": `mcp.seawall.environment.SHOP_PASSWORD={env:SHOP_PASSWORD}`,
	} {
		path, value, _ := strings.Cut(want, "=")
		assert.Equal(t, value, gjson.Get(add(t, client, ""), path).Str, client)
	}
}

func TestTheRestOfAJSONFileStays(t *testing.T) {
	assert.Equal(t, "\ufeff"+strings.ReplaceAll(`// mine
{
	"big": 12345678901234567890, "a": [1,],
	"mcpServers": {
		"other": {"command": "x"}, // keep
		"seawall": {
			"command": "C:\\My tools\\seawall",
			"args": ["mcp","--headless"]
		}
	}
}
`, "\n", "\r\n"), add(t, "claude-desktop", "\ufeff// mine\r\n{\r\n\t\"big\": 12345678901234567890, \"a\": [1,],\r\n\t\"mcpServers\": {\r\n\t\t\"other\": {\"command\": \"x\"} // keep\r\n\t}\r\n}\r\n"))

	updated := add(t, "gemini", `{"mcpServers": {"seawall": {"command": "old", "trust": true, "env": {"OTHER": "1"}}}}`)
	assert.Equal(t, `[true,"1","${SHOP_PASSWORD}","mcp"]`, gjson.Get(updated, "mcpServers.seawall.[trust,env.OTHER,env.SHOP_PASSWORD,args.0]").Raw)
}

func TestTheRestOfATOMLFileStays(t *testing.T) {
	assert.Equal(t, `# mine
[mcp_servers.seawall]
command = 'C:\My tools\seawall'
args = ['mcp', '--headless']
env_vars = ['OTHER', 'SHOP_PASSWORD']
startup_timeout_sec = 20 # slow

[mcp_servers.other]
command = "x"
`, add(t, "codex", "# mine\n[mcp_servers.seawall]\ncommand = \"old\"\nargs = [\n  \"a]\",\n]\nenv_vars = [\"OTHER\"]\nstartup_timeout_sec = 20 # slow\n\n[mcp_servers.other]\ncommand = \"x\""))
}

func TestAFileThatCannotBeEditedIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"cursor", "{\n\"a\": }", "line 2"}, {"cursor", `{"mcpServers": []}`, "not a JSON object"},
		{"codex", "a = 1\nb =", "line 2"}, {"codex", `mcp_servers = {other = {command = "x"}}`, "by hand"},
	} {
		client, _ := Find(c[0])
		_, err := client.Add([]byte(c[1]), launch)
		assert.ErrorContains(t, err, c[2])
	}
}

func FuzzAdd(f *testing.F) {
	f.Add(`{"mcp": {"a": 1 /* b */,}}`)
	f.Add("[mcp_servers.seawall]\nargs = ['a']\n[b]")
	f.Fuzz(func(t *testing.T, text string) {
		for _, client := range Clients {
			if once, err := client.Add([]byte(text), launch); err == nil {
				_, err = client.Add(once, launch)
				require.NoError(t, err, "%s", once)
			}
		}
	})
}
