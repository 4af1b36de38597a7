package netguard

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
)

// pattern is one entry of an allow or deny list. It has a name, a suffix, a
// prefix, or none of them, which is "*".
type pattern struct {
	name   string
	suffix string // ".example.com", from "*.example.com"
	prefix netip.Prefix
	port   uint16 // zero matches every port
}

const patternHint = "write example.com, *.example.com, example.com:8443, 192.0.2.1, [::1]:8080 or 10.0.0.0/8"

func parsePatterns(list string, texts []string) ([]pattern, error) {
	var patterns []pattern
	var errs []error
	for i, text := range texts {
		p, err := parsePattern(text)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s list, entry %d (%q): %w", list, i+1, withoutCredentials(text), err))
			continue
		}
		patterns = append(patterns, p)
	}
	return patterns, errors.Join(errs...)
}

// withoutCredentials drops the parts of a pasted URL that may hold a secret.
func withoutCredentials(text string) string {
	scheme, rest, isURL := strings.Cut(text, "://")
	if !isURL {
		rest = text
	}
	query := strings.IndexAny(rest, "?#")
	if at := strings.LastIndex(rest, "@"); query >= 0 && at > query {
		rest = "…" // either side of the @ could be the secret
	} else if query >= 0 {
		rest = rest[at+1 : query]
	} else {
		rest = rest[at+1:]
	}
	if isURL {
		rest, _, _ = strings.Cut(rest, "/")
		return scheme + "://" + rest
	}
	return rest
}

func parsePattern(text string) (pattern, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return pattern{}, errors.New("it is empty; " + patternHint)
	case strings.Contains(text, "://"):
		if u, err := url.Parse(withoutCredentials(text)); err == nil && u.Host != "" {
			return pattern{}, fmt.Errorf("a host pattern has no scheme or path; write %q", u.Host)
		}
		return pattern{}, errors.New("a host pattern has no scheme or path; " + patternHint)
	case strings.Contains(text, "/"):
		return parseRange(text)
	}

	var p pattern
	hostText, portText, err := net.SplitHostPort(text)
	if err == nil {
		if p.port, err = parsePort(portText); err != nil {
			return pattern{}, err
		}
	} else if hostText = text; strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		hostText = text[1 : len(text)-1]
	}
	if hostText == "*" {
		return p, nil
	}
	hostText, wildcard := strings.CutPrefix(hostText, "*.")
	h, err := parseHost(hostText)
	switch {
	case err != nil:
		return pattern{}, fmt.Errorf("%w; %s", err, patternHint)
	case h.name != "" && wildcard:
		p.suffix = "." + h.name
	case h.name != "":
		p.name = h.name
	case wildcard:
		return pattern{}, errors.New("a wildcard needs a domain; write a range of addresses as 10.0.0.0/8")
	case h.addr.Is4() && h.addr.String() != hostText:
		return pattern{}, errors.New("write an IPv4 address as four decimal numbers without leading zeros")
	default:
		addr := reach(h.addr)
		p.prefix = netip.PrefixFrom(addr, addr.BitLen())
	}
	return p, nil
}

func parseRange(text string) (pattern, error) {
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return pattern{}, errors.New("not a CIDR range, and a host pattern has no path; " + patternHint)
	}
	if prefix.Addr().Is4In6() && prefix.Bits() >= 96 {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96)
	}
	return pattern{prefix: prefix.Masked()}, nil
}

func (p pattern) isAnyHost() bool { return p.name == "" && p.suffix == "" && !p.prefix.IsValid() }

func (p pattern) hasPort(port uint16) bool { return p.port == 0 || p.port == port }

// hasName reports whether p spells out the name or its domain.
func (p pattern) hasName(name string) bool {
	return name != "" && (name == p.name || p.suffix != "" && strings.HasSuffix(name, p.suffix))
}

func (p pattern) hasAddr(a netip.Addr) bool {
	return a.IsValid() && (p.prefix.Contains(a) || p.prefix.Contains(reach(a)))
}

// matches compares p with the target as it is written, without DNS.
func (p pattern) matches(t target) bool {
	return p.hasPort(t.port) && (p.isAnyHost() || p.hasName(t.name) || p.hasAddr(t.addr))
}
