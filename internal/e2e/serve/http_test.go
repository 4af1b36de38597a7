package serve_test

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestKeys(t *testing.T) {
	t.Parallel()
	d, site, password := deploy(t), agenttest.NewSite(t), agenttest.Token()
	d.write("pw", password)
	d.write("seawall.yaml", "version: 1\nsecrets:\n  shop: {file: pw, origins: ["+site.URL+"]}\n")
	ada, bob, reader := d.keys("add", "ada", "--secret=shop"), d.keys("add", "bob"), d.keys("add", "reader", "--read-only")
	d.serve("--keys=keys.json", "--config=seawall.yaml", "--audit-log=audit.jsonl", "--allow-host="+rig.Host(site.URL))
	page := site.Page("/", `<input type=password aria-label=Password><p>Welcome, `+password)

	shown := ada.call("browser_navigate", `{"url":%q}`, page)
	id, field := shown.Get("session_id").Str, shown.Get("tree.0.ref").Str
	t.Run("every result names its session", func(t *testing.T) {
		for _, result := range []agenttest.Result{
			shown, ada.call("browser_screenshot_full", `{}`), ada.call("browser_list_secrets", `{}`), ada.call("browser_session", `{"action":"status"}`),
			ada.fail("no_such_tab", "browser_tab_select", `{"tab_id":"t9"}`), ada.fail("blocked", "browser_navigate", `{"url":%q}`, site.Other),
			ada.fail("invalid_arguments", "browser_click", `{}`),
		} {
			assert.Equal(t, id, result.Get("session_id").Str, result.Raw)
			assert.InDelta(t, 300, result.Get("idle_seconds_left").Int(), 30, result.Raw)
		}
	})
	t.Run("a key has only its own sessions and grants", func(t *testing.T) {
		bob.fail("no_such_session", "browser_tab_list", `{"session_id":%q}`, id)
		bob.fail("no_such_session", "browser_session", `{"action":"close","session_id":%q}`, id)
		assert.Equal(t, "[]", bob.call("browser_session", `{"action":"list"}`).Get("sessions").Raw)
		bob.fail("blocked", "browser_session", `{"action":"open","profile":"work"}`)
		assert.InDelta(t, 1800, bob.open(`,"idle_minutes":30`).Get("idle_seconds_left").Int(), 30)
		assert.Equal(t, "[]", bob.call("browser_list_secrets", `{}`).Get("secrets").Raw)
		own := bob.call("browser_navigate", `{"url":%q}`, page).Get("tree.0.ref").Str
		assert.Equal(t, bob.fail("blocked", "browser_fill_secret", `{"ref":%q,"name":"shop"}`, own).Get("error").Raw,
			bob.fail("blocked", "browser_fill_secret", `{"ref":%q,"name":"none"}`, own).Get("error").Raw)
		assert.Equal(t, "blocked", bob.try("browser_act", `{"steps":[{"type":"fill_secret","ref":%q,"name":"shop"}]}`, own).Get("steps.0.error.code").Str)
		ada.call("browser_fill_secret", `{"ref":%q,"name":"shop"}`, field)
	})
	t.Run("a read-only key does not act", func(t *testing.T) {
		_, listed, err := reader.send(listTools)
		require.NoError(t, err)
		for _, tool := range []string{"browser_click", "browser_type", "browser_select", "browser_act", "browser_fill_secret", "browser_storage_clear"} {
			assert.NotContains(t, gjson.Get(listed, "result.tools.#.name").Raw, tool)
			assert.Contains(t, reader.fail("transport", tool, `{}`).Raw, "unknown tool")
		}
		reader.call("browser_navigate", `{"url":%q}`, page)
		assert.Contains(t, reader.call("browser_page_content", `{"format":"text"}`).Get("content").Str, "Welcome, [REDACTED]")
	})
	t.Run("refusals", func(t *testing.T) {
		for _, key := range []string{"", "wrong", ada.key[:len(ada.key)-1]} {
			assert.Equal(t, http.StatusUnauthorized, (&client{d: d, key: key}).status(listTools))
			assert.Equal(t, http.StatusForbidden, (&client{d: d, key: key}).status(listTools, "Origin", site.URL))
		}
		assert.Equal(t, http.StatusForbidden, ada.status(listTools, "Origin", site.URL))
		assert.Equal(t, http.StatusRequestEntityTooLarge, ada.status(listTools+strings.Repeat(" ", 4<<20)))
		assert.Equal(t, http.StatusOK, ada.status(listTools+strings.Repeat(" ", 4<<20-len(listTools))))
		assert.Equal(t, http.StatusBadRequest, ada.status(`{"jsonrpc":`))
	})
	t.Run("keys change without a restart", func(t *testing.T) {
		left := make(chan struct{})
		site.Handle("/hold", func(_ http.ResponseWriter, r *http.Request) {
			<-r.Context().Done()
			close(left)
		})
		held := make(chan agenttest.Result)
		go func() { held <- bob.try("browser_navigate", `{"url":%q}`, site.URL+"/hold") }()
		rig.Eventually(t, "the call is in flight", func() bool { return len(site.Received("/hold")) > 0 })
		d.keys("revoke", "bob")
		assert.Equal(t, "cancelled", (<-held).Code())
		<-left
		assert.Equal(t, http.StatusUnauthorized, bob.status(listTools))
		again := d.keys("add", "bob")
		assert.Equal(t, "[]", again.call("browser_session", `{"action":"list"}`).Get("sessions").Raw)
		assert.Equal(t, id, ada.call("browser_tab_list", `{}`).Get("session_id").Str)
	})

	require.NoError(t, d.stop())
	require.NoError(t, d.command("audit", "verify", "audit.jsonl").Run())
	assert.Equal(t, `["ada"]`, gjson.Get(d.read("audit.jsonl"), `..#(secrets.0=="shop")#.key`).Raw)
	for _, untold := range []string{password, ada.key, bob.key} {
		assert.NotContains(t, d.said()+d.read("audit.jsonl")+d.read("keys.json")+ada.heard.String()+bob.heard.String()+reader.heard.String(), untold)
	}
}

