package person_test

import (
	"context"
	"encoding/json"
	"net"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func overStdio(t *testing.T, server *protocol.Server) mcp.Transport {
	serverEnd, clientEnd := net.Pipe()
	go func() { _ = server.ServeStdio(t.Context(), serverEnd, serverEnd) }()
	return &mcp.IOTransport{Reader: clientEnd, Writer: clientEnd}
}

func overHTTP(t *testing.T, server *protocol.Server) mcp.Transport {
	handler, err := server.Handler(protocol.HTTPOptions{})
	require.NoError(t, err)
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	return &mcp.StreamableClientTransport{Endpoint: web.URL + "/mcp", HTTPClient: web.Client()}
}

func TestTheGoClientIsAsked(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, version string
		over          func(*testing.T, *protocol.Server) mcp.Transport
	}{{"stdio", "2026-07-28", overStdio}, {"stdio", "2025-11-25", overStdio}, {"stdio", "2025-06-18", overStdio}, {"HTTP", "2026-07-28", overHTTP}} {
		t.Run(c.name+" "+c.version, func(t *testing.T) {
			site, answers, messages := agenttest.NewSite(t), make(chan string, 1), make(chan string, 9)
			server := agenttest.New(t, protocol.Config{Approve: payments, AllowHosts: []string{rig.Host(site.URL)}}).Server
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
				ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					messages <- r.Params.Message
					return &mcp.ElicitResult{Action: <-answers}, nil
				},
			}).Connect(t.Context(), c.over(t, server), &mcp.ClientSessionOptions{ProtocolVersion: c.version})
			require.NoError(t, err)
			defer session.Close()
			call := func(tool, arguments string) string {
				result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
				require.NoError(t, err)
				return result.Content[0].(*mcp.TextContent).Text
			}
			call("browser_navigate", `{"url":"`+site.Page("/", checkout)+`"}`)
			for _, action := range []string{"decline", "cancel", "accept"} {
				answers <- action
				result := call("browser_act", `{"steps":[{"type":"keys","label":"Amount","text":"1"},{"type":"click","label":"Pay now"}]}`)
				require.Len(t, messages, 1, result)
				assert.Contains(t, <-messages, `"Pay now" on `+site.URL)
				if action != "accept" {
					assert.Contains(t, result, `"denied"`)
				}
			}
			paid := site.Received("/paid")
			require.Len(t, paid, 1)
			assert.Equal(t, "amount=40111&password=", paid[0].Body, "the step before the question ran once in each call")
		})
	}
}
