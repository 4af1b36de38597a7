// Package netguard decides where a browser may connect, and enforces that with
// a proxy inside the process. docs/network.md describes the rules.
package netguard

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
)

// Rules are the operator's network settings.
type Rules struct {
	// Allow lists where the browser may go; empty means anywhere but link-local
	// and cloud metadata addresses. Deny wins over Allow.
	Allow, Deny []string
	// PublicOnly admits loopback and private addresses only when they are listed.
	PublicOnly bool
}

// Policy is a compiled set of Rules. It is safe for concurrent use.
type Policy struct {
	allow, deny  []pattern
	granted      *sync.Map     // the hosts, as host:port, that a person allowed one session
	debuggerPort atomic.Uint32 // that of one session's browser, if a provider has named it
	*shared
}

// shared is what a policy has in common with those of its sessions.
type shared struct {
	publicOnly  atomic.Bool
	consolePort atomic.Uint32 // 0 if there is no console

	mu        sync.RWMutex
	forbidden []netip.AddrPort
	endpoints []target // forbidden by name
}

// BlockedError is a refusal by the policy. It never holds a resolved address,
// so that it cannot be used to map a private network.
type BlockedError struct {
	Host   string // host:port, normalised; empty if there was no valid one
	Reason string
}

func (e *BlockedError) Error() string {
	if e.Host == "" {
		return "the network policy blocks this request: " + e.Reason
	}
	return "the network policy blocks " + e.Host + ": " + e.Reason
}

const (
	reasonDenied    = "it is on the deny list"
	reasonUnlisted  = "it is not on the allow list"
	reasonOwn       = "it is seawall's own address"
	reasonLinkLocal = "it leads to a link-local or cloud metadata address that is not on the allow list"
	reasonPrivate   = "it leads to a loopback or private address that is not on the allow list"
	reasonInvalid   = "it has no valid host and port"
)

func blocked(t target, reason string) error { return &BlockedError{Host: t.String(), Reason: reason} }

// New compiles rules. Its error names every malformed pattern.
func New(rules Rules) (*Policy, error) {
	allow, allowErr := parsePatterns("allow", rules.Allow)
	deny, denyErr := parsePatterns("deny", rules.Deny)
	if err := errors.Join(allowErr, denyErr); err != nil {
		return nil, err
	}
	p := &Policy{granted: &sync.Map{}, shared: &shared{}, allow: allow, deny: deny}
	p.publicOnly.Store(rules.PublicOnly)
	return p, nil
}

// DenyAll returns a policy that refuses everything, without a DNS lookup.
func DenyAll() *Policy { return &Policy{deny: []pattern{{}}, granted: &sync.Map{}, shared: &shared{}} }

// Restrict switches Rules.PublicOnly on for new connections.
func (p *Policy) Restrict() { p.publicOnly.Store(true) }

// HasRules reports whether the operator has narrowed the default policy.
func (p *Policy) HasRules() bool { return len(p.allow)+len(p.deny) > 0 || p.publicOnly.Load() }

// Forbid makes a listener unreachable, even if it is listed. An unspecified
// address stands for every address of this machine.
func (p *Policy) Forbid(listener netip.AddrPort) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forbidden = append(p.forbidden, listener)
}

// ForbidHost is Forbid for a host and port as a URL has them. A loopback host
// stands for every address of this machine. What is no host cannot be reached anyway.
func (p *Policy) ForbidHost(hostport string) {
	t, err := parseHostPort(hostport)
	if err != nil {
		return
	}
	for _, addr := range t.known() {
		if reach(addr).IsLoopback() {
			addr = netip.IPv6Unspecified()
		}
		p.Forbid(netip.AddrPortFrom(addr, t.port))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endpoints = append(p.endpoints, t)
}

// ForbidPort closes a port to one session, on every host: the browser's own debugging
// port, on a machine whose names are not known. It takes the place of an earlier one.
func (p *Policy) ForbidPort(port string) {
	number, _ := parsePort(port) // 0 closes none
	p.debuggerPort.Store(uint32(number))
}

func (p *Policy) isEndpoint(t target) bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return slices.Contains(p.endpoints, t) || uint32(t.port) == p.debuggerPort.Load()
}

// CheckURL applies every rule that needs no DNS, and returns a *BlockedError or
// nil. URLs that make no connection, such as about:blank and data:, pass.
func (p *Policy) CheckURL(u *url.URL) error {
	switch u.Scheme {
	case "about", "blob", "data":
		return nil
	}
	t, err := urlTarget(u)
	if err != nil {
		return err
	}
	return p.checkWithoutDNS(t)
}

func urlTarget(u *url.URL) (target, error) {
	var port string
	switch u.Scheme {
	case "http", "ws":
		port = "80"
	case "https", "wss":
		port = "443"
	default:
		return target{}, &BlockedError{Reason: "only http, https and WebSocket URLs are allowed"}
	}
	if u.Port() != "" {
		port = u.Port()
	}
	t, err := parseTarget(u.Hostname(), port)
	if err != nil {
		return target{}, &BlockedError{Reason: reasonInvalid}
	}
	return t, nil
}

