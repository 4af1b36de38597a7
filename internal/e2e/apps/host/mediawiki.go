//go:build apps

package host

import (
	"path/filepath"
	"testing"
)

// MediaWikiDatabase is the wiki's SQLite file, for App.SQLite.
const MediaWikiDatabase = "data/wiki.sqlite"

// MediaWiki starts a new wiki, with both editors and two-factor sign-in. The app's folder "site" is a link to its code.
func MediaWiki(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "mediawiki")
	NeedDebian(t, "php-cli", "php-sqlite3", "php-intl", "php-mbstring", "php-xml", "php-gd")
	code := filepath.Join(app.fromDebian("mediawiki", "mediawiki-classes"), "usr/share/mediawiki")
	app.Run("ln", "--symbolic", code, "site")
	app.env = append(app.env, "MW_INSTALL_PATH="+code, "MW_CONFIG_FILE="+app.File("LocalSettings.php"))
	mediaWikiScript(app, "", "install.php", "--confpath", app.Dir, "--server", app.URL, "--scriptpath", "",
		"--dbtype", "sqlite", "--dbname", "wiki", "--dbpath", app.File("data"),
		"--skins", "Vector", "--extensions", "OATHAuth,VisualEditor,WikiEditor", "--pass", app.Password, "Harbour wiki", User)
	app.Write("LocalSettings.php", app.Read("LocalSettings.php")+`
$wgPingback = false;
$wgUseInstantCommons = false;
$wgPasswordSender = 'wiki@example.com';
$wgJobRunRate = 0;
$wgCacheDirectory = __DIR__ . '/cache';
`)
	app.servePHP(code, "/api.php")
	return app
}

// MediaWikiEdit makes or replaces a page of the wiki.
func MediaWikiEdit(app *App, title, wikitext string) {
	app.t.Helper()
	mediaWikiScript(app, wikitext, "edit.php", "--user", User, title)
}

// MediaWikiText returns the wikitext of a page.
func MediaWikiText(app *App, title string) string {
	app.t.Helper()
	return mediaWikiScript(app, "", "getText.php", title)
}

func mediaWikiScript(app *App, input, script string, args ...string) string {
	app.t.Helper()
	return app.RunWithInput(input, "php", append([]string{"-d", quietPHP, app.File("site/maintenance/" + script)}, args...)...)
}
