package edge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/netguard"
	"github.com/seawall/seawall/internal/chrome/profile"
	"github.com/seawall/seawall/internal/chrome/relay"
	"github.com/seawall/seawall/internal/extension"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/vault"
)

// Host is what the sessions of one server share: browsers, the network policy,
// the configured secrets, and a firewall that knows those secrets.
type Host struct {
	Config Config
	Engine *redact.Engine
	Policy *netguard.Policy
	Vault  *vault.Vault

	// Relay is where browsers' extensions connect.
	Relay *relay.Relay

	pool          *browser.Pool
	stopListening func()
}

// NewHost checks the configuration. It starts no browser and reads no secret. Close it.
func NewHost(config Config) (*Host, error) {
	err := config.check()
	if err != nil {
		return nil, err
	}
	h := &Host{Config: config, Engine: config.SharedEngine}
	if h.Engine == nil {
		if h.Engine, err = redact.New(config.Firewall); err != nil {
			return nil, err
		}
	}
	config.learnURLs(h.Engine)
	if h.Policy, err = netguard.New(netguard.Rules{Allow: config.AllowHosts, Deny: config.DenyHosts}); err != nil {
		return nil, err
	}
	if h.Vault, err = vault.New(config.Secrets, h.Engine.Know); err != nil {
		return nil, err
	}
	h.Relay = relay.New(processTitle())
	h.pool, err = browser.NewPool(browser.Options{
		AutoConnect: config.AutoConnect, Extension: config.Extension, Relay: h.Relay,
		Path: config.BrowserPath, ShowWindow: config.ShowWindow, Endpoint: config.CDPEndpoint,
		Providers: config.Providers, Policy: h.Policy, DownloadDir: config.DownloadDir, CAFile: config.CAFile,
	})
	if err != nil {
		return nil, err
	}
	if config.Extension {
		if err := h.listenForExtension(); err != nil {
			return nil, err
		}
	}
	return h, nil
}

func (h *Host) listenForExtension() error {
	pairing, err := extension.Load(h.Config.ExtensionPairing)
	if err != nil {
		return err
	}
	h.Engine.Know(pairing.Token)
	h.stopListening, err = h.Relay.Listen(pairing)
	return err
}

// processTitle lets a person tell their agents apart: a client starts seawall in its project's folder.
func processTitle() string {
	dir, _ := os.Getwd() // without it the id will do
	return fmt.Sprintf("Agent in %s (process %d)", filepath.Base(dir), os.Getpid())
}

// Close stops the browsers that were launched. Sessions must be closed first.
func (h *Host) Close() {
	h.pool.Close()
	h.Relay.Close()
	if h.stopListening != nil {
		h.stopListening()
	}
}

// NewEngine returns the firewall of a new session. What a session learns stays its
// own, but a local session teaches the embedder's shared firewall, if there is one.
func (h *Host) NewEngine(local bool) *redact.Engine {
	if local && h.Config.SharedEngine != nil {
		return h.Engine
	}
	return h.Engine.Child()
}

// Open makes a session whose firewall is engine. It starts no browser.
func (h *Host) Open(engine *redact.Engine, settings Settings) (*Session, error) {
	options, err := h.sessionOptions(settings)
	if err != nil {
		return nil, err
	}
	if options.Provider != "" && len(h.Config.Providers) == 0 {
		return nil, fault.New(fault.Unavailable, "This key is tied to a provider, and the server has none. Ask the operator.")
	}
	if settings.Profile != "" {
		if options.Profile, err = h.openProfile(settings.Profile); err != nil {
			return nil, err
		}
	}
	s := &Session{Secrets: h.Vault.NewSession(engine.Know), UploadDir: h.Config.UploadDir, engine: engine, tabs: map[string]*Tab{}}
	options.HTTPAuth = browser.HTTPAuth{Origins: s.Secrets.BasicOrigins(), Credentials: s.httpCredentials}
	if s.Raw, err = h.pool.NewSession(engine, options); err != nil {
		if options.Profile != nil {
			_ = options.Profile.Close()
		}
		return nil, err
	}
	s.handle.session = func() *Session { return s }
	return s, nil
}

func (h *Host) openProfile(name string) (*profile.Profile, error) {
	opened, err := profile.Open(h.Config.ProfileDir, name)
	switch {
	case errors.Is(err, profile.ErrInUse):
		return nil, fault.New(fault.Limit, "The profile is in use, and one session holds it at a time. Close that one, or try again later.")
	case err != nil:
		return nil, WithCause(fault.New(fault.Unavailable, "The profile cannot be opened. The operator makes one with `seawall login`."), err)
	}
	return opened, nil
}

// QueueTime is how long a caller waits for room for a session.
const QueueTime = browser.QueueTime

// ProviderStatus is what an agent may know of a provider.
type ProviderStatus = browser.ProviderStatus

// Providers checks the health of the named provider, or of all for "".
func (h *Host) Providers(ctx context.Context, only string) []ProviderStatus {
	return h.pool.Providers(ctx, only)
}