func (p *Policy) checkWithoutDNS(t target) error {
	if err := p.checkHost(t); err != nil {
		return err
	}
	if addrs := t.known(); addrs != nil {
		_, err := p.admit(t, addrs)
		return err
	}
	return nil
}

// checkHost judges the host as it is written. It comes before any lookup,
// because a lookup alone can carry data out.
func (p *Policy) checkHost(t target) error {
	matches := func(entry pattern) bool { return entry.matches(t) }
	switch {
	case p.isEndpoint(t):
		return blocked(t, reasonOwn)
	case slices.ContainsFunc(p.deny, matches):
		return blocked(t, reasonDenied)
	case len(p.allow) > 0 && !slices.ContainsFunc(p.allow, matches) && !p.isGranted(t):
		return blocked(t, reasonUnlisted)
	case slices.Contains(metadataNames, t.name) && !p.listsName(t):
		return blocked(t, reasonLinkLocal)
	}
	return nil
}

// admit returns those of t's addresses that may be dialled: at least one, or an
// error. addrs is not empty.
func (p *Policy) admit(t target, addrs []netip.Addr) ([]netip.Addr, error) {
	var admitted []netip.Addr
	var reason string
	for _, addr := range addrs {
		addr = addr.WithZone("")
		end := netip.AddrPortFrom(reach(addr), t.port)
		if p.isOwn(end) {
			return nil, blocked(t, reasonOwn)
		}
		if slices.ContainsFunc(p.deny, func(entry pattern) bool { return entry.hasPort(t.port) && entry.hasAddr(addr) }) {
			return nil, blocked(t, reasonDenied)
		}
		switch c := classify(end.Addr()); {
		case c == linkLocal && !p.listsAddr(end):
			reason = reasonLinkLocal
		case c == private && p.publicOnly.Load() && !p.listsAddr(end) && !p.listsLocalhost(t):
			reason = reasonPrivate
		default:
			admitted = append(admitted, addr)
		}
	}
	if len(admitted) == 0 {
		return nil, blocked(t, reason)
	}
	return admitted, nil
}

func (p *Policy) listsName(t target) bool {
	return slices.ContainsFunc(p.allow, func(entry pattern) bool { return entry.hasPort(t.port) && entry.hasName(t.name) })
}

func (p *Policy) listsLocalhost(t target) bool { return t.isLocalhost() && p.listsName(t) }

// listsAddr reports whether the allow list holds the address. A wide range such
// as 0.0.0.0/0 does not list the link-local addresses that fall inside it.
func (p *Policy) listsAddr(end netip.AddrPort) bool {
	return slices.ContainsFunc(p.allow, func(entry pattern) bool {
		return entry.hasPort(end.Port()) && entry.prefix.Contains(end.Addr()) &&
			(classify(end.Addr()) != linkLocal || classify(entry.prefix.Addr()) == linkLocal)
	})
}

// isOwn reports whether end is a forbidden listener or one of our proxies.
func (p *Policy) isOwn(end netip.AddrPort) bool {
	if _, ok := openProxies.Load(end); ok {
		return true
	}
	p.mu.RLock()
	defer p.mu.RUnlock()
	return slices.ContainsFunc(p.forbidden, func(listener netip.AddrPort) bool {
		switch addr := listener.Addr().Unmap(); {
		case listener.Port() != end.Port():
			return false
		case !addr.IsValid() || addr.IsUnspecified():
			return onThisMachine(end.Addr())
		default:
			return reach(addr) == end.Addr()
		}
	})
}

// ForSession returns the same policy, with granted hosts of its own.
func (p *Policy) ForSession() *Policy {
	return &Policy{allow: p.allow, deny: p.deny, granted: &sync.Map{}, shared: p.shared}
}

// Grant treats a host that Unlisted returned as if the allow list named it. It opens no private address that the policy closes.
func (p *Policy) Grant(host string) { p.granted.Store(host, true) }

func (p *Policy) isGranted(t target) bool {
	_, ok := p.granted.Load(t.String())
	return ok
}

// Unlisted returns the host and port of a URL that a Grant would let through, or "".
func (p *Policy) Unlisted(u *url.URL) string {
	refusal, ok := errors.AsType[*BlockedError](p.CheckURL(u))
	if !ok || refusal.Reason != reasonUnlisted {
		return ""
	}
	trial := p.ForSession()
	if trial.Grant(refusal.Host); trial.CheckURL(u) != nil {
		return ""
	}
	return refusal.Host
}

// ForbidConsole makes the console's port unreachable at every address of this machine.
func (p *Policy) ForbidConsole(port uint16) {
	p.Forbid(netip.AddrPortFrom(netip.IPv6Unspecified(), port))
	p.consolePort.Store(uint32(port))
}

// IsConsole reports whether an address is the console's. A person can open that in a browser to which seawall is attached.
func (p *Policy) IsConsole(address string) bool {
	port := p.consolePort.Load()
	if port == 0 {
		return false
	}
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	t, err := urlTarget(u)
	return err == nil && uint32(t.port) == port && slices.ContainsFunc(t.known(), func(addr netip.Addr) bool { return reach(addr).IsLoopback() })
}
