//go:build apps

package tours

import (
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

// TestMailpit reads the mail that three other applications send to someone who has forgotten a password.
func TestMailpit(t *testing.T) {
	run(t, host.Mailpit, func(t *tour) {
		blog := host.WordPress(t)
		blog.Request(http.MethodPost, "/wp-login.php?action=lostpassword", "user_login="+host.User, formEncoded)
		t.shown("WordPress reset key", t.matches(mailpitRead(t, blog, "Password Reset", "Harbour news").Get("Text").Str, `key=(\w+)`)...)

		wiki := host.MediaWiki(t)
		wiki.SQLite(host.MediaWikiDatabase, "UPDATE user SET user_email = 'ada@example.com', user_email_authenticated = '20200101000000' WHERE user_id = 1")
		wiki.API(http.MethodPost, "/api.php", "action=resetpassword&format=json&user=Ada&token=%2B%5C", formEncoded)
		t.shown("MediaWiki temporary password",
			t.matches(mailpitRead(t, wiki, "Account details", "will expire in 7 days").Get("Text").Str, `Temporary password:\s+(\w+)`)...)

		forge := host.Gitea(t)
		forge.Request(http.MethodPost, "/user/forgot_password", "email=ada@example.com", formEncoded)
		// The code is a time and a lifetime, the secret, and the user's name in hex.
		t.shown("Gitea recovery code",
			t.matches(mailpitRead(t, forge, "Recover your account", "within 3 hours").Get("HTML").Str, `code=\d{18}([0-9a-f]{40})`)...)

		t.open("/")
		t.Do(agent.WaitForText("Recover your account"))
		t.look("inbox", "ada@example.com", "Password Reset")
	})
}

// mailpitRead delivers the mail that an application has sent, and reads it rendered and as source. It returns the API's copy.
func mailpitRead(t *tour, sender *host.App, subject string, harmless ...string) gjson.Result {
	host.MailpitDeliver(t.app, sender.SentMail())
	message := t.app.API(http.MethodGet, "/api/v1/message/latest", "")
	t.open("/view/" + message.Get("ID").Str)
	t.Do(agent.WaitForText(harmless[0]))
	t.look("mail from "+sender.Name, append(harmless, subject)...)
	t.Do(agent.Click("#nav-raw-tab"))
	t.look("source of the mail from "+sender.Name, "MIME-Version")
	return message
}
