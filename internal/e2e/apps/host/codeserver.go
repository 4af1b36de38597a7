//go:build apps

package host

import "testing"

// CodeServer starts VS Code for the browser on the app's folder "project". It has no user name.
func CodeServer(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "code-server")
	app.fromConda("code-server=4.114.0")
	app.Write("project/README.md", "# Tides\n")
	app.configure(".config/code-server/config.yaml", "bind-addr: 127.0.0.1:{{port}}\nauth: password\npassword: {{password}}\n")
	app.Write(".local/share/code-server/User/settings.json", `{"workbench.startupEditor": "none", "extensions.autoCheckUpdates": false,
		"telemetry.telemetryLevel": "off", "chat.disableAIFeatures": true, "editor.minimap.enabled": false}`)
	app.serve("/healthz", "code-server", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--trusted-origins", "*", "project")
	return app
}
