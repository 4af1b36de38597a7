package protocol

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seawall/seawall/internal/version"
	"github.com/seawall/seawall/spec"
)

// Mount adds the tools to an MCP server of the embedder's own. All its clients
// share the sessions of Call. The SDK starts handlers side by side, so calls that
// a client sends without awaiting each other run one at a time, but in any order.
func (s *Server) Mount(server *mcp.Server) {
	s.mount(server, caller{}, func(context.Context) caller { return caller{} })
}

// mount adds the tools that a kind of caller may use. identify says who makes each call.
func (s *Server) mount(server *mcp.Server, kind caller, identify func(context.Context) caller) {
	for _, t := range s.tools.all {
		if !kind.mayCall(t) {
			continue
		}
		hints := &mcp.ToolAnnotations{ReadOnlyHint: t.Effect == spec.Reads, DestructiveHint: new(t.Effect == spec.Acts)}
		server.AddTool(&mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.Input, Annotations: hints},
			func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return toMCP(Result{s.dispatch(ctx, identify(ctx), t, request.Params.Arguments)}), nil
			})
	}
}

func (s *Server) newMCP(kind caller, identify func(context.Context) caller) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "seawall", Version: version.String()}, &mcp.ServerOptions{
		Instructions: s.instructions(kind), Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	s.mount(server, kind, identify)
	return server
}

func toMCP(r Result) *mcp.CallToolResult {
	out := &mcp.CallToolResult{IsError: r.IsError(), Content: []mcp.Content{&mcp.TextContent{Text: r.Text()}}}
	if data, mimeType := r.Image(); data != nil {
		out.Content = append(out.Content, &mcp.ImageContent{Data: data, MIMEType: mimeType})
	}
	return out
}
