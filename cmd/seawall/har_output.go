package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/seawall/seawall/har"
	"github.com/seawall/seawall/internal/humanize"
)

func printRedactSummary(w io.Writer, r *har.Result, paths har.Files) {
	counts := r.Counts
	fmt.Fprintf(w, "Redacted %s in %s%s.\n", humanize.Count(counts.Findings, "value"), humanize.Count(counts.Entries, "entry"), kindCounts(counts))
	if counts.Withheld > 0 {
		fmt.Fprintf(w, "Withheld %s: %s.\n", humanize.Count(counts.Withheld, "body"), bodyReasons(r.Withheld))
	}
	if counts.NotInspected > 0 {
		fmt.Fprintf(w, "Did not inspect %s: %s.\n", humanize.Count(counts.NotInspected, "body"), bodyReasons(r.NotInspected))
	}
	if r.Dropped > 0 {
		fmt.Fprintf(w, "Dropped %s by decision.\n", humanize.Count(r.Dropped, "entry"))
	}
	fmt.Fprint(w, overruledNote(r))
	if r.SkippedDecisions > 0 {
		fmt.Fprintf(w, "Skipped %s on a value or an entry of another recording.\n", humanize.Count(r.SkippedDecisions, "decision"))
	}
	written := slices.DeleteFunc([]string{paths.HAR, paths.Report, paths.Manifest}, func(path string) bool { return path == "" })
	if len(written) > 0 {
		fmt.Fprintf(w, "Wrote %s.\n", humanize.Printable(strings.Join(written, ", ")))
	}
}

func overruledNote(r *har.Result) string {
	if len(r.Overruled) == 0 {
		return ""
	}
	return fmt.Sprintf("OVERRULED: by a reviewer's decision, %s kept what seawall would redact. The report and the manifest list them.\n", humanize.Count(len(r.Overruled), "place"))
}

// kindCounts gives " (by kind: place 3, learned 1)", or nothing.
func kindCounts(counts har.Counts) string {
	var parts []string
	for _, kind := range slices.SortedFunc(maps.Keys(counts.ByKind), func(a, b string) int {
		return cmp.Or(counts.ByKind[b]-counts.ByKind[a], strings.Compare(a, b))
	}) {
		parts = append(parts, kind+" "+strconv.Itoa(counts.ByKind[kind]))
	}
	if parts == nil {
		return ""
	}
	return " (by kind: " + strings.Join(parts, ", ") + ")"
}

func bodyReasons(bodies []har.Body) string {
	var reasons []string
	for _, body := range bodies {
		if !slices.Contains(reasons, body.Reason) {
			reasons = append(reasons, body.Reason)
		}
	}
	return strings.Join(reasons, "; ")
}

// harScan is the output of `har scan`.
type harScan struct {
	Version      int           `json:"version"`
	Counts       har.Counts    `json:"counts"`
	Findings     []har.Finding `json:"findings"`
	NotInspected []har.Body    `json:"not_inspected"`
	Truncated    bool          `json:"truncated"`
}

// newHARScan counts what a redaction would withhold as not inspected, since a
// scan leaves it in the file.
func newHARScan(r *har.Result) harScan {
	s := harScan{Version: 1, Counts: r.Counts, Truncated: r.Truncated}
	s.Findings = append([]har.Finding{}, r.Findings...)
	s.NotInspected = append(append([]har.Body{}, r.Withheld...), r.NotInspected...)
	slices.SortStableFunc(s.NotInspected, func(a, b har.Body) int { return a.Entry - b.Entry })
	s.Counts.NotInspected, s.Counts.Withheld = s.Counts.NotInspected+s.Counts.Withheld, 0
	return s
}

func (s harScan) printJSON(w io.Writer) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(s)
}

func (s harScan) printTable(w io.Writer) error {
	if len(s.Findings) == 0 {
		return nil
	}
	out := bufio.NewWriter(w)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ENTRY\tPLACE\tNAME\tKIND\tRULE\tVALUES")
	for i, f := range s.Findings {
		entry := "-"
		if f.Entry > 0 {
			entry = strconv.Itoa(f.Entry)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%d\n", entry, humanize.Printable(f.Place), cmp.Or(humanize.Printable(f.Name), "-"), f.Kind, humanize.Printable(f.Rule), f.Count)
		if i%1000 == 999 { // the table holds its rows in memory
			_ = table.Flush()
		}
	}
	_ = table.Flush() // out keeps the error
	return out.Flush()
}

func (s harScan) printSummary(w io.Writer) {
	entries := humanize.Count(s.Counts.Entries, "entry")
	if s.Counts.Findings == 0 {
		fmt.Fprintf(w, "Found nothing to redact in %s.\n", entries)
	} else {
		fmt.Fprintf(w, "Found %s to redact in %s%s.\n", humanize.Count(s.Counts.Findings, "value"), entries, kindCounts(s.Counts))
	}
	if s.Counts.NotInspected > 0 {
		fmt.Fprintf(w, "Did not inspect %s: %s.\n", humanize.Count(s.Counts.NotInspected, "body"), bodyReasons(s.NotInspected))
	}
	if s.Truncated {
		fmt.Fprintf(w, "The list stops at %s; the counts cover the whole file.\n", humanize.Count(har.MaxListed, "row"))
	}
}

func onTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// showProgress returns what draws a bar if w is a terminal, and what takes it away.
func showProgress(w io.Writer) (update func(done, total int64), remove func()) {
	if !onTerminal(w) {
		return nil, func() {}
	}
	bar := &harProgress{out: w}
	return bar.update, bar.clear
}

// harProgress draws a bar, once the file has turned out to be a long one.
type harProgress struct {
	out io.Writer
	bar *progressbar.ProgressBar
	max int64
}

// longHAR is the number of bytes to read, over both passes, that earns a bar.
const longHAR = 32 << 20

func (p *harProgress) update(done, total int64) {
	if max(done, total) < longHAR {
		return
	}
	if p.bar == nil || total != p.max { // piped input has a total only after the first pass
		p.clear()
		p.max = total
		p.bar = progressbar.NewOptions64(cmp.Or(total, -1),
			progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription("Reading"),
			progressbar.OptionSetWidth(30), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(done)
}

func (p *harProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
