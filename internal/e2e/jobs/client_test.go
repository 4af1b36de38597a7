// Package jobs_test does whole jobs on real front-end libraries, through the official MCP client alone.
package jobs_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

// connect serves MCP on a pair of pipes, and returns the client at their other end.
func connect(t *testing.T, config protocol.Config) *mcp.ClientSession {
	server := agenttest.New(t, config).Server
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan struct{})
	go func() {
		defer close(served)
		_ = server.ServeStdio(context.Background(), serverIn, serverOut) // a failure shows in the calls
	}()
	client := mcp.NewClient(&mcp.Implementation{Name: "jobs", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	require.NoError(t, err)
	t.Cleanup(func() {
		_ = session.Close()
		<-served
	})
	return session
}

// job is an agent at work on one of the pages in testdata/app.
type job struct {
	t            *testing.T
	site         *agenttest.Site
	session      *mcp.ClientSession
	calls, bytes int
}

// begin opens the job's page, and returns its snapshot.
func begin(t *testing.T, name string) (*job, gjson.Result) {
	t.Parallel()
	dist := filepath.Join("testdata", "app", "dist")
	_, err := os.Stat(filepath.Join(dist, name+".js"))
	require.NoError(t, err, "The bundles are missing. Run `make fixtures`.")
	j := &job{t: t, site: agenttest.NewSite(t), session: connect(t, protocol.Config{})}
	for _, file := range []string{"/" + name + ".js", "/editor.css"} {
		j.site.Handle(file, http.FileServer(http.Dir(dist)).ServeHTTP)
	}
	address := j.site.Page("/", `<link rel="stylesheet" href="/editor.css"><div id="app"></div><p id="status" role="status"></p><script src="/`+name+`.js"></script>`)
	return j, j.call("browser_navigate", `{"url":%q}`, address)
}

// call makes a call that must succeed, and counts it.
func (j *job) call(tool, format string, args ...any) gjson.Result {
	j.t.Helper()
	result, err := j.session.CallTool(j.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(format, args...))})
	require.NoError(j.t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	j.calls, j.bytes = j.calls+1, j.bytes+len(text)
	j.t.Logf("%s: %.1500s", tool, text)
	require.False(j.t, result.IsError || gjson.Get(text, "steps.#(ok==false)").Exists(), text)
	return gjson.Parse(text)
}

func (j *job) act(steps string, args ...any) gjson.Result {
	j.t.Helper()
	return j.call("browser_act", `{"steps":[`+steps+`]}`, args...)
}

// ref finds a node in a list that the agent was given, by patterns for its name and context.
func (j *job) ref(nodes gjson.Result, name, context string) string {
	j.t.Helper()
	for _, node := range agenttest.Flatten(nodes) {
		if regexp.MustCompile(name).MatchString(node.Get("name").Str) && regexp.MustCompile(context).MatchString(node.Get("context").Str) {
			return node.Get("ref").Str
		}
	}
	require.FailNow(j.t, "no node is named "+name, nodes.Raw)
	return ""
}

// saved checks what the server received, and that the last result told the agent so.
func (j *job) saved(last gjson.Result, want string) {
	j.t.Helper()
	received := j.site.Received("/api/save")
	require.Len(j.t, received, 1)
	require.JSONEq(j.t, want, received[0].Body)
	j.ref(last.Get("changes.added"), "^Saved$", "")
	j.t.Logf("the job took %d calls and %d bytes", j.calls, j.bytes)
}
