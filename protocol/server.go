// Package protocol serves seawall's tools: in process, over MCP on stdio, over
// Streamable HTTP, or mounted on an MCP server of the embedder's own. It is the
// only way out: one dispatcher passes every result through the firewall.
//
// The tools, their results and their errors are specified in package spec.
package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/server/audit"
	"github.com/seawall/seawall/internal/server/seal"
	"github.com/seawall/seawall/internal/vault"
)

// Server is a set of tools over browsers that it starts when they are needed. It is safe for concurrent use.
type Server struct {
	config   Config
	engine   *redact.Engine // what every session knows
	policy   *netguard.Policy
	vault    *vault.Vault
	pool     *browser.Pool
	audit    *audit.Log // nil if there is none
	log      *logger
	tools    *registry
	sessions *hub

	life    context.Context // ends with Close
	end     context.CancelFunc
	loaded  chan struct{} // closed once the configured secrets are known
	closing sync.Once
	saving  sync.Mutex // held while names in the output folder are chosen and taken
}

// New checks the configuration and returns a Server. Close it.
func New(config Config) (*Server, error) {
	s := &Server{config: config, loaded: make(chan struct{})}
	c := &s.config
	err := c.check()
	if err != nil {
		return nil, err
	}
	if s.engine, err = redact.New(redact.Policy(c.Firewall)); err != nil {
		return nil, err
	}
	c.teach(s.engine)
	if s.log, err = newLogger(c.Log, c.LogLevel); err != nil {
		return nil, err
	}
	if s.tools, err = newRegistry(c); err != nil {
		return nil, err
	}
	if s.policy, err = netguard.New(netguard.Rules{Allow: c.AllowHosts, Deny: c.DenyHosts}); err != nil {
		return nil, err
	}
	if s.vault, err = vault.New(c.vaultEntries(), s.engine.Know); err != nil {
		return nil, err
	}
	if s.pool, err = browser.NewPool(c.browserOptions(s.policy)); err != nil {
		return nil, err
	}
	if c.AuditLog != "" {
		if s.audit, err = audit.Open(c.AuditLog); err != nil {
			return nil, err
		}
	}
	s.life, s.end = context.WithCancel(context.Background())
	s.sessions = newHub(s)
	go func() {
		defer close(s.loaded)
		if err := s.vault.Load(s.life); err != nil && s.life.Err() == nil {
			s.log.through(s.engine).Warn().Err(err).Msg("a secret is not available")
		}
	}()
	return s, nil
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
	tools := make([]Tool, len(s.tools.all))
	for i, t := range s.tools.all {
		tools[i] = t.describe()
	}
	return tools
}

// ErrUnknownTool is what Call returns for a tool that is not registered.
var ErrUnknownTool = errors.New("unknown tool")

// Call runs a tool. Its arguments are a JSON object, or empty. A tool that fails
// gives a Result whose IsError is true, which is for the model to read; the error
// is for the program, and is only ever ErrUnknownTool.
func (s *Server) Call(ctx context.Context, name string, arguments json.RawMessage) (Result, error) {
	t := s.tools.byName[name]
	if t == nil {
		return Result{}, ErrUnknownTool
	}
	return Result{s.dispatch(ctx, caller{}, t, arguments)}, nil
}

// Close cancels the calls in flight, closes every session and stops the browsers that were launched.
func (s *Server) Close() (err error) {
	s.closing.Do(func() {
		s.end()
		<-s.loaded
		s.sessions.close()
		s.pool.Close()
		if s.audit != nil {
			err = s.audit.Close()
		}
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
