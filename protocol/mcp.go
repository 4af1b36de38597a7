package protocol

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/server/sessions"
	"github.com/seawall/seawall/internal/version"
	"github.com/seawall/seawall/spec"
)

// transport is what differs between the ways in which MCP is served. Both functions get a handler's context.
type transport struct {
	// identify says who makes a call.
	identify func(context.Context) sessions.Caller
	// abandoned returns a context that ends when the client gives up on the call.
	// The SDK's own context does not end for that on every transport and protocol version.
	abandoned func(context.Context) context.Context
}

// Mount adds the tools to an MCP server of the embedder's own. All its clients
// share the sessions of Call. The SDK starts handlers side by side, so calls that
// a client sends without awaiting each other run one at a time, but in any order.
// A call stops when that server ends its handler's context.
func (s *Server) Mount(server *mcp.Server) {
	s.mount(server, sessions.Caller{}, transport{
		identify:  func(context.Context) sessions.Caller { return sessions.Caller{} },
		abandoned: func(ctx context.Context) context.Context { return ctx },
	})
}

// mount adds the tools that a kind of caller may use.
func (s *Server) mount(server *mcp.Server, kind sessions.Caller, over transport) {
	for _, t := range s.dispatcher().Tools(kind) {
		hints := &mcp.ToolAnnotations{ReadOnlyHint: t.Effect == spec.Reads, DestructiveHint: new(t.Effect == spec.Acts)}
		server.AddTool(&mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.Input, Annotations: hints},
			func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				ctx, cancel := untilEither(ctx, over.abandoned(ctx))
				defer cancel()
				return s.call(ctx, over.identify(ctx), request)
			})
	}
}

// untilEither returns a child of ctx that also ends with other.
func untilEither(ctx, other context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	if other.Err() != nil {
		cancel()
	}
	unlink := fault.OnDone(other, cancel)
	return ctx, func() {
		unlink()
		cancel()
	}
}

func (s *Server) newMCP(kind sessions.Caller, over transport) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "seawall", Version: version.String()}, &mcp.ServerOptions{
		Instructions: s.instructions(kind), Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	s.mount(server, kind, over)
	// The SDK itself refuses a tool that is not mounted, so the dispatcher is only told.
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if call, ok := request.GetParams().(*mcp.CallToolParamsRaw); ok && call != nil && !s.dispatcher().Offers(kind, call.Name) {
				s.dispatcher().AuditRefusedTool(over.identify(ctx), call.Name)
			}
			return next(ctx, method, request)
		}
	})
	return server
}

func toMCP(r Result) *mcp.CallToolResult {
	out := &mcp.CallToolResult{IsError: r.IsError(), Content: []mcp.Content{&mcp.TextContent{Text: r.Text()}}}
	if data, mimeType := r.Image(); data != nil {
		out.Content = append(out.Content, &mcp.ImageContent{Data: data, MIMEType: mimeType})
	}
	return out
}
