package netguard

import (
	"bytes"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/net/proxy"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func startProxy(t *testing.T, rules Rules, upstreamURL string) *Proxy {
	t.Helper()
	p, err := Listen(mustPolicy(t, rules), Through(upstreamURL))
	require.NoError(t, err)
	t.Cleanup(p.Close)
	return p
}

func startSite(t *testing.T, start func(http.Handler) *httptest.Server) (*httptest.Server, *atomic.Int32) {
	hits := new(atomic.Int32)
	site := start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hits.Add(1)
		fmt.Fprint(w, "site ", r.URL.Path, r.Header.Get("Proxy-Authorization"))
	}))
	t.Cleanup(site.Close)
	return site, hits
}

func hostOf(rawURL string) string { return rawURL[strings.Index(rawURL, "//")+2:] }

// get fetches rawURL through p, as a browser would.
func get(t *testing.T, p *Proxy, rawURL string) (string, error) {
	t.Helper()
	via, err := url.Parse(p.URL())
	require.NoError(t, err)
	transport := &http.Transport{Proxy: http.ProxyURL(via), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	defer transport.CloseIdleConnections()
	response, err := (&http.Client{Transport: transport}).Get(rawURL)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func assertGets(t *testing.T, p *Proxy, rawURL, want string) {
	t.Helper()
	body, err := get(t, p, rawURL)
	require.NoError(t, err)
	assert.Equal(t, want, body)
}

// failureOf asserts that fetching an origin is a network error, and returns its cause.
func failureOf(t *testing.T, p *Proxy, origin string) error {
	t.Helper()
	_, err := get(t, p, origin)
	require.Error(t, err)
	return p.Failure(hostOf(origin))
}

func TestDirect(t *testing.T) {
	plain, _ := startSite(t, httptest.NewServer)
	secure, _ := startSite(t, httptest.NewTLSServer)
	other, otherHits := startSite(t, httptest.NewServer)
	p := startProxy(t, Rules{Allow: []string{hostOf(plain.URL), hostOf(secure.URL), "*.localhost"}}, "")
	assertGets(t, p, plain.URL+"/a", "site /a")
	assertGets(t, p, secure.URL+"/b", "site /b")
	assertGets(t, p, strings.Replace(plain.URL, "127.0.0.1", "app.localhost", 1), "site /")
	assert.NoError(t, p.Failure(hostOf(plain.URL)))
	assert.Equal(t, &BlockedError{Host: hostOf(other.URL), Reason: reasonUnlisted}, failureOf(t, p, other.URL))
	assert.Zero(t, otherHits.Load())

	plain.Close()
	assert.ErrorContains(t, failureOf(t, p, plain.URL), "refused")
}

func TestFailuresAreBoundedAndCleared(t *testing.T) {
	p, err := listen(mustPolicy(t, Rules{}), route{}, newFakeNetwork().network())
	require.NoError(t, err)
	defer p.Close()
	for i := range maxFailures + 10 {
		_, err := p.connect(target{host{name: fmt.Sprintf("h%d.example", i)}, 80})
		require.Error(t, err)
	}
	assert.Len(t, p.failures, maxFailures)
	assert.NoError(t, p.Failure("h0.example:80"))
	assert.EqualError(t, p.Failure("H99.example.:80"), "the host name could not be resolved")
	p.record(target{host{name: "h99.example"}, 80}, nil)
	assert.NoError(t, p.Failure("h99.example:80"))
}

func TestProxiesCannotReachProxies(t *testing.T) {
	a, b := startProxy(t, Rules{Allow: []string{"127.0.0.1", "localhost"}}, ""), startProxy(t, Rules{}, "")
	for _, origin := range []string{"http://" + a.addr.String(), "http://" + b.addr.String(), fmt.Sprint("http://localhost:", b.addr.Port())} {
		assert.ErrorContains(t, failureOf(t, a, origin), reasonOwn)
	}
	b.Close()
	assert.NoError(t, a.policy.CheckURL(&url.URL{Scheme: "http", Host: b.addr.String()}), "the port is free again")
}

func TestCloseEndsOpenConnections(t *testing.T) {
	site, _ := startSite(t, httptest.NewServer)
	p := startProxy(t, Rules{}, "")
	dialer, err := proxy.SOCKS5("tcp", p.addr.String(), nil, proxy.Direct)
	require.NoError(t, err)
	silent, err := net.Dial("tcp", p.addr.String())
	require.NoError(t, err)
	tunnel, err := dialer.Dial("tcp", hostOf(site.URL))
	require.NoError(t, err)
	p.Close()
	for _, conn := range []net.Conn{tunnel, silent} {
		_, err = conn.Read(make([]byte, 1))
		assert.Error(t, err)
		conn.Close()
	}
}

// officeProxy wants a password, answers plain requests itself, and tunnels to one host only.
func officeProxy(tunnelTo string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := (&http.Request{Header: http.Header{"Authorization": r.Header["Proxy-Authorization"]}}).BasicAuth()
		switch {
		case user != "ada" || password != "p@ss word":
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.Method != http.MethodConnect:
			fmt.Fprint(w, "office ", r.RequestURI, r.Header.Get("X-Forwarded-For"))
		case r.Host != tunnelTo:
			w.WriteHeader(http.StatusForbidden)
		default:
			server, err := net.Dial("tcp", tunnelTo)
			if err != nil {
				panic(err)
			}
			defer server.Close()
			client, _, _ := http.NewResponseController(w).Hijack()
			defer client.Close()
			fmt.Fprint(client, "HTTP/1.0 200 Connection established\r\n\r\n")
			relay(client, server)
		}
	})
}

