package redact

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

var lookAlikes = []string{
	// Ids and numbers
	"commit 9fceb02d0ae598e95dc970b74767f19372d61af8 of 550e8400-e29b-41d4-a716-446655440000",
	"Order <K>, tracking 1Z999AA10123456784, at 1700000000000 and 1700000000000004",
	`<script integrity="sha384-oqVuAfXRKap7fdgcCY5uykM6+R9GqQ8K/uxy9rx7HNQlGYl1kPzQho1wx4JwY8wC" nonce="Rfe8Lnh3Bat6Gkr7Hdk7">`,
	`{"id":4242424242424242,"order_no":"4242424242424242","ratio":0.4242424242424242}`,
	"4242 4242 4242 4241 and 1234 5678 9012 3452 and 4242\n4242\n4242\n4242",
	"pk_live_Rfe8Lnh3Bat6Gkr7Hdk7Tma4 sk-loading-spinner-container-wrapper-large ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
	// Names
	`{"token_type":"Bearer","page_size":20,"author":"<K>","passenger":"<K>","country_code":"DE","max_tokens":4096,"total_tokens":12345}`,
	`{"token_id":"<K>","secret_name":"<K>","password_hint":"first pet","token_expires_at":"2031-01-01T00:00:00Z","has_password":"yes"}`,
	`{"key":"<K>","code":"<K>","state":"Texas","sort_key":"<K>","public_key":"Rfe8Lnh3Bat6Gkr7Hdk7Tma4","keyboard":"<K>"}`,
	`{"session":"Morning keynote","signature":"Kind regards, Ada","auth":"basic","pin":"top","secretary":"<K>","compass":"<K>"}`,
	`{"authorization_endpoint":"https://x.example/authorize","token_endpoint":"https://x.example/token"}`,
	`{"name":"team","value":"<K>"}`,
	// Captions, messages and translations
	"Forgot your password? Reset your password here. Password: required. Token: none. Password: 8-20 characters",
	"Token ID: <K>. The token is invalid. Your password is too short.",
	"Use the Authorization: Bearer <token> header, or Authorization: Bearer YOUR_API_KEY, or ?token=${token}",
	"Cookie: a small file. Basic authentication is supported. Bearer bonds",
	`{"password": "is required"}`,
	`{"errors":{"password":["is too short (minimum is 8 characters)"],"token":"invalid"}}`,
	`{"password":"Password","newPassword":"New password","forgotPassword":"Forgot it?","apiKey":"API key","token":"Jeton","pin":"PIN"}`,
	`{"password":"Passwort","confirmPassword":"Mot de passe à confirmer","oldPassword":"パスワード","secret":"Geheim","cvv":"CVV"}`,
	`{"password":{"label":"Password","placeholder":"Type it here","tooShort":"Use 8 or more","show":"Show"}}`,
	`{"password":{"type":"string","format":"password","minLength":8},"cookie":"We use cookies"}`,
	`{"password":"********","token":"","secret":"<your secret>","api_key":"{{ api_key }}"}`,
	// Source code
	`const password = form.password.value; let token = await getToken(user); if (password == other) return`,
	`function f(e){this.password=e,this.token=null,t.apiKey=n.apiKey2||r;return e?"password":"text"}`,
	`fetch(u,{credentials:"same-origin",headers:{Authorization:"Bearer "+t,token:t.token1}}),x="?token="+a+"&b="+c`,
	`{token:"keyword",password:!0,PASSWORD:"password",resetPassword:"/reset-password",secret:e=>e}`,
	"def login(user, password=None, token=default_token):\n    connect(password=password)\n    self.password = password\n",
	"interface A { password: string; token?: Token }",
	`if(k.indexOf("-----BEGIN PRIVATE KEY-----")==0)k=k.replace("-----END PRIVATE KEY-----","")`,
	`input[type=password]:focus{color:red}.token:hover{color:#a1b2c3}`,
	// Markup
	`<label>Password <input type="password" name="password" placeholder="Password" autocomplete="current-password"></label><p><K></p>`,
	`<input type="submit" name="reset_password" value="Go"><input type="checkbox" name="show_password" value="on">`,
	`<tr><th>Name</th><th>Token</th></tr><tr><td><K></td><td>active</td></tr>`,
	`<meta name="description" content="<K>"><meta name="keywords" content="password, token">`,
	// Our own results
	`textbox "Password" = "[REDACTED]" @ref_a3, textbox "Token name" = "ci", combobox "Secret" = "Production"`,
	`Password: [REDACTED] and \[REDACTED\] and /r?token=%5BREDACTED%5D&password=[REDACTED:12]`,
	"<p>The new password to log in with <strong>Ada@tidebot2</strong> is <strong>[REDACTED]</strong>.</p>",
	"| Token | Owner |\n| [REDACTED] | <K> |",
	"| | Token | Delete? |\n|---|---|---|\n| Add another | | |\n| a | `` | |",
	"/v1/acl/token/3f8a2c1e-7b94-4d06-a5e3-c92f1b7d8e40?dc=dc1",
}

// On a page, a person would take these values for credentials. In a log line there is no layout to go by.
func TestLookAlikesStayInPlainText(t *testing.T) {
	for _, template := range []string{
		"Secret Santa: <K>",
		"Password:\n<K>",
		`<a href="/tokens">API token</a><span><K></span><span class="token string"><K></span>`,
		`<event><type>token</type><id><K></id></event>`,
	} {
		in, _ := planted(template)
		e := newEngine(t, Policy{})
		e.Learner("").Text(in)
		assert.Equal(t, in, e.Pass(Options{}).Text(in))
	}
}

func TestLookAlikesStay(t *testing.T) {
	for _, template := range lookAlikes {
		in, _ := planted(template)
		e := newEngine(t, Policy{})
		e.Learner("").Text(in)
		e.Learner("").ResponseBody("text/html", in)
		p := e.Pass(Options{OnFinding: func(f Finding) { t.Errorf("found %v in %s", f, in) }})
		assert.Equal(t, in, p.Text(in))
		if in[0] == '{' && in[1] == '"' {
			clean, _ := p.Body("application/json", in)
			assert.Equal(t, in, clean)
		}
	}
}

func TestCleanTextCostsNoAllocation(t *testing.T) {
	if raceEnabled {
		t.Skip("the race detector empties pools at random")
	}
	e := newEngine(t, Policy{})
	e.Know(secret)
	p := e.Pass(Options{})
	for _, text := range []string{"Sign in", "https://x.example/a%20b?page=2&amp;q=" + witness, `{"name":"a \"b\"","id":7}`, "<p>Some <b>text</b></p>"} {
		assert.Zero(t, testing.AllocsPerRun(20, func() { p.Text(text) }), text)
	}
}
