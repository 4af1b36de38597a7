package protocol_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

const hello = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func callLine(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, tool, arguments)
}

// pipeThrough serves all of the input, and returns the replies as an array.
func pipeThrough(t testing.TB, server *protocol.Server, input string) gjson.Result {
	var out bytes.Buffer
	require.NoError(t, server.ServeStdio(t.Context(), strings.NewReader(hello+input), &out))
	replies := "[" + strings.ReplaceAll(strings.TrimSpace(out.String()), "\n", ",") + "]"
	require.True(t, gjson.Valid(replies))
	return gjson.Parse(replies)
}

func connect(t *testing.T, server *protocol.Server) *mcp.ClientSession {
	serverEnd, clientEnd := net.Pipe()
	served := make(chan error)
	go func() { served <- server.ServeStdio(context.Background(), serverEnd, serverEnd) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: clientEnd, Writer: clientEnd}, nil)
	require.NoError(t, err)
	t.Cleanup(func() {
		_ = session.Close()
		assert.NoError(t, <-served)
	})
	return session
}

func TestOfficialClient(t *testing.T) {
	session := connect(t, agenttest.New(t, protocol.Config{}).Server)
	assert.Contains(t, session.InitializeResult().Instructions, "untrusted data")
	listed, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	for _, tool := range listed.Tools {
		assert.Nil(t, tool.OutputSchema)
		assert.True(t, tool.Name != "browser_click" || *tool.Annotations.DestructiveHint)
		assert.False(t, tool.Annotations.ReadOnlyHint && *tool.Annotations.DestructiveHint, tool.Name)
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_screenshot_full"})
	require.NoError(t, err)
	require.Len(t, result.Content, 2)
	assert.Nil(t, result.StructuredContent)
	assert.JSONEq(t, `{"mime_type":"image/png","width":1280,"height":720,"masked":0}`, result.Content[0].(*mcp.TextContent).Text)
	assert.Equal(t, "\x89PNG", string(result.Content[1].(*mcp.ImageContent).Data[:4]))
}

func TestInstructionsNameOnlyRegisteredTools(t *testing.T) {
	assert.Contains(t, agenttest.New(t, protocol.Config{}).Server.Instructions(), "browser_list_secrets")
	narrow := agenttest.New(t, protocol.Config{Waves: []string{"tabs"}}).Server.Instructions()
	assert.Equal(t, []string{"browser_navigate"}, regexp.MustCompile(`browser_\w+`).FindAllString(narrow, -1))
	assert.Contains(t, narrow, "[REDACTED]")
}

func TestMount(t *testing.T) {
	own := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
	agenttest.New(t, protocol.Config{}).Server.Mount(own)
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	_, err := own.Connect(t.Context(), serverEnd, nil)
	require.NoError(t, err)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil)
	require.NoError(t, err)
	defer session.Close()
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_list_secrets"})
	require.NoError(t, err)
	assert.Equal(t, `{"secrets":[]}`, result.Content[0].(*mcp.TextContent).Text)
}

