package netguard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// lookupTimeout bounds a lookup that only informs the policy. Behind a company proxy it may never be answered.
const lookupTimeout = time.Second

// Route says which of the operator's proxies a connection goes through. The zero value dials directly.
type Route struct {
	Plain, Secure string   // the proxies' URLs, for http and for all else
	Bypass        []string // hosts to dial directly, as NO_PROXY lists them
	// Implicit means that the proxies come from the environment, and were not chosen for seawall.
	// Loopback is then dialled directly, and the policy still judges what a name resolves to.
	Implicit bool
	// Ignored says which proxy variables were passed over, and why. It is nil if none was.
	Ignored error
}

// Through returns the route through one proxy, or the direct one for "".
func Through(proxyURL string) Route { return Route{Plain: proxyURL, Secure: proxyURL} }

// IsDirect reports whether the route has no proxy.
func (r Route) IsDirect() bool { return r.Plain == "" && r.Secure == "" }

// RouteFromEnvironment reads the usual proxy variables. They may be meant for other programs, so it passes over
// a proxy that it cannot use, and the entries of NO_PROXY that name no host.
func RouteFromEnvironment(getenv func(string) string) Route {
	r := Route{Implicit: true}
	variable := func(name string) string {
		return cmp.Or(strings.TrimSpace(getenv(name)), strings.TrimSpace(getenv(strings.ToLower(name))))
	}
	proxy := func(name string) string {
		if _, err := parseUpstream(variable(name)); err != nil {
			r.Ignored = errors.Join(r.Ignored, fmt.Errorf("%s: %w", name, err))
			return ""
		}
		return variable(name)
	}
	if r.Plain, r.Secure = proxy("HTTP_PROXY"), proxy("HTTPS_PROXY"); r.Plain == "" || r.Secure == "" {
		all := proxy("ALL_PROXY")
		r.Plain, r.Secure = cmp.Or(r.Plain, all), cmp.Or(r.Secure, all)
	}
	for entry := range strings.FieldsFuncSeq(variable("NO_PROXY"), func(c rune) bool { return c == ',' || c == ';' || c == ' ' }) {
		if _, err := parseBypass(entry); err == nil {
			r.Bypass = append(r.Bypass, entry)
		}
	}
	return r
}

// Check says what is wrong with the route, if anything.
func (r Route) Check() error {
	_, err := r.parse()
	return err
}

// route is a parsed Route.
type route struct {
	plain, secure *upstream // nil dials directly
	bypass        []pattern
	implicit      bool
}

func (r Route) parse() (parsed route, err error) {
	parsed.implicit = r.Implicit
	if parsed.plain, err = parseUpstream(r.Plain); err != nil {
		return parsed, err
	}
	if parsed.secure, err = parseUpstream(r.Secure); err != nil {
		return parsed, err
	}
	for _, entry := range r.Bypass {
		patterns, err := parseBypass(entry)
		if err != nil {
			return parsed, fmt.Errorf("bypass list (%q): %w", withoutCredentials(entry), err)
		}
		parsed.bypass = append(parsed.bypass, patterns...)
	}
	return parsed, nil
}

// parseBypass reads an entry of a bypass list, in which a domain also stands for the names below it.
func parseBypass(entry string) ([]pattern, error) {
	p, err := parsePattern(strings.TrimPrefix(strings.TrimSpace(entry), "."))
	if p.name == "" {
		return []pattern{p}, err
	}
	return []pattern{p, {suffix: "." + p.name, port: p.port}}, err
}

// needsHTTPFront reports whether plain requests may have to be passed on as requests.
func (r route) needsHTTPFront() bool { return r.plain != nil && !r.plain.isSOCKS() }

// upstreamFor returns the proxy for a target, or nil to dial it directly.
func (r route) upstreamFor(t target, plain bool) *upstream {
	isLoopback := slices.ContainsFunc(t.known(), func(addr netip.Addr) bool { return reach(addr).IsLoopback() })
	switch {
	case r.implicit && isLoopback, slices.ContainsFunc(r.bypass, func(p pattern) bool { return p.matches(t) }):
		return nil
	case plain:
		return r.plain
	}
	return r.secure
}

// checkForUpstream applies the policy to a target that an upstream proxy will resolve.
func (p *Proxy) checkForUpstream(ctx context.Context, t target) error {
	if err := p.policy.checkWithoutDNS(t); err != nil || !p.route.implicit || !p.policy.HasRules() || t.known() != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addrs, _ := p.network.resolve(ctx, t.name) // perhaps only the upstream can
	for _, addr := range addrs {               // the upstream may pick any of them
		if _, err := p.policy.admit(t, []netip.Addr{addr}); err != nil {
			return err
		}
	}
	return nil
}
