// Package protocol gives seawall's tools to a model: in process, over MCP on stdio,
// over Streamable HTTP, or mounted on an MCP server of your own. One dispatcher
// passes every result through the firewall.
//
// Start with [New]. For an agent loop in your own program, hand [Server.Tools] to the
// model and run its calls with [Server.Call]. [Server.ServeStdio], [Server.Handler]
// and [Server.Mount] serve MCP clients. [NewTool] makes a tool of your own.
//
// The tools, their results and their errors are specified in package spec. To
// drive a browser from Go with no model, use package tabs.
package protocol

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/server/console"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/internal/server/seal"
	"github.com/seawall/seawall/internal/server/sessions"
	"github.com/seawall/seawall/internal/server/tools"
	"github.com/seawall/seawall/spec"
)

const defaultMaxSessions = 32

// Server is a set of tools over browsers that it starts when they are needed. It is safe for concurrent use.
type Server struct {
	// These are functions, so that fmt finds nothing to print in them.
	host       func() *edge.Host
	dispatcher func() *dispatch.Dispatcher

	waiting waitingCalls
	closing sync.Once
}

// New checks the configuration and returns a Server. Close it.
func New(config Config) (*Server, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	offered, err := config.tools()
	if err != nil {
		return nil, err
	}
	rules, err := config.approvalRules()
	if err != nil {
		return nil, err
	}
	host, err := edge.NewHost(config.host())
	if err != nil {
		return nil, err
	}
	dispatcher, err := dispatch.New(host, dispatch.Config{
		Tools: offered, StartURL: config.StartURL, KnowledgeDir: host.Config.KnowledgeDir, AuditLog: config.AuditLog, Log: config.Log, LogLevel: config.LogLevel,
		Rules: rules, Approver: config.Approver.asker(), Console: (*console.Options)(config.Console),
		Limits: sessions.Limits{MaxSessions: cmp.Or(config.MaxSessions, defaultMaxSessions), MaxSessionsPerKey: config.MaxSessionsPerKey, NoProfiles: config.UnsafeEvaluate},
	})
	if err != nil {
		host.Close()
		return nil, err
	}
	return &Server{host: func() *edge.Host { return host }, dispatcher: func() *dispatch.Dispatcher { return dispatcher }}, nil
}

// Tool describes a tool to a model.
type Tool struct {
	Name        string
	Description string
	InputSchema json.RawMessage // a flat JSON Schema that model APIs accept as it is
	ReadOnly    bool            // it changes nothing
	Destructive bool            // it acts on a site, and may do what cannot be undone
}

// Tools lists the tools that are registered.
func (s *Server) Tools() []Tool {
	tools := []Tool{}
	for _, t := range s.dispatcher().Tools(sessions.Caller{}) {
		tools = append(tools, Tool{t.Name, t.Description, bytes.Clone(t.Input), t.Effect == spec.Reads, t.Effect == spec.Acts})
	}
	return tools
}

// Instructions tells a model how to use the registered tools. MCP clients get it
// on connecting; an embedder puts it in the system prompt. Its wording may change.
func (s *Server) Instructions() string { return s.instructions(sessions.Caller{}) }

func (s *Server) instructions(who sessions.Caller) string {
	return tools.Instructions(func(name string) bool { return s.dispatcher().Offers(who, name) }, s.host().Engine.Strict())
}

// ErrUnknownTool is what Call returns for a tool that is not registered.
var ErrUnknownTool = errors.New("unknown tool")

// Call runs a tool. Its arguments are a JSON object, or empty. A tool that fails
// gives a Result whose IsError is true, which is for the model to read; the error
// is for the program, and is only ever ErrUnknownTool.
//
// Once ctx has ended, a call that is still queued never starts, and one that runs starts no further step.
func (s *Server) Call(ctx context.Context, name string, arguments json.RawMessage) (Result, error) {
	result, ok := s.dispatcher().Call(ctx, sessions.Caller{}, name, arguments)
	if !ok {
		return Result{}, ErrUnknownTool
	}
	return Result{result}, nil
}

// Close cancels the calls in flight, closes every session and stops the browsers that were launched.
func (s *Server) Close() (err error) {
	s.closing.Do(func() {
		defer s.host().Close()
		err = s.dispatcher().Close()
	})
	return err
}

// Result is a tool's answer. All in it has passed the firewall: only a Server
// can make one, and the zero value is an error that holds nothing.
type Result struct{ sealed seal.Result }

// Text is the answer as compact JSON, to be given to the model as it is.
func (r Result) Text() string { return r.sealed.Text() }

// IsError reports whether the tool failed. Text is then {"error": {"code", "message"}}.
func (r Result) IsError() bool { return r.sealed.Failed() }

// Image returns a masked screenshot and its media type, or nil and "".
func (r Result) Image() (data []byte, mimeType string) {
	if image := r.sealed.Image(); len(image.Data()) > 0 {
		return image.Data(), image.MIMEType()
	}
	return nil, ""
}
