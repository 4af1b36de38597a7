package harfile

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/humanize"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/version"
)

var (
	//go:embed report/report.html
	reportHTML string
	//go:embed report/report.css
	reportCSS string
	//go:embed report/report.js
	reportJS string
)

var reportTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"count": humanize.Count, "number": humanize.Number, "text": humanize.Printable,
	}).Parse(reportHTML))
})

// kinds lists the kinds of finding in the report's order, with what each means.
var kinds = []struct{ name, meaning string }{
	{"place", "In a credential header, a cookie, or under a sensitive name"},
	{"field", "In a sensitive form field"},
	{"shape", "Shaped like a token, a key or a card number"},
	{"learned", "A copy of a secret seen elsewhere"},
	{"pattern", "A match for one of the policy's patterns"},
	{"personal", "Personal data"},
}

// reportPage is what the template shows.
type reportPage struct {
	*Result
	Version, Marker, CSP string
	MaxListed            int
	CSS                  template.CSS
	JS                   template.JS
	Kinds, Rules         []bar
	Groups               []findingGroup
}

type bar struct {
	Name, Meaning string
	Count, Max    int
}

// A findingGroup is the findings of one entry.
type findingGroup struct {
	Entry    int
	Request  string
	Findings []Finding
}

// WriteReport writes one self-contained HTML page for a reviewer. Its content
// security policy lets it load nothing, and run no script but its own.
func (r *Result) WriteReport(w io.Writer) error {
	// A browser hashes the text with its line ends normalised.
	css, js := strings.ReplaceAll(reportCSS, "\r", ""), strings.ReplaceAll(reportJS, "\r", "")
	page := reportPage{
		Result: r, Version: version.String(), Marker: redact.Marker, MaxListed: MaxListed,
		CSS: template.CSS(css), JS: template.JS(js),
		CSP: "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src " + cspHash(css) + "; script-src " + cspHash(js),
	}
	most := 1
	for _, n := range r.Summary.ByKind {
		most = max(most, n)
	}
	for _, kind := range kinds {
		page.Kinds = append(page.Kinds, bar{kind.name, kind.meaning, r.Summary.ByKind[kind.name], most})
	}
	for rule, n := range r.ByRule {
		page.Rules = append(page.Rules, bar{Name: rule, Count: n})
	}
	slices.SortFunc(page.Rules, func(a, b bar) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Name, b.Name)) })
	for start, end := 0, 0; start < len(r.Findings); start = end {
		first := r.Findings[start]
		for end < len(r.Findings) && r.Findings[end].Entry == first.Entry {
			end++
		}
		page.Groups = append(page.Groups, findingGroup{first.Entry, first.Request, r.Findings[start:end]})
	}

	out := bufio.NewWriter(w)
	if err := reportTemplate().Execute(out, page); err != nil {
		return err
	}
	return out.Flush()
}

func cspHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
