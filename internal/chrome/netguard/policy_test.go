package netguard

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fakeNetwork answers lookups from a table and records dials. It opens no socket.
type fakeNetwork struct {
	names map[string][]string
	stall string // an address that never answers

	mu               sync.Mutex
	lookups, dialled []string
}

func (f *fakeNetwork) network() network {
	return network{
		resolve: func(_ context.Context, name string) ([]netip.Addr, error) {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.lookups = append(f.lookups, name)
			var addrs []netip.Addr
			for _, text := range f.names[name] {
				addrs = append(addrs, netip.MustParseAddr(text))
			}
			return addrs, nil
		},
		dial: func(ctx context.Context, addr netip.AddrPort) (net.Conn, error) {
			f.mu.Lock()
			f.dialled = append(f.dialled, addr.String())
			f.mu.Unlock()
			if addr.String() == f.stall {
				<-ctx.Done()
				return nil, ctx.Err()
			}
			conn, _ := net.Pipe()
			return conn, nil
		},
	}
}

func newFakeNetwork() *fakeNetwork {
	return &fakeNetwork{names: map[string][]string{
		"example.com": {"203.0.113.7"}, "a.b.example.com": {"203.0.113.7"}, "xn--bcher-kva.example": {"203.0.113.8"},
		"intranet.example": {"10.1.2.3"}, "home.example": {"127.0.0.1"}, "meta.example": {"169.254.169.254"},
		"mixed.example": {"169.254.169.254", "203.0.113.9"}, "dns64.example": {"64:ff9b::cb00:7107"},
		"dual.example": {"2001:db8::1", "203.0.113.7"},
	}}
}

func mustPolicy(t testing.TB, rules Rules) *Policy {
	t.Helper()
	p, err := New(rules)
	require.NoError(t, err)
	return p
}

// decide returns the reason for which hostport is blocked, or "".
func decide(t *testing.T, f *fakeNetwork, p *Policy, hostport string) string {
	t.Helper()
	to, err := parseHostPort(hostport)
	require.NoError(t, err, hostport)
	_, err = f.network().connect(t.Context(), p, to)
	if refusal, ok := errors.AsType[*BlockedError](err); ok {
		assert.Empty(t, f.dialled, "a blocked target is never dialled")
		return refusal.Reason
	}
	require.NoError(t, err, hostport)
	return ""
}

