//go:build apps

package jobs

import (
	"strings"
	"testing"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

func TestMediaWiki(t *testing.T) {
	const ferries = "The ferries leave daily.\n{| class=\"wikitable\"\n!Pier\n!Fare\n|-\n|Lighthouse\n|7.00\n|-\n|Old town\n|4.20\n|}"
	eachLevel(t, host.MediaWiki, form("/index.php?title=Special:UserLogin", "#wpName1", "#wpPassword1", "#pt-logout"), func(s site) {
		text := func(title string) func() string { return func() string { return host.MediaWikiText(s.app, title) } }

		s.do("edit one table cell in the visual editor", func(j *job) {
			host.MediaWikiEdit(j.app, "Ferries", ferries)
			j.open("/index.php?title=Ferries&veaction=edit&vehidebetadialog=1")
			j.Do(agent.WaitFor(".ve-ce-tableNode"))
			fare := j.input("fare", "7.50", "8.25")
			j.Do(agent.Fill(j.find(`7\.00`), fare), agent.Click(".ve-ui-toolbar-saveButton"),
				agent.Fill(".ve-ui-mwSaveDialog-summary textarea", "New fare"), agent.Click("label=Save changes"))
			j.stored(strings.Replace(ferries, "7.00", fare, 1), text("Ferries"))
		})

		s.do("change one line of wikitext", func(j *job) {
			host.MediaWikiEdit(j.app, "Timetable", ferries)
			j.open("/index.php?title=Timetable&action=edit&vehidebetadialog=1")
			when := j.input("when", "on weekdays", "at dawn")
			j.Do(agent.Replace("#wpTextbox1", "daily", when), agent.Fill("#wpSummary", "No weekends"), agent.Click("#wpSave"))
			j.stored(strings.Replace(ferries, "daily", when, 1), text("Timetable"))
		})

		s.do("find a page by search suggestions and watch it", func(j *job) {
			host.MediaWikiEdit(j.app, "Lighthouse keepers", "They keep the light.")
			host.MediaWikiEdit(j.app, "Lightship crews", "They keep afloat.")
			j.open("/index.php?title=Main_Page")
			start := j.input("start", "Lighth", "Lights")
			j.Do(agent.Keys(start).At("#searchInput"), agent.Click(".suggestions-result"), agent.Click("#ca-watch a"))
			j.stored(map[string]string{"Lighth": "Lighthouse_keepers", "Lights": "Lightship_crews"}[start], func() string {
				return strings.Join(j.app.SQLite(host.MediaWikiDatabase, "SELECT wl_title FROM watchlist WHERE wl_namespace = 0 AND wl_title LIKE 'Light%'"), ",")
			})
		})
	})
}
