package protocol

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/seawall/seawall/internal/chrome/relay"
	"github.com/seawall/seawall/internal/server/gate"
	"github.com/seawall/seawall/internal/server/keyring"
	"github.com/seawall/seawall/internal/server/sessions"
)

// HTTPOptions says who may call a Handler.
type HTTPOptions struct {
	// KeyFile is a file made by `seawall keys add`, which is watched for changes.
	// Without one anyone may call, so serve such a handler on loopback only.
	KeyFile string
	// Hosts are the Host values that are answered beside loopback ones. With a KeyFile and none listed, all are.
	Hosts []string
	// Origins are the web origins whose pages may call.
	Origins []string
	// PublicURL is where clients reach the handler, if that is not where it listens.
	PublicURL string
}

// Handler serves the tools over stateless Streamable HTTP at POST /mcp, beside
// GET /health, GET /mcp/setup.md and the routes of paired browsers under /b/. From now on the server's browsers reach
// loopback and private addresses only where AllowHosts lists them, and never the
// port that the handler is served on. A call stops when its client cancels it or disconnects.
func (s *Server) Handler(options HTTPOptions) (http.Handler, error) {
	var keys *keyring.Ring
	if options.KeyFile != "" {
		var err error
		revoke := func(id string) {
			s.host().Relay.Revoke(id)
			s.dispatcher().Revoke(id)
		}
		if keys, err = keyring.Watch(options.KeyFile, revoke); err != nil {
			return nil, err
		}
		s.dispatcher().OnClose(keys.Close)
	}
	identify := func(ctx context.Context) sessions.Caller {
		if keys == nil {
			return sessions.Caller{Remote: true}
		}
		key, ok := gate.KeyFrom(ctx)
		key.ReadOnly = key.ReadOnly || !ok // the gate lets no such call by; were it to, it would be granted nothing
		return sessions.Caller{Remote: true, Key: &key}
	}
	over := transport{identify: identify, abandoned: gate.Abandoned}
	full, readOnly := s.newMCP(sessions.Caller{}, over), s.newMCP(sessions.Caller{Key: &keyring.Key{ReadOnly: true}}, over)
	tools := mcp.NewStreamableHTTPHandler(func(r *http.Request) *mcp.Server {
		if identify(r.Context()).ReadOnly() {
			return readOnly
		}
		return full
	}, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, PropagateRequestCancellation: true,
		DisableLocalhostProtection: true, // the gate checks Host, and knows the listed ones
	})
	front, err := gate.New(gate.Options{
		Keys: keys, Hosts: options.Hosts, Origins: options.Origins, PublicURL: options.PublicURL, OnBadKey: s.dispatcher().AuditBadKey,
		AcceptBrowser: s.browserRoute(keys, options.PublicURL),
	}, tools)
	if err != nil {
		return nil, err
	}
	s.host().Policy.Restrict()
	var ports sync.Map
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok {
			forbid, _ := ports.LoadOrStore(local.Port, sync.OnceFunc(func() {
				s.host().Policy.Forbid(netip.AddrPortFrom(netip.IPv6Unspecified(), uint16(local.Port)))
			}))
			forbid.(func())()
		}
		front.ServeHTTP(w, r)
	}), nil
}

// browserRoute serves the browsers that are paired in the key file. Without keys there is no such route.
func (s *Server) browserRoute(keys *keyring.Ring, publicURL string) func(http.ResponseWriter, *http.Request, string) {
	if keys == nil {
		return nil
	}
	var publicPort string
	if public, err := url.Parse(publicURL); err == nil && public.Scheme == "http" {
		publicPort = cmp.Or(public.Port(), "80")
	}
	return func(w http.ResponseWriter, r *http.Request, name string) {
		s.host().Relay.Accept(w, r, relay.Door{Browser: name, PublicPort: publicPort, Credential: func() (c relay.Credential) {
			c.ID, c.Hash = keys.Browser(name)
			return c
		}})
	}
}
