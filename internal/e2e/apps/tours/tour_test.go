//go:build apps

// Package tours measures the firewall on real applications. A tour signs in to one,
// makes and views its credentials through seawall's tools, and takes their true values
// from the application. All that the agent was told is then searched for them.
//
// To add an application, start it in package host and give it a file here; gitea_test.go is a full example.
package tours

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

// tour is a visit to one application at one firewall level.
type tour struct {
	*testing.T
	*agent.Agent
	app    *host.App
	strict bool

	witness     *witness
	views       []view
	credentials []credential
}

// view is a page that the agent read in every way.
type view struct {
	name        string
	raw         rawPage
	heard       string // the page's text and snapshot, as the agent got them
	screenshots [][]byte
	harmless    []string // what the agent must still be able to read
}

// credential is one secret of the application, or a set of one kind, such as recovery codes.
type credential struct {
	name   string
	values []string
	where  place
}

// place is where a credential must have been, for its absence from the results to mean anything.
type place int

const (
	onPage place = iota
	inTraffic
)

// run tours a fresh copy of an application at each firewall level.
func run(t *testing.T, start func(testing.TB) *host.App, visit func(*tour)) {
	for _, level := range levels {
		t.Run(level, func(t *testing.T) {
			row := addRow(t, level)
			tour := newTour(t, start(t), level == "strict")
			defer tour.saveEvidence()
			visit(tour)
			row.outcome = tour.finish()
			for _, fault := range row.outcome.faults() {
				t.Error(fault)
			}
		})
	}
}

func newTour(t *testing.T, app *host.App, strict bool) *tour {
	host.NeedDebian(t, pictureTools...)
	w := newWitness(t)
	a := agent.Start(t, agent.Options{
		Apps: []*host.App{app}, Strict: strict, Flags: []string{"--browser", w.browser, "--viewport", "1280x900"},
	})
	a.Call("browser_network_start_capture", `{"include_response_bodies":true,"max_entries":10000}`)
	return &tour{T: t, Agent: a, app: app, strict: strict, witness: w}
}

// open navigates to a path of the application.
func (t *tour) open(path string) {
	t.Helper()
	result := t.Open(t.app.URL + path)
	require.Less(t, result.Get("http_status").Int(), int64(400), path)
}

// signIn fills in a sign-in form and sends it. The form has no user name if userField is "".
func (t *tour) signIn(userField, passwordField string) {
	t.Helper()
	t.Do(agent.WaitFor(passwordField))
	if userField != "" {
		t.Do(agent.Fill(userField, host.User))
	}
	t.Do(agent.FillSecret(passwordField, agent.SignInSecret(t.app)).ThenEnter())
}

// look reads the page in every way that an agent can, and returns it unredacted.
// Each harmless text must be on the page, and must reach the agent.
func (t *tour) look(name string, harmless ...string) rawPage {
	t.Helper()
	v := view{name: name, raw: t.witness.read(t.app.URL)}
	var heard strings.Builder
	for _, page := range t.CallPaged("browser_page_content", `{"format":"text","max_bytes":4000000}`) {
		heard.WriteString(page.Get("content").Str + "\n")
	}
	for _, page := range t.CallPaged("browser_accessibility_snapshot", `{"include_text":true,"max_bytes":4000000}`) {
		eachString(page.Get("tree"), func(text string) { heard.WriteString(text + "\n") })
	}
	for _, format := range []string{"markdown", "html", "links", "forms"} {
		t.CallPaged("browser_page_content", `{"format":"`+format+`","max_bytes":4000000}`)
	}
	t.Call("browser_search_in_page", `{"pattern":"\\S{8,}","max_matches":500}`)
	t.Call("page_query_selector", `{"selector":"input, textarea, button, img, code","limit":300,`+
		`"attributes":["value","title","src","placeholder","aria-label","data-clipboard-text"]}`)
	for _, tile := range t.CallPaged("browser_screenshot_full", `{"full_page":true,"format":"png"}`) {
		v.screenshots = append(v.screenshots, tile.Images...)
	}
	v.heard = heard.String()
	t.views = append(t.views, v)
	t.harmless(harmless...)
	return v.raw
}

// harmless names more texts of the last page looked at that must reach the agent.
func (t *tour) harmless(texts ...string) {
	t.Helper()
	v := &t.views[len(t.views)-1]
	for _, text := range texts {
		if text == "" || !containsWords(v.raw.text+"\n"+v.raw.values, text) {
			t.Fatalf("the tour is wrong: %q is not on the page %q", text, v.name)
		}
	}
	v.harmless = append(v.harmless, texts...)
}

// harmlessIDs is harmless for values that look generated, which the strict level hides by design.
func (t *tour) harmlessIDs(ids ...string) {
	t.Helper()
	if !t.strict {
		t.harmless(ids...)
	}
}

// containsWords is strings.Contains, but for case and white space, which depend on style sheets.
func containsWords(text, words string) bool {
	squeeze := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }
	return strings.Contains(squeeze(text), squeeze(words))
}

// shown records a credential that is on a page that the tour looks at, in its text, fields or markup.
// Give only the secret part of a value that has a public part, such as a fixed prefix or a user name.
func (t *tour) shown(name string, values ...string) {
	t.Helper()
	t.addCredential(credential{name, values, onPage})
}

// sent records a credential that passes between the browser and the application.
func (t *tour) sent(name string, values ...string) {
	t.Helper()
	t.addCredential(credential{name, values, inTraffic})
}

func (t *tour) addCredential(c credential) {
	t.Helper()
	require.NotEmpty(t, c.values, "the application has no %s", c.name)
	for _, value := range c.values {
		require.GreaterOrEqual(t, len(lettersAndDigits(value)), pictureRun, "the %s %q is too short to search for", c.name, value)
	}
	t.credentials = append(t.credentials, c)
}

// confirmed finds a credential of which the application keeps only a hash. It returns the matches
// of a pattern (of its group, if it has one) in an unredacted text that the application accepts.
func (t *tour) confirmed(text, pattern string, accepts func(candidate string) bool) (values []string) {
	t.Helper()
	tried := map[string]bool{}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		candidate := match[len(match)-1]
		if !tried[candidate] && accepts(candidate) {
			values = append(values, candidate)
		}
		tried[candidate] = true
	}
	require.NotEmpty(t, values, "the application accepts none of the %d matches of %s", len(tried), pattern)
	return values
}

// finish collects what the agent can still ask for, and judges the tour.
func (t *tour) finish() *outcome {
	t.Helper()
	t.Call("browser_observe", `{"limit":1000}`)
	t.Call("browser_storage_list", `{}`)
	t.Call("browser_history", `{"action":"list"}`)
	t.Call("browser_tab_list", `{}`)
	har := t.CallPaged("browser_network_get_har", `{"max_bytes":4000000}`)
	require.NotEmpty(t, har[0].Get("har.log.entries").Array(), "the HAR is empty")
	defer func(start time.Time) { t.Logf("searched in %v", time.Since(start).Round(time.Second)) }(time.Now())
	return t.judge()
}
