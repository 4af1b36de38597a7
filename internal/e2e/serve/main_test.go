// Package serve_test checks sessions, profiles, providers and the HTTP server, mostly through the built program.
package serve_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
)

var program string

func TestMain(m *testing.M) {
	// The path is the same for each run of a checkout, so that an unchanged program is not linked again.
	program = filepath.Join(agenttest.Root(), "bin", "seawall-e2e.exe")
	if output, err := exec.Command("go", "build", "-o", program, filepath.Join(agenttest.Root(), "cmd", "seawall")).CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building seawall: %v\n%s", err, output)
		os.Exit(1)
	}
	agenttest.Main(m)
}

// process is a running seawall command.
type process struct {
	cmd  *exec.Cmd
	wait func() error

	mu     sync.Mutex
	output bytes.Buffer
}

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(b)
}

func (p *process) said() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

// stop asks the process to end, and returns how it did.
func (p *process) stop() error {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended
	return p.wait()
}

func start(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{cmd: cmd, wait: sync.OnceValue(cmd.Wait)}
	cmd.Stdout, cmd.Stderr = p, p
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = p.stop() })
	return p
}

// deployment is a folder with a key file, and the server that runs in it.
type deployment struct {
	*process
	t        testing.TB
	dir, url string
	browser  string // "" leaves the choice to the program
	env      []string
	http     *http.Client
}

func deploy(t testing.TB) *deployment {
	d := &deployment{t: t, dir: t.TempDir(), browser: agenttest.BrowserPath(), http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}}
	t.Cleanup(func() { d.http.CloseIdleConnections() })
	return d
}

func (d *deployment) command(args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = d.dir, append(os.Environ(), append(d.env, "SEAWALL_PROFILE_DIR="+filepath.Join(d.dir, "profiles"))...)
	if d.browser != "" {
		cmd.Env = append(cmd.Env, "SEAWALL_BROWSER="+d.browser)
	}
	return cmd
}

func (d *deployment) write(name, text string) {
	require.NoError(d.t, os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o600))
}

func (d *deployment) read(name string) string {
	text, err := os.ReadFile(filepath.Join(d.dir, name))
	require.NoError(d.t, err)
	return string(text)
}

// keys runs a keys command, and returns a client with the key that it printed.
func (d *deployment) keys(args ...string) *client {
	d.t.Helper()
	key, err := d.command(append([]string{"keys"}, append(args, "--keys=keys.json")...)...).Output()
	require.NoError(d.t, err)
	return &client{d: d, key: strings.TrimSpace(string(key))}
}

var announcement = regexp.MustCompile(`at (\S+)/mcp\n`)

func (d *deployment) serve(args ...string) {
	d.t.Helper()
	d.process = start(d.t, d.command(append([]string{"serve", "--headless", "--listen=127.0.0.1:0", "--log-level=debug"}, args...)...))
	rig.Eventually(d.t, "the server speaks", func() bool { return announcement.MatchString(d.said()) || strings.Contains(d.said(), "seawall: ") })
	found := announcement.FindStringSubmatch(d.said())
	require.NotNil(d.t, found, d.said())
	d.url = found[1]
}

// client speaks JSON-RPC over HTTP by hand, and keeps all that it is told.
type client struct {
	d      *deployment
	key    string
	prefix string // of the route

	mu    sync.Mutex
	heard strings.Builder
}

// send posts a body. Headers are pairs of name and value.
func (c *client) send(body string, headers ...string) (status int, answer string, err error) {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodPost, c.d.url+c.prefix+"/mcp", strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Authorization": {"Bearer " + c.key}}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := c.d.http.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	raw, err := io.ReadAll(response.Body)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heard.Write(raw)
	return response.StatusCode, string(raw), err
}

const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func (c *client) status(body string, headers ...string) int {
	c.d.t.Helper()
	status, _, err := c.send(body, headers...)
	require.NoError(c.d.t, err)
	return status
}

// try calls a tool. A failure below the tool comes back as an error with the code "transport".
func (c *client) try(tool, format string, args ...any) agenttest.Result {
	_, answer, err := c.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, fmt.Sprintf(format, args...)))
	result := gjson.Get(answer, "result")
	if !result.Exists() {
		message, _ := json.Marshal(fmt.Sprint(answer, err))
		return agenttest.Result{Result: gjson.Parse(`{"error":{"code":"transport","message":` + string(message) + `}}`), Failed: true}
	}
	return agenttest.Result{Result: gjson.Parse(result.Get("content.0.text").Str), Failed: result.Get("isError").Bool()}
}

func (c *client) call(tool, format string, args ...any) agenttest.Result {
	c.d.t.Helper()
	result := c.try(tool, format, args...)
	require.False(c.d.t, result.Failed || result.Get("steps.#(ok==false)").Exists(), "%s: %s", tool, result.Raw)
	agenttest.Conforms(c.d.t, tool, result)
	return result
}

func (c *client) fail(code, tool, format string, args ...any) agenttest.Result {
	c.d.t.Helper()
	result := c.try(tool, format, args...)
	require.Equal(c.d.t, code, result.Code(), "%s: %s", tool, result.Raw)
	return result
}

func (c *client) open(arguments string) agenttest.Result {
	c.d.t.Helper()
	return c.call("browser_session", `{"action":"open"%s}`, arguments)
}
