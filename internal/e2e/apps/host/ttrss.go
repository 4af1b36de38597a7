//go:build apps

package host

import (
	"fmt"
	"path/filepath"
	"testing"
)

// TTRSS starts the feed reader Tiny Tiny RSS, with no feeds, in Spanish. App.MariaDB reads its tables.
func TTRSS(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "tt-rss")
	installed := app.fromDebian("tt-rss")
	app.needLibraries(installed, "tt-rss")
	NeedDebian(t, "php-mysql", "php-gd", "phpqrcode")
	app.Run("cp", "--recursive", filepath.Join(installed, "usr/share/tt-rss/www"), "site")
	app.Run("rm", "site/config.php", "site/feed-icons")
	app.Run("cp", filepath.Join(installed, "etc/tt-rss/config.php"), "site")
	app.Run("mkdir", "-p", "site/feed-icons", "cache/images", "cache/upload", "cache/export", "cache/feeds")
	app.patch("site/config.php", "include_once('/etc/tt-rss/database.php');",
		"[$dbtype, $dbserver, $dbport, $dbuser, $dbname, $dbpass] = ['mysql', 'localhost;unix_socket="+app.File(mariaDBSocket)+"', '', 'root', 'app', ''];")
	app.patch("site/config.php", "%SELF_URL_PATH", app.URL+"/")
	app.patch("site/config.php", "/var/lib/tt-rss", app.Dir)
	app.patch("site/config.php", "/var/cache/tt-rss", app.File("cache"))
	app.patch("site/config.php", "'CHECK_FOR_UPDATES', true", "'CHECK_FOR_UPDATES', false")
	app.startMariaDB()
	app.MariaDB("SOURCE " + filepath.Join(installed, "usr/share/tt-rss/schema/ttrss_schema_mysql.sql"))
	app.MariaDB(fmt.Sprintf(`UPDATE ttrss_users SET login = '%s', salt = SHA2(RAND(), 256), pwd_hash = CONCAT('MODE2:', SHA2(CONCAT(salt, '%s'), 256));
		UPDATE ttrss_prefs SET def_value = 'es_ES' WHERE pref_name = 'USER_LANGUAGE'; DELETE FROM ttrss_feeds`, User, app.Password))
	app.dropRoot() // it refuses to run as root
	app.servePHP(app.File("site"), "/index.php")
	return app
}
