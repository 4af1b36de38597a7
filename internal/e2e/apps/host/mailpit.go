//go:build apps

package host

import (
	"fmt"
	"testing"
)

const mailpitSocket = "smtp.sock"

// Mailpit starts the mail viewer, which has no sign-in. It passes no mail on.
func Mailpit(t testing.TB) *App {
	t.Helper()
	app := newApp(t, "mailpit")
	app.fromConda("mailpit=1.30.1")
	app.serve("/readyz", "mailpit", "--disable-version-check", "--smtp-disable-rdns", "--block-remote-css-and-fonts",
		"--database", app.File("mail.db"), "--listen", fmt.Sprintf("127.0.0.1:%d", app.Port), "--smtp", "unix:"+app.File(mailpitSocket)+":600")
	return app
}

// MailpitDeliver puts a message, with its headers, into the inbox.
func MailpitDeliver(app *App, message string) {
	app.t.Helper()
	app.RunWithInput(message, "mailpit", "sendmail", "--smtp-addr", "unix:"+app.File(mailpitSocket), "--from", "sender@example.com", User+"@example.com")
}
