package leaks

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

const (
	// revealable's label is not telling, so only its type says that it holds a password.
	revealable = `<label>Entry <input type="password" value="{S}"></label>
		<button onclick="this.previousElementSibling.firstElementChild.type='text'">Show</button>`
	boxes = `<div><input maxlength="1" aria-label="First"><input maxlength="1"><input maxlength="1"><input maxlength="1"><input maxlength="1"><input maxlength="1"></div>`
)

func TestFieldsByTheirWords(t *testing.T) {
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	form := func(labels ...string) (html string) {
		for _, label := range labels {
			html += "<p><label>" + label + ` <input value="x1"></label></p>`
		}
		return html
	}
	telling := []string{
		"Passwort", "Kennwort bestätigen", "Mot de passe", "Contraseña", "Senha", "Wachtwoord", "Hasło", "Lösenord", "Пароль", "Şifre",
		"パスワード", "新しいパスワード（確認）", "密码", "請輸入密碼", "비밀번호", "暗証番号", "验证码", "API-Schlüssel", "Clé secrète", "Chiave API",
		"Security code", "CVV", "PIN", "Enter the 6-digit code that we sent you", "Personal access token", "Recovery phrase",
		"Webhook signing secret", "Passphrase (optional)", "Card number *", "Two-factor code", "Answer to your security question", "One-time passcode",
	}
	harmless := []string{
		"Search passwords", "Password hint", "Token name", "Promo code", "ZIP code", "Country code", "Passenger name", "Author", "Keyword",
		"Secretary", "Shipping address", "Max tokens", "Username", "Postleitzahl", "Passport country", "Compass heading", "Session title", "Key result",
	}
	a.Open(site.Page("/", form(telling...)+form(harmless...)))
	values := map[string]string{}
	for _, node := range a.Nodes() {
		if node.Get("role").Str == "textbox" {
			values[node.Get("name").Str] = node.Get("value").Str
		}
	}
	for _, label := range telling {
		assert.Equal(t, "[REDACTED]", values[label], label)
	}
	for _, label := range harmless {
		assert.Equal(t, "x1", values[label], label)
	}
}

