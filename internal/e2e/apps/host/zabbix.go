//go:build apps

package host

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Zabbix starts the monitoring system's web interface, without the server that does the monitoring. App.MariaDB reads its tables.
func Zabbix(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "zabbix")
	installed := app.fromDebian("zabbix-frontend-php", "zabbix-server-mysql")
	app.needLibraries(installed, "zabbix-frontend-php")
	NeedDebian(t, "php-cli", "php-mysql")
	app.Run("cp", "--recursive", filepath.Join(installed, "usr/share/zabbix"), "site")
	app.patch("site/include/classes/core/CConfigFile.php", "/etc/zabbix", app.Dir)
	app.startMariaDB()
	app.MariaDB("ALTER DATABASE app CHARACTER SET utf8mb4 COLLATE utf8mb4_bin")
	sql := filepath.Join(installed, "usr/share/zabbix-server-mysql")
	// The rest of the data is templates for hosts, which take minutes to load.
	basics, _, _ := strings.Cut(app.Run("zcat", sql+"/schema.sql.gz", sql+"/data.sql.gz"), "INSERT INTO `hosts`")
	app.MariaDB(basics + "COMMIT")
	hash := app.Run("php", "-r", "echo password_hash($argv[1], PASSWORD_BCRYPT);", app.Password)
	app.MariaDB(fmt.Sprintf("UPDATE users SET username = '%s', passwd = '%s', url = 'zabbix.php?action=host.list' WHERE userid = 1", User, hash))
	app.configure("zabbix.conf.php", `<?php
$DB = ['TYPE' => 'MYSQL', 'SERVER' => 'localhost', 'PORT' => '0', 'DATABASE' => 'app', 'USER' => 'root', 'PASSWORD' => ''];
ini_set('mysqli.default_socket', '{{dir}}/`+mariaDBSocket+`');
$ZBX_SERVER = '127.0.0.1';
$ZBX_SERVER_PORT = '{{port}}';
`)
	app.servePHP(app.File("site"), "/index.php")
	return app
}

// ZabbixAPI signs in to Zabbix's API, and returns a function that calls a method with parameters in JSON.
func ZabbixAPI(app *App) func(method, parameters string) gjson.Result {
	auth := "null"
	call := func(method, parameters string) gjson.Result {
		app.t.Helper()
		answer := app.API(http.MethodPost, "/api_jsonrpc.php", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"auth":%s,"method":%q,"params":%s}`, auth, method, parameters))
		require.True(app.t, answer.Get("result").Exists(), answer.Raw)
		return answer.Get("result")
	}
	auth = call("user.login", fmt.Sprintf(`{"username":%q,"password":%q}`, User, app.Password)).Raw
	return call
}
