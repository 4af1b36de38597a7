package secrets_test

import (
	"encoding/base64"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
	"github.com/seawall/seawall/tabs"
)

// carrier is an agent that may keep the secret "token" on one site and type it on another.
type carrier struct {
	*agenttest.Agent
	from, to *agenttest.Site
}

func newCarrier(t *testing.T, change func(c carrier, config *protocol.Config)) carrier {
	c := carrier{from: agenttest.NewSite(t), to: agenttest.NewSite(t)}
	config := protocol.Config{Secrets: []protocol.Secret{{Name: "token", Kind: protocol.SecretText, From: []string{c.from.URL}, Origins: []string{c.to.URL}}}}
	if change != nil {
		change(c, &config)
	}
	c.Agent = agenttest.New(t, config)
	return c
}

// keep tries to keep the element with the id "it".
func (c carrier) keep(name string) agenttest.Result {
	c.T.Helper()
	return c.Try("browser_keep_secret", `{"name":%q,"selector":"#it"}`, name)
}

// deliver types a secret on the second site, and returns what that site received.
func (c carrier) deliver(name string) string {
	c.T.Helper()
	c.to.Forget()
	c.Open(c.to.Page("/", `<form action=/save method=post><textarea name=v aria-label=Value></textarea><button>Save</button></form>`))
	c.Call("browser_act", `{"steps":[{"type":"fill_secret","label":"Value","name":%q},{"type":"click","label":"Save"}]}`, name)
	require.Len(c.T, c.to.Received("/save"), 1)
	form, err := url.ParseQuery(c.to.Received("/save")[0].Body)
	require.NoError(c.T, err)
	return form.Get("v")
}

// shapedToken is redacted for its shape, wherever it stands.
func shapedToken() string { return "ghp" + "_" + agenttest.Token() + agenttest.Token()[:12] }

func TestAKeptValueArrivesWhole(t *testing.T) {
	t.Parallel()
	c := newCarrier(t, nil)
	const copier = `<p>Ends in …</p><button id=it aria-label="Copy token"><svg width=9 height=9></svg></button><script>it.onclick = async () => { `
	for name, page := range map[string]struct{ body, more, want string }{
		"in a sentence":          {body: `<p id=it>Use {T} from now on.</p>`},
		"under a caption":        {body: "<table><tr><th>API key<td id=it>\n  {P}\n</table>", want: "{P}"},
		"read-only field":        {body: `<label>Client secret <input id=it readonly value={P}></label>`, want: "{P}"},
		"by its label":           {body: `<label id=it for=f>Client secret</label><input id=f type=password value={P}>`, want: "{P}"},
		"a line of a text area":  {body: "<textarea id=it>host = git\ntoken = {T}\n</textarea>"},
		"the second of two":      {body: `<ul id=it><li>` + shapedToken() + `<li>{T}</ul>`, more: `,"nth":2`},
		"named by one piece":     {body: `<code><b>{T1}</b><wbr><span id=it>{T2}</span></code>`},
		"pieces under a caption": {body: `<table><tr><th>API key<td><span id=it>{P1}</span><span>{P2}</span></table>`, want: "{P}"},
		"beside a hidden one":    {body: `<p id=it><span hidden>` + shapedToken() + `</span> {T} <input type=hidden name=csrf_token value=` + agenttest.Token() + `></p>`},
		"in a shadow root":       {body: `<div id=it><template shadowrootmode=open><code>{T}</code></template></div>`},
		"in a frame":             {body: `<iframe srcdoc="<code id=it>{T}</code>"></iframe>`},
		"writeText":              {body: copier + `navigator.clipboard.writeText(await (await fetch("/value")).text()) }</script>`, want: "{P}"},
		"a clipboard item": {want: "{P}", body: copier +
			`navigator.clipboard.write([new ClipboardItem({"text/plain": new Blob(["{P}"], {type: "text/plain"})})]) }</script>`},
		"a selected text area": {want: "{P}", body: copier +
			`const a = document.body.appendChild(document.createElement("textarea")); a.value = "{P}"; a.select(); document.execCommand("copy"); a.remove() }</script>`},
		"a copy handler": {want: "{P}", body: copier +
			`document.oncopy = (e) => { e.clipboardData.setData("text/plain", "{P}"); e.preventDefault() }; document.execCommand("copy") }</script>`},
		"the icon of a button": {body: `<button data-clipboard-text={T} onclick="navigator.clipboard.writeText(dataset.clipboardText)"><svg id=it width=9 height=9></svg></button>`},
	} {
		shaped, plain := shapedToken(), agenttest.Token()
		expand := strings.NewReplacer("{T}", shaped, "{T1}", shaped[:20], "{T2}", shaped[20:], "{P}", plain, "{P1}", plain[:12], "{P2}", plain[12:]).Replace
		c.from.Handle("/value", agenttest.Reply("application/octet-stream", plain))
		c.Open(c.from.Page("/", expand(page.body)))
		result := c.Try("browser_keep_secret", `{"name":"token","selector":"#it"%s}`, page.more)
		if !assert.JSONEq(t, `{"kept":"token"}`, result.Raw, name) {
			continue
		}
		want := shaped
		if page.want != "" {
			want = plain
		}
		assert.Equal(t, want, c.deliver("token"), name)
		c.Open(c.to.Page("/echo", `<p>Saved `+want+` for build 41.`))
		assert.Equal(t, "Saved [REDACTED] for build 41.", strings.TrimSpace(c.Text()), name)
		assert.NotContains(t, c.Heard(), want[12:], name)
	}
}

