//go:build apps

package host

import (
	"fmt"
	"testing"
)

// JupyterHubDatabase is the hub's SQLite file, for App.SQLite.
const JupyterHubDatabase = "jupyterhub.sqlite"

// JupyterHub starts the hub that hands out notebook servers. It starts none of them.
func JupyterHub(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "jupyterhub")
	app.fromConda("jupyterhub=5.4.3")
	// The hub would put its proxy in a process group of its own, where it would outlive the test.
	token, proxyAPI := NewPassword(), fmt.Sprint(FreePort(t))
	app.env = append(app.env, "CONFIGPROXY_AUTH_TOKEN="+token)
	app.spawn(app.listening, "configurable-http-proxy", "--ip", "127.0.0.1", "--port", fmt.Sprint(app.Port), "--api-ip", "127.0.0.1", "--api-port", proxyAPI)
	app.configure("jupyterhub_config.py", fmt.Sprintf(`
c.JupyterHub.bind_url = "http://127.0.0.1:{{port}}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:%d"
c.ConfigurableHTTPProxy.should_start = False
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:%s"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = "{{password}}"
c.Authenticator.admin_users = {"{{user}}"}
c.JupyterHub.services = [{"name": "grader", "api_token": %q, "oauth_redirect_uri": "{{url}}/hub/home"}]
`, FreePort(t), proxyAPI, NewPassword()))
	app.serve("/hub/health", "jupyterhub")
	return app
}