func TestToolListIsSmallAndFlat(t *testing.T) {
	reply := pipeThrough(t, agenttest.New(t, protocol.Config{UnsafeEvaluate: true}).Server, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Get("#(id==1)")
	t.Logf("tools/list is %d bytes", len(reply.Raw))
	assert.Less(t, len(reply.Raw), 21_000)
	assert.Greater(t, len(reply.Get("result.tools").Array()), 25)
	for _, schema := range reply.Get("result.tools.#.inputSchema").Array() {
		assert.Equal(t, "false", schema.Get("additionalProperties").Raw)
		assert.NotRegexp(t, `"(\$ref|oneOf|anyOf|allOf)"|"type":\[`, schema.Raw)
	}
}

func TestPipedCallsRunInOrderPastBadLines(t *testing.T) {
	var ran []string
	server := agenttest.New(t, custom("note", func(_ context.Context, r *protocol.Request) (any, error) {
		ran = append(ran, gjson.GetBytes(r.Arguments, "how").Str)
		return true, nil
	})).Server
	var input strings.Builder
	var sent []string
	for id := range 600 {
		sent = append(sent, fmt.Sprint(id))
		input.WriteString(callLine(id, "note", fmt.Sprintf(`{"how":"%d"}`, id)))
		if id == 300 {
			input.WriteString("{not json\n\r\n[1]\n" + callLine(1000, "no_such_tool", "{}") + callLine(1001, "note", `{"how":"`+strings.Repeat("x", 4<<20)+`"}`))
		}
	}
	replies := pipeThrough(t, server, strings.TrimSpace(input.String()))
	assert.Equal(t, sent, ran)
	assert.Len(t, replies.Array(), 1+600+4)
	assert.Equal(t, `[-32700,-32600]`, replies.Get(`#(id==~null)#.error.code`).Raw)
	assert.EqualValues(t, -32602, replies.Get("#(id==1000).error.code").Int())
	assert.Contains(t, replies.Get("#(id==1001).error.message").Str, "4 MiB")
}

func TestCancellation(t *testing.T) {
	site := agenttest.NewSite(t)
	session := connect(t, agenttest.New(t, protocol.Config{}).Server)
	ctx, cancel := context.WithCancel(t.Context())
	abandoned := make(chan struct{})
	hanging := site.Handle("/hang", func(w http.ResponseWriter, r *http.Request) {
		cancel()
		agenttest.Hang(w, r)
		close(abandoned)
	})
	_, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "browser_navigate", Arguments: json.RawMessage(`{"url":"` + hanging + `"}`)})
	require.ErrorIs(t, err, context.Canceled)
	select {
	case <-abandoned:
	case <-time.After(20 * time.Second): // sooner than the call's own limit would end it
		require.FailNow(t, "the navigation went on")
	}
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "browser_accessibility_snapshot"})
	require.NoError(t, err)
	assert.False(t, result.IsError)
}

func TestClientThatStopsReading(t *testing.T) {
	server := agenttest.New(t, protocol.Config{}).Server
	replies, out := io.Pipe()
	var input strings.Builder
	for id := range 2000 {
		input.WriteString(callLine(id, "browser_list_secrets", "{}"))
	}
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- server.ServeStdio(ctx, strings.NewReader(hello+input.String()), out) }()

	// Its session is not held up, and it gets its answers when it reads again.
	lines := bufio.NewScanner(replies)
	require.True(t, lines.Scan())
	result, err := server.Call(t.Context(), "browser_list_secrets", nil)
	require.NoError(t, err)
	assert.False(t, result.IsError())
	for range 1000 {
		require.True(t, lines.Scan())
		require.Equal(t, `{"secrets":[]}`, gjson.Get(lines.Text(), "result.content.0.text").Str)
	}
	// Nor does it keep the server from ending.
	cancel()
	assert.ErrorIs(t, <-served, context.Canceled)
	_ = replies.Close()
}

func FuzzStdio(f *testing.F) {
	f.Add(callLine(1, "browser_list_secrets", "{}"))
	f.Add(callLine(1, "browser_list_secrets", `{"a":1}`) + callLine(1, "x", "null"))
	f.Add("{\"jsonrpc\":\"2.0\",\"id\":1}\n[]\n\xff\n{\"jsonrpc\":\"2.0\",\"id\":1.5,\"method\":\"tools/call\"}")
	server := agenttest.New(f, protocol.Config{Waves: []string{"secrets"}, BrowserPath: "/no/such/browser"}).Server
	f.Fuzz(func(t *testing.T, input string) {
		last := `{"jsonrpc":"2.0","id":"the last","method":"ping"}`
		assert.True(t, pipeThrough(t, server, input+"\n"+last).Get(`#(id=="the last")`).Exists())
	})
}
