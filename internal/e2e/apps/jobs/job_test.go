//go:build apps

// Package jobs does whole jobs in real applications through seawall's tools alone,
// and judges each by the application's own data. A job is a fixed script, not a model.
package jobs

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/apps/agent"
	"github.com/seawall/seawall/internal/e2e/apps/host"
)

// site is a running application at one firewall level, and the way to sign in to it.
type site struct {
	t      *testing.T
	app    *host.App
	level  string
	signIn func(*job)
	flows  string // the knowledge folder
}

// job is one task, for an agent that has just signed in.
type job struct {
	*testing.T
	*agent.Agent
	app *host.App

	flow replay
}

// eachLevel runs an application's jobs on a fresh copy of it at each firewall level. On a third, it replays the first level's as flows.
func eachLevel(t *testing.T, start func(testing.TB) *host.App, signIn func(*job), jobs func(site)) {
	flows := t.TempDir()
	for _, level := range []string{"standard", "strict", "replay"} {
		t.Run(level, func(t *testing.T) { jobs(site{t, start(t), level, signIn, flows}) })
	}
}

func (s site) do(name string, work func(*job)) { s.doWith(name, agent.Options{}, work) }

// doWith does a job in a new browser, and adds its cost to the table. Signing in is not counted.
func (s site) doWith(name string, options agent.Options, work func(*job)) {
	s.t.Run(name, func(t *testing.T) {
		options.Apps, options.Strict = append(options.Apps, s.app), s.level == "strict"
		options.Flags = append(options.Flags, "--knowledge-dir", s.flows)
		j := &job{T: t, Agent: agent.Start(t, options), app: s.app}
		first := 0
		defer func() {
			bytes := 0
			for _, result := range j.Results[first:] {
				bytes += len(result.Raw)
			}
			rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%t\t%d\t%d", s.app.Name, name, s.level, !t.Failed(), len(j.Results)-first, bytes))
			if s.level == "standard" && !t.Failed() {
				j.saveFlow()
			}
			if t.Failed() {
				t.Log("the page at the end:\n" + j.Try("browser_accessibility_snapshot", `{"format":"text","include_text":true}`).Raw)
			}
		}()
		s.signIn(j)
		first = len(j.Results)
		j.flow = replay{name: regexp.MustCompile(`\W+`).ReplaceAllString(name, "-"), dir: s.flows, other: s.level == "replay", pending: s.level == "replay"}
		j.input("site", s.app.URL, s.app.URL)
		work(j)
		j.neverHeard(s.app.Password)
	})
}

var rows []string

func TestMain(m *testing.M) {
	m.Run()
	if len(rows) > 0 {
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "\nApp\tJob\tLevel\tDone\tCalls\tBytes\n"+strings.Join(rows, "\n"))
		_ = table.Flush()
	}
}

// form returns a way to sign in on a page. userField is "" if there is none, and landmark shows once it has worked.
func form(path, userField, passwordField, landmark string) func(*job) {
	return func(j *job) {
		j.open(path)
		j.Do(agent.WaitFor(passwordField))
		if userField != "" {
			j.Do(agent.Fill(userField, host.User))
		}
		j.Do(agent.FillSecret(passwordField, agent.SignInSecret(j.app)).ThenEnter(), agent.WaitFor(landmark))
	}
}

func (j *job) open(path string) agent.Result {
	j.Helper()
	if j.flow.pending {
		return agent.Result{}
	}
	return j.Open(j.app.URL + path)
}

// find searches the page, and returns the first match's element as the target of a step.
func (j *job) find(pattern string) string {
	j.Helper()
	if j.flow.pending {
		return ""
	}
	ref := j.Call("browser_search_in_page", `{"pattern":%q}`, pattern).Get("matches.0.ref").Str
	require.NotEmpty(j, ref, "the page has no %q", pattern)
	return "ref=" + ref
}

// downloaded reads the file that a result says was saved, or a member of it.
func (j *job) downloaded(result agent.Result, member string) string {
	j.Helper()
	name := cmp.Or(j.finish().Get("files.0").Str, result.Get(`events.#(outcome=="saved").file`).Str)
	require.NotEmpty(j, name, result.Get("events").Raw)
	return j.Call("browser_read_file", `{"name":%q}`, name+member).Get("content").Str
}

// stored waits until the application's data is as wanted, since some save in the background.
func (j *job) stored(want string, read func() string) {
	j.Helper()
	j.finish()
	got := read()
	for deadline := time.Now().Add(20 * time.Second); got != want && time.Now().Before(deadline); got = read() {
		time.Sleep(250 * time.Millisecond)
	}
	assert.Equal(j, want, got)
}

func (j *job) neverHeard(secret string) {
	j.Helper()
	require.NotEmpty(j, secret)
	for _, result := range j.Results {
		assert.NotContains(j, result.Raw, secret, result.Tool)
	}
}
