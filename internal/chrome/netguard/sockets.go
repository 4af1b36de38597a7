package netguard

import (
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

// SocketRule is a rule on the URLs of WebSocket and WebTransport connections, for a browser
// that has no proxy of ours. The highest priority wins, and among equals a rule that allows.
type SocketRule struct {
	Pattern  string `json:"pattern"` // RE2
	Allow    bool   `json:"allow"`
	Priority int    `json:"priority"`
}

// The priorities of socket rules.
const (
	byDefault = iota + 1
	byClass
	byAllowList
	byDenyList
)

const (
	anyHost   = `[^/:]+|\[[^/]+\]`
	anyIPv4   = `[0-9.]+`
	anyIPv6   = `\[[^/]+\]`
	localhost = `([^/:]+\.)?localhost\.?`
)

// SocketRules approximates the policy, and errs towards refusing: an IPv4 range is rounded
// to whole bytes, and an IPv6 address must be listed by itself.
func (p *Policy) SocketRules() (rules []SocketRule) {
	add := func(priority int, allow bool, host string, port uint16) {
		for _, pattern := range urlPatterns(host, port) {
			rules = append(rules, SocketRule{pattern, allow, priority})
		}
	}
	rules = append(rules, SocketRule{Pattern: `^\w+://[^/]*@`, Priority: byDenyList}) // a user name would hide the host
	for _, entry := range p.deny {
		add(byDenyList, false, entry.hostPattern(false), entry.port)
	}
	p.mu.RLock()
	for _, listener := range p.forbidden {
		add(byDenyList, false, anyIPv4+"|"+anyIPv6+"|"+localhost, listener.Port())
	}
	p.mu.RUnlock()

	if len(p.allow) > 0 {
		add(byDefault, false, anyHost, 0)
	}
	for _, entry := range p.allow {
		if entry.isAnyHost() {
			add(byDefault, true, anyHost, entry.port)
		} else if host := entry.hostPattern(true); host != "" {
			add(byAllowList, true, host, entry.port)
		}
	}
	p.granted.Range(func(host, _ any) bool {
		if entry, err := parsePattern(host.(string)); err == nil {
			add(byAllowList, true, entry.hostPattern(true), entry.port)
		}
		return true
	})

	add(byClass, false, `169\.254\.[0-9.]+|\[f[^/]+\]|\[[^/]*ffff:[^/]+\]`, 0)
	for _, name := range metadataNames {
		add(byClass, false, pattern{name: name}.hostPattern(false), 0)
	}
	if p.publicOnly.Load() {
		add(byClass, false, anyIPv4+"|"+anyIPv6+"|"+localhost, 0)
	}
	return rules
}

// hostPattern matches the entry's hosts. Where it cannot be exact it matches more, or with atMost none, which is "".
func (p pattern) hostPattern(atMost bool) string {
	switch addr := p.prefix.Addr(); {
	case p.isAnyHost():
		return anyHost
	case p.name != "":
		return regexp.QuoteMeta(p.name) + `\.?`
	case p.suffix != "":
		return `[^/:]+` + regexp.QuoteMeta(p.suffix) + `\.?`
	case addr.Is6() && p.prefix.IsSingleIP():
		return regexp.QuoteMeta("[" + addr.String() + "]")
	case atMost && (addr.Is6() || p.prefix.Bits()%8 != 0 || p.prefix.Bits() < 16 && p.prefix.Contains(netip.MustParseAddr("169.254.0.0"))):
		return ""
	case addr.Is6():
		return anyIPv6
	case p.prefix.IsSingleIP():
		return regexp.QuoteMeta(addr.String())
	default:
		fixed := strings.SplitAfter(addr.String(), ".")[:p.prefix.Bits()/8]
		return regexp.QuoteMeta(strings.Join(fixed, "")) + anyIPv4
	}
}

// urlPatterns matches the URLs of a host on a port, or on any for 0. A URL leaves its scheme's own port out.
func urlPatterns(host string, port uint16) []string {
	if port == 0 {
		return []string{`^\w+://(` + host + `)(:\d+)?/`}
	}
	patterns := []string{`^\w+://(` + host + `):` + strconv.Itoa(int(port)) + `/`}
	if scheme := map[uint16]string{80: "ws", 443: "(wss|https)"}[port]; scheme != "" {
		patterns = append(patterns, `^`+scheme+`://(`+host+`)/`)
	}
	return patterns
}
