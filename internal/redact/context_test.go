package redact

import (
	"encoding/json"
	"html"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/redact/judge/judgetest"
)

func redactBody(t *testing.T, e *Engine, contentType, body string) string {
	t.Helper()
	e.Learner("https://app.test").ResponseBody(contentType, body)
	clean, withheld := e.Pass(Options{}).Body(contentType, body)
	require.Empty(t, withheld)
	return clean
}

func TestGeneratedPages(t *testing.T) {
	base, failures := newEngine(t, Policy{}), 0
	for p := range judgetest.Pages(1) {
		want := p.HTML
		if p.IsSecret {
			hidden := html.EscapeString(p.Value)
			if strings.HasPrefix(hidden, "https:") {
				hidden = hidden[strings.LastIndexByte(hidden, '/')+1:]
			}
			want = strings.Replace(want, hidden, Marker, 1)
		}
		if clean := redactBody(t, base.Child(), "text/html", p.HTML); clean != want {
			t.Errorf("%s (secret: %t): %s", p.Name, p.IsSecret, clean[strings.Index(clean, "<main>"):strings.Index(clean, "<footer>")])
			failures++
		}
		require.Less(t, failures, 40)
	}
}

func TestContextInBodies(t *testing.T) {
	for _, c := range []struct{ contentType, template string }{
		{"text/html", `<p>Copy it now.</p><code><S></code><button data-clipboard-text="<S>" title="Copy <S>"></button><p>Order <K></p>`},
		{"text/html", `<p>It will not be shown again.</p><p><b>«Hdk7Tma4Rfe8»</b>«Lnh3Bat6Gkr7»</p>`},
		{"text/html", `<h2>Backup codes</h2><p>«4821&nbsp;9307»<br>«5730&nbsp;1184»`},
		{"text/plain", "Recovery codes for ada\n\n«8f3k2-q9x7w»\n«m4t8z-1c6vb»\n\nTicket <K>\n"},
		{"application/json", `{"id":"<K>","subject":"«482193» is your sign-in code"}`},
		{"application/json", `{"id":"<K>","html":"\u003cp\u003eKeep this safe:\u003c/p\u003e\n\u003cp\u003e<S>\u003c/p\u003e"}`},
		{"application/json", `{"html_url":"https://chat.test/teams/<K>","webhook_url":"https:\/\/chat.test\/in\/<S>"}`},
		{"application/json", `{"object":"api_key","id":"<K>","value":"<S>"}`},
		{"application/json", `{"createKey":{"id":"<K>","plaintext":"<S>"}}`},
		{"application/json", `{"request_id":"<K>","keys_base64":["<S>"]}`},
		{"text/plain", `WIFI:T:WPA;S:Harbour;P:«sunflower»;;`},
		{"application/javascript", `// The token cache.` + "\n" + `load("<K>")`},
	} {
		in, want := planted(c.template)
		e := newEngine(t, Policy{})
		clean := redactBody(t, e, c.contentType, in)
		assert.Equal(t, want, clean)
		assert.Equal(t, clean, redactBody(t, newEngine(t, Policy{}), c.contentType, clean), "a second pass changes nothing")
		assert.Equal(t, json.Valid([]byte(in)), json.Valid([]byte(clean)))
	}
}

func TestConfidenceDecidesHowFarAVerdictSpreads(t *testing.T) {
	for _, c := range []struct {
		page, value string
		spreads     bool
	}{
		{`<h2>Access tokens</h2><code>%</code>`, secret, true},
		{`<h2>Access tokens</h2><p>Last week we saw % twice in the logs.</p>`, secret, false},
		{`<dl><dt>Password<dd>%</dl>`, "lanternmeadowbiscuit", true},
		{`<dl><dt>Password<dd>%</dl>`, "sunshine", false},
		{`<dl><dt>Password<dd>%</dl>`, "harbour-2031", false},
		{`<p>% is your verification code.</p>`, "482193", true},
	} {
		e := newEngine(t, Policy{})
		assert.Equal(t, strings.Replace(c.page, "%", Marker, 1), redactBody(t, e, "text/html", strings.Replace(c.page, "%", c.value, 1)))
		assert.Equal(t, c.spreads, knows(e, c.value), "%s in %s", c.value, c.page)
	}
}

func TestShortCodeStaysWithItsOrigin(t *testing.T) {
	e := newEngine(t, Policy{})
	e.Learner("https://mail.test").Message("Use 482193 to sign in.")
	assert.Equal(t, "Invoice "+Marker, e.Pass(Options{Origin: "https://mail.test"}).Text("Invoice 482193"))
	assert.Equal(t, "Invoice 482193", e.Pass(Options{Origin: "https://shop.test"}).Text("Invoice 482193"))
}

func TestTypedValueIsHarmlessUnlessLabelled(t *testing.T) {
	e := newEngine(t, Policy{})
	e.Typed("for " + secret)
	listed := "<h2>Access tokens</h2><ul><li>" + secret + "</ul>"
	assert.Equal(t, listed, redactBody(t, e, "text/html", listed))
	assert.NotContains(t, redactBody(t, e, "text/html", "<dl><dt>Client secret<dd>"+secret+"</dl>"), secret)
}

func TestPolicyNamesCaptions(t *testing.T) {
	e := newEngine(t, Policy{SensitiveKeys: []string{"member_no"}, HarmlessKeys: []string{"sync_token"}})
	in, want := planted(`<table><tr><th>Member no<th>Sync token<tr><td><S><td><K></table>`)
	assert.Equal(t, want, redactBody(t, e, "text/html", in))
}

func BenchmarkHTMLBody(b *testing.B) {
	text := mixedText()
	text = text[:strings.Index(text, "function ")]
	p := engineKnowing(b, 1_000).Pass(Options{})
	b.SetBytes(int64(len(text)))
	for i := 0; b.Loop(); i++ {
		p.Body("text/html;n="+strconv.Itoa(i), text) // a body that was seen before is not judged again
	}
}
