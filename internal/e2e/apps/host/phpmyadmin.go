//go:build apps

package host

import (
	"fmt"
	"path/filepath"
	"testing"
)

// PHPMyAdmin starts the database console on a MariaDB of its own, which App.MariaDB reaches too.
func PHPMyAdmin(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "phpmyadmin")
	installed := app.fromDebian("phpmyadmin")
	app.needLibraries(installed, "phpmyadmin")
	app.Run("cp", "--recursive", filepath.Join(installed, "usr/share/phpmyadmin"), "site")
	app.patch("site/libraries/vendor_config.php", "/etc/phpmyadmin", app.Dir)
	app.startMariaDB()
	app.MariaDB(fmt.Sprintf("GRANT ALL ON *.* TO %s@localhost IDENTIFIED BY '%s' WITH GRANT OPTION", User, app.Password))
	app.configure("config.inc.php", `<?php
$cfg['Servers'][1] = ['host' => 'localhost', 'socket' => '{{dir}}/`+mariaDBSocket+`'];
$cfg['blowfish_secret'] = '`+(NewPassword() + NewPassword())[:32]+`';
$cfg['TempDir'] = '{{dir}}/tmp';
$cfg['VersionCheck'] = false;
$cfg['SendErrorReports'] = 'never';
`)
	app.servePHP(app.File("site"), "/index.php")
	return app
}
