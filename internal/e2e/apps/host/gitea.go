//go:build apps

package host

import "testing"

// GiteaDatabase is Gitea's SQLite file, for App.SQLite.
const GiteaDatabase = "gitea.db"

// Gitea starts the Git forge. Its API takes BasicAuth(User, app.Password).
func Gitea(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "gitea")
	app.fromConda("gitea=1.25.5")
	app.env = append(app.env, "GITEA_WORK_DIR="+app.Dir)
	app.configure("custom/conf/app.ini", `
; Tests in a container run as root.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true

[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {{port}}
ROOT_URL = {{url}}/
LOCAL_ROOT_URL = http://127.0.0.1:{{port}}/
OFFLINE_MODE = true
DISABLE_SSH = true

[database]
DB_TYPE = sqlite3
PATH = {{dir}}/`+GiteaDatabase+`

[security]
INSTALL_LOCK = true

[mailer]
ENABLED = true
PROTOCOL = sendmail
FROM = forge@example.com
SENDMAIL_PATH = `+app.sendmail()+`

[cron.update_checker]
ENABLED = false

[webhook]
ALLOWED_HOST_LIST = loopback
`)
	app.Run("gitea", "migrate")
	app.Run("gitea", "admin", "user", "create", "--admin", "--must-change-password=false",
		"--username", User, "--password", app.Password, "--email", User+"@example.com")
	app.serve("/api/healthz", "gitea", "web")
	return app
}