func TestDecisions(t *testing.T) {
	allow := func(patterns ...string) Rules { return Rules{Allow: patterns} }
	serve := func(patterns ...string) Rules { return Rules{Allow: patterns, PublicOnly: true} }
	for name, c := range map[string]struct {
		rules Rules
		want  map[string][]string // reason → targets
	}{
		"no rules": {Rules{}, map[string][]string{
			"": {"example.com:443", "127.0.0.1:80", "localhost:80", "intranet.example:80", "[::1]:80", "dns64.example:80"},
			reasonLinkLocal: {
				"169.254.169.254:80", "meta.example:80", "[::ffff:169.254.169.254]:80", "[64:ff9b::a9fe:a9fe]:80",
				"[64:ff9b:1::a9fe:a9fe]:80", "[2002:a9fe:a9fe::]:80", "[::a9fe:a9fe]:80", "2852039166:80", "0xa9.0376.43518:80",
				"[fe80::1%eth0]:80", "[fd00:ec2::254]:80", "100.100.100.200:80", "168.63.129.16:80", "Metadata.Google.Internal.:80",
			},
		}},
		"names": {allow("Example.COM.", "bücher.example"), map[string][]string{
			"":             {"example.com:443", "EXAMPLE.com.:8080", "xn--bcher-kva.example:80", "BÜCHER.example:80"},
			reasonUnlisted: {"a.b.example.com:443", "notexample.com:443", "example.com.evil.example:443", "203.0.113.7:443"},
		}},
		"wildcard": {allow("*.example.com"), map[string][]string{
			"": {"a.b.example.com:443"}, reasonUnlisted: {"example.com:443", "badexample.com:443"},
		}},
		"ports and addresses": {allow(" 127.0.0.1:8080 ", "[::1]:81", "2001:db8::1", "[2001:db8::2]", "10.0.0.0/8"), map[string][]string{
			"":             {"127.0.0.1:8080", "127.1:8080", "[::1]:81", "[2001:db8::1]:1", "[2001:db8::2]:1", "10.9.9.9:80", "[::ffff:10.9.9.9]:80"},
			reasonUnlisted: {"127.0.0.1:8081", "localhost:8080", "[::1]:80", "11.0.0.1:80", "intranet.example:80"},
		}},
		"deny wins": {Rules{Allow: []string{"*"}, Deny: []string{"*.example.com", "::ffff:10.0.0.0/104", "127.0.0.1:22"}}, map[string][]string{
			"":           {"example.com:443", "127.0.0.1:23"},
			reasonDenied: {"a.b.example.com.:443", "intranet.example:80", "[64:ff9b::a01:203]:80", "0.0.0.0:22", "localhost:22", "home.example:22"},
		}},
		"a listed name does not list its address": {allow("meta.example", "*", "0.0.0.0/0", "fc00::/7"), map[string][]string{
			reasonLinkLocal: {"meta.example:80", "169.254.169.254:80", "[fd00:ec2::254]:80", "metadata.goog:80"},
		}},
		"listed link-local": {allow("meta.example", "169.254.169.254:80", "fe80::/64"), map[string][]string{
			"": {"meta.example:80", "169.254.169.254:80", "[fe80::1]:80"}, reasonLinkLocal: {"meta.example:81"},
		}},
		"public only": {serve(), map[string][]string{
			"": {"example.com:443", "dns64.example:443", "[2001:db8::1]:443"},
			reasonPrivate: {
				"127.0.0.1:80", "127.8.8.8:80", "localhost:80", "app.localhost:80", "0.0.0.0:80", "[::]:80", "[::1]:80", "[::ffff:0.0.0.0]:80",
				"home.example:80", "intranet.example:80", "172.16.0.1:80", "192.168.1.1:80", "100.64.0.1:80", "[fd12::1]:80",
				"[64:ff9b::7f00:1]:80", "[64:ff9b:1::808:808]:80", "224.0.0.1:80", "255.255.255.255:80",
			},
		}},
		"public only, with a list": {serve("*", "localhost:3000", "home.example", "10.0.0.0/8"), map[string][]string{
			"":            {"localhost:3000", "intranet.example:80", "10.0.0.1:80", "example.com:80"},
			reasonPrivate: {"localhost:3001", "127.0.0.1:3000", "home.example:3000", "192.168.0.1:80"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			for want, targets := range c.want {
				for _, hostport := range targets {
					assert.Equal(t, want, decide(t, newFakeNetwork(), mustPolicy(t, c.rules), hostport), hostport)
				}
			}
		})
	}
}

func TestResolvesOnceAndDialsOnlyWhatItAdmitted(t *testing.T) {
	f := newFakeNetwork()
	assert.Empty(t, decide(t, f, mustPolicy(t, Rules{}), "mixed.example:80"))
	assert.Equal(t, []string{"mixed.example"}, f.lookups)
	assert.Equal(t, []string{"203.0.113.9:80"}, f.dialled)
}

func TestRefusedNamesAreNotLookedUp(t *testing.T) {
	f := newFakeNetwork()
	assert.Equal(t, reasonUnlisted, decide(t, f, mustPolicy(t, Rules{Allow: []string{"10.0.0.0/8"}}), "data.example:80"))
	assert.Equal(t, reasonDenied, decide(t, f, DenyAll(), "example.com:443"))
	assert.Empty(t, decide(t, f, mustPolicy(t, Rules{}), "app.localhost:80"))
	assert.Empty(t, f.lookups)
}

func TestADeadAddressDoesNotHoldUpTheNext(t *testing.T) {
	f := newFakeNetwork()
	f.stall = "[2001:db8::1]:80"
	assert.Empty(t, decide(t, f, mustPolicy(t, Rules{}), "dual.example:80"))
	assert.ElementsMatch(t, []string{f.stall, "203.0.113.7:80"}, f.dialled)
}

func TestForbidAndRestrict(t *testing.T) {
	p := mustPolicy(t, Rules{Allow: []string{"*", "127.0.0.0/8", "localhost"}})
	p.Forbid(netip.MustParseAddrPort("127.0.0.1:7000"))
	p.Forbid(netip.MustParseAddrPort("[::]:7001"))
	for _, own := range []string{"127.0.0.1:7000", "localhost:7000", "0.0.0.0:7000", "home.example:7000", "[::ffff:127.0.0.1]:7000", "127.0.0.9:7001", "[::1]:7001"} {
		assert.Equal(t, reasonOwn, decide(t, newFakeNetwork(), p, own), own)
	}
	for _, other := range []string{"127.0.0.1:7002", "example.com:7001", "intranet.example:80"} {
		assert.Empty(t, decide(t, newFakeNetwork(), p, other), other)
	}
	p.Restrict()
	assert.Equal(t, reasonPrivate, decide(t, newFakeNetwork(), p, "intranet.example:80"))
}

func TestCheckURL(t *testing.T) {
	p := mustPolicy(t, Rules{Allow: []string{"example.com:443", "*.example.org"}})
	for raw, want := range map[string]string{
		"https://example.com/a": "", "wss://example.com": "", "http://a.example.org:81": "", "about:blank": "", "data:,x": "",
		"http://example.com/":               "the network policy blocks example.com:80: it is not on the allow list",
		"https://example.com@evil.example/": "blocks evil.example:443",
		"http://0x7f.1/":                    "blocks 127.0.0.1:80",
		"file:///notes.txt":                 "only http",
		"http:///path":                      reasonInvalid,
		"https://example.com:99999":         reasonInvalid,
	} {
		u, err := url.Parse(raw)
		require.NoError(t, err)
		if err = p.CheckURL(u); want == "" {
			assert.NoError(t, err, raw)
		} else {
			assert.ErrorAs(t, err, new(*BlockedError), raw)
			assert.ErrorContains(t, err, want, raw)
		}
	}
}

func TestMalformedPatterns(t *testing.T) {
	for text, want := range map[string]string{
		"https://example.com/login":            `write "example.com"`,
		"https://u:hunter2@example.com:8443/x": `write "example.com:8443"`,
		"https://example.com/?token=hunter2":   `write "example.com"`,
		"https://u:hunter2#x@example.com":      "no scheme",
		"u:hunter2@example.com":                "port",
		"example.com/login":                    "no path",
		"10.0.0.0/33":                          "not a CIDR range",
		"":                                     "empty",
		"example.com:0":                        "port",
		"example.com:":                         "port",
		"ex*mple.com":                          "*.example.com",
		".example.com":                         "*.example.com",
		"a.com b.com":                          "not a host name",
		"10.0.0.*":                             "10.0.0.0/8",
		"*.10.0.0.1":                           "needs a domain",
		"010.0.0.1":                            "four decimal numbers",
		"8080":                                 "four decimal numbers",
		"300.1.1.1":                            "not a host name",
	} {
		_, err := New(Rules{Deny: []string{"fine.example", text}})
		require.ErrorContains(t, err, want, text)
		assert.ErrorContains(t, err, "deny list, entry 2", text)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
