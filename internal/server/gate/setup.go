package gate

import (
	_ "embed"
	"net/http"
	"text/template"
)

//go:embed setup.md.tmpl
var setupText string

var setupPage = template.Must(template.New("setup").Parse(setupText))

func (g *gate) serveSetup(w http.ResponseWriter, r *http.Request) {
	base := g.site.publicURL
	if base == "" {
		// An agent runs the commands on this page, so only a plain host gets in.
		host, ok := parseAuthority(r.Host)
		if !ok {
			refuse(w, r, http.StatusBadRequest, "the Host header is not a host name")
			return
		}
		base = schemeOf(r) + "://" + host.String()
	}
	w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	_ = setupPage.Execute(w, struct {
		URL, HealthURL string
		NeedsKey       bool
	}{base + mcpPath, base + healthPath, g.keys != nil})
}
