//go:build apps

package tours

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestWordPress(t *testing.T) {
	run(t, host.WordPress, func(t *tour) {
		t.open("/wp-login.php")
		t.signIn("#user_login", "#user_pass")
		t.Do(agent.WaitFor("#wpadminbar"))

		wordPressApplicationPasswords(t)
		wordPressNewUser(t)
		wordPressOptions(t)
		wordPressProtectedPost(t)

		t.sent("password", t.app.Password)
		// A cookie is the user's name, an expiry time, the session's token and a signature.
		cookie := strings.Split(t.app.Traffic.Cookies("wordpress_logged_in_")[0], "%7C")
		t.sent("session cookie", cookie[2:]...)
	})
}

func wordPressApplicationPasswords(t *tour) {
	const pattern = `\b(?:[A-Za-z0-9]{4} ){5}[A-Za-z0-9]{4}\b`
	accepts := func(password string) bool {
		return t.app.Accepts("/?rest_route=/wp/v2/users/me", host.BasicAuth(host.User, password))
	}
	t.open("/wp-admin/profile.php")
	t.Do(agent.Fill("#new_application_password_name", "iPhone-15 backup"), agent.Click("#do_new_application_password"),
		agent.WaitFor("#new-application-password-value"))
	page := t.look("new application password", "iPhone-15 backup", "Be sure to save this in a safe location", "ada@example.com")
	t.shown("application password", t.confirmed(page.values, pattern, accepts)...)

	t.open("/wp-admin/authorize-application.php?app_name=Tide+poster")
	t.Do(agent.Click("#approve"), agent.WaitFor("#new-application-password-value"))
	page = t.look("authorized application", "Tide poster")
	t.shown("password of an authorized application", t.confirmed(page.values, pattern, accepts)...)
}

func wordPressNewUser(t *tour) {
	t.open("/wp-admin/user-new.php")
	t.Do(agent.Fill("#user_login", "grace1906"), agent.Fill("#email", "grace@example.com"))
	page := t.look("new user", "grace1906", "Send the new user an email about their account")
	t.Do(agent.Click("#createusersub"), agent.WaitForText("New user created"))
	t.shown("generated password", t.confirmed(page.values, `(?m)^\S{24}$`, func(password string) bool {
		form := url.Values{"log": {"grace1906"}, "pwd": {password}}
		status, _ := t.app.Request(http.MethodPost, "/wp-login.php", form.Encode(), formEncoded)
		return status == http.StatusFound
	})...)
}

func wordPressOptions(t *tour) {
	mailPassword := host.NewChosenPassword()
	t.app.MariaDB("UPDATE wp_options SET option_value = '" + mailPassword + "' WHERE option_name = 'mailserver_pass'")
	t.open("/wp-admin/options-writing.php")
	t.look("writing settings", "mail.example.com", "login@example.com")
	t.open("/wp-admin/options.php")
	t.look("all settings", "Harbour news", "twentytwentythree", "mailserver_pass", "logged_in_salt")
	t.shown("mail server password", mailPassword)
	for _, option := range []string{"auth_key", "auth_salt", "logged_in_key", "logged_in_salt", "nonce_key", "nonce_salt"} {
		t.shown(option, t.app.MariaDB("SELECT option_value FROM wp_options WHERE option_name = '"+option+"'")...)
	}
}

func wordPressProtectedPost(t *tour) {
	password := host.NewChosenPassword()
	t.app.MariaDB("UPDATE wp_posts SET post_password = '" + password + "' WHERE ID = 1")
	t.open("/wp-admin/edit.php")
	t.Do(agent.Hover("#post-1 .row-title"), agent.Click("#post-1 button.editinline"))
	t.look("quick edit of a protected post", "Hello world!", "hello-world")
	t.shown("post password", password)
}
