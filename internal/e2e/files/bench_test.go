package files_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// benchmarkFirstPage times the first read of a file in a new session, and reports the most memory that this process held meanwhile.
func benchmarkFirstPage(b *testing.B, name, content string) {
	path := filepath.Join(b.TempDir(), name)
	require.NoError(b, os.WriteFile(path, []byte(content), 0o600))
	var peak uint64
	for b.Loop() {
		b.StopTimer()
		u := visit(agenttest.Shared(b))
		u.Open(u.site.Handle("/get", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename="+name)
			http.ServeFile(w, r, path)
		}))
		debug.FreeOSMemory()
		var sampler sync.WaitGroup
		done := make(chan struct{})
		sampler.Go(func() {
			for samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}; ; {
				metrics.Read(samples)
				peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
				select {
				case <-done:
					return
				case <-time.After(5 * time.Millisecond):
				}
			}
		})
		b.StartTimer()
		require.Contains(b, u.Call("browser_read_file", `{"name":%q}`, name).Get("content").Str, "harbour")
		close(done)
		sampler.Wait()
	}
	b.ReportMetric(float64(peak>>20), "peak-MiB")
}

func BenchmarkCSV(b *testing.B) {
	for _, megabytes := range []int{5, 50} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			var table strings.Builder
			table.WriteString("id,customer,note,amount,date,api_key\n")
			for i := 0; table.Len() < megabytes*1e6; i++ {
				key := ""
				if i%100 == 0 {
					key = agenttest.Token()
				}
				fmt.Fprintf(&table, "%d,Customer %d,\"Rope, for the harbour\",%d.50,2031-03-04,%s\n", i, i%977, i%4000, key)
			}
			benchmarkFirstPage(b, "orders.csv", table.String())
		})
	}
}

func BenchmarkPDF(b *testing.B) {
	row := "<tr><td>Rope for the harbour<td>12<td>1,284.50"
	page := `<div style="break-after:page"><p>` + strings.Repeat("The ferry leaves the harbour at nine. ", 40) + "</p><table>" + strings.Repeat(row, 25) + "</table></div>"
	for _, pages := range []int{10, 100} {
		b.Run(fmt.Sprint(pages, "pages"), func(b *testing.B) { benchmarkFirstPage(b, "report.pdf", chromiumPDF(b, strings.Repeat(page, pages))) })
	}
}
