//go:build apps

package host

import "os/user"

// mariaDBSocket is where the app's own MariaDB listens, in the app's folder.
const mariaDBSocket = "mariadb.sock"

// startMariaDB starts a private server with no network, in which root has no password, and makes the database "app".
func (a *App) startMariaDB() {
	a.t.Helper()
	NeedDebian(a.t, "mariadb-server-core", "mariadb-client-core")
	self, err := user.Current()
	if err != nil {
		a.t.Fatal(err)
	}
	options := []string{"--no-defaults", "--user=" + self.Username, "--datadir=" + a.File("mariadb"), "--innodb-log-file-size=8M"}
	a.Run("mariadb-install-db", append(options, "--skip-test-db", "--auth-root-authentication-method=normal")...)
	a.spawn(func() bool {
		return a.command("mariadb", a.mariaDBClient("--execute=CREATE DATABASE app")...).Run() == nil
	}, "/usr/sbin/mariadbd", append(options, "--skip-networking", "--socket="+a.File(mariaDBSocket))...)
}

func (a *App) mariaDBClient(args ...string) []string {
	return append([]string{"--no-defaults", "--user=root", "--socket=" + a.File(mariaDBSocket)}, args...)
}

// MariaDB runs a query on the app's database, and returns a line for each row, with tabs between columns.
func (a *App) MariaDB(query string) []string {
	a.t.Helper()
	return lines(a.RunWithInput(query, "mariadb", a.mariaDBClient("--batch", "--raw", "--skip-column-names", "--database=app")...))
}
