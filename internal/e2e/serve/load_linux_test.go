package serve_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
)

const (
	loadSessions = 25
	loadRounds   = 20 // of five calls
	loadTime     = 8 * time.Minute
	loadMemory   = 150 // MB
)

// visitor has a key, a session, a cookie and a password of its own.
type visitor struct {
	*client
	name, cookie, password string
	times                  []time.Duration
}

// work stops at the first error, or at the deadline.
func (v *visitor) work(site string, deadline time.Time) (err error) {
	call := func(want, tool, format string, args ...any) agenttest.Result {
		if err == nil && time.Now().After(deadline) {
			err = os.ErrDeadlineExceeded
		}
		if err != nil {
			return agenttest.Result{}
		}
		began := time.Now()
		result := v.try(tool, format, args...)
		if v.times = append(v.times, time.Since(began)); result.Failed || !strings.Contains(result.Raw, want) {
			err = fmt.Errorf("%s: %s", tool, result.Raw)
		}
		return result
	}
	for range loadRounds {
		page := call(v.name, "browser_navigate", `{"url":"%s/?%s"}`, site, v.name)
		call("", "browser_type", `{"ref":%q,"text":%q}`, page.Get("tree.1.ref").Str, v.password)
		call("Saved [REDACTED] for "+v.name, "browser_click", `{"ref":%q}`, page.Get("tree.2.ref").Str)
		call(v.name, "browser_accessibility_snapshot", `{}`)
		call("Visit [REDACTED] of "+v.name, "browser_page_content", `{"format":"text"}`)
	}
	return err
}

// BenchmarkLoad holds 25 sessions through 2,500 calls to the built program. Run it with -benchtime 1x.
func BenchmarkLoad(b *testing.B) {
	d, site, visitors := deploy(b), agenttest.NewSite(b), map[string]*visitor{}
	for i := range loadSessions {
		name := fmt.Sprintf("visitor-%02d", i)
		visitors[name] = &visitor{client: d.keys("add", name), name: name, cookie: agenttest.Token(), password: agenttest.Token()}
	}
	site.Handle("/", func(w http.ResponseWriter, r *http.Request) {
		v := visitors[r.URL.RawQuery]
		if cookie, err := r.Cookie("sid"); err == nil {
			assert.Equal(b, v.cookie, cookie.Value, "a cookie crossed between sessions")
		}
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: v.cookie, HttpOnly: true})
		agenttest.Page(`<h1>`+v.name+`</h1><input id=f type=password aria-label=Password>
			<button onclick="note.textContent = 'Saved ' + f.value + ' for `+v.name+`'">Save</button><p id=note></p>
			<p>Visit `+v.cookie+` of `+v.name+strings.Repeat(`<p><a href="/item">An item</a> in the catalogue`, 30))(w, r)
	})
	d.serve("--keys=keys.json", "--max-sessions-per-key=32", "--log-level=warn", "--audit-log=audit.jsonl", "--allow-host="+rig.Host(site.URL))
	for _, v := range visitors {
		v.open(`,"idle_minutes":30`)
		v.call("browser_tab_new", `{}`)
	}
	for b.Loop() {
		deadline := time.Now().Add(loadTime)
		var all sync.WaitGroup
		for _, v := range visitors {
			all.Go(func() { assert.NoError(b, v.work(site.URL, deadline), v.name) })
		}
		all.Wait()
	}

	var times []time.Duration
	for _, v := range visitors {
		times = append(times, v.times...)
		for _, other := range visitors {
			heard := v.heard.String()
			assert.False(b, strings.Contains(heard, other.cookie) || strings.Contains(heard, other.password), "%s saw a secret of %s", v.name, other.name)
			assert.Equal(b, v == other, strings.Contains(heard, other.name), "%s and the page of %s", v.name, other.name)
		}
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.cmd.Process.Pid))
	require.NoError(b, err)
	peak, err := strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindStringSubmatch(string(status))[1], 64)
	require.NoError(b, err)
	peak *= 1024 / 1e6
	assert.Less(b, peak, float64(loadMemory))
	slices.Sort(times)
	b.ReportMetric(float64(len(times)), "calls")
	b.ReportMetric(float64(len(times))/b.Elapsed().Seconds(), "calls/s")
	b.ReportMetric(float64(times[len(times)/2].Milliseconds()), "median-ms")
	b.ReportMetric(float64(times[len(times)*99/100].Milliseconds()), "p99-ms")
	b.ReportMetric(peak, "peak-RSS-MB")
}
