// Package setup adds seawall to the configuration of MCP clients, and holds the agent skill.
package setup

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Skill is SKILL.md, in the Agent Skills format.
//
//go:embed SKILL.md
var Skill []byte

// Launch is how a client starts seawall.
type Launch struct {
	Command string
	Args    []string
	// Env names the variables that it must pass on. Their values are never written.
	Env []string
}

// Client is an MCP client's way to be configured.
type Client struct {
	Name string
	// ProjectFile is relative to a project's folder, or "" if it has none.
	ProjectFile string

	userFile func(home, config string) string
	section  string // the key above the servers
	// reference spells a variable whose value the client takes from its own environment, or is "" if it cannot.
	reference string
}

func envOr(variable, otherwise string) string { return cmp.Or(os.Getenv(variable), otherwise) }

// Clients are all that are known.
var Clients = []Client{
	{"claude-code", ".mcp.json", func(home, _ string) string { return filepath.Join(envOr("CLAUDE_CONFIG_DIR", home), ".claude.json") }, "mcpServers", "${%s:-}"},
	{"claude-desktop", "", func(_, config string) string { return filepath.Join(config, "Claude", "claude_desktop_config.json") }, "mcpServers", ""},
	{"cursor", ".cursor/mcp.json", func(home, _ string) string { return filepath.Join(home, ".cursor", "mcp.json") }, "mcpServers", "${env:%s}"},
	{"vscode", ".vscode/mcp.json", func(_, config string) string { return filepath.Join(config, "Code", "User", "mcp.json") }, "servers", "${env:%s}"},
	{"codex", ".codex/config.toml", func(home, _ string) string {
		return filepath.Join(envOr("CODEX_HOME", filepath.Join(home, ".codex")), "config.toml")
	}, "mcp_servers", "%s"},
	{"gemini", ".gemini/settings.json", func(home, _ string) string {
		return filepath.Join(envOr("GEMINI_CLI_HOME", home), ".gemini", "settings.json")
	}, "mcpServers", "${%s}"},
	{"opencode", "opencode.json", func(home, _ string) string {
		return filepath.Join(envOr("XDG_CONFIG_HOME", filepath.Join(home, ".config")), "opencode", "opencode.json")
	}, "mcp", "{env:%s}"},
}

// Find returns the client of a name, as people write it.
func Find(name string) (Client, bool) {
	plain := strings.NewReplacer("-", "", " ", "", "_", "", "cli", "")
	name = plain.Replace(strings.ToLower(name))
	i := slices.IndexFunc(Clients, func(c Client) bool {
		return plain.Replace(c.Name) == name || c.Name == "claude-code" && name == "claude"
	})
	if i < 0 {
		return Client{}, false
	}
	return Clients[i], true
}

// PassesVariables reports whether the client can hand seawall a variable without its value being written down.
func (c Client) PassesVariables() bool { return c.reference != "" }

// File returns the path of the client's configuration for this user, or for the project in the working folder.
func (c Client) File(project bool) (path string, err error) {
	if path = c.ProjectFile; project && path == "" {
		return "", fmt.Errorf("%s has no configuration for a project", c.Name)
	} else if !project {
		home, noHome := os.UserHomeDir()
		config, noConfig := os.UserConfigDir()
		path, err = c.userFile(home, config), cmp.Or(noHome, noConfig)
	}
	if _, missing := os.Stat(path + "c"); missing == nil && c.Name == "opencode" {
		path += "c"
	}
	return path, err
}

// Add returns a configuration with seawall in it. The rest stays as it is, comments too. The text may be empty.
func (c Client) Add(text []byte, launch Launch) ([]byte, error) {
	text, hadMark := bytes.CutPrefix(text, []byte("\ufeff"))
	add, newline := c.addToJSON, "\n"
	if c.Name == "codex" {
		add = c.addToTOML
	}
	if bytes.Count(text, []byte("\r\n")) == max(1, bytes.Count(text, []byte("\n"))) {
		text, newline = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), "\r\n"
	}
	text, err := add(text, launch)
	if hadMark {
		text = append([]byte("\ufeff"), text...)
	}
	return bytes.ReplaceAll(text, []byte("\n"), []byte(newline)), err
}
