package extension_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

// BenchmarkSources times calls in the same Chromium, launched and through the extension.
func BenchmarkSources(b *testing.B) {
	d, site := newDesk(b, "about:blank"), agenttest.NewSite(b)
	var cookies proto.StorageSetCookies // a browser in daily use has thousands
	for i := range 3000 {
		cookies.Cookies = append(cookies.Cookies, &proto.NetworkCookieParam{Name: fmt.Sprint("c", i), Value: agenttest.Token(), Domain: fmt.Sprintf("site%d.test", i/10)})
	}
	d.Do(cookies)
	launched, relayed := agenttest.New(b, protocol.Config{BrowserPath: agenttest.FullBrowser(b)}), d.agent(protocol.Config{})
	for _, rows := range []int{50, 1000} {
		still := `<button onclick="n.textContent++">Add</button><p id="n">0</p>` + strings.Repeat(`<p>A row of text with <a href="/x">a link</a></p>`, rows)
		for i, c := range []struct{ name, tool, page string }{
			{"snapshot", "browser_accessibility_snapshot", still},
			{"snapshot of a changed page", "browser_accessibility_snapshot", still + `<script>setInterval(() => n.textContent++, 100)</script>`},
			{"click", "browser_click", still},
		} {
			b.Run(fmt.Sprint(rows, " rows/", c.name), func(b *testing.B) {
				page := site.Page(fmt.Sprintf("/%d/%d", rows, i), c.page)
				compare(b, timedCall(b, launched, page, c.tool), timedCall(b, relayed, page, c.tool))
				launched.Open("about:blank")
				relayed.Open("about:blank")
			})
		}
	}
}

// timedCall opens a page, and returns a function that times one call on it.
func timedCall(b *testing.B, a *agenttest.Agent, page, tool string) func() time.Duration {
	a.Open(page)
	arguments := `{}`
	if tool == "browser_click" {
		arguments = `{"ref":"` + a.Ref("Add") + `"}`
	}
	return func() time.Duration {
		began := time.Now()
		if result, err := a.Server.Call(b.Context(), tool, []byte(arguments)); err != nil || result.IsError() {
			b.Fatal(err, result.Text())
		}
		return time.Since(began)
	}
}

// compare reports the mean time of each call, and their ratio. The calls take turns, so that a busy machine slows both.
// A pause before each one makes it start anywhere within a frame, as an agent's does.
func compare(b *testing.B, launched, relayed func() time.Duration) {
	const warmUpRounds, leastPause, frame = 20, 50 * time.Millisecond, time.Second / 60
	random := rand.New(rand.NewPCG(1, 2))
	round := func() (ms [2]float64) {
		for i, call := range []func() time.Duration{launched, relayed} {
			time.Sleep(leastPause + time.Duration(random.Int64N(int64(frame))))
			ms[i] = call().Seconds() * 1000
		}
		return ms
	}
	for range warmUpRounds {
		round()
	}
	var total [2]float64
	for b.Loop() {
		ms := round()
		total[0], total[1] = total[0]+ms[0], total[1]+ms[1]
	}
	b.ReportMetric(0, "ns/op") // it would count the pauses
	b.ReportMetric(total[0]/float64(b.N), "launched-ms")
	b.ReportMetric(total[1]/float64(b.N), "extension-ms")
	b.ReportMetric(total[1]/total[0], "ratio")
}
