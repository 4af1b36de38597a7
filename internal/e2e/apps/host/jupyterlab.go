//go:build apps

package host

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// JupyterLab starts the notebook server on the app's folder "files". It has no user name: app.Password is its token,
// which the API takes as "Authorization: token PASSWORD".
func JupyterLab(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "jupyterlab")
	app.fromConda("jupyterlab=4.6.4")
	require.NoError(t, os.Mkdir(app.File("files"), 0o700))
	app.configure(".jupyter/jupyter_lab_config.py", `
c.ServerApp.ip = "127.0.0.1"
c.ServerApp.port = {{port}}
c.ServerApp.port_retries = 0
c.ServerApp.root_dir = "{{dir}}/files"
c.ServerApp.allow_root = True
c.IdentityProvider.token = "{{password}}"
c.LabApp.open_browser = False
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabApp.extension_manager = "readonly"
`)
	app.serve("/api", "jupyter-lab")
	return app
}
