package leaks

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func TestLookAlikesStay(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	site.Handle("/en.json", agenttest.Reply("application/json", `{"password":"Password","token":"Access token","secret":"Keep this secret","forgot_password":"Forgot your password?"}`))
	site.Handle("/check", agenttest.Reply("application/json", `{"password":"is required","token_type":"bearer-jwt","page_size":"25000000"}`))
	id := func() string { return "ord-" + agenttest.Token() }
	for name, html := range map[string]string{
		"ids": `<p>Commit ` + hexKey() + `, request 3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b, parcel 1Z999AA10123456784, invoice 4111111111111112, ISBN 978-3-16-148410-0</p>`,
		"translations": `<h1>Password</h1><p>Access token</p><a href="/reset">Forgot your password?</a><p>Keep this secret. Password is required. bearer-jwt 25000000</p>
			<script>for(const u of['/en.json','/check']){const x=new XMLHttpRequest;x.open('GET',u,false);x.send()}</script>`,
		"validation message": `<pre>{"password": "is required"}</pre><p>Password: must be at least 12 characters</p>`,
		"preferences":        `<p>midnight Europe/Berlin comfortable</p><script>document.cookie='theme=midnight';document.cookie='tz=Europe/Berlin';localStorage.density='comfortable'</script>`,
		"source code": `<pre><span class="token keyword">const</span> password = form.password.value;
<span class="token function">sha256sum</span>(token); <span class="token string">utf8mb4_0900</span> if (password.length &lt; 8) return getSecret(name);</pre>`,
		"table of keys":         `<table><tr><th>Token name<th>Token ID<th>Created<th>Key fingerprint<tr><td>deploy-2024<td>` + id() + `<td>2026-01-12<td>` + hexKey() + `</table>`,
		"settings":              `<dl><dt>Password<dd>Last changed 2026-01-12<dt>API key<dd>Never used<dt>Account<dd>` + id() + `</dl><h2>Password</h2><p>Choose a long one.</p><h2>Order</h2><p>` + id() + `</p>`,
		"menu":                  `<nav><a href="/a">API keys</a> <a href="/b">Password</a> <a href="/c">project-x9y8z7</a></nav><ul><li><a href="/d">Secrets</a><li><a href="/e">OAuth2-proxy</a></ul>`,
		"sign-in form":          `<label>Password <input type="password"></label><p>` + id() + `</p><label for="p">PIN</label><input id="p"><p>` + id() + `</p>`,
		"combobox":              `<input role="combobox" aria-label="Depot" autocomplete="new-password" value="Depot 412">`,
		"listings":              `<p>Your token was revoked. Need help? Quote this reference:</p><code>` + id() + `</code><p>Token ID:</p><code>` + id() + `</code><p>We fixed the password reset in commit</p><code>` + hexKey() + `</code>`,
		"field after a heading": `<h2>Password</h2><p>Change it here.</p><input aria-label="Username" value="ada1815x9">`,
		"links":                 `<a href="/s?state=Texas&page_size=50&author=ada&token_type=bearer">Texas</a><a href="/cart?code=SUMMER25">SUMMER25</a>`,
		"other labels":          `<table><tr><th>Order<td>` + id() + `<th>Password<td>not set<tr><th>Public key<td>` + hexKey() + `<th>Session<td>Keynote2026</table>`,
	} {
		a.Open(site.Page("/"+strings.ReplaceAll(name, " ", "-"), html))
		for _, format := range []string{"text", "html"} {
			assert.NotContains(t, a.Call("browser_page_content", `{"format":%q}`, format).Get("content").Str, "REDACTED", name)
		}
	}
}
