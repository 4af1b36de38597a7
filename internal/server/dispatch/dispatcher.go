// Package dispatch is the one way from a transport to a tool and back. It knows
// no tool's name. call.go holds the whole path of a call.
package dispatch

import (
	"context"
	"io"
	"sync"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/server/audit"
	"github.com/seawall/seawall/internal/server/console"
	"github.com/seawall/seawall/internal/server/sessions"
)

// Config configures a Dispatcher. protocol.Config documents the fields.
type Config struct {
	Tools        []Tool
	Limits       sessions.Limits
	StartURL     string
	KnowledgeDir string
	AuditLog     string
	Log          io.Writer
	LogLevel     string
	Rules        person.Rules
	Approver     person.Asker
	Console      *console.Options // nil for none
}

// Dispatcher runs calls. It is safe for concurrent use.
type Dispatcher struct {
	host         *edge.Host
	hub          *sessions.Hub
	tools        []*registered
	byName       map[string]*registered
	startURL     string
	knowledgeDir string
	log          *logger
	audit        *audit.Log // nil if there is none
	badKeys      badKeyCounter
	rules        person.Rules
	approver     person.Asker     // nil if there is none
	console      *console.Console // the same

	life          context.Context // ends with Close
	end           context.CancelFunc
	secretsLoaded chan struct{}
	close         func() error
}

// New returns a dispatcher, and starts reading the host's secrets. Close it before the host.
func New(host *edge.Host, config Config) (*Dispatcher, error) {
	log, err := newLogger(config.Log, config.LogLevel)
	if err != nil {
		return nil, err
	}
	d := &Dispatcher{host: host, log: log, startURL: config.StartURL, knowledgeDir: config.KnowledgeDir, rules: config.Rules, approver: config.Approver, byName: map[string]*registered{}, secretsLoaded: make(chan struct{})}
	for _, t := range config.Tools {
		r, err := register(t)
		if err != nil {
			return nil, err
		}
		d.tools, d.byName[t.Name] = append(d.tools, r), r
	}
	if config.AuditLog != "" {
		if d.audit, err = audit.Open(config.AuditLog); err != nil {
			return nil, err
		}
	}
	d.hub = sessions.NewHub(host, config.Limits, d.LogPanic)
	if config.Console != nil {
		if d.console, err = console.Start(*config.Console, host, d.hub, d.auditConsole, d.LogPanic); err != nil {
			if d.audit != nil {
				_ = d.audit.Close()
			}
			return nil, err
		}
	}
	if err := host.Config.IgnoredProxies(); err != nil {
		d.log.through(host.Engine).Warn().Err(err).Msg("a proxy variable is ignored")
	}
	d.life, d.end = context.WithCancel(context.Background())
	d.close = sync.OnceValue(d.shutDown)
	fault.Go(d.loadSecrets, d.LogPanic)
	return d, nil
}

func (d *Dispatcher) loadSecrets() {
	defer close(d.secretsLoaded)
	if err := d.host.Vault.Load(d.life); err != nil && d.life.Err() == nil {
		d.log.through(d.host.Engine).Warn().Err(err).Msg("a secret is not available")
	}
}

// LogPanic logs a panic that was recovered outside any call.
func (d *Dispatcher) LogPanic(err error) {
	d.log.through(d.host.Engine).Error().Err(err).Msg("background work panicked")
}

// ConsoleURL returns the console's address with its credential, or "".
func (d *Dispatcher) ConsoleURL() string {
	if d.console == nil {
		return ""
	}
	return d.console.URL()
}

// Revoke closes the sessions of a key.
func (d *Dispatcher) Revoke(keyID string) { d.hub.Revoke(keyID) }

// OnClose has f run when Close is called. Close does not wait for it.
func (d *Dispatcher) OnClose(f func()) { fault.OnDone(d.life, f) }

// Close cancels the calls in flight, and closes every session and the audit log.
func (d *Dispatcher) Close() error { return d.close() }

func (d *Dispatcher) shutDown() error {
	d.end()
	<-d.secretsLoaded
	if d.console != nil {
		d.console.Close()
	}
	d.hub.Close()
	if d.audit == nil {
		return nil
	}
	d.auditSkippedBadKeys()
	return d.audit.Close()
}
