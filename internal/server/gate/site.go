package gate

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

var (
	// These admit nothing that has a meaning in markdown, JSON or a quoted shell word.
	authorityShape = regexp.MustCompile(`^(?:([a-z0-9_-]+(?:\.[a-z0-9_-]+)*)\.?|\[([0-9a-f:.]+)\])(?::([0-9]{1,5}))?$`)
	pathShape      = regexp.MustCompile(`^[A-Za-z0-9._~%/-]*$`)

	defaultPorts = map[string]string{"http": "80", "https": "443"}
)

// authority is a host in lower case, and a port that may be empty.
type authority struct{ host, port string }

func parseAuthority(text string) (authority, bool) {
	m := authorityShape.FindStringSubmatch(strings.ToLower(text))
	if m == nil || len(text) > 300 {
		return authority{}, false
	}
	return authority{m[1] + m[2], m[3]}, true
}

func (a authority) String() string { return strings.TrimSuffix(net.JoinHostPort(a.host, a.port), ":") }

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.IsLoopback() || strings.EqualFold(host, "localhost")
}

// origin is a web origin; its port is never empty for http and https.
type origin struct {
	scheme string
	authority
}

// parseOrigin splits a URL into its origin and what follows the first slash.
func parseOrigin(text string) (o origin, path string, ok bool) {
	scheme, rest, _ := strings.Cut(text, "://")
	hostPort, path, _ := strings.Cut(rest, "/")
	o.scheme = strings.ToLower(scheme)
	o.authority, ok = parseAuthority(toASCII(hostPort))
	o.port = cmp.Or(o.port, defaultPorts[o.scheme])
	return o, path, ok && o.scheme != ""
}

// toASCII turns an international name into the form that clients send.
func toASCII(hostPort string) string {
	name, port, hasPort := strings.Cut(hostPort, ":")
	ascii, err := idna.Lookup.ToASCII(name)
	if err != nil {
		return hostPort
	}
	if hasPort {
		return ascii + ":" + port
	}
	return ascii
}

// site holds the names by which the server is known.
type site struct {
	hosts       []authority
	hostsListed bool
	origins     []origin
	publicURL   string // without /mcp or a final slash
}

func newSite(options Options) (site, error) {
	s := site{hostsListed: len(options.Hosts) > 0}
	for i, text := range options.Hosts {
		host, ok := parseAuthority(toASCII(strings.TrimSpace(text)))
		if !ok {
			return site{}, fmt.Errorf("server host %d: write a host with an optional port, such as mcp.example.com or [2001:db8::1]:8443, with no scheme or wildcard", i+1)
		}
		s.hosts = append(s.hosts, host)
	}
	for i, text := range options.Origins {
		o, path, ok := parseOrigin(strings.TrimSpace(text))
		if !ok || path != "" {
			return site{}, fmt.Errorf("server origin %d: write a scheme and host, such as https://app.example.com, with no path or wildcard", i+1)
		}
		s.origins = append(s.origins, o)
	}
	if text := strings.TrimSpace(options.PublicURL); text != "" {
		o, path, ok := parseOrigin(text)
		if !ok || defaultPorts[o.scheme] == "" || !pathShape.MatchString(path) {
			return site{}, errors.New("public URL: write http or https, a host and an optional path, such as https://mcp.example.com, with no user name or query")
		}
		s.hosts, s.origins = append(s.hosts, authority{host: o.host}), append(s.origins, o)
		host := strings.TrimSuffix(o.String(), ":"+defaultPorts[o.scheme])
		s.publicURL = o.scheme + "://" + host + strings.TrimSuffix(strings.TrimRight("/"+path, "/"), mcpPath)
	}
	return s, nil
}

// knowsHost reports whether a Host header is loopback or listed.
func (s site) knowsHost(header string) bool {
	got, ok := parseAuthority(header)
	return ok && (isLoopback(got.host) || slices.ContainsFunc(s.hosts, func(want authority) bool {
		leftOut := got.port == "" && (want.port == "80" || want.port == "443")
		return want.host == got.host && (want.port == "" || want.port == got.port || leftOut)
	}))
}

// trustsOrigin reports whether an Origin header is listed or the server's own.
// Matching the Host is not enough, since a rebinding page controls both.
func (s site) trustsOrigin(header string, r *http.Request) bool {
	got, path, ok := parseOrigin(header)
	own, _, _ := parseOrigin(schemeOf(r) + "://" + r.Host)
	return ok && path == "" && (slices.Contains(s.origins, got) || got == own && s.knowsHost(r.Host))
}

func schemeOf(r *http.Request) string {
	if r.TLS != nil {
		return "https"
	}
	return "http"
}
