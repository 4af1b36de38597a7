package netguard

import (
	"context"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRouteFromEnvironment(t *testing.T) {
	environment := map[string]string{"https_proxy": "secure.test:3128", "ALL_PROXY": "socks5://all.test", "NO_PROXY": "corp.test, .lab.test:8443;10.0.0.0/8 <local>,"}
	r, err := RouteFromEnvironment(func(name string) string { return environment[name] }).parse()
	require.NoError(t, err)
	assert.Equal(t, []string{"all.test:1080", "secure.test:3128"}, []string{r.plain.url.Host, r.secure.url.Host})
	for hostport, direct := range map[string]bool{
		"corp.test:443": true, "wiki.corp.test:443": true, "notcorp.test:443": false, "a.lab.test:8443": true, "a.lab.test:443": false,
		"10.1.2.3:443": true, "192.0.2.1:443": false, "localhost:443": true, "[::1]:443": true,
	} {
		to, err := parseHostPort(hostport)
		require.NoError(t, err)
		assert.Equal(t, direct, r.upstreamFor(to, false) == nil, hostport)
	}
	assert.ErrorContains(t, Route{Bypass: []string{"https://corp.test/"}}.Check(), `write "corp.test"`)
}

func TestAProxyVariableThatCannotBeUsedIsPassedOver(t *testing.T) {
	environment := map[string]string{"HTTP_PROXY": "plain.test:3128", "https_proxy": "socks4://ada:hunter2@old.test", "ALL_PROXY": "socks://all.test/"}
	getenv := func(name string) string { return environment[name] }
	r := RouteFromEnvironment(getenv)
	require.NoError(t, r.Check())
	assert.Equal(t, []string{"plain.test:3128", ""}, []string{r.Plain, r.Secure})
	assert.Regexp(t, `(?s)^HTTPS_PROXY: .*not supported.*ALL_PROXY: `, r.Ignored.Error())
	assert.NotContains(t, r.Ignored.Error(), "hunter2")

	environment["https_proxy"] = "secure.test:3128"
	assert.NoError(t, RouteFromEnvironment(getenv).Ignored, "ALL_PROXY is not needed")
}

func TestAProxyFromTheEnvironmentDoesNotOpenPrivateAddresses(t *testing.T) {
	resolve := func(_ context.Context, name string) ([]netip.Addr, error) {
		return map[string][]netip.Addr{"inside.test": {netip.MustParseAddr("10.0.0.1")}}[name], nil
	}
	p := &Proxy{policy: mustPolicy(t, Rules{PublicOnly: true}), network: network{resolve: resolve}, route: route{implicit: true}}
	assert.ErrorContains(t, p.checkForUpstream(t.Context(), target{host{name: "inside.test"}, 443}), reasonPrivate)
	assert.NoError(t, p.checkForUpstream(t.Context(), target{host{name: "unresolved.test"}, 443}))
}