func TestKeepRefuses(t *testing.T) {
	t.Parallel()
	configured, stranger := password(), agenttest.NewSite(t)
	c := newCarrier(t, func(c carrier, config *protocol.Config) {
		config.Secrets = append(config.Secrets,
			secret("login", protocol.SecretText, configured, c.from.URL),
			secret("member", protocol.SecretText, "Kq7xw2Zr9mPv4Tn8", c.from.URL),
			protocol.Secret{Name: "narrow", Kind: protocol.SecretText, From: []string{c.from.URL + "/tokens"}, Origins: []string{c.to.URL}},
			protocol.Secret{Name: "seed", Kind: protocol.SecretTOTP, From: []string{c.from.URL}, Origins: []string{c.to.URL}},
		)
	})
	token := shapedToken()
	shown := `<code id=it>` + token + `</code>`
	const clicks = ` onclick="fetch('/clicked')"`
	inField := func(value string) string {
		return `<input id=it type=password value="` + html.EscapeString(value) + `">`
	}
	for name, page := range map[string]struct{ url, body, secret, code, hint string }{
		"another origin":             {url: stranger.Page("/", shown), code: "blocked", hint: "`from`"},
		"the origin it goes to":      {url: c.to.Page("/shows", shown), code: "blocked"},
		"another name of the host":   {url: strings.Replace(c.from.Page("/shows", shown), c.from.URL, c.from.Other, 1), code: "blocked"},
		"a stranger's frame":         {body: `<iframe src="` + stranger.Page("/framed", shown) + `"></iframe>`, code: "blocked"},
		"a sandboxed frame":          {body: `<iframe sandbox src="` + c.from.Page("/boxed", shown) + `"></iframe>`, code: "blocked"},
		"a stranger's Copy button":   {url: stranger.Page("/copy", `<button id=it`+clicks+`>Copy</button>`), code: "blocked"},
		"outside the prefix":         {body: shown, secret: "narrow", code: "blocked"},
		"an entry without from":      {body: shown, secret: "login", code: "blocked", hint: "`from`"},
		"a name that means another":  {body: shown, secret: "login.previous", code: "invalid_arguments"},
		"another secret":             {body: inField(configured), code: "blocked", hint: "another named secret"},
		"another secret, in a text":  {body: inField("for ada: " + configured + "."), code: "blocked"},
		"another secret, in base64":  {body: inField(base64.StdEncoding.EncodeToString([]byte("ada:" + configured))), code: "blocked"},
		"another secret, regrouped":  {body: inField("KQ7X-W2ZR-9MPV-4TN8"), code: "blocked"},
		"another secret, copied":     {body: `<button id=it onclick="navigator.clipboard.writeText('Kq7xw2Zr9mPv4Tn8')">Copy</button>`, code: "blocked"},
		"another, under a free name": {body: inField(configured), secret: "mine", code: "blocked"},
		"a hidden input":             {body: `<form id=it>Form<input type=hidden name=csrf_token value=` + token + `></form>`, code: "not_found"},
		"an attribute":               {body: `<a id=it href="/reset?token=` + token + `">Reset</a>`, code: "not_found"},
		"a script":                   {body: `<div id=it>Text<script>const key = "` + token + `"</script></div>`, code: "not_found"},
		"the frame in an element":    {body: `<div id=it><iframe src="` + stranger.Page("/inner", `<code>`+token+`</code>`) + `"></iframe></div>`, code: "not_found"},
		"readable text":              {body: `<p id=it>Build 41 passed</p>`, code: "not_found"},
		"a button that revokes":      {body: `<button id=it` + clicks + `>Revoke</button>`, code: "not_found"},
		"a button that copies none":  {body: `<button id=it>Copy</button>`, code: "not_actionable"},
		"two values":                 {body: `<p id=it>` + token + ` and ` + shapedToken(), code: "invalid_arguments", hint: "nth"},
		"short enough to guess":      {body: inField("493817"), code: "not_actionable"},
		"no seed":                    {body: shown, secret: "seed", code: "not_actionable"},
	} {
		if page.url == "" {
			page.url = c.from.Page("/", page.body)
		}
		if page.secret == "" {
			page.secret = "token"
		}
		c.Open(page.url)
		result := c.keep(page.secret)
		assert.Equal(t, page.code, result.Code(), "%s: %s", name, result.Raw)
		assert.Contains(t, result.Get("error.message").Str, page.hint, name)
	}
	assert.Empty(t, append(c.from.Received("/clicked"), stranger.Received("/clicked")...))
	c.Open(c.to.Page("/", `<input aria-label=Field>`))
	assert.Contains(t, fill(c.Agent, "Field", "token").Raw, "browser_keep_secret", "nothing was kept")
	assert.NotContains(t, c.Heard(), token[12:])
	assertUntold(t, c.Heard(), configured)
}

