package api_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/capture"
	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/tabs"
)

// program is one browser, with a named secret and a shared firewall, that the subtests take turns on.
type program struct {
	browser  *tabs.Browser
	firewall *firewall.Firewall
	site     *agenttest.Site
	password string
}

func TestTheTypedAPI(t *testing.T) {
	p := program{firewall: must(firewall.New(firewall.Policy{})), site: agenttest.NewSite(t), password: agenttest.Token()}
	t.Setenv("SHOP_PASSWORD", p.password)
	p.browser = newBrowser(t, tabs.Options{
		SharedFirewall: p.firewall, Secrets: []tabs.Secret{{Name: "shop", Origins: []string{p.site.URL}, Source: tabs.EnvSecret("SHOP_PASSWORD")}},
	})
	t.Run("tabs and history", p.tabsAndHistory)
	t.Run("views", p.views)
	t.Run("steps, waits and secrets", p.steps)
	t.Run("screenshots and recordings", p.captures)
	t.Run("errors", p.errors)
	t.Run("printing", p.printing)
}

func (p program) tabsAndHistory(t *testing.T) {
	ctx, token := t.Context(), agenttest.Token()
	tab := open(t, p.browser, p.site.Page("/one", "One")+"?page=2&access_token="+token)
	require.NoError(t, tab.Navigate(ctx, p.site.Page("/two", `<script>console.warn("saw `+token+` at noon"); localStorage.theme = "dark"</script>`)))
	require.NoError(t, tab.Back(ctx))
	first := p.site.URL + "/one?page=2&access_token=[REDACTED]"
	assert.Contains(t, must(tab.History(ctx)), tabs.HistoryEntry{URL: first, Title: "Test", Current: true})

	other := open(t, p.browser, "about:blank")
	require.NoError(t, tab.Select(ctx))
	assert.Equal(t, []tabs.Info{{ID: tab.ID(), Title: "Test", URL: first, Active: true}, {ID: other.ID(), URL: "about:blank"}}, must(p.browser.Tabs(ctx)))
	assert.Same(t, tab, must(p.browser.Tab(ctx, "")))

	events, more, err := tab.Events(ctx, tabs.EventFilter{Kinds: []tabs.EventKind{tabs.EventConsole}})
	require.NoError(t, err)
	require.Len(t, events, 1)
	assert.Equal(t, "saw [REDACTED] at noon", events[0].Text)
	assert.False(t, more)
	assert.Equal(t, []tabs.StorageItem{{Name: "theme", Origin: p.site.URL, Area: "local"}}, must(p.browser.Storage(ctx)).Items)
	assert.Equal(t, "[REDACTED] at noon", p.firewall.Text(token+" at noon"), "the browser teaches the shared firewall")
}

func (p program) views(t *testing.T) {
	ctx, secret := t.Context(), agenttest.Token()
	d := read(t, open(t, p.browser, p.site.Page("/views", `<h1>Account</h1><p data-`+secret+`="x">Was `+secret+` before</p>
		<a href="/go/`+secret+`">Next</a><form><label>Password <input type=password value=`+secret+`></label></form>`)))
	matches, _, err := d.Search(`Was \S+`, a11y.SearchOptions{})
	require.NoError(t, err)
	found, _, err := d.Query(ctx, "input", a11y.QueryOptions{Attributes: []string{"value"}})
	require.NoError(t, err)
	lines, _, err := d.Lines(a11y.Scope{IncludeText: true}, a11y.Position{}, 10_000)
	require.NoError(t, err)
	for _, c := range []struct{ view, shows string }{
		{must(d.Markdown(ctx, a11y.ContentOptions{})), "# Account"},
		{must(d.Text(a11y.ContentOptions{})), "Was [REDACTED] before"},
		{must(d.HTML(a11y.ContentOptions{})), "<h1>Account</h1>"},
		{fmt.Sprint(must(d.Links(""))), "/go/[REDACTED]"},
		{fmt.Sprintf("%+v", must(d.Forms(""))), "Sensitive:true Value:[REDACTED]"},
		{fmt.Sprint(must(d.Items(a11y.Scope{IncludeText: true}))), "Was [REDACTED] before"},
		{fmt.Sprint(matches), "Was [REDACTED]"},
		{fmt.Sprint(found), "value:[REDACTED]"},
		{lines, "Password"},
	} {
		assert.Contains(t, c.view, c.shows)
		assert.NotRegexp(t, "(?i)"+secret, c.view)
	}
	_, total, err := d.Query(ctx, `[value^="`+secret[:4]+`"]`, a11y.QueryOptions{})
	require.NoError(t, err)
	assert.Zero(t, total, "a selector must not probe a secret")
}

