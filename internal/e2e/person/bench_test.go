package person_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func takeOver(b *testing.B, body string) *rig.Console {
	a := agenttest.New(b, protocol.Config{Console: &protocol.Console{}})
	a.Open(agenttest.NewSite(b).Page("/", body))
	c := rig.OpenConsole(b, a.Server.ConsoleURL())
	c.Watch()
	c.Do("take_over", "")
	c.AwaitText(`"raw":true`)
	return c
}

var article = strings.Repeat(`<p>The harbor opens at six, and the first boats are back by noon. <a href="#">More</a></p>`, 200)

func BenchmarkTakeOverFrames(b *testing.B) {
	c := takeOver(b, article+`<script>(function step() { scrollTo(0, (scrollY + 5) % 4000); requestAnimationFrame(step) })()</script>`)
	for b.Loop() {
		c.AwaitText(`"raw":true`)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
}

// BenchmarkInputToPicture times a key from the socket to the first picture that differs.
func BenchmarkInputToPicture(b *testing.B) {
	c := takeOver(b, `<h1 id=count>0</h1><script>onkeydown = () => count.textContent++</script>`+article)
	var last string
	for b.Loop() {
		c.Do("input", `,"input":{"type":"key","key":"a"}`)
		for before := last; last == before; {
			last = c.AwaitText(`"raw":true`).Get("picture.jpeg").Str
		}
	}
}

// BenchmarkWatchedCalls times a snapshot and a click, with an agent's pause of up to 0.7 s before each pair.
func BenchmarkWatchedCalls(b *testing.B) {
	for _, watched := range []bool{false, true} {
		b.Run(fmt.Sprint("watched=", watched), func(b *testing.B) {
			a := agenttest.New(b, protocol.Config{Console: &protocol.Console{}})
			a.Open(agenttest.NewSite(b).Page("/", `<button onclick="this.nextSibling.textContent++">Add</button><b>0</b>`+article))
			if watched {
				c := rig.OpenConsole(b, a.Server.ConsoleURL())
				c.Watch()
				go func() {
					for _, err := c.Next(); err == nil; _, err = c.Next() { //nolint:revive // It only drains the socket.
					}
				}()
			}
			var times []time.Duration
			for b.Loop() {
				b.StopTimer()
				time.Sleep(time.Duration(len(times)*271%700) * time.Millisecond)
				b.StartTimer()
				began := time.Now()
				a.Click("Add")
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2].Microseconds())/1000, "median-ms")
		})
	}
}
