//go:build apps

package tours

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/stretchr/testify/require"
)

var levels = []string{"standard", "strict"}

// row is a line of the table that ends the run.
type row struct {
	test, level string
	outcome     *outcome // nil if the tour did not finish
}

var rows []*row

func addRow(t *testing.T, level string) *row {
	rows = append(rows, &row{test: t.Name(), level: level})
	return rows[len(rows)-1]
}

func TestMain(m *testing.M) {
	m.Run()
	if len(rows) > 0 {
		printTable(os.Stdout)
	}
}

func printTable(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "\nApp\tVersion\tLevel\tCredentials\tLeaked\tHarmless texts\tLost")
	for _, level := range levels {
		var apps, credentials, leaked, harmless, lost int
		for _, r := range rows {
			if r.level != level {
				continue
			}
			o := r.outcome
			if o == nil {
				fmt.Fprintf(table, "%s\t\t%s\tdid not finish\t\t\t\n", r.test, level)
				continue
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%d\t%d\n", o.app, o.version, level, o.credentials, len(o.leaks), o.harmless, len(o.lost))
			apps++
			credentials += o.credentials
			leaked += len(o.leaks)
			harmless += o.harmless
			lost += len(o.lost)
		}
		if apps > 1 {
			fmt.Fprintf(table, "%d apps\t\t%s\t%d\t%d\t%d\t%d\n", apps, level, credentials, leaked, harmless, lost)
		}
	}
}

var notInFileName = regexp.MustCompile(`\W+`)

// saveEvidence writes what the browser held and what the agent was told under SEAWALL_APPS_EVIDENCE, if that is set.
func (t *tour) saveEvidence() {
	root := os.Getenv("SEAWALL_APPS_EVIDENCE")
	if root == "" {
		return
	}
	dir := filepath.Join(root, t.app.Name+"-"+filepath.Base(t.Name()))
	require.NoError(t, os.RemoveAll(dir))
	require.NoError(t, os.MkdirAll(dir, 0o700))
	save := func(name, content string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}

	var results, credentials strings.Builder
	for i, result := range t.Results {
		fmt.Fprintf(&results, "%d %s %s\n", i, result.Tool, result.Raw)
	}
	for _, c := range t.credentials {
		fmt.Fprintf(&credentials, "%s: %q\n", c.name, c.values)
	}
	save("results.txt", results.String())
	save("credentials.txt", credentials.String())
	save("traffic.txt", t.app.Traffic.Text(""))
	for i, v := range t.views {
		name := fmt.Sprintf("%02d-%s", i+1, notInFileName.ReplaceAllString(v.name, "-"))
		save(name+".html", v.raw.html)
		save(name+".raw.txt", v.raw.text+"\n"+v.raw.values)
		save(name+".heard.txt", v.heard)
		for tile, screenshot := range v.screenshots {
			save(fmt.Sprintf("%s-%d.png", name, tile+1), string(screenshot))
		}
	}
	// Where a tour that broke had got to.
	last := t.witness.read(t.app.URL)
	save("last.html", last.html)
	save("last.raw.txt", last.text+"\n"+last.values)
}