func TestFields(t *testing.T) {
	t.Parallel()
	play(t, agenttest.Shared(t), []scene{
		{name: "telling name", html: `<input name="user[api_key]" value="{S}"><input name="order" value="{K}">`},
		{name: "placeholder", html: `<input placeholder="Mot de passe" value="{S}">`, secret: plainWords},
		{name: "caption in a cell", html: `<table><tr><td>Passwort</td><td><input value="{S}"></td><tr><td>Auftrag</td><td><input value="{K}"></table>`, secret: plainWords},
		{name: "floating label after it", html: `<div><input value="{S}"><label>Password</label></div><div><input value="{K}"><label>Order</label></div>`, secret: plainWords},
		{name: "legend", html: `<fieldset><legend>Verification code</legend><input value="{S}"></fieldset>`, secret: digits(6)},
		{name: "heading over it", html: `<h2>Your API key</h2><input readonly value="{S}"><h2>Order</h2><input readonly value="{K}">`},
		{name: "label of a custom element", html: `<x-field label="Password"><template shadowrootmode="open"><input value="{S}"></template></x-field>`, secret: plainWords},
		{name: "textarea", html: `<label>Private key <textarea>{S}</textarea></label><label>Note <textarea>{K}</textarea></label>`},
		{name: "editable div", html: `<div contenteditable aria-label="Password"></div>`, steps: steps(enter("Password")), secret: plainWords},
		{name: "field drawn as bullets", html: `<input aria-label="Entry" style="-webkit-text-security:disc" value="{S}">`, secret: plainWords},
		{name: "text drawn as bullets", html: `<p>It is <span style="-webkit-text-security:disc"><b>{S}</b></span> for {K}</p>`, secret: plainWords},
		{name: "bullets that are lifted", secret: plainWords, steps: steps(click("Show")),
			html: `<span id="s" style="-webkit-text-security:disc">{S}</span><button onclick="s.style=''">Show</button>`},
		{name: "closed shadow root", html: `<div><template shadowrootmode="closed">` + revealable + `</template></div>`, steps: steps(click("Show")), secret: plainWords},
		{name: "frame in a frame of another site", html: `<iframe src="{OTHER}a"></iframe>`, steps: steps(click("Show")), secret: plainWords,
			routes: map[string]string{"a": `<iframe src="{HERE}b"></iframe>`, "b": `<p>{K}</p>` + revealable}},
		{name: "srcdoc frame", html: `<iframe sandbox srcdoc="<p>{K}</p><input type=password value='{S}'>"></iframe>`, secret: plainWords},
		{name: "revealed before the first read", html: revealable + `<script>document.querySelector('button').click()</script>`, secret: digits(5)},
		{name: "made anew on Show", secret: plainWords, steps: steps(click("Show")), html: `<label>Entry <input id="p" type="password" value="{S}"></label>
			<button onclick="p.replaceWith(Object.assign(document.createElement('input'),{value:p.value}))">Show</button>`},
		{name: "shown as text on Show", secret: digits(4), steps: steps(click("Show")), html: `<input id="p" type="password" value="{S}">
			<button onclick="p.replaceWith(p.value)" style="display:block">Show</button>`},
		{name: "hidden password names a button", secret: plainWords, html: `<input id="p" type="password" hidden value="{S}"><button aria-labelledby="p">Go</button>`},
		{name: "copied into a hidden field", secret: plainWords, steps: steps(enter("Entry")),
			html: `<form><input type="password" aria-label="Entry" oninput="h.value=this.value;this.dataset.value=this.value"><input type="hidden" id="h"></form>`},
		{name: "hidden field with plain words", html: `<input type="hidden" name="password" value="{S}"><input type="hidden" name="order" value="{K}">`, secret: plainWords},
		{name: "number field", html: `<label>Card PIN <input type="number" value="{S}"></label>`, secret: digits(4)},
		{name: "label with help in it", secret: plainWords,
			html: `<label>New password <small>Use at least twelve characters, and none of your last five.</small><input value="{S}"></label>`},
		{name: "label that aria-label hides", html: `<label>Password <input aria-label="Entry" value="{S}"></label>`, secret: plainWords},
		{name: "title", html: `<input title="Passwort" value="{S}">`, secret: plainWords},
		{name: "a button between", html: `<div>API key <button>Copy</button></div><div><input readonly value="{S}"></div>`},
		{name: "help between", html: `<div><b>Webhook secret</b><p>We sign every delivery with this, so that you can tell that it is ours.</p><input readonly value="{S}"></div>`},
		{name: "field in a column", html: `<table><tr><th>Order<th>Password<tr><td><input value="{K}"><td><input value="{S}"></table>`},
		{name: "value of a named variable", html: `<div><input aria-label="Name" value="DB_PASSWORD"><input aria-label="Value" value="{S}"></div>
			<div><input aria-label="Name" value="ORDER"><input aria-label="Value" value="{K}"></div>`},
		{name: "typed into a field made anew", secret: plainWords, steps: steps(click("Show"), enter("Entry")), html: `<label>Entry <input id="p" type="password" value="the first one"></label>
			<button onclick="p.replaceWith(Object.assign(document.createElement('input'),{id:'p',value:p.value}))">Show</button>`},
		{name: "card security code", html: `<input autocomplete="cc-csc" value="{S}">`, secret: digits(3)},
		{name: "card number in a plain field", html: `<input value="{GROUPS}">`, secret: cardNumber},
		{name: "code boxes", html: boxes + `<p id="o"></p><button onclick="o.textContent='Sent '+[...document.querySelectorAll('input')].map(i=>i.value).join('')">Go</button>`,
			steps: steps(enter("First"), click("Go")), secret: digits(6)},
		{name: "code drawn in slots", secret: digits(6), steps: steps(enter("Code")), html: `<div id="o" style="display:flex"></div>
			<input aria-label="Code" autocomplete="one-time-code" oninput="o.innerHTML=[...this.value].map(c=>'<div>'+c+'</div>').join('')">`},
		{name: "code repeated in halves", secret: digits(6), steps: steps(enter("Code")),
			html: `<input aria-label="Code" autocomplete="one-time-code" oninput="o.textContent='You gave '+this.value.replace(/.../,'$& ')"><p id="o"></p>`},
		{name: "code on the next page", secret: digits(6), steps: steps(enter("Code"), click("Go")), routes: map[string]string{"next": `<p>{K}: {S} has expired</p>`},
			html: `<form action="next"><input name="c" aria-label="Code" autocomplete="one-time-code"><button>Go</button></form>`},
	}, readPage)
}

