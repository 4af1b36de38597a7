package leaks

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	_ "github.com/seawall/seawall/files/pdfium" // as the command has it
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

// calls holds the arguments with which a tool is tried. $Name is the ref of the control of that name.
//
// Every tool that the server lists is tried. One that is missing here is called with arguments made from
// its schema, and fails the tests if those do not make it succeed.
var calls = map[string][]string{
	"browser_tab_new":                {`{"url":"$URL"}`},
	"browser_tab_close":              {`{"tab_id":"t2"}`},
	"browser_history":                {`{"action":"reload"}`, `{"action":"list"}`},
	"browser_accessibility_snapshot": {`{"include_text":true}`, `{"format":"text","max_bytes":600}`},
	"page_query_selector": {
		`{"selector":"*","limit":200,"attributes":["value","href","title","content"]}`,
		`{"selector":"[value^='$GUESS'], [href*='=$GUESS'], :contains('to $GUESS'), [title$='$GUESS']"}`,
	},
	"browser_click":           {`{"ref":"$Show"}`},
	"browser_type":            {`{"ref":"$Password","text":"$TYPED"}`},
	"browser_select":          {`{"ref":"$Account","value":"Plain"}`},
	"browser_screenshot_full": {`{}`, `{"full_page":true,"format":"jpeg"}`},
	"browser_network_get_har": {`{"save_as":"run"}`, `{"url_contains":"token=$GUESS"}`},
	"browser_page_content":    {`{}`, `{"format":"text"}`, `{"format":"html"}`, `{"format":"html","max_bytes":700}`, `{"format":"links"}`, `{"format":"forms"}`},
	"browser_search_in_page":  {`{"pattern":"to $GUESS"}`, `{"pattern":"\\w{20,}"}`, `{"pattern":"Served.*"}`},
	"browser_wait":            {`{"text":"Served"}`, `{"selector":"[value^='$GUESS']","state":"hidden","timeout_ms":500}`},
	"browser_act":             {`{"steps":[{"type":"fill","label":"Password","text":"$TYPED"},{"type":"click","label":"Show"},{"type":"hover","label":"Reset"}]}`},
	"browser_fill_secret":     {`{"ref":"$Password","name":"shop"}`},
	"browser_keep_secret":     {`{"name":"issued","selector":"td"}`, `{"name":"issued","ref":"$Password"}`},
	"browser_pdf":             {`{"save_as":"page"}`},
	"browser_session":         {`{"action":"list"}`},
	"browser_evaluate":        {`{"code":"return [document.cookie, document.body.innerText, localStorage.token]"}`},
}

// standIns fill the required arguments of a tool that calls does not name.
var standIns = map[string]string{"ref": "$Password", "url": "$URL", "tab_id": "t1", "selector": "*", "text": "Served", "pattern": "."}

func argumentsOf(t testing.TB, tool protocol.Tool) []string {
	if known, ok := calls[tool.Name]; ok {
		return known
	}
	made := map[string]string{}
	for _, name := range gjson.GetBytes(tool.InputSchema, "required").Array() {
		require.Contains(t, standIns, name.Str, "add %s to calls", tool.Name)
		made[name.Str] = standIns[name.Str]
	}
	text, err := json.Marshal(made)
	require.NoError(t, err)
	return []string{string(text)}
}

// secrets are all that two visits to the account page differ in.
type secrets struct{ Field, Typed, Cookie, Issued, Stored, Linked, Labelled, Configured string }

func (s secrets) all() []string {
	return []string{s.Field, s.Typed, s.Cookie, s.Issued, s.Stored, s.Linked, s.Labelled, s.Configured}
}

func newSecrets(token func() string) secrets {
	return secrets{token(), token(), token(), token(), token(), token(), token(), token()}
}

const witness = "ord-Hk7Tm4Rb8Ne3Lf6Ad"

// The page's font is of fixed width, so that secrets of one length get masks of one size.
func (s secrets) mount(site *agenttest.Site) string {
	fill := strings.NewReplacer("{F}", s.Field, "{C}", s.Cookie, "{I}", s.Issued, "{S}", s.Stored, "{L}", s.Linked, "{T}", s.Labelled, "{K}", witness).Replace
	site.Handle("/api", agenttest.Reply("application/json", fill(`{"access_token":"{I}","order":"{K}"}`)))
	return site.Handle("/account", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "sid="+s.Cookie)
		agenttest.Page(fill(`<meta name="csrf-token" content="{S}"><style>*{font:16px monospace;caret-color:transparent}</style><h1>{K}</h1>
			<form><label>Password <input id="p" type="password" value="{F}" oninput="o.textContent='Weak: '+this.value"></label>
			<button type="button" onclick="p.type='text';alert('Showing '+p.value)">Show</button>
			<select aria-label="Account"><option>{C}</option><option>Plain</option></select></form>
			<p id="o">Served to {C}</p><a href="/reset?token={L}" title="Ends in {F}">Reset</a><table><tr><th>API key<td>{T}</table>
			<iframe srcdoc="<body style='font:16px monospace'>Framed {C}"></iframe><script>localStorage.token='{S}';document.title='Account {F}';
			const x=new XMLHttpRequest;x.open('POST','/api?token={L}',false);x.send('password='+p.value);
			document.body.append('Issued '+JSON.parse(x.response).access_token);console.log('issued',x.response)</script>`))(w, r)
	})
}

