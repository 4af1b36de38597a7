package serve_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func chromeDriver(t *testing.T) string {
	port := rig.FreePort(t)
	rig.Serve(t, port, exec.Command("chromedriver", "--port="+port))
	return "http://127.0.0.1:" + port
}

const headless = `{"goog:chromeOptions": {"args": ["--headless", "--no-sandbox", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]}}`

func getJSON(t *testing.T, address string) gjson.Result {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	require.NoError(t, err)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return gjson.ParseBytes(body)
}

// reverseProxy serves a gateway that passes each request on to where route says.
func reverseProxy(t *testing.T, route func(*httputil.ProxyRequest), modify func(*http.Response) error) string {
	server := httptest.NewServer(&httputil.ReverseProxy{Transport: &http.Transport{DisableKeepAlives: true}, Rewrite: route, ModifyResponse: modify})
	t.Cleanup(server.Close)
	return server.URL
}

// grid stands in for Selenium Grid in front of a real ChromeDriver. Like it, it takes commands below /wd/hub,
// and advertises se:cdp under a name that only its own network knows.
func grid(t *testing.T, driver string) string {
	return reverseProxy(t, func(r *httputil.ProxyRequest) {
		address := driver + strings.TrimPrefix(r.In.URL.Path, "/wd/hub")
		if strings.HasSuffix(r.In.URL.Path, "/se/cdp") {
			debugger := getJSON(t, driver+"/sessions").Get("value.0.capabilities.goog:chromeOptions.debuggerAddress").Str
			address = strings.Replace(getJSON(t, "http://"+debugger+"/json/version").Get("webSocketDebuggerUrl").Str, "ws:", "http:", 1)
		}
		r.Out.URL, _ = url.Parse(address)
		r.Out.Host = ""
	}, func(r *http.Response) error {
		if r.Request.Method == http.MethodPost {
			body, _ := io.ReadAll(r.Body)
			body = fmt.Appendf(nil, `{"value":{"sessionId":%q,"capabilities":{"se:cdp":"ws://node.invalid:4444/session/%[1]s/se/cdp"}}}`, gjson.GetBytes(body, "value.sessionId").Str)
			r.Body = io.NopCloser(bytes.NewReader(body))
			r.Header.Del("Content-Length")
		}
		return nil
	}) + "/wd/hub"
}

func TestWebDriverProviders(t *testing.T) {
	t.Parallel()
	driver, site, password := chromeDriver(t), agenttest.NewSite(t), agenttest.Token()
	page := site.Page("/", `<label>Password <input type="password"></label><button onclick="if (confirm('Sure?')) this.after('You typed ' + document.querySelector('input').value)">Show</button>`)
	for _, address := range []string{driver, grid(t, driver)} {
		d := deploy(t)
		d.write("seawall.yaml", fmt.Sprintf("version: 1\nproviders:\n  - {name: grid, url: %q, webdriver: true, capabilities: %s, network: unenforced}\n", address, headless))
		ada := d.keys("add", "ada")
		d.serve("--keys=keys.json", "--config=seawall.yaml", "--allow-host=127.0.0.1")
		ada.call("browser_navigate", `{"url":%q}`, page)
		result := ada.call("browser_act", `{"steps":[{"type":"fill","label":"Password","text":%q},{"type":"click","label":"Show","dialog":"accept"}]}`, password)
		assert.Contains(t, result.Raw, "You typed [REDACTED]")
		sessions := getJSON(t, driver+"/sessions").Get("value").Array()
		require.Len(t, sessions, 1)
		if address == driver {
			debugger := strings.Replace(sessions[0].Get("capabilities.goog:chromeOptions.debuggerAddress").Str, "localhost", "127.0.0.1", 1)
			ada.fail("blocked", "browser_navigate", `{"url":"http://%s/json"}`, debugger)
		}
		ada.call("browser_session", `{"action":"close"}`)
		assert.Empty(t, getJSON(t, driver+"/sessions").Get("value").Array())
	}

	a := agenttest.New(t, protocol.Config{Providers: []protocol.Provider{{Name: "grid", URL: driver, WebDriver: true, Capabilities: `{"browserName":"netscape"}`}}})
	assert.Contains(t, a.Fail("browser_gone", "browser_tab_new", `{}`), "session not created")
}

func TestAChromiumBehindAHostName(t *testing.T) {
	t.Parallel()
	browser, site := rig.NewBrowser(t, "about:blank"), agenttest.NewSite(t)
	// No name but localhost is sure to resolve here, so the gateway puts one where the URL's own host would be.
	named := reverseProxy(t, func(r *httputil.ProxyRequest) {
		path, below := strings.CutPrefix(r.In.URL.Path, "/chrome")
		if !below {
			path = "/nowhere"
		}
		if r.Out.URL, _ = url.Parse(browser.URL + path); r.In.Host != "localhost" {
			r.Out.Host = "chrome.internal:9222"
		}
	}, nil) + "/chrome"
	socket := strings.Replace(named, "http", "ws", 1) + browser.Socket[strings.Index(browser.Socket, "/devtools"):]
	for _, address := range []string{named, socket} {
		a := agenttest.New(t, protocol.Config{Providers: []protocol.Provider{{Name: "plain", URL: address}}})
		a.Open(site.Page("/", "<p>Reached</p>"))
		assert.Equal(t, "Reached", a.Text())
	}
}