func TestValuesBesideLabels(t *testing.T) {
	t.Parallel()
	play(t, agenttest.Shared(t), []scene{
		{name: "plain cells", html: `<table><tr><td>API key</td><td><code>{S}</code> <button>Copy</button></td><tr><td>Order</td><td>{K}</td></table>`},
		{name: "column", html: `<table><tr><th>Name<th>Secret<th>Order<tr><td>ci<td>{S}<td>{K}</table>`},
		{name: "first column", html: `<table><thead><tr><th>Token<th>Order<tbody><tr><td>{S}<td>{K}</table>`},
		{name: "row of a wide table", html: `<table><tr><td>DB_PASSWORD<td>{S}<td>today<tr><td>ORDER<td>{K}<td>today</table>`},
		{name: "first row of a wide table", html: `<table><tr><td>Client secret<td>{S}<td><button>Copy</button><tr><td>Client ID<td>{K}<td><button>Copy</button></table>`},
		{name: "two pairs in a row", html: `<table><tr><th>Access token<td>{S}<th>Order<td>{K}</table>`},
		{name: "grid of divs", html: `<div role="grid"><div role="row"><div role="columnheader">Order</div><div role="columnheader">API key</div></div>
			<div role="row"><div role="gridcell">{K}</div><div role="gridcell">{S}</div></div></div>`},
		{name: "definition list", html: `<dl><dt>Clé secrète :</dt><dd>{S}</dd><dt>Commande</dt><dd>{K}</dd></dl>`, secret: hexKey},
		{name: "list item", html: `<ul><li><strong>Secret access key:</strong> {S}</li><li><strong>Order:</strong> {K}</li></ul>`},
		{name: "one text", html: `<ul><li>APIキー：{S}</li><li>注文：{K}</li></ul>`},
		{name: "divs", html: `<div><div><span>Signing secret</span><svg width="9" height="9"></svg></div><div><span>{S}</span></div></div><div><div>Order</div><div>{K}</div></div>`},
		{name: "after a line of help", html: `<h3>API key</h3><p>Copy it now. You will not see it again.</p><pre>{S}</pre><h3>Order</h3><pre>{K}</pre>`},
		{name: "recovery codes", html: `<h2>Recovery codes</h2><p>Keep these somewhere safe.</p><ul><li>a81f3-9bc27</li><li>{S}</li></ul>`,
			secret: func() string { return "7" + pick("abcdef", 4) + "-" + pick("0123456789", 5) }},
		{name: "set-up key in groups", html: `<p>Setup key</p><p><code>{GROUPS}</code></p>`, secret: base32Key},
		{name: "hidden until asked for", html: `<dl><dt>Client secret</dt><dd><span>••••••••</span><span hidden>{S}</span></dd></dl>`},
		{name: "only on a Copy button", html: `<dl><dt>API key</dt><dd>•••••••• <button data-clipboard-text="{S}">Copy</button></dd>
			<dt>Order</dt><dd><button data-clipboard-text="{K}">Copy</button></dd></dl>`},
		{name: "named by its element", html: `<p id="o"></p><script>o.innerHTML='<code id="api-key">'+{JS}+'</code> <code id="order">{K}</code>'</script>`},
		{name: "labelled output", html: `<output id="o"></output><p><label for="o">New password</label></p><script>o.value={JS}</script>`},
		{name: "UUID", html: `<dl><dt>API token<dd>{S}<dt>Request<dd>{K}</dl>`, secret: uuid},
		{name: "base64", html: `<table><tr><th>Secret access key<td>{S}<tr><th>Order<td>{K}</table>`, secret: base64Key},
		{name: "with a remark", html: `<table><tr><th>API key (live)<td>{S} <small>created on 3 May by Ada, never used</small><tr><th>Order<td>{K}</table>`},
		{name: "with help in the label's cell", html: `<table><tr><td><b>Client secret</b><p>Keep this to yourself. Anyone who has it can act as your application, in every project.</p><td>{S}<tr><td>Order<td>{K}</table>`},
		{name: "under a sentence", html: `<p>Here is your new API key. Copy it now, as we will not show it again:</p><pre>{S}</pre><p>Your order:</p><pre>{K}</pre>`},
		{name: "in a sentence", html: `<p>Your temporary password is <b>{S}</b>. Your order is <b>{K}</b>.</p>`},
		{name: "short code in a sentence", html: `<p>Your verification code is <b>{S}</b>.</p>`, secret: digits(6)},
		{name: "key to type by hand", html: `<p>Can't scan it? Enter this key in your authenticator app:</p><code>{GROUPS}</code>`, secret: base32Key},
		{name: "details", html: `<details><summary>Show secret key</summary><code>{S}</code></details>`},
		{name: "a label with no value", html: `<table><tr><th>API key<td>None yet<tr><th>Order<td>{K}</table>`},
		{name: "short code", html: `<dl><dt>CVV<dd><b>{S}</b><dt>Order<dd>{K}</dl>`, secret: digits(4)},
	}, readPage)
}
