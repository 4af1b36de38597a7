package files_test

import (
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/picture/qrtest"
	"github.com/seawall/seawall/protocol"
)

// printer is a user who may save PDFs.
type printer struct {
	user
	dir string
}

func newPrinter(t *testing.T, policy firewall.Policy) printer {
	dir := t.TempDir()
	return printer{visit(agenttest.New(t, protocol.Config{BrowserPath: agenttest.FullBrowser(t), OutputDir: dir, Firewall: policy, UnsafeEvaluate: true})), dir}
}

func (p printer) print(arguments string) (result agenttest.Result, file string) {
	p.T.Helper()
	result = p.Call("browser_pdf", `{"save_as":"page"%s}`, arguments)
	data, err := os.ReadFile(filepath.Join(p.dir, result.Get("path").Str))
	require.NoError(p.T, err)
	return result, string(data)
}

func TestAPrintHoldsNoSecretAndLeavesThePageAlone(t *testing.T) {
	t.Parallel()
	p, secret := newPrinter(t, firewall.Policy{}), agenttest.Token()
	p.site.Page("/frame", `<p>Framed `+secret+` text</p>`)
	p.Open(p.site.Page("/", strings.ReplaceAll(`<title></title>
		<style>body{font-family:DejaVu Sans} .paper{display:none} @media print{.paper{display:block} .screen{display:none} a::after{content:" (" attr(href) ")"}}
		.narrow{display:none} @media (max-width:900px){.narrow{display:block}} #css::before{content:"Styled {S}"} #attr::before{content:attr(data-x)}</style>
		<h1>Order 20310412</h1><p>API key: <b>{S}</b></p><p class="paper">Paper {S} only</p><p class="screen">Screen only</p><p class="narrow">Narrow {S}</p>
		<p id="css"></p><p id="attr" data-x="{S}"></p><p style="color:#fff">White {S}</p><img alt="Alt {S}" src="/none"><svg width="400" height="30"><text y="20">Vector {S}</text></svg>
		<input aria-label="Note" size="50" value="Field {S}"><input type="password" id="typed"><textarea cols="60">port = 80
password = {S}</textarea><select><option>Option {S}</select><input placeholder="Hint {S}" size="50">
		<p><a href="/next?token={S}">Absolute</a> <a href="">Relative</a> <a href="/help">Help</a></p><div id="host"></div>
		<iframe width="500" height="50" src="/frame"></iframe><iframe width="500" height="50" src="`+p.site.Other+`/frame"></iframe>
		<script>typed.value = "sunflower"; host.attachShadow({mode: "closed"}).innerHTML = "<p>Shadow {S}</p>"; document.querySelector("title").remove();
		document.title = ""; history.replaceState(0, "", "?access_token={S}"); let seen = "";
		onbeforeprint = () => document.body.append(Object.assign(document.createElement("p"), {id: "late", textContent: "Late {S}"}));
		onafterprint = () => late.remove();
		new MutationObserver(() => { seen += document.body.innerText }).observe(document, {subtree: true, characterData: true, attributes: true});
		window.state = () => [document.documentElement.outerHTML, ...[...document.querySelectorAll("input, textarea")].map(f => f.value), document.adoptedStyleSheets.length].join();
		window.sawEdits = () => seen.includes("REDACTED")</script>`, "{S}", secret)))
	p.Call("browser_evaluate", `{"code":"window.before = state()"}`)

	result, file := p.print("")
	text := run(t, file, "pdftotext", "-", "-")
	for _, kept := range []string{"Order 20310412", "API key: ", "Paper [REDACTED] only", "Narrow ", "White ", "Vector ", "Field ", "port = 80", "Shadow ", "Late ", "Option "} {
		assert.Contains(t, text, kept)
	}
	assert.Equal(t, 2, strings.Count(text, "Framed [REDACTED] text"), text)
	assert.NotContains(t, text, "Screen only")
	links := run(t, file, "pdfinfo", "-url", "-")
	assert.Contains(t, links, p.site.URL+"/help")
	ink := run(t, run(t, file, "pdftoppm", "-png", "-r", "110", "-l", "1", "-"), "tesseract", "stdin", "stdout")
	assert.Contains(t, ink, "Order 20310412")
	for _, place := range []string{text, links, ink, file, run(t, file, "pdfinfo", "-")} {
		assert.NotContains(t, place, secret[:8])
		assert.NotContains(t, place, secret[len(secret)-8:])
	}
	assert.Equal(t, "page.pdf", result.Get("path").Str)
	assert.GreaterOrEqual(t, result.Get("masked").Int(), int64(12))
	assert.Equal(t, "[true,false]", p.Call("browser_evaluate", `{"code":"return [state() === before, sawEdits()]"}`).Get("value").Raw)

	result, file = p.print(`,"paper":"Letter","landscape":true`)
	assert.Equal(t, "page-2.pdf", result.Get("path").Str)
	assert.Regexp(t, `Pages: +`+result.Get("pages").Raw+`\n(?s:.*)792 x 612`, run(t, file, "pdfinfo", "-"))
}

func TestAPrintThatCannotBeMadeSafeIsRefused(t *testing.T) {
	t.Parallel()
	p, secret := newPrinter(t, firewall.Policy{}), agenttest.Token()
	p.Open(p.site.Page("/", `<style>@page{@top-center{content:"`+secret+`"}}</style><p>API key: `+secret+`</p>`))
	assert.Contains(t, p.Fail("blocked", "browser_pdf", `{"save_as":"page"}`), "nothing was saved")
	p.Fail("invalid_arguments", "browser_pdf", `{"save_as":"../page"}`)
	saved, err := os.ReadDir(p.dir)
	require.NoError(t, err)
	assert.Empty(t, saved)
	assert.Contains(t, agenttest.Shared(t).Fail("blocked", "browser_pdf", `{"save_as":"page"}`), "--output-dir")
}

func TestPicturesInAPrint(t *testing.T) {
	t.Parallel()
	code := qrtest.New(t, "otpauth://totp/shop?secret="+strings.ToUpper(agenttest.Token()))
	picture := `<img width="200" src="` + code.DataURL(color.Black) + `">`
	for _, c := range []struct {
		pictures, heading string
		kept              bool
	}{{"show", "Our stand", true}, {"show", "Scan this with your authenticator app", false}, {"inspect", "Our stand", false}} {
		p := newPrinter(t, firewall.Policy{Pictures: c.pictures})
		p.Open(p.site.Page("/", "<h1>"+c.heading+"</h1>"+picture))
		result, file := p.print("")
		assert.Equal(t, c.kept, strings.Contains(file, "/Subtype /Image"), c)
		assert.Equal(t, c.kept, result.Get("uninspected").Int() == 1, c)
		assert.Contains(t, run(t, file, "pdftotext", "-", "-"), c.heading[:9])
	}
}
