package gate

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/seawall/seawall/internal/server/keyring"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// echo stands in for the MCP handler, and says what reached it.
var echo = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
	key, _ := KeyFrom(r.Context())
	n, _ := io.Copy(io.Discard, r.Body)
	fmt.Fprintf(w, "key=%s bytes=%d auth=%s", key.Name, n, r.Header.Get("Authorization"))
})

func newRing(t *testing.T) (ring *keyring.Ring, path, token string) {
	path = filepath.Join(t.TempDir(), "keys.json")
	token, err := keyring.Add(path, keyring.Key{Name: "ada"})
	require.NoError(t, err)
	ring, err = keyring.Watch(path, nil)
	require.NoError(t, err)
	t.Cleanup(ring.Close)
	return ring, path, token
}

func mustNew(t *testing.T, options Options) http.Handler {
	h, err := New(options, echo)
	require.NoError(t, err)
	return h
}

// ask hands h a request such as "GET /health", with headers as name, value pairs.
func ask(h http.Handler, line string, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, "http://127.0.0.1:8080"+path, strings.NewReader("{}"))
	for i := 0; i < len(headers); i += 2 {
		if headers[i] == "Host" {
			r.Host = headers[i+1]
		} else {
			r.Header.Add(headers[i], headers[i+1])
		}
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestRoutes(t *testing.T) {
	h := mustNew(t, Options{})
	for line, want := range map[string]int{
		"POST /mcp": 200, "POST /mcp/": 200, "GET /health": 200, "HEAD /health": 200, "GET /mcp/setup.md": 200,
		"GET /mcp": 405, "DELETE /mcp": 405, "OPTIONS /mcp": 405, "POST /health": 405, "PUT /mcp/setup.md": 405,
		"GET /": 404, "POST /mcp/x": 404, "POST /health/../mcp": 404,
	} {
		assert.Equal(t, want, ask(h, line).Code, line)
	}
	assert.Equal(t, "POST", ask(h, "GET /mcp").Header().Get("Allow"))
}

func TestKeys(t *testing.T) {
	ring, path, token := newRing(t)
	h := mustNew(t, Options{Keys: ring})
	for range 200 {
		for _, bad := range []string{"", "Bearer", "Bearer " + token + "0", "Basic " + token, token} {
			w := ask(h, "POST /mcp?access_token="+token, "Authorization", bad)
			require.Equal(t, 401, w.Code)
			require.Contains(t, w.Header().Get("WWW-Authenticate"), "Bearer")
			require.NotContains(t, w.Body.String(), token)
		}
	}
	assert.Equal(t, "key=ada bytes=2 auth=", ask(h, "POST /mcp", "Authorization", "bearer  "+token).Body.String(), "a flood locks nobody out")
	assert.Equal(t, 200, ask(h, "GET /health").Code)

	require.NoError(t, os.WriteFile(path, []byte("{"), 0o600))
	assert.Equal(t, 401, ask(h, "POST /mcp", "Authorization", "Bearer "+token).Code)
	assert.Equal(t, 503, ask(h, "GET /health").Code)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestAKeyRevokedDuringTheUploadIsRefused(t *testing.T) {
	ring, path, token := newRing(t)
	r := httptest.NewRequest(http.MethodPost, "/mcp", readerFunc(func([]byte) (int, error) {
		require.NoError(t, keyring.Revoke(path, "ada"))
		return 0, io.EOF
	}))
	r.Header.Set("Authorization", "Bearer "+token)
	w := httptest.NewRecorder()
	mustNew(t, Options{Keys: ring}).ServeHTTP(w, r)
	assert.Equal(t, 401, w.Code)
}

func TestHosts(t *testing.T) {
	ring, _, token := newRing(t)
	listed := Options{Hosts: []string{"MCP.example", "b.example:8443", "c.example:443", "bücher.example"}, PublicURL: "https://public.example"}
	open, keyed := mustNew(t, listed), mustNew(t, Options{Keys: ring})
	listed.Keys = ring
	both := mustNew(t, listed)
	for host, want := range map[string]int{
		"localhost": 200, "LOCALHOST.:1": 200, "127.0.0.2:80": 200, "[::1]:8080": 200, "mcp.example:99": 200, "b.example:8443": 200,
		"c.example": 200, "public.example": 200, "xn--bcher-kva.example": 200,
		"b.example": 403, "evil.example": 403, "localhost.evil.example": 403, "127.0.0.1.evil.example": 403, "0.0.0.0:8080": 403, "": 403,
	} {
		for _, line := range []string{"POST /mcp", "GET /health", "GET /mcp/setup.md"} {
			assert.Equal(t, want, ask(open, line, "Host", host, "X-Forwarded-Host", "localhost").Code, host)
		}
		assert.Equal(t, want, ask(both, "POST /mcp", "Host", host, "Authorization", "Bearer "+token).Code, host)
		assert.Equal(t, 200, ask(both, "GET /health", "Host", host).Code, host)
		assert.Equal(t, 200, ask(keyed, "POST /mcp", "Host", host, "Authorization", "Bearer "+token).Code, host)
	}
}

func TestOrigins(t *testing.T) {
	ring, _, token := newRing(t)
	for _, keys := range []*keyring.Ring{nil, ring} {
		h := mustNew(t, Options{Keys: keys, Origins: []string{"https://App.example:443/", "vscode-webview://abc"}, PublicURL: "https://public.example/x"})
		for _, origin := range []string{"https://app.example", "vscode-webview://abc", "https://public.example", "http://127.0.0.1:8080"} {
			w := ask(h, "POST /mcp", "Origin", origin, "Authorization", "Bearer "+token)
			assert.Equal(t, 200, w.Code, origin)
			assert.Equal(t, origin, w.Header().Get("Access-Control-Allow-Origin"))
			assert.Equal(t, 204, ask(h, "OPTIONS /mcp", "Origin", origin, "Access-Control-Request-Method", "POST").Code)
		}
		for _, origin := range []string{"https://evil.example", "null", "", "http://app.example", "https://app.example:444", "http://127.0.0.1:3000", "https://app.example@evil.example"} {
			for _, key := range []string{"", "Bearer " + token} {
				for _, line := range []string{"POST /mcp", "OPTIONS /mcp", "GET /health"} {
					w := ask(h, line, "Origin", origin, "Authorization", key)
					assert.Equal(t, 403, w.Code, origin)
					assert.Empty(t, w.Header().Get("Access-Control-Allow-Origin"))
				}
			}
		}
		assert.Equal(t, 403, ask(h, "POST /mcp", "Host", "rebound.example", "Origin", "http://rebound.example", "Authorization", "Bearer "+token).Code)
	}
}

func TestBadOptions(t *testing.T) {
	for want, all := range map[string][]Options{
		"server host 1":   {{Hosts: []string{"https://a.example"}}, {Hosts: []string{"*"}}, {Hosts: []string{""}}},
		"server origin 1": {{Origins: []string{"a.example"}}, {Origins: []string{"https://a.example/app"}}, {Origins: []string{"*"}}, {Origins: []string{"null"}}},
		"public URL":      {{PublicURL: "a.example"}, {PublicURL: "ftp://a.example"}, {PublicURL: "https://u:hunter2@a.example"}, {PublicURL: "https://a.example/?k=hunter2"}},
	} {
		for _, options := range all {
			_, err := New(options, echo)
			require.ErrorContains(t, err, want)
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestSetupPage(t *testing.T) {
	ring, _, _ := newRing(t)
	for public, want := range map[string]string{
		"":                                "http://127.0.0.1:8080/mcp",
		"https://Public.example:443/":     "https://public.example/mcp",
		"https://public.example/mcp":      "https://public.example/mcp",
		"https://mcp":                     "https://mcp/mcp",
		"http://[2001:db8::1]:81/browser": "http://[2001:db8::1]:81/browser/mcp",
	} {
		for _, keys := range []*keyring.Ring{nil, ring} {
			w := ask(mustNew(t, Options{Keys: keys, PublicURL: public}), "GET /mcp/setup.md")
			page := w.Body.String()
			assert.Contains(t, w.Header().Get("Content-Type"), "text/markdown")
			assert.Contains(t, page, "seawall '"+want+"'")
			assert.Equal(t, keys != nil, strings.Contains(page, "Bearer"))
			assert.True(t, json.Valid([]byte(regexp.MustCompile("```json\n(.*)").FindStringSubmatch(page)[1])))
		}
	}
	for _, host := range []string{"a';echo'", "$(echo)", "<b>", "a\n# Title"} {
		w := ask(mustNew(t, Options{Keys: ring}), "GET /mcp/setup.md", "Host", host)
		assert.Equal(t, 400, w.Code)
		assert.NotContains(t, w.Body.String(), host)
	}
}

func FuzzHostAndOrigin(f *testing.F) {
	f.Add("[::1]:80", "http://[::1]")
	f.Add("A.example.:1", "https://bücher.example/")
	f.Fuzz(func(t *testing.T, host, origin string) {
		a, ok := parseAuthority(host)
		assert.Regexp(t, `^[a-z0-9_.:\[\]-]*$`, a.String())
		if (site{}).trustsOrigin(origin, &http.Request{Host: host}) {
			o, _, _ := parseOrigin(origin)
			assert.True(t, ok && isLoopback(o.host))
		}
		if s, err := newSite(Options{PublicURL: origin}); err == nil {
			assert.False(t, strings.ContainsAny(s.publicURL, "'\"`$<\\ \n"))
		}
	})
}