// exchange is a call and its result.
type exchange struct {
	tool, arguments string
	result          agenttest.Result
}

// tour calls every tool on a fresh page that holds the secrets, and returns the calls with all else that the server wrote.
func tour(t *testing.T, site *agenttest.Site, s secrets, guess string, evaluate bool) (transcript []exchange, written string) {
	url, out, log := s.mount(site), t.TempDir(), &lockedBuffer{}
	config := protocol.Config{OutputDir: out, AuditLog: filepath.Join(out, "audit.log"), Log: log, LogLevel: "debug", Viewport: "700x400", UnsafeEvaluate: evaluate}
	if !evaluate { // the two exclude each other
		config.Secrets = []protocol.Secret{{Name: "shop", Kind: protocol.SecretPassword, Origins: []string{site.URL}, Source: fixed(s.Configured)}}
	}
	a := agenttest.New(t, config)
	for _, tool := range a.Server.Tools() {
		if evaluate && tool.Name != "browser_evaluate" {
			continue
		}
		if tool.Name == "browser_storage_clear" && agenttest.ThroughExtension() {
			a.Fail("blocked", tool.Name, `{}`)
			continue
		}
		if tool.Name == "browser_network_get_har" || tool.Name == "browser_network_stop_capture" {
			a.Call("browser_network_start_capture", `{"include_response_bodies":true}`)
		}
		nodes := agenttest.Flatten(a.Open(url).Get("tree"))
		names := []string{"$URL", url, "$TYPED", s.Typed, "$GUESS", guess}
		for _, node := range nodes {
			if name := node.Get("name").Str; slices.Contains([]string{"Password", "Show", "Account"}, name) {
				names = append(names, "$"+name, node.Get("ref").Str)
			}
		}
		for _, arguments := range argumentsOf(t, tool) {
			result := a.Try(tool.Name, "%s", strings.NewReplacer(names...).Replace(arguments))
			assert.False(t, result.Failed || result.Get("steps.#(ok==false)").Exists(), "%s must succeed on a page with secrets: %s", tool.Name, result.Raw)
			transcript = append(transcript, exchange{tool.Name, arguments, result})
		}
	}
	require.NoError(t, a.Server.Close())
	files, err := os.ReadDir(out)
	require.NoError(t, err)
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(out, file.Name()))
		require.NoError(t, err)
		written += file.Name() + "\n" + string(text)
	}
	return transcript, a.Heard() + written + log.String()
}

type fixed string

func (f fixed) Secret(context.Context) (string, error) { return string(f), nil }

func TestCanary(t *testing.T) {
	t.Parallel()
	site, s, untried := agenttest.NewSite(t), newSecrets(agenttest.Token), maps.Clone(calls)
	for _, evaluate := range []bool{false, true} {
		transcript, written := tour(t, site, s, "k7", evaluate)
		for _, secret := range s.all() {
			assertHidden(t, written, secret)
		}
		assert.Contains(t, written, witness)
		for _, call := range transcript {
			delete(untried, call.tool)
		}
	}
	assert.Empty(t, untried, "calls names tools that are not registered")
}

// incidental matches the sizes, timings and ids that two runs may differ in.
var incidental = regexp.MustCompile(`"(waited_ms|time|blocked|dns|connect|ssl|send|wait|receive|size|bodySize)":[-0-9.e]+|"(startedDateTime|session_id)":"[^"]*"|"(Content-Length|Date)","value":"[^"]*"`)

func TestNoAnswerDependsOnASecret(t *testing.T) {
	t.Parallel()
	site := agenttest.NewSite(t)
	// A tour takes seconds, so the cases are a few draws with fixed seeds, and are not shrunk.
	for seed, lengths := range [][2]int{{24, 24}, {16, 40}} {
		// The calls guess the start of the first visit's secrets rightly, and the second's wrongly.
		const guess = "Zq7"
		var transcripts [2][]exchange
		for i, start := range []string{guess, "Wm4"} {
			token := rapid.StringMatching(fmt.Sprintf(`%s[A-Z][0-9][a-z][0-9][A-Za-z0-9]{%d}`, start, lengths[i]-7))
			drawn := rapid.SliceOfNDistinct(token, 8, 8, func(s string) string { return s[:7] }).Example(2*seed + i)
			transcripts[i], _ = tour(t, site, newSecrets(func() (next string) {
				next, drawn = drawn[0], drawn[1:]
				return next
			}), guess, false)
		}
		require.Len(t, transcripts[1], len(transcripts[0]))
		for i, first := range transcripts[0] {
			said := func(r agenttest.Result) string {
				text := incidental.ReplaceAllString(r.Raw, "…")
				if r.Image != nil && lengths[0] != lengths[1] { // a mask is as wide as its secret
					return r.Get("mime_type").Str
				}
				return strings.ReplaceAll(text, "},{", "},\n{") + fmt.Sprintf("\n%x", sha256.Sum256(r.Image))
			}
			assert.Equal(t, said(first.result), said(transcripts[1][i].result), "an answer depends on a secret: %s %s", first.tool, first.arguments)
		}
	}
}
