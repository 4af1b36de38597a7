//go:build apps

package host

import (
	"fmt"
	"path/filepath"
	"testing"
)

// RedmineDatabase is Redmine's SQLite file, for App.SQLite.
const RedmineDatabase = "redmine.sqlite3"

// Redmine starts the project tracker, in French, with its REST API on.
func Redmine(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "redmine")
	installed := app.fromDebian("redmine")
	app.needLibraries(installed, "redmine")
	NeedDebian(t, "ruby-sqlite3", "ruby-webrick")
	app.Run("cp", "--recursive", filepath.Join(installed, "usr/share/redmine"), "site")
	app.Run("rm", "site/instances", "site/Gemfile.lock", "site/config/database.yml")
	app.Write("site/Gemfile.local", "gem 'sqlite3'\ngem 'webrick'\n")
	app.Write("site/instances/default/config/secret_key.txt", NewPassword()+NewPassword())
	app.configure("site/instances/default/config/database.yml", "production: {adapter: sqlite3, timeout: 10000, database: {{dir}}/"+RedmineDatabase+"}\n")
	app.env = append(app.env, "RAILS_ENV=production", "RAILS_SERVE_STATIC_FILES=1")
	app.configure("setup.rb", `
ActiveRecord::MigrationContext.new(Rails.root.join("db/migrate"), ActiveRecord::SchemaMigration).migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Setting.default_language = "fr"
Setting.rest_api_enabled = "1"
Setting.autologin = "7"
Setting.notified_events = []
Redmine::DefaultData::Loader.load("fr")
User.find_by_login("admin").update!(login: "{{user}}", password: "{{password}}", must_change_passwd: false, language: "fr")
`)
	app.Run("ruby", "site/bin/rails", "runner", app.File("setup.rb"))
	app.serve("/login", "ruby", "-C", "site", "bin/rails", "server", "--using=webrick", "--binding=127.0.0.1", fmt.Sprintf("--port=%d", app.Port))
	return app
}