func (p program) steps(t *testing.T) {
	ctx := t.Context()
	p.site.Handle("/home", func(w http.ResponseWriter, r *http.Request) {
		agenttest.Page(fmt.Sprintf(`<h1>%s used %s</h1><script>setTimeout(() => document.body.append("Ready"), 200)</script>`, r.FormValue("user"), r.FormValue("pw")))(w, r)
	})
	tab := open(t, p.browser, p.site.Page("/login", `<form method=post action=/home><input name=user aria-label=User><input name=pw type=password aria-label=Password><button>Go</button></form>`))
	assert.Equal(t, []tabs.SecretInfo{{Name: "shop", Kind: tabs.SecretPassword, Origins: []string{p.site.URL}}}, must(p.browser.Secrets()))

	result, err := a11y.Do(ctx, tab,
		a11y.Step{Type: a11y.StepFill, Label: "User", Text: new("ada")}, a11y.Step{Type: a11y.StepFillSecret, Label: "User", Name: "shop"}, a11y.Step{Type: a11y.StepClick, Label: "Go"})
	assert.Equal(t, tabs.CodeBlocked, codeOf(err))
	assert.Len(t, result.Steps, 2)
	assert.Empty(t, p.site.Received("/home"))

	result = must(a11y.Do(ctx, tab, a11y.Step{Type: a11y.StepFillSecret, Label: "Password", Name: "shop", Submit: true}))
	assert.True(t, result.Changes.Navigated)
	assert.Equal(t, "ada used [REDACTED]", result.Changes.Added[0].Name)
	assert.Contains(t, p.site.Received("/home")[0].Body, p.password)
	must(a11y.Wait(ctx, tab, a11y.Condition{Text: "ready"}))
}

func (p program) captures(t *testing.T) {
	ctx, token := t.Context(), agenttest.Token()
	tab := open(t, p.browser, "about:blank")
	_, err := capture.Export(ctx, tab)
	assert.Equal(t, tabs.CodeNoCapture, codeOf(err))
	recording := capture.Record(tab, capture.RecordOptions{ResponseBodies: true})
	p.site.Handle("/token", agenttest.Reply("application/json", `{"access_token":"`+token+`","scope":"orders"}`))
	require.NoError(t, tab.Navigate(ctx, p.site.Page("/shot", `<script>fetch("/token").then(r => r.json()).then(j => document.body.append("Got " + j.access_token))</script><body>`)))
	must(a11y.Wait(ctx, tab, a11y.Condition{Text: "Got"}))

	entries := must(recording.Entries(ctx))
	require.Len(t, entries, 2)
	assert.JSONEq(t, `{"access_token":"[REDACTED]","scope":"orders"}`, entries[1].Response.Body)
	dir := t.TempDir()
	files := must(recording.Save(ctx, dir, "visit"))
	saved := string(must(os.ReadFile(filepath.Join(dir, files.HAR))))
	assert.Contains(t, saved, "orders")
	assert.NotContains(t, saved, token)
	assert.Equal(t, "visit-2.har", must(recording.Save(ctx, dir, "visit.har")).HAR)
	_, err = recording.Save(ctx, dir, "../visit")
	assert.Equal(t, tabs.CodeInvalidArguments, codeOf(err))

	image := must(capture.Take(ctx, tab, capture.Options{Format: "jpeg"}))
	assert.Equal(t, "image/jpeg", http.DetectContentType(image.Data()))
	assert.Equal(t, 1, image.Masked())
}

func (p program) errors(t *testing.T) {
	ctx := t.Context()
	tab := open(t, p.browser, p.site.Page("/errors", `<button>Go</button>`))
	button := must(read(t, tab).Items(a11y.Scope{}))[0].Ref
	_, _, err := read(t, tab).Search("(", a11y.SearchOptions{})
	assert.Equal(t, tabs.CodeInvalidArguments, codeOf(err))
	_, err = a11y.Do(ctx, tab, a11y.Step{Type: "dance", Ref: button})
	assert.Equal(t, tabs.CodeInvalidArguments, codeOf(err))
	_, err = a11y.Wait(ctx, tab, a11y.Condition{Text: "never " + p.password, Timeout: 50 * time.Millisecond})
	assert.True(t, os.IsTimeout(err))
	assert.NotContains(t, fmt.Sprintf("%v %#v", err, err), p.password)

	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	err = a11y.Click(cancelled, tab, string(button))
	assert.Equal(t, tabs.CodeCancelled, codeOf(err))
	assert.ErrorIs(t, err, context.Canceled)

	require.NoError(t, tab.Reload(ctx))
	assert.Equal(t, tabs.CodeStaleRef, codeOf(a11y.Click(ctx, tab, string(button))))
	require.NoError(t, tab.Close(ctx))
	_, err = a11y.Read(ctx, tab)
	assert.Equal(t, tabs.CodeNoSuchTab, codeOf(err))
}
