//go:build apps

// Package agent drives a built seawall binary over MCP, as an agent does, and keeps all that it is told.
package agent

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/apps/host"
)

// Options says how to start seawall.
type Options struct {
	// Apps are all that the browser may reach. The password of each is the secret NAME_password; see SignInSecret.
	Apps   []*host.App
	Strict bool
	// Secrets holds more entries of the config file's secrets block: for each name, its YAML on one line.
	Secrets map[string]string
	// Flags are added to those of "seawall mcp", and Env to its environment.
	Flags, Env []string
}

// Agent is an MCP client of seawall.
type Agent struct {
	// Results holds every result so far, in order.
	Results []Result

	t       testing.TB
	session *mcp.ClientSession
	logPath string
}

// Result is a tool's answer. Its JSON is read with Get.
type Result struct {
	gjson.Result
	Tool   string
	Failed bool // the call, or one of its steps
	Images [][]byte
}

// SignInSecret is the name of the secret that holds an application's password.
func SignInSecret(app *host.App) string { return strings.ReplaceAll(app.Name, "-", "_") + "_password" }

// Start runs the binary that SEAWALL_APPS_BINARY names, until the test ends.
func Start(t testing.TB, options Options) *Agent {
	t.Helper()
	binary := os.Getenv("SEAWALL_APPS_BINARY")
	require.NotEmpty(t, binary, "set SEAWALL_APPS_BINARY to the full path of a seawall binary, or run make apps")
	require.NotEmpty(t, options.Apps, "with no app, the browser could reach every host")

	dir := t.TempDir()
	configPath := filepath.Join(dir, "seawall.yaml")
	cmd := exec.Command(binary, append([]string{"mcp", "--headless", "--config", configPath}, options.Flags...)...)
	cmd.Env = append(os.Environ(), options.Env...)
	if options.Strict {
		cmd.Args = append(cmd.Args, "--strict")
	}
	config := "version: 1\nsecrets:\n"
	for _, app := range options.Apps {
		address, err := url.Parse(app.URL)
		require.NoError(t, err)
		variable := strings.ToUpper(SignInSecret(app))
		cmd.Args = append(cmd.Args, "--allow-host", address.Host)
		cmd.Env = append(cmd.Env, variable+"="+app.Password)
		config += fmt.Sprintf("  %s: {env: %s, origins: [%q]}\n", SignInSecret(app), variable, app.URL)
	}
	for name, entry := range options.Secrets {
		config += fmt.Sprintf("  %s: %s\n", name, entry)
	}
	require.NoError(t, os.WriteFile(configPath, []byte(config), 0o600))

	a := &Agent{t: t, logPath: filepath.Join(dir, "stderr")}
	log, err := os.Create(a.logPath)
	require.NoError(t, err)
	defer log.Close()
	cmd.Stderr = log
	client := mcp.NewClient(&mcp.Implementation{Name: "seawall-apps", Version: "1"}, nil)
	a.session, err = client.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	require.NoError(t, err, a.Stderr())
	t.Cleanup(func() { _ = a.session.Close() })
	return a
}

// Stderr returns what seawall has written to standard error.
func (a *Agent) Stderr() string {
	a.t.Helper()
	log, err := os.ReadFile(a.logPath)
	require.NoError(a.t, err)
	return string(log)
}

// Try calls a tool that may fail. The arguments are JSON, formatted as by fmt.Sprintf.
func (a *Agent) Try(tool, format string, args ...any) Result {
	a.t.Helper()
	arguments := json.RawMessage(fmt.Sprintf(format, args...))
	answer, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(a.t, err, "%s %s\n%s", tool, arguments, a.Stderr())

	result := Result{Tool: tool}
	var text strings.Builder
	for _, block := range answer.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			text.WriteString(block.Text)
		case *mcp.ImageContent:
			result.Images = append(result.Images, block.Data)
		default:
			a.t.Fatalf("%s answered with a %T, which would go unsearched", tool, block)
		}
	}
	result.Result = gjson.Parse(text.String())
	require.Equal(a.t, text.String(), result.Raw, "%s answered with more than one JSON value", tool)
	result.Failed = answer.IsError || result.Get("steps.#(ok==false)").Exists()
	a.Results = append(a.Results, result)
	return result
}

// Call calls a tool that must succeed.
func (a *Agent) Call(tool, format string, args ...any) Result {
	a.t.Helper()
	result := a.Try(tool, format, args...)
	if result.Failed {
		a.t.Fatalf("%s %s failed: %s%s", tool, fmt.Sprintf(format, args...), result.Get("error").Raw, result.Get("steps").Raw)
	}
	return result
}

// CallPaged calls a tool, and again with each cursor that it returns. The arguments are a JSON object with at least one member.
func (a *Agent) CallPaged(tool, arguments string) []Result {
	a.t.Helper()
	pages := []Result{a.Call(tool, "%s", arguments)}
	for {
		cursor := pages[len(pages)-1].Get("next_cursor")
		if !cursor.Exists() {
			return pages
		}
		pages = append(pages, a.Call(tool, `{"cursor":%s,%s`, cursor.Raw, arguments[1:]))
	}
}

// Open navigates to a URL.
func (a *Agent) Open(url string) Result {
	a.t.Helper()
	return a.Call("browser_navigate", `{"url":%q}`, url)
}

// Do runs steps in one call of browser_act. All must succeed.
func (a *Agent) Do(steps ...Step) Result {
	a.t.Helper()
	encoded, err := json.Marshal(steps)
	require.NoError(a.t, err)
	return a.Call("browser_act", `{"steps":%s}`, encoded)
}
