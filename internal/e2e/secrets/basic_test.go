package secrets_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func basic(name, value string, origins ...string) protocol.Secret {
	s := secret(name, protocol.SecretBasic, value, origins...)
	s.Username = "ada"
	return s
}

// challenge lets in the requests that accepts, and repeats their credentials as a careless site would.
func challenge(header string, accepts func(*http.Request) bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body := "<h1>Welcome</h1><p>" + strings.TrimPrefix(r.Header.Get("Authorization"), "Basic ")
		if !accepts(r) {
			w.Header().Set("WWW-Authenticate", header)
			w.Header().Set("Content-Type", "text/html")
			w.WriteHeader(http.StatusUnauthorized)
			body = "<h1>Who are you?</h1>"
		}
		agenttest.Page(body)(w, r)
	}
}

func askBasic(value string) http.HandlerFunc {
	return challenge(`Basic realm="wiki"`, func(r *http.Request) bool {
		user, got, _ := r.BasicAuth()
		return user == "ada" && got == value
	})
}

func askDigest(value string) http.HandlerFunc {
	hash := func(parts ...string) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, ":"))))
	}
	return challenge(`Digest realm="wiki", nonce="n1", qop="auth", algorithm=SHA-256`, func(r *http.Request) bool {
		got := map[string]string{}
		for _, pair := range regexp.MustCompile(`(\w+)="?([^",]*)`).FindAllStringSubmatch(r.Header.Get("Authorization"), -1) {
			got[pair[1]] = pair[2]
		}
		return got["response"] == hash(hash("ada", "wiki", value), "n1", got["nc"], got["cnonce"], "auth", hash(r.Method, got["uri"]))
	})
}

func signIns(site *agenttest.Site, path string) (count int) {
	for _, r := range site.Received(path) {
		if r.Header.Get("Authorization") != "" {
			count++
		}
	}
	return count
}

func TestHTTPSignIn(t *testing.T) {
	t.Parallel()
	sites := map[string]*agenttest.Site{}
	for _, name := range []string{"basic", "digest", "short", "wrong", "narrow", "ntlm", "unread", "stranger"} {
		sites[name] = agenttest.NewSite(t)
	}
	value, stranger := password(), sites["stranger"]
	unread := basic("unread", "", sites["unread"].URL)
	unread.Source = protocol.EnvSecret("SEAWALL_TEST_UNSET")
	a := agenttest.New(t, protocol.Config{Secrets: []protocol.Secret{
		basic("wiki", value, sites["basic"].URL, sites["digest"].URL, sites["wrong"].URL, sites["ntlm"].URL, sites["narrow"].URL+"/wiki"),
		basic("short", "x7k2q", sites["short"].URL), unread,
	}})
	a.Call("browser_network_start_capture", `{"include_response_bodies":true}`)
	open := func(url string) string {
		t.Helper()
		a.Open(url)
		return strings.Join(strings.Fields(a.Text()), " ")
	}
	redirect := func(site *agenttest.Site, to string) string {
		return site.Handle("/away", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to, http.StatusFound) })
	}

	assert.Equal(t, "Welcome [REDACTED]", open(redirect(stranger, sites["basic"].Handle("/", askBasic(value)))))
	assert.Equal(t, "Welcome [REDACTED]", open(sites["short"].Handle("/", askBasic("x7k2q"))))
	assert.Contains(t, open(sites["digest"].Handle("/", askDigest(value))), "Welcome")

	// No other origin gets an answer, however the browser comes to it.
	asks := stranger.Handle("/asks", askBasic(value))
	for _, url := range []string{
		asks, redirect(sites["basic"], asks), sites["basic"].Page("/embeds", `<img src=`+asks+`><iframe src=`+asks+`></iframe>`),
		strings.Replace(sites["basic"].Handle("/alias", askBasic(value)), sites["basic"].URL, sites["basic"].Other, 1),
		sites["narrow"].Handle("/admin", askBasic(value)),
		sites["ntlm"].Handle("/", challenge("NTLM", func(*http.Request) bool { return false })),
	} {
		assert.NotContains(t, open(url), "Welcome", url)
	}
	assert.NotEmpty(t, stranger.Received("/asks"))
	assert.Zero(t, signIns(stranger, "/asks")+signIns(sites["basic"], "/alias")+signIns(sites["narrow"], "/admin")+signIns(sites["ntlm"], "/"))
	assert.Contains(t, open(sites["narrow"].Handle("/wiki/start", askBasic(value))), "Welcome")

	assert.Contains(t, a.Open(sites["wrong"].Handle("/", askBasic("another"))).Raw, "refused the configured user name and password")
	assert.Equal(t, 1, signIns(sites["wrong"], "/"), "a wrong password is tried once")
	assert.Contains(t, a.Open(sites["unread"].Handle("/", askBasic(value))).Raw, "SEAWALL_TEST_UNSET is not set")

	a.Open(sites["basic"].Page("/form", `<input type=password aria-label=Field>`))
	assert.Equal(t, "blocked", fill(a, "Field", "wiki").Code())
	assert.Contains(t, a.Call("browser_network_get_har", `{"max_bytes":1000000}`).Raw, "Basic [REDACTED]")
	assertUntold(t, a.Heard(), value)
	for _, sent := range []string{value, "x7k2q"} {
		assert.NotContains(t, a.Heard(), base64.RawStdEncoding.EncodeToString([]byte("ada:"+sent)))
	}
}