func TestHTTPUpstream(t *testing.T) {
	for name, start := range map[string]func(http.Handler) *httptest.Server{"http": httptest.NewServer, "https": httptest.NewTLSServer} {
		t.Run(name, func(t *testing.T) {
			secure, _ := startSite(t, httptest.NewTLSServer)
			office := start(officeProxy(hostOf(secure.URL)))
			defer office.Close()
			chain := func(userinfo string) *Proxy {
				up, err := parseUpstream(strings.Replace(office.URL, "//", "//"+userinfo+"@", 1))
				require.NoError(t, err)
				up.tls = office.Client().Transport.(*http.Transport).TLSClientConfig
				p, err := listen(mustPolicy(t, Rules{Deny: []string{"denied.test"}}), route{plain: up, secure: up}, network{})
				require.NoError(t, err)
				t.Cleanup(p.Close)
				return p
			}
			p := chain("ada:p%40ss%20word")
			assertGets(t, p, "http://shop.test/a%2Fb?x=1;y=%zz", "office http://shop.test/a%2Fb?x=1;y=%zz")
			assertGets(t, p, secure.URL+"/b", "site /b")
			assert.ErrorContains(t, failureOf(t, p, "http://denied.test:80"), reasonDenied)
			assert.ErrorContains(t, failureOf(t, p, "https://denied.test:443"), reasonDenied)
			assert.EqualError(t, failureOf(t, p, "https://shop.test:443"), "upstream proxy: the connection was refused with status 403")

			wrong := chain("ada:wrong")
			for _, origin := range []string{"http://shop.test:80", secure.URL} {
				assert.EqualError(t, failureOf(t, wrong, origin), "upstream proxy: credentials are missing or wrong (status 407)")
			}
			office.Close()
			assert.ErrorContains(t, failureOf(t, p, "http://shop.test:80"), "upstream proxy: ")
		})
	}
}

func TestSOCKSUpstream(t *testing.T) {
	site, _ := startSite(t, httptest.NewServer)
	refused, hits := startSite(t, httptest.NewServer)
	outer := startProxy(t, Rules{Deny: []string{hostOf(refused.URL)}}, "")
	p := startProxy(t, Rules{}, outer.URL())
	assertGets(t, p, site.URL, "site /")
	assert.ErrorContains(t, failureOf(t, p, refused.URL), "upstream proxy: ")
	assert.Zero(t, hits.Load())
}

func TestCheckUpstream(t *testing.T) {
	for _, good := range []string{"", "proxy.test:3128", "http://proxy.test/", "HTTPS://u:p@proxy.test", "socks5://[::1]:1080", "socks5h://proxy.test"} {
		assert.NoError(t, Through(good).Check(), good)
	}
	for _, bad := range []string{"ftp://u:hunter2@proxy.test", "http://u:hunter2/x@proxy.test", "http://u:hunter2@", "http://u:hunter2@p:0", "http://p/hunter2", "http://u:hunter2%@p"} {
		err := Through(bad).Check()
		require.ErrorContains(t, err, "write http://host:port", bad)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func FuzzSOCKSRequest(f *testing.F) {
	f.Add([]byte("\x05\x01\x00\x05\x01\x00\x03\x03a.b\x00\x50"))
	f.Add([]byte("\x05\x01\x00\x05\x01\x00\x01\x7f\x00\x00\x01\x00\x50"))
	f.Fuzz(func(t *testing.T, data []byte) {
		to, err := readSOCKSRequest(struct {
			io.Reader
			io.Writer
		}{bytes.NewReader(data), io.Discard})
		if err != nil {
			return
		}
		assert.False(t, strings.ContainsAny(to.String(), "\r\n /@"))
		again, err := parseHostPort(to.String())
		require.NoError(t, err)
		assert.Equal(t, to, again)
	})
}

func FuzzPattern(f *testing.F) {
	for _, seed := range []string{"*.example.com:443", "[::1]:80", "10.0.0.0/8", "bücher.example.", "https://u:p@h/?q", "0x7f.1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_ = Through(text).Check()
		p, err := New(Rules{Deny: []string{text}})
		to, targetErr := parseHostPort(text)
		if err == nil && targetErr == nil {
			assert.Error(t, p.checkHost(to), "a pattern matches itself")
		}
	})
}
