// Package agenttest drives a real browser through seawall's tools, as an agent
// does, for tests. Every result is checked against spec/results.json.
package agenttest

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.uber.org/goleak"

	"github.com/seawall/seawall/internal/chrome/launch"
	"github.com/seawall/seawall/protocol"
	"github.com/seawall/seawall/spec"
)

// Agent calls tools, and keeps all that it is told.
type Agent struct {
	T      testing.TB
	Server *protocol.Server

	session    string
	mu         sync.Mutex
	transcript strings.Builder
}

// BrowserPath is the browser that tests launch, or "" for the one that seawall finds by itself.
// `make test` names Chromium's headless shell here, which has no window to draw and so costs far less.
func BrowserPath() string { return os.Getenv("SEAWALL_TEST_BROWSER") }

// FullBrowser returns the path of the browser that seawall finds by itself, for a test of
// something that the headless shell lacks, such as a window, a saved profile or an extension.
func FullBrowser(t testing.TB) string {
	t.Helper()
	path, err := launch.Find("")
	require.NoError(t, err)
	return path
}

// New returns an agent with a server, and so a browser, of its own.
func New(t testing.TB, config protocol.Config) *Agent {
	t.Helper()
	if ThroughExtension() && config.CDPEndpoint == "" && !config.Extension {
		if config.DownloadDir != "" || config.UnsafeEvaluate {
			NotThroughExtension(t, "a download folder and scripts are refused")
		}
		browser := NewOwnBrowser(t)
		config.Extension, config.ExtensionPairing, config.Viewport = true, browser.Pairing, cmp.Or(config.Viewport, "1280x720")
		defer browser.Start("about:blank")
	}
	config.BrowserPath = cmp.Or(config.BrowserPath, BrowserPath())
	server, err := protocol.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	return &Agent{T: t, Server: server}
}

var shared struct {
	sync.Mutex
	server *protocol.Server
}

// Shared returns an agent with a session of its own on a server with the
// default configuration, which is quicker than New. The package's TestMain must call Main.
func Shared(t testing.TB) *Agent {
	t.Helper()
	if ThroughExtension() { // where sessions are not isolated
		return New(t, protocol.Config{})
	}
	shared.Lock()
	if shared.server == nil {
		shared.server, _ = protocol.New(protocol.Config{BrowserPath: BrowserPath()}) // the defaults are valid
	}
	a := &Agent{T: t, Server: shared.server}
	shared.Unlock()
	a.session = a.Call("browser_session", `{"action":"open"}`).Get("session_id").Str
	t.Cleanup(func() { a.TryContext(context.Background(), "browser_session", `{"action":"close"}`) })
	return a
}

// Main runs a package's tests, and fails if they leave a goroutine behind.
func Main(m *testing.M) { goleak.VerifyTestMain(closing{m}) }

type closing struct{ *testing.M }

func (c closing) Run() int {
	status := c.M.Run()
	if shared.server != nil {
		_ = shared.server.Close()
	}
	return status
}

// Result is a tool's answer. Its JSON is read with Get.
type Result struct {
	gjson.Result
	Failed bool
	Image  []byte
}

// Code is the code of an error, or "".
func (r Result) Code() string { return r.Get("error.code").Str }

// Q quotes a string as JSON.
func Q(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

// TryContext calls a tool, whose arguments are formatted JSON.
func (a *Agent) TryContext(ctx context.Context, tool, format string, args ...any) Result {
	a.T.Helper()
	arguments := fmt.Sprintf(format, args...)
	if rest, ok := strings.CutPrefix(arguments, "{"); ok && a.session != "" {
		if rest != "}" {
			rest = "," + rest
		}
		arguments = `{"session_id":"` + a.session + `"` + rest
	}
	sealed, err := a.Server.Call(ctx, tool, json.RawMessage(arguments))
	require.NoError(a.T, err)
	a.mu.Lock()
	a.transcript.WriteString(sealed.Text() + "\n")
	a.mu.Unlock()
	result := Result{Result: gjson.Parse(sealed.Text()), Failed: sealed.IsError()}
	result.Image, _ = sealed.Image()
	Conforms(a.T, tool, result)
	return result
}

// Try calls a tool that may fail.
func (a *Agent) Try(tool, format string, args ...any) Result {
	a.T.Helper()
	return a.TryContext(a.T.Context(), tool, format, args...)
}

// Call calls a tool that must succeed, and all of whose steps must.
func (a *Agent) Call(tool, format string, args ...any) Result {
	a.T.Helper()
	result := a.Try(tool, format, args...)
	require.False(a.T, result.Failed || result.Get("steps.#(ok==false)").Exists(), "%s: %s", tool, result.Raw)
	return result
}

// Fail calls a tool that must fail with the code, and returns its message.
func (a *Agent) Fail(code, tool, format string, args ...any) string {
	a.T.Helper()
	result := a.Try(tool, format, args...)
	require.Equal(a.T, code, result.Code(), "%s: %s", tool, result.Raw)
	return result.Get("error.message").Str
}

// Heard is the text of every result so far.
func (a *Agent) Heard() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.transcript.String()
}

