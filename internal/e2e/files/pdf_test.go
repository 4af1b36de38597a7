package files_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

// chromiumPDF prints HTML with the browser alone, so its secrets are in the file.
func chromiumPDF(t testing.TB, html string) string {
	dir := t.TempDir()
	page, out := filepath.Join(dir, "page.html"), filepath.Join(dir, "page.pdf")
	require.NoError(t, os.WriteFile(page, []byte(`<meta charset="utf-8"><style>body{font-family:DejaVu Sans} td,th{padding:2px 14px;text-align:left}</style>`+html), 0o600))
	run(t, "", agenttest.FullBrowser(t), "--headless", "--no-sandbox", "--user-data-dir="+dir, "--host-resolver-rules=MAP * ~NOTFOUND",
		"--no-pdf-header-footer", "--print-to-pdf="+out, "file://"+page)
	file, err := os.ReadFile(out)
	require.NoError(t, err)
	return string(file)
}

func TestPDF(t *testing.T) {
	t.Parallel()
	u, key := visit(agenttest.New(t, protocol.Config{BrowserPath: agenttest.FullBrowser(t)})), agenttest.Token()
	file := chromiumPDF(t, `<h1>Invoice 2031-044</h1><p>Seen `+key+` today</p><div style="columns:2;height:3em;column-fill:auto">one<br>two<br>three<br>four</div>
		<table><tr><th>Site<th>Note<th>Password<tr><td>shop<td>main<td>sunflower7<tr><td>wiki<td><td>marigold8</table><p>Total: 1,284.50 €</p>
		<p style="break-before:page">API key: `+key+`</p><div style="break-before:page;height:9em;background:#000"></div>`)
	require.Contains(t, run(t, file, "pdftotext", "-", "-"), key)

	name := u.download("invoice.pdf", file)
	first := u.Call("browser_read_file", `{"name":%q,"pages":"1"}`, name)
	assert.Equal(t, "application/pdf", first.Get("mime_type").Str)
	assert.Equal(t, "## Page 1 of 3\n\nInvoice 2031-044\nSeen [REDACTED] today\none\ntwo\nthree\nfour\n"+
		"Site\tNote\tPassword\nshop\tmain\t[REDACTED]\nwiki\t\t[REDACTED]\nTotal: 1,284.50 €\n", first.Get("content").Str)
	whole := u.read(name)
	assert.Contains(t, whole, "## Page 2 of 3\n\nAPI key: [REDACTED]\n\n## Page 3 of 3\n\n(This page has no text")
	assert.Contains(t, u.Fail("invalid_arguments", "browser_read_file", `{"name":%q,"pages":"4"}`, name), "1 to 3")

	var served atomic.Int32
	u.site.Handle("/once", func(w http.ResponseWriter, r *http.Request) {
		served.Add(1)
		w.Header().Set("Cache-Control", "no-store")
		agenttest.Reply("application/pdf", file)(w, r)
	})
	start := u.site.Page("/", `<a href="/once">inline</a><form method="post" action="/once"><button>post</button></form>
		<button onclick="fetch('/once').then(r=>r.blob()).then(b=>{const url=window.URL.createObjectURL(b);window.open(url);setTimeout(window.URL.revokeObjectURL,300,url)})">blob</button>`)
	for i, way := range []string{"inline", "post", "blob"} {
		u.Open(start)
		u.Click(way)
		assert.Equal(t, whole, u.Call("browser_page_content", `{}`).Get("content").Str, way)
		assert.Equal(t, int32(i+1), served.Load(), "the PDF is not requested again")
	}
	assert.Contains(t, u.Call("browser_accessibility_snapshot", `{}`).Raw, "browser_page_content")
	assert.Len(t, u.Call("browser_read_file", `{}`).Get("files").Array(), 4)
	assert.NotContains(t, u.Heard(), key)
}

// minimalPDF has one page, and leaves its cross-reference table for the reader to rebuild.
func minimalPDF(catalog, page, trailer string, objects ...string) string {
	file := "%PDF-1.4\n"
	for i, object := range append([]string{"/Type/Catalog/Pages 2 0 R" + catalog, "/Type/Pages/Count 1/Kids[3 0 R]", "/Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]" + page}, objects...) {
		file += fmt.Sprintf("%d 0 obj\n<<%s>>\nendobj\n", i+1, object)
	}
	return file + "trailer\n<</Root 1 0 R" + trailer + ">>\n%%EOF\n"
}

func TestPDFFormsAndPasswords(t *testing.T) {
	t.Parallel()
	u, widget := visit(agenttest.Shared(t)), "/Type/Annot/Subtype/Widget/Rect[9 9 99 29]"
	form := minimalPDF("/AcroForm<</Fields[4 0 R 5 0 R 6 0 R]>>", "/Annots[4 0 R 5 0 R 6 0 R]", "",
		widget+"/FT/Tx/T(f1)/TU(Ship)/V(Nordlys)", widget+"/FT/Tx/Ff 8192/T(f2)/V(sunflower)", widget+"/FT/Tx/T(pin)/V(4711)")
	assert.Equal(t, "## Page 1 of 1\n\n### Form fields\n\nShip: Nordlys\nf2: [REDACTED]\npin: [REDACTED]\n", u.read(u.download("form.pdf", form)))

	hash := strings.Repeat("x", 32)
	locked := minimalPDF("", "", "/Encrypt 4 0 R/ID[(a)(a)]", "/Filter/Standard/V 1/R 2/P -4/O("+hash+")/U("+hash+")")
	assert.Contains(t, u.Fail("not_actionable", "browser_read_file", `{"name":%q}`, u.download("locked.pdf", locked)), "encrypted")
}

func TestAScanIsReadUnderInspect(t *testing.T) {
	t.Parallel()
	u, key := visit(agenttest.New(t, protocol.Config{Firewall: firewall.Policy{Pictures: "inspect"}})), agenttest.Token()
	picture := run(t, chromiumPDF(t, "<p>Total due 1284 euros</p><p>Seen "+key+"</p>"), "pdftoppm", "-png", "-r", "150", "-H", "300", "-")
	scan := chromiumPDF(t, `<img style="width:100%" src="data:image/png;base64,`+base64.StdEncoding.EncodeToString([]byte(picture))+`">`)
	text := u.read(u.download("scan.pdf", scan))
	assert.Contains(t, text, "Total due 1284 euros")
	for i := range len(key) - 8 {
		assert.NotContains(t, text, key[i:i+8])
	}
}
