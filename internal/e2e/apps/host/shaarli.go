//go:build apps

package host

import (
	"net/http"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Shaarli starts the bookmark manager, in Japanese. Its settings are in data/config.json.php.
func Shaarli(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "shaarli")
	installed := app.fromDebian("shaarli")
	app.needLibraries(installed, "shaarli")
	app.Run("cp", "--recursive", filepath.Join(installed, "usr/share/shaarli"), "site")
	app.Run("mkdir", "data", "tmp", "cache", "pagecache")
	app.patch("site/index.php", "/usr/share/shaarli", app.File("site"))
	app.patch("site/init.php", "/usr/share/shaarli", app.File("site"))
	app.patch("site/application/config/ConfigManager.php", "/var/lib/shaarli", app.Dir)
	app.patch("site/application/config/ConfigManager.php", "/var/cache/shaarli", app.Dir)
	app.patch("site/application/config/ConfigManager.php", "Thumbnailer::MODE_ALL", "Thumbnailer::MODE_NONE")
	app.servePHP(app.File("site"), "/install")
	form := url.Values{"setlogin": {User}, "setpassword": {app.Password}, "title": {"Harbour links"}, "language": {"jp"}, "enableApi": {"on"}}
	status, answer := app.Request(http.MethodPost, "/install", form.Encode(), "Content-Type: application/x-www-form-urlencoded")
	require.Equal(t, http.StatusFound, status, answer)
	return app
}