func TestAFilledSecretCannotBeKept(t *testing.T) {
	t.Parallel()
	third := agenttest.NewSite(t)
	c := newCarrier(t, func(c carrier, config *protocol.Config) {
		config.Secrets = append(config.Secrets, protocol.Secret{Name: "onward", Kind: protocol.SecretText, From: []string{c.to.URL}, Origins: []string{third.URL}})
	})
	token := shapedToken()
	c.Open(c.from.Page("/", `<code id=it>`+token+`</code>`))
	require.False(t, c.keep("token").Failed)

	// The field changes the value past recognition, and the page repeats it as it was.
	c.Open(c.to.Page("/", `<div id=around><input id=f aria-label=Field oninput="echo.textContent = value; value = [...value].reverse().join('')"></div><p id=echo></p>`))
	require.False(t, fill(c.Agent, "Field", "token").Failed)
	for _, selector := range []string{"#f", "#around", "#echo"} {
		c.Fail("blocked", "browser_keep_secret", `{"name":"onward","selector":%q}`, selector)
	}

	// Nor can another session take it on from the site that it was typed on.
	other := c.Call("browser_session", `{"action":"open"}`).Get("session_id").Str
	c.Call("browser_navigate", `{"session_id":%q,"url":%q}`, other, c.to.Page("/saved", `<code id=it>`+token+`</code>`))
	c.Fail("blocked", "browser_keep_secret", `{"session_id":%q,"name":"onward","selector":"#it"}`, other)
}

func TestAKeptValueGoesOnlyWhereItsEntrySays(t *testing.T) {
	t.Parallel()
	c, stranger := newCarrier(t, nil), agenttest.NewSite(t)
	c.Open(c.from.Page("/", `<code id=it>`+shapedToken()+`</code>`))
	require.False(t, c.keep("token").Failed)
	assert.JSONEq(t, `{"kept":"mine"}`, c.keep("mine").Raw)
	const field = `<input aria-label=Field oninput="fetch('/typed')">`
	for _, try := range []struct{ name, url string }{
		{"token", stranger.Page("/", field)},
		{"token", c.from.Page("/form", field)},
		{"token", c.to.Page("/away", `<form action=`+stranger.URL+`>`+field+`</form>`)},
		{"mine", c.from.Page("/form", field)},
		{"mine", c.to.Page("/form", field)},
	} {
		c.Open(try.url)
		assert.Equal(t, "blocked", fill(c.Agent, "Field", try.name).Code(), try)
	}
	assert.Contains(t, fill(c.Agent, "Field", "mine").Raw, "`origins`")
	for _, site := range []*agenttest.Site{stranger, c.from, c.to} {
		assert.Empty(t, site.Received("/typed"))
	}
}