func TestWhatAServedBrowserCannotReach(t *testing.T) {
	t.Parallel()
	site, unlisted := agenttest.NewSite(t), rig.NewTripwire(t)
	site.Handle("/redirect", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.RawQuery, http.StatusFound) })

	// Mounted as an embedder would, with every loopback address listed.
	server := agenttest.New(t, protocol.Config{AllowHosts: []string{"127.0.0.0/8", "localhost"}}).Server
	handler, err := server.Handler(protocol.HTTPOptions{})
	require.NoError(t, err)
	mounted := httptest.NewServer(handler)
	defer mounted.Close()
	c := &client{d: deploy(t)}
	c.d.url = mounted.URL
	for _, own := range []string{mounted.URL, strings.Replace(mounted.URL, "127.0.0.1", "localhost", 1), site.URL + "/redirect?" + mounted.URL} {
		assert.Contains(t, c.fail("blocked", "browser_navigate", `{"url":%q}`, own+"/health").Raw, "own address")
	}
	assert.Equal(t, http.StatusForbidden, c.status(listTools, "Host", "rebound.example"))

	for _, flags := range [][]string{nil, {"--allow-host=*"}} {
		c = &client{d: deploy(t)}
		c.d.serve(flags...)
		for _, host := range []string{unlisted.TCP, strings.Replace(unlisted.TCP, "127.0.0.1", "localhost", 1)} {
			assert.Contains(t, c.fail("blocked", "browser_navigate", `{"url":"http://%s"}`, host).Raw, "loopback or private")
		}
	}
	assert.Zero(t, unlisted.Connections.Load())
}

func TestTLSAndTheOpenRoutes(t *testing.T) {
	t.Parallel()
	d, donor := deploy(t), httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	defer donor.Close()
	private, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	d.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})))
	d.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw})))
	d.http = donor.Client()
	ada := d.keys("add", "ada")
	d.serve("--keys=keys.json", "--tls-cert=cert.pem", "--tls-key=key.pem", "--public-url=https://mcp.example.com/team")
	require.True(t, strings.HasPrefix(d.url, "https://"))
	ada.call("browser_list_secrets", `{}`)
	for path, want := range map[string]string{"/health": `"ok"`, "/mcp/setup.md": "https://mcp.example.com/team/mcp"} {
		response, err := d.http.Get(d.url + path)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Contains(t, string(body), want)
	}
}

func TestSIGTERMFinishesTheCallInFlight(t *testing.T) {
	t.Parallel()
	d, site, release := deploy(t), agenttest.NewSite(t), make(chan struct{})
	slow := site.Handle("/slow", func(w http.ResponseWriter, r *http.Request) {
		<-release
		agenttest.Page("<h1>Arrived</h1>")(w, r)
	})
	d.serve("--allow-host="+rig.Host(site.URL), "--audit-log=audit.jsonl")
	answer := make(chan agenttest.Result)
	go func() { answer <- (&client{d: d}).try("browser_navigate", `{"url":%q}`, slow) }()
	rig.Eventually(t, "the call is in flight", func() bool { return len(site.Received("/slow")) > 0 })
	require.NoError(t, d.cmd.Process.Signal(syscall.SIGTERM))
	rig.Eventually(t, "no new connection is taken", func() bool {
		conn, err := net.Dial("tcp", rig.Host(d.url))
		return err != nil || conn.Close() != nil
	})
	close(release)
	assert.Equal(t, "Arrived", (<-answer).Get("tree.0.name").Str)
	require.NoError(t, d.wait())
	assert.Equal(t, "ok", gjson.Get(d.read("audit.jsonl"), "outcome").Str)
}
