//go:build apps

package jobs

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestWordPress(t *testing.T) {
	eachLevel(t, host.WordPress, form("/wp-login.php", "#user_login", "#user_pass", "#wpadminbar"), func(s site) {
		post := func(columns, where string) func() string {
			return func() string {
				return strings.Join(s.app.MariaDB("SELECT "+columns+" FROM wp_posts WHERE post_type = 'post' AND "+where), "\n")
			}
		}
		// The editor's welcome guide shows until it has been closed once.
		s.app.MariaDB(`INSERT INTO wp_usermeta (user_id, meta_key, meta_value) VALUES (1, 'wp_persisted_preferences', ` +
			`'a:2:{s:14:"core/edit-post";a:1:{s:12:"welcomeGuide";b:0;}s:9:"_modified";s:24:"2030-01-01T00:00:00.000Z";}')`)

		s.do("write and publish a post with blocks", func(j *job) {
			j.open("/wp-admin/post-new.php")
			title := j.input("title", "Spring tides", "Neap tides")
			j.Do(agent.Fill("label=Add title", title), agent.Press("Enter"),
				agent.Keys("High water comes early.\n## Times\n- Monday\nFriday"),
				agent.Click(".editor-post-publish-panel__toggle"), agent.Click(".editor-post-publish-button"), agent.WaitForText("is now live"))
			j.stored("publish", post("post_status", "post_title = '"+title+"'"))
			assert.Regexp(j, `(?s)wp:paragraph.*<p>High water comes early.</p>.*wp:heading.*>Times</h2>.*wp:list.*<li>Monday</li>.*<li>Friday</li>`,
				post("post_content", "post_title = '"+title+"'")())
		})

		s.do("change one word of a post", func(j *job) {
			before := post("post_content", "ID = 1")()
			j.open("/wp-admin/post.php?post=1&action=edit")
			j.Do(agent.WaitFor(".wp-block-paragraph"))
			word := j.input("word", "oldest", "best")
			j.Do(agent.Replace(j.find("This is your first post"), "first", word), agent.Click("label=Update"), agent.WaitForText("Post updated"))
			j.stored(strings.Replace(before, "first", word, 1), post("post_content", "ID = 1"))
		})

		s.do("retitle a post with a control that appears on hover", func(j *job) {
			j.open("/wp-admin/edit.php")
			title := j.input("title", "Ahoy world", "Land ahead")
			j.Do(agent.Click("#post-1 button.editinline"), agent.Fill("#edit-1 input[name=post_title]", title), agent.Click("#edit-1 button.save"))
			j.stored(title, post("post_title", "ID = 1"))
		})

		s.do("change the site's settings", func(j *job) {
			j.open("/wp-admin/options-general.php")
			tagline, town := j.input("tagline", "News from the quay", "All at sea"), j.input("town", "Oslo", "Lisbon")
			j.Do(agent.Fill("label=Tagline", tagline), agent.Select("label=Timezone", town), agent.Check("#users_can_register"),
				agent.Click("label=Save Changes"))
			j.stored(tagline+",Europe/"+town+",1", func() string {
				return strings.Join(j.app.MariaDB("SELECT option_value FROM wp_options "+
					"WHERE option_name IN ('blogdescription', 'timezone_string', 'users_can_register') ORDER BY option_name"), ",")
			})
		})
	})
}
