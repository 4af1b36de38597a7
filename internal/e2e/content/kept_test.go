package content_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

// A large page is read once and then kept. Each of these changes it in a way that only one sign gives away.
func TestAKeptPageIsNeverOutdated(t *testing.T) {
	t.Parallel()
	a, site, secret := agenttest.New(t, protocol.Config{UnsafeEvaluate: true}), agenttest.NewSite(t), agenttest.Token()
	site.Handle("/sign-in", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: secret, HttpOnly: true})
	})
	a.Open(site.Page("/", `<style id="sheet">.late { display: none }</style><button id="first">First</button><button class="late">Late</button>
		<input id="box" type="checkbox" aria-label="Box"><input id="field" aria-label="Field"><div id="card">Card</div><div id="host"></div><p>Parcel `+secret+` is here</p>`+
		strings.Repeat("<p>Row <b>of</b> text</p>", 1000)))
	snapshot := func() string {
		return a.Call("browser_accessibility_snapshot", `{"include_text":true,"format":"text","max_bytes":1500}`).Raw
	}
	for _, change := range []struct{ script, shows string }{
		{`first.ariaLabel = "Renamed"`, "Renamed"},
		{`sheet.sheet.deleteRule(0)`, "Late"},
		{`box.checked = true`, " checked"},
		{`field.value = "Typed"`, "Typed"},
		{`card.onclick = () => {}`, "clickable"},
		{`history.pushState(0, "", "/moved")`, "/moved"},
		{`await fetch("/sign-in")`, "Parcel [REDACTED] is here"},
		{`host.attachShadow({mode: "open"}).innerHTML = "<button>Shadow</button>"`, "Shadow"},
		{`host.shadowRoot.firstChild.ariaLabel = "Inside"`, "Inside"},
	} {
		require.NotContains(t, snapshot(), change.shows)
		a.Call("browser_evaluate", `{"code":%s}`, agenttest.Q(change.script))
		require.Contains(t, snapshot(), change.shows, change.script)
		if strings.Contains(change.shows, "REDACTED") {
			assert.Zero(t, a.Call("browser_search_in_page", `{"pattern":%q}`, secret[:10]).Get("total_matches").Int())
		}
	}
}