func TestAKeptValueBelongsToItsSessionUntilTheNextStart(t *testing.T) {
	t.Parallel()
	dir, logged, token := t.TempDir(), &log{}, shapedToken()
	var config protocol.Config
	c := newCarrier(t, func(_ carrier, c *protocol.Config) {
		c.Secrets[0].Store = tabs.FileStore(filepath.Join(dir, "token"))
		config = *c
		c.Log, c.LogLevel, c.AuditLog = logged, "debug", filepath.Join(dir, "audit")
	})
	c.Open(c.from.Page("/", `<code id=it>`+token+`</code>`))
	require.False(t, c.keep("token").Failed)
	assert.Equal(t, token, readFile(t, dir, "token"))
	info, err := os.Stat(filepath.Join(dir, "token"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	assert.Contains(t, readFile(t, dir, "audit"), `"secrets":["token"]`)
	assert.NotContains(t, readFile(t, dir, "audit")+logged.String(), token[12:])

	other := c.Call("browser_session", `{"action":"open"}`).Get("session_id").Str
	c.Call("browser_navigate", `{"session_id":%q,"url":%q}`, other, c.to.Page("/", `<input aria-label=Field>`))
	result := c.Try("browser_act", `{"session_id":%q,"steps":[{"type":"fill_secret","label":"Field","name":"token"}]}`, other)
	assert.Equal(t, "unavailable", result.Get("steps.0.error.code").Str, result.Raw)

	c.Agent = agenttest.New(t, config)
	assert.Equal(t, token, c.deliver("token"))
}

func TestAFailedStoreKeepsNothing(t *testing.T) {
	t.Parallel()
	c := newCarrier(t, func(_ carrier, config *protocol.Config) {
		config.Secrets[0].Store = tabs.FileStore(filepath.Join(t.TempDir(), "absent", "token"))
	})
	c.Open(c.from.Page("/", `<code id=it>`+shapedToken()+`</code>`))
	assert.Contains(t, c.Fail("unavailable", "browser_keep_secret", `{"name":"token","selector":"#it"}`), "Nothing was kept")
	assert.Contains(t, c.Call("browser_list_secrets", `{}`).Get("secrets.0.note").Str, "no value yet")
}

func TestAHiddenValueCanBeKeptAtTheStrictLevel(t *testing.T) {
	t.Parallel()
	c := newCarrier(t, func(_ carrier, config *protocol.Config) { config.Firewall.Strict = true })
	value := agenttest.Token()
	c.Open(c.from.Page("/", `<p id=it>Runner `+value+` is ready.`))
	require.Contains(t, c.Text(), "[HIDDEN:")
	require.False(t, c.keep("token").Failed)
	assert.Equal(t, value, c.deliver("token"))
	assert.NotContains(t, c.Heard(), value)
}

func TestTheClipboardIsThePagesAgainAfterAKeep(t *testing.T) {
	t.Parallel()
	c := newCarrier(t, nil)
	c.Open(c.from.Page("/", `<button id=it onclick="navigator.clipboard.writeText('`+shapedToken()+`')">Copy</button>
		<button onclick="out.textContent = [navigator.clipboard.writeText, document.execCommand].map((f) => String(f).includes('native code'))">Check</button><p id=out>`))
	require.False(t, c.keep("token").Failed)
	c.Click("Check")
	assert.Contains(t, c.Text(), "true,true")
}

// Two runs differ only in their secrets, and the agent's guess is the start of the first run's.
func TestNoAnswerOfKeepDependsOnTheValue(t *testing.T) {
	t.Parallel()
	from, to := agenttest.NewSite(t), agenttest.NewSite(t)
	guess := shapedToken()
	run := func(first, second, configured string) string {
		a := agenttest.New(t, protocol.Config{Secrets: []protocol.Secret{
			{Name: "token", Kind: protocol.SecretText, From: []string{from.URL}, Origins: []string{to.URL}},
			secret("login", protocol.SecretText, configured, from.URL),
		}})
		a.Open(from.Page("/", `<p id=it><code>`+first+`</code> or <code>`+second+`</code></p><input type=password aria-label=Guess>
			<button onclick="navigator.clipboard.writeText('`+first+`')">Copy</button>`))
		a.Type("Guess", guess[4:30])
		for _, selector := range []string{"#it", "input", "button", "code:contains('" + guess[:12] + "')", "code:last-child", "code:first-child"} {
			for nth := range 3 {
				a.Try("browser_keep_secret", `{"name":"token","selector":%q,"nth":%s}`, selector, strconv.Itoa(nth+1))
			}
		}
		a.Call("browser_list_secrets", `{}`)
		a.Open(to.Page("/", `<input aria-label=Field><input aria-label=Short maxlength=9><input type=date aria-label=Day>`))
		for _, field := range []string{"Field", "Short", "Day"} {
			fill(a, field, "token")
		}
		a.Call("browser_page_content", `{"format":"html"}`)
		return a.Heard()
	}
	same := guess[:30] + agenttest.Token()[:10]
	heard := run(same, same, guess[4:30]+"-and-more")
	assert.Contains(t, heard, `{"kept":"token"}`)
	assert.Equal(t, heard, run(shapedToken(), shapedToken()+"x7", password()))
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}
