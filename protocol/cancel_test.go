package protocol_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

// blocker is a server with two tools: "block", which runs until its context ends, and "pay", which counts its calls.
type blocker struct {
	*protocol.Server
	started, stopped chan struct{}
	paid             atomic.Int32
}

func newBlocker(t *testing.T) *blocker {
	b := &blocker{started: make(chan struct{}, 1), stopped: make(chan struct{}, 1)}
	block := protocol.NewTool("block", "", func(ctx context.Context, _ *protocol.Request, _ struct{}) (bool, error) {
		b.started <- struct{}{}
		<-ctx.Done()
		b.stopped <- struct{}{}
		return false, ctx.Err()
	})
	pay := protocol.NewTool("pay", "", func(context.Context, *protocol.Request, struct{}) (int32, error) { return b.paid.Add(1), nil })
	b.Server = agenttest.New(t, protocol.Config{ExtraWaves: []protocol.Wave{{Name: "mine", Tools: []protocol.CustomTool{block, pay}}}}).Server
	return b
}

// await fails sooner than a call's own time limit would end it.
func await(t *testing.T, event <-chan struct{}, what string) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(20 * time.Second):
		require.FailNow(t, what)
	}
}

// httpClient speaks one version of MCP to a handler.
type httpClient struct{ url, version, userAgent string }

func serveHTTP(t *testing.T, server *protocol.Server, options protocol.HTTPOptions) string {
	handler, err := server.Handler(options)
	require.NoError(t, err)
	front := httptest.NewServer(handler)
	t.Cleanup(front.Close)
	return front.URL + "/mcp"
}

func (c httpClient) post(ctx context.Context, body string, header ...string) string {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, c.url, strings.NewReader(body)) // the URL is valid
	header = append(header, "Content-Type", "application/json", "Accept", "application/json, text/event-stream",
		"Mcp-Protocol-Version", c.version, "User-Agent", c.userAgent)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func (c httpClient) call(ctx context.Context, id int, tool, arguments string, header ...string) string {
	if c.version < "2026" {
		return c.post(ctx, callLine(id, tool, arguments), header...)
	}
	meta := fmt.Sprintf(`,"_meta":{"io.modelcontextprotocol/protocolVersion":%q,"io.modelcontextprotocol/clientCapabilities":{}}`, c.version)
	return c.post(ctx, callLine(id, tool, arguments+meta), append(header, "Mcp-Method", "tools/call", "Mcp-Name", tool)...)
}

func cancelLine(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`+"\n", id)
}

func TestAnHTTPCallStopsWhenItsClientDisconnects(t *testing.T) {
	for _, version := range []string{"2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		b := newBlocker(t)
		client := httpClient{url: serveHTTP(t, b.Server, protocol.HTTPOptions{}), version: version}
		ctx, disconnect := context.WithCancel(t.Context())
		go client.call(ctx, 1, "block", "{}")
		await(t, b.started, version+": the call never started")
		disconnect()
		await(t, b.stopped, version+": the call went on")
		assert.Contains(t, client.call(t.Context(), 2, "pay", "{}"), `\"value\":1`, version)
	}
}

func TestAnHTTPCallStopsForItsOwnClientsNotification(t *testing.T) {
	b := newBlocker(t)
	client := httpClient{serveHTTP(t, b.Server, protocol.HTTPOptions{}), "2025-11-25", "one"}
	answer := make(chan string)
	go func() { answer <- client.call(t.Context(), 7, "block", "{}") }()
	await(t, b.started, "the call never started")

	httpClient{client.url, client.version, "another"}.post(t.Context(), cancelLine(7))
	client.post(t.Context(), cancelLine(8))
	client.call(t.Context(), 9, "browser_session", `{"action":"list"}`)
	assert.Empty(t, b.stopped, "another client's id, or another id, must not stop it")

	client.post(t.Context(), cancelLine(7))
	await(t, b.stopped, "the call went on")
	assert.Contains(t, <-answer, "cancelled")
}

func TestAQueuedCallThatIsCancelledNeverStarts(t *testing.T) {
	b := newBlocker(t)
	in, send := io.Pipe()
	replies, out := io.Pipe()
	go func() { _ = out.CloseWithError(b.ServeStdio(t.Context(), in, out)) }()
	go func() {
		_, _ = io.WriteString(send, hello+callLine(1, "block", "{}")+callLine(2, "pay", "{}")+cancelLine(2))
	}()
	lines := bufio.NewScanner(replies)
	awaitReply := func(id string) string {
		for lines.Scan() {
			if gjson.Get(lines.Text(), "id").Raw == id {
				return lines.Text()
			}
		}
		return ""
	}
	assert.Contains(t, awaitReply("2"), "cancelled")
	_, err := io.WriteString(send, cancelLine(1)+callLine(3, "pay", "{}"))
	require.NoError(t, err)
	assert.Contains(t, awaitReply("3"), `\"value\":1`, "only the third call may have paid")
	require.NoError(t, send.Close())
	awaitReply("none")
}

func TestStdioCallsStopWhenTheClientIsGone(t *testing.T) {
	b := newBlocker(t)
	replies, out, err := os.Pipe()
	require.NoError(t, err)
	defer out.Close()
	served := make(chan struct{})
	go func() {
		defer close(served)
		_ = b.ServeStdio(t.Context(), strings.NewReader(hello+callLine(1, "block", "{}")+callLine(2, "pay", "{}")), out)
	}()
	await(t, b.started, "the call never started")
	require.NoError(t, replies.Close())
	await(t, b.stopped, "the call went on")
	await(t, served, "the server went on")
	assert.Zero(t, b.paid.Load())
}

func TestACancelledBatchStartsNoFurtherStep(t *testing.T) {
	site, a := agenttest.NewSite(t), agenttest.Shared(t)
	ctx, cancel := context.WithCancel(t.Context())
	site.Handle("/review", func(http.ResponseWriter, *http.Request) { cancel() })
	a.Open(site.Page("/", `<button onclick="fetch('/review')">Review</button><button onclick="fetch('/pay')">Pay</button>`))
	a.TryContext(ctx, "browser_act", `{"stop_on_error":false,"steps":[{"type":"click","label":"Review"},{"type":"wait","ms":5000},{"type":"click","label":"Pay"}]}`)
	a.Click("Review") // waits for the requests that were set off before it
	assert.Len(t, site.Received("/review"), 2)
	assert.Empty(t, site.Received("/pay"))
}
