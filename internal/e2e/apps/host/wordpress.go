//go:build apps

package host

import (
	"path/filepath"
	"testing"
)

// WordPress starts a new blog in the app's folder "site". App.MariaDB reads its tables.
func WordPress(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "wordpress")
	NeedDebian(t, "php-cli", "php-mysql", "php-getid3", "libjs-underscore", "libjs-cropper")
	installed := app.fromDebian("wordpress", "wordpress-theme-twentytwentythree")
	app.Run("cp", "--recursive", "--dereference", filepath.Join(installed, "usr/share/wordpress"), "site")
	app.startMariaDB()
	app.configure("site/wp-config.php", `<?php
const DB_HOST = 'localhost:{{dir}}/`+mariaDBSocket+`';
const DB_NAME = 'app';
const DB_USER = 'root';
const DB_PASSWORD = '';
const WP_HOME = '{{url}}';
const WP_SITEURL = '{{url}}';
const WP_ENVIRONMENT_TYPE = 'local'; // allows application passwords without HTTPS
const WP_HTTP_BLOCK_EXTERNAL = true;
const AUTOMATIC_UPDATER_DISABLED = true;
const DISABLE_WP_CRON = true;
$table_prefix = 'wp_';
require_once ABSPATH . 'wp-settings.php';
`)
	// A plugin in this folder is always on.
	app.Write("site/wp-content/mu-plugins/offline.php", `<?php
add_filter('pre_http_request', fn() => new WP_Error('offline', 'This site makes no requests.'));
add_filter('pre_option_show_avatars', '__return_zero');
`)
	app.configure("install.php", `<?php
const WP_INSTALLING = true;
require 'site/wp-load.php';
require 'site/wp-admin/includes/upgrade.php';
wp_install('Harbour news', '{{user}}', 'ada@example.com', false, '', '{{password}}');
`)
	app.Run("php", "-d", quietPHP, "install.php")
	app.servePHP(app.File("site"), "/wp-login.php")
	return app
}