// Open navigates.
func (a *Agent) Open(url string) Result {
	a.T.Helper()
	return a.Call("browser_navigate", `{"url":%s}`, Q(url))
}

// Nodes returns every node of the snapshot, text included, without nesting.
func (a *Agent) Nodes() []gjson.Result {
	a.T.Helper()
	return Flatten(a.Call("browser_accessibility_snapshot", `{"include_text":true,"max_bytes":8000000}`).Get("tree"))
}

// Flatten lists the nodes of a tree in reading order.
func Flatten(tree gjson.Result) (nodes []gjson.Result) {
	for _, node := range tree.Array() {
		nodes = append(append(nodes, node), Flatten(node.Get("children"))...)
	}
	return nodes
}

// Node returns the first control with that name.
func (a *Agent) Node(name string) gjson.Result {
	a.T.Helper()
	nodes := a.Nodes()
	for _, node := range nodes {
		if role := node.Get("role").Str; node.Get("name").Str == name && role != "heading" && role != "text" {
			return node
		}
	}
	require.FailNow(a.T, "no control is named "+name, "%v", nodes)
	return gjson.Result{}
}

// Ref returns the ref of the first control with that name.
func (a *Agent) Ref(name string) string {
	a.T.Helper()
	return a.Node(name).Get("ref").Str
}

// Click clicks the control with that name.
func (a *Agent) Click(name string) Result {
	a.T.Helper()
	return a.Call("browser_click", `{"ref":%q}`, a.Ref(name))
}

// Type replaces the value of the field with that name.
func (a *Agent) Type(name, text string) Result {
	a.T.Helper()
	return a.Call("browser_type", `{"ref":%q,"text":%s}`, a.Ref(name), Q(text))
}

// Text returns the page's visible text.
func (a *Agent) Text() string {
	a.T.Helper()
	return a.Call("browser_page_content", `{"format":"text","max_bytes":8000000}`).Get("content").Str
}

// Token returns 24 fresh letters and digits: a secret or a harmless id, as the test will have it.
func Token() string {
	text := rand.Text()
	return "k7" + text[:10] + strings.ToLower(text[10:20]) + "4Q"
}

// packageDir is where go test starts a package's tests. It is read before any test can change it.
var packageDir, _ = os.Getwd()

// Root is the top folder of the project.
func Root() string {
	for dir := packageDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "spec", "results.json")); err == nil {
			return dir
		}
	}
	panic("the tests must run inside the project, not in " + packageDir)
}

var resultSchemas = sync.OnceValue(func() map[string]*jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compile := func(name string) *jsonschema.Schema {
		return compiler.MustCompile(filepath.Join(Root(), "spec", "results.json") + "#/$defs/" + name)
	}
	schemas := map[string]*jsonschema.Schema{"error": compile("error")}
	for _, wave := range spec.Waves() {
		for _, tool := range wave.Tools {
			if wave.Status == spec.Shipped {
				schemas[tool.Name] = compile(tool.Result)
			}
		}
	}
	return schemas
})

// Conforms checks a result of one of seawall's own tools against the spec.
func Conforms(t testing.TB, tool string, result Result) {
	t.Helper()
	if result.Failed {
		tool = "error"
	}
	require.True(t, gjson.Valid(result.Raw), result.Raw)
	if schema := resultSchemas()[tool]; schema != nil && len(result.Raw) < 100_000 {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(result.Raw))
		require.NoError(t, err)
		require.NoError(t, schema.Validate(value), result.Raw)
	}
}
