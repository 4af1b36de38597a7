//go:build apps

package host

import (
	"path/filepath"
	"testing"
)

// MeshCentral starts the remote management server, with no devices. Its records are the lines of meshcentral-data/meshcentral.db.
func MeshCentral(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "meshcentral")
	installed := app.fromNPM("meshcentral@1.1.55", "https-proxy-agent@7.0.6") // or it installs the second at its start
	app.configure("meshcentral-data/config.json", `{
  "settings": {
    "cert": "mesh.example.com", "WANonly": true, "port": {{port}}, "portBind": "127.0.0.1", "exactPorts": true, "tlsOffload": "127.0.0.1",
    "redirPort": 0, "mpsPort": 0, "selfUpdate": false, "noAgentUpdate": 1, "agentTimeStampServer": false, "autoBackup": false,
    "filesPath": "{{dir}}/files"
  },
  "domains": {"": {"allowedOrigin": true, "myServer": {"upgrade": false}}}
}`)
	command := []string{filepath.Join(installed, "node_modules/meshcentral"), "--datapath", app.File("meshcentral-data")}
	app.Run("node", append(command, "--createaccount", User, "--pass", app.Password)...)
	app.Run("node", append(command, "--adminaccount", User)...)
	app.serve("/health.ashx", "node", command...)
	return app
}
