//go:build apps

package host

import (
	"fmt"
	"net/http"
	"testing"
)

// NodeRED starts the flow editor, with sign-in. Its flows are in the file flows.json.
func NodeRED(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "node-red")
	app.fromNPM("node-red@4.1.1")
	app.configure("settings.js", `
const administrator = { username: "{{user}}", permissions: "*" };
module.exports = {
  uiHost: "127.0.0.1",
  uiPort: {{port}},
  flowFile: "flows.json",
  adminAuth: {
    type: "credentials",
    users: async (name) => (name === administrator.username ? administrator : null),
    authenticate: async (name, password) => (name === administrator.username && password === "{{password}}" ? administrator : null),
  },
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] } },
};
`)
	app.serve("/", "node-red", "--userDir", app.Dir, "--no-telemetry")
	return app
}

// NodeREDAuth signs in to Node-RED's admin API, and returns the header for it.
func NodeREDAuth(app *App) string {
	app.t.Helper()
	grant := fmt.Sprintf(`{"client_id":"node-red-admin","grant_type":"password","scope":"*","username":%q,"password":%q}`, User, app.Password)
	return "Authorization: Bearer " + app.API(http.MethodPost, "/auth/token", grant).Get("access_token").Str
}
