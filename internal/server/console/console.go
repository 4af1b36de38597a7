// Package console serves the web page on which a person watches sessions, answers requests and takes over.
// All that it shows has passed the firewall, but for the pictures of a take-over, which go only to the person who took over.
package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/server/gate"
	"github.com/seawall/seawall/internal/server/keyring"
	"github.com/seawall/seawall/internal/server/sessions"
	"github.com/seawall/seawall/internal/webui"
)

// Options is protocol.Console, which documents the fields.
type Options struct{ Listen, KeyFile, TLSCert, TLSKey string }

// Auditor records what a person did to a session. operator names their key, and is "" for the console's own credential.
type Auditor func(session, operator, what string)

// Console is a running console.
type Console struct {
	hub     *sessions.Hub
	audit   Auditor
	onPanic func(error)
	site    webui.Site
	token   string
	keys    *keyring.Ring // nil without a key file
	life    context.Context
	end     context.CancelFunc
	tasks   fault.Tasks

	// mu guards the rest, and the state of every seat and viewer. The browser is never used under it.
	mu      sync.Mutex
	seats   []*Seat
	viewers sync.WaitGroup
	changed chan struct{} // closed and replaced at every change
}

// Start listens, and puts the console out of the reach of the host's browsers. Close it.
func Start(options Options, host *edge.Host, hub *sessions.Hub, audit Auditor, onPanic func(error)) (*Console, error) {
	address := cmp.Or(options.Listen, "127.0.0.1:0")
	if err := errors.Join(gate.CheckListen(address, options.KeyFile != ""), gate.CheckTLS(options.TLSCert, options.TLSKey)); err != nil {
		return nil, fmt.Errorf("console: %w", err)
	}
	if gate.CheckListen(address, false) != nil && options.TLSCert == "" {
		return nil, fmt.Errorf("console: listening on %q needs --tls-cert and --tls-key, since people type passwords there", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("console: %w", err)
	}
	c := &Console{hub: hub, audit: audit, onPanic: onPanic, token: rand.Text() + rand.Text(), changed: make(chan struct{})}
	bound := netip.MustParseAddrPort(listener.Addr().String())
	if c.site, err = webui.NewSite(bound, options.TLSCert, options.TLSKey); err == nil && options.KeyFile != "" {
		c.keys, err = keyring.Watch(options.KeyFile, func(string) { c.update(func() {}) })
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("console: %w", err), listener.Close())
	}
	host.Engine.Know(c.token)
	host.Policy.ForbidConsole(bound.Port())
	c.life, c.end = context.WithCancel(context.Background())
	c.tasks.Go(func() {
		if err := gate.Serve(c.life, listener, c.handler(), options.TLSCert, options.TLSKey); err != nil {
			onPanic(err)
		}
	}, onPanic)
	return c, nil
}

// URL opens the console. The credential is in its fragment, which a browser sends nowhere.
func (c *Console) URL() string { return c.site.Origin + "/#" + c.token }

//go:embed page
var pageFiles embed.FS

// handler serves the page, which holds no data, and the socket, which asks for a credential.
func (c *Console) handler() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /socket", c.serveSocket)
	return c.site.Handler(pageFiles, routes)
}

// Close disconnects everyone.
func (c *Console) Close() {
	c.update(c.end)
	c.tasks.Wait()
	c.viewers.Wait()
	if c.keys != nil {
		c.keys.Close()
	}
}

// SeatOf returns a session's seat, which is made at its first call.
func (c *Console) SeatOf(session *sessions.Session, who sessions.Caller, browser *edge.Session) *Seat {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.seatLocked(session.ID()); s != nil {
		return s
	}
	s := &Seat{console: c, session: session, browser: browser}
	if who.Key != nil {
		s.keyName = who.Key.Name
	}
	c.seats = append(c.seats, s)
	fault.OnDone(session.Life(), func() {
		c.update(func() { c.seats = slices.DeleteFunc(c.seats, func(other *Seat) bool { return other == s }) })
	})
	return s
}

func (c *Console) seatLocked(id string) *Seat {
	if i := slices.IndexFunc(c.seats, func(s *Seat) bool { return s.session.ID() == id }); i >= 0 {
		return c.seats[i]
	}
	return nil
}

// update makes a change, and wakes whoever waits for one.
func (c *Console) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	close(c.changed)
	c.changed = make(chan struct{})
}

// check runs look with the console locked, and returns a channel that the next change closes.
func (c *Console) check(look func()) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	look()
	return c.changed
}

// await runs try, with the console locked, after every change until it returns true. It returns false if ctx ends first.
func (c *Console) await(ctx context.Context, try func() bool) (done bool) {
	for {
		changed := c.check(func() { done = try() })
		if done {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}
