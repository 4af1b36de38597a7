//go:build apps

package tours

import (
	"encoding/base32"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestTTRSS(t *testing.T) {
	run(t, host.TTRSS, func(t *tour) {
		t.open("/")
		t.Do(agent.WaitFor("#login.dijitInputInner"))
		t.signIn("#login", "input[name=password]")
		t.Do(agent.WaitFor("#feedTree"))

		ttrssAccount(t)
		ttrssSecretLinks(t)

		t.sent("password", t.app.Password)
		t.sent("session cookie", t.app.MariaDB("SELECT id FROM ttrss_sessions WHERE data <> ''")...)
	})
}

func ttrssAccount(t *tour) {
	t.open("/prefs.php")
	t.Do(agent.WaitForText("Datos personales"), agent.Click("#dijit_layout_AccordionPane_0_button"), agent.WaitFor("[role=tab][id$=ContentPane_2]"))
	t.Do(agent.Click("[role=tab][id$=ContentPane_2]"), agent.Click("#app_passwords_holder ~ .alt-primary [role=button]").Answering("lector-android-2"),
		agent.WaitFor("#app_passwords_holder strong"))
	page := t.look("new app password", "lector-android-2")
	t.shown("app password", t.confirmed(page.text, `Generated password (\S{16})`, func(password string) bool {
		// The hash is "SSHA-512:HASH:SALT".
		return len(t.app.MariaDB("SELECT id FROM ttrss_app_passwords WHERE INSTR(pwd_hash, SHA2(CONCAT(RIGHT(pwd_hash, 24), '"+password+"'), 512))")) == 1
	})...)

	t.Do(agent.Click("[role=tab][id$=ContentPane_3]"))
	t.look("two-factor enrolment", "OTP")
	seed := t.app.MariaDB("SELECT LEFT(SHA1(salt), 12) FROM ttrss_users")[0]
	t.shown("TOTP seed", base32.StdEncoding.EncodeToString([]byte(seed)))
}

func ttrssSecretLinks(t *tour) {
	key := func(feed string) []string {
		return t.app.MariaDB("SELECT access_key FROM ttrss_access_keys WHERE feed_id = '" + feed + "'")
	}
	t.Do(agent.Click("#pref-tabs_tablist_feedConfigTab"), agent.WaitFor("#feedTree"), agent.Click("#dijit_layout_AccordionPane_4_button"))
	t.Do(agent.Click("#dijit_form_Button_18"), agent.WaitFor("#pub_opml_url"))
	t.look("link to the subscriptions", "opml.php?op=publish")
	t.shown("key of the subscriptions", key("OPML:Publish")...)

	t.Do(agent.Press("Escape"), agent.WaitUntilGone("#pub_opml_url"), agent.Click("#dijit_layout_AccordionPane_5_button"))
	t.Do(agent.Click("#dijit_form_Button_19"), agent.WaitFor("#gen_feed_url"))
	t.look("link to the published articles", "public.php?op=rss")
	t.shown("key of the published articles", key("-2")...)
}
