package flows_test

import (
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/protocol"
)

func TestASignInAndASearchReplayWithOtherInputs(t *testing.T) {
	t.Parallel()
	password, token, log := agenttest.Token(), agenttest.Token(), filepath.Join(t.TempDir(), "audit")
	u := newUser(t, func(c *protocol.Config, site *agenttest.Site) {
		c.AuditLog, c.Secrets = log, []protocol.Secret{{Name: "shop", Origins: []string{site.URL}, Source: fixed(password)}}
	})
	u.site.Page("/in/*", `<form action="/search" method="post"><label>Password <input type="password" name="pw"></label><label>Item <input name="q"></label>
		<label>Size <select name="size"><option>S<option>L</select></label><button>Search</button></form>`)
	u.site.Handle("/search", func(w http.ResponseWriter, r *http.Request) {
		q := html.EscapeString(r.FormValue("q"))
		agenttest.Page(`<table><tr><th>Item<th><tr><td>Gift card<td><a href="/item/7">Open</a><tr><td>`+q+`<td><a href="/item/`+strconv.Itoa(len(q))+`?q=`+url.QueryEscape(r.FormValue("q"))+`">Open</a></table>`)(w, r)
	})
	u.site.Handle("/item/*", func(w http.ResponseWriter, r *http.Request) {
		agenttest.Page(`<h1>`+html.EscapeString(r.FormValue("q"))+`</h1><ul><li>API key: `+token+`<li>In stock</ul>`)(w, r)
	})
	u.Open(u.site.URL + "/in/north?lang=en")
	u.act(`{"type":"fill_secret","label":"Password","name":"shop"},{"type":"fill","label":"Item","text":"blue mug"},{"type":"select","label":"Size","value":"L"}`)
	u.Click("Search")
	u.act(`{"type":"click","selector":"tr:last-child a"}`)
	assert.Contains(t, u.Fail("invalid_arguments", "browser_knowledge", `{"action":"save_flow","name":"job","inputs":%s}`, inputs("item", "green mug")), "item")
	u.save(`,"description":"Find an item","extract":[{"name":"title","selector":"h1"},{"name":"facts","selector":"li","each":true}]`, "item", "blue mug", "shop", "north", "size", "L")

	result := u.replays("item", "tea & {{size}} *", "shop", "south east", "size", "S")
	assert.JSONEq(t, `{"title":"tea & {{size}} *","facts":["API key: [REDACTED]","In stock"]}`, result.Get("data").Raw)
	assert.Len(t, u.site.Received("/in/south east"), 1)
	assert.Contains(t, u.site.Received("/search")[1].Body, "pw="+password)
	assert.Contains(t, u.site.Received("/search")[1].Body, "size=S")
	assert.Equal(t, `["job"]`, u.Open(u.site.URL+"/in/").Get("flows").Raw)
	assert.Contains(t, u.run("item", "cup").Raw, "exactly these inputs: item, shop, size")
	assert.Contains(t, u.run("item", "cup", "shop", "..", "size", "S").Raw, `cannot be \".\" or \"..\"`)

	audit, err := os.ReadFile(log)
	require.NoError(t, err)
	assert.Regexp(t, `browser_run_flow.*"secrets":\["shop"\]`, string(audit))
	for _, private := range []string{password, token, "blue mug", "blue+mug"} {
		assert.NotContains(t, u.stored()+string(audit), private)
	}
}

func TestFramesPopupsDialogsAndFiles(t *testing.T) {
	t.Parallel()
	uploads := t.TempDir()
	for _, name := range []string{"a.txt", "b.txt"} {
		require.NoError(t, os.WriteFile(filepath.Join(uploads, name), []byte(name), 0o600))
	}
	u := newUser(t, func(c *protocol.Config, _ *agenttest.Site) { c.UploadDir = uploads })
	u.site.Page("/frame", `<input aria-label="Note" oninput="parent.postMessage(this.value, '*')">`)
	u.site.Page("/popup", `<button onclick="opener.postMessage('agreed', '*'); window.close()">Agree</button>`)
	u.site.Handle("/report.csv", agenttest.Reply("text/csv", "a,b\n1,2\n"))
	u.Open(u.site.Page("/", `<input aria-label="Note"><iframe src="`+u.site.Other+`/frame"></iframe><input type="file" hidden id="f" onchange="note(this.files[0].name)">
		<label for="f">Attach</label><button onclick="window.open('/popup')">Terms</button><button onclick="note(prompt('Why?'))">Ask</button>
		<a href="/report.csv" download>Report</a><p id="log"></p><script>const note = text => log.append(text + ' '); onmessage = e => note(e.data)</script>`))
	u.Call("browser_type", `{"ref":%q,"text":"first"}`, u.Call("page_query_selector", `{"selector":"[oninput]"}`).Get("refs.0.ref").Str)
	u.act(`{"type":"upload","label":"Attach","paths":["a.txt"]},{"type":"click","label":"Terms"},{"type":"click","label":"Agree"},{"type":"wait","text":"agreed"},
		{"type":"click","label":"Ask","dialog_text":"because"},{"type":"click","label":"Report"}`)
	u.save(`,"extract":[{"name":"log","selector":"#log"}]`, "note", "first", "file", "a.txt", "why", "because")

	result := u.replays("note", "second", "file", "b.txt", "why", "so")
	assert.Equal(t, "second b.txt agreed so", result.Get("data.log").Str)
	assert.Equal(t, "a,b\n1,2\n", u.Call("browser_read_file", `{"name":%q}`, result.Get("files.0").Str).Get("content").Str)
}

func TestAFlowStopsAndTheAgentGoesOn(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	page := func(button, answer string) string {
		return u.site.Page("/", `<button onclick="fetch('/first')">Begin</button><button onclick="fetch('/second').then(() => this.after('`+answer+`'))">`+button+`</button>`)
	}
	u.Open(page("Send", " Sent to you"))
	u.Click("Begin")
	u.Click("Send")
	u.save("")
	u.hurry()

	page("Send", " Out of stock")
	refused := u.run()
	assert.Equal(t, "3 not_applied", refused.Get("failed_step").Raw+" "+refused.Code())
	assert.Len(t, u.site.Received("/second"), 2, "a step that went wrong is not tried again")

	page("Submit", " Sent to you")
	stopped := u.run()
	assert.Equal(t, "3 not_found", stopped.Get("failed_step").Raw+" "+stopped.Code())
	u.Call("browser_click", `{"ref":%q}`, stopped.Get(`tree.#(name=="Submit").ref`).Str)
	u.save("")
	u.replays()
	assert.Len(t, u.site.Received("/first"), 4)
	assert.Len(t, u.site.Received("/second"), 4)
}

func TestTheRulesHoldInAFlow(t *testing.T) {
	t.Parallel()
	u := newUser(t, func(c *protocol.Config, site *agenttest.Site) {
		c.AllowHosts, c.Approve.Actions = []string{"127.0.0.1"}, []string{"Pay"}
		c.Secrets = []protocol.Secret{{Name: "bank", Origins: []string{"https://bank.example.com"}, Source: fixed(agenttest.Token())}}
	})
	u.site.Page("/", `<input type="password" aria-label="Password"><button onclick="fetch('/paid')">Pay</button>`)
	for _, step := range []string{
		"{type: navigate, url: '" + u.site.Other + "/'}", "{type: fill_secret, name: bank, target: {role: textbox, name: Password}}", "{type: click, target: {selector: button}}",
	} {
		u.write("version: 1\nsite: " + u.site.URL + "\nsteps:\n- {type: navigate, url: /}\n- " + step)
		result := u.run()
		assert.Equal(t, "2 blocked", result.Get("failed_step").Raw+" "+result.Code(), step)
	}
	assert.Empty(t, u.site.Received("/paid"))

	u.write("version: 1\nsite: " + u.site.URL + "\nsteps:\n- {type: navigate, url: /paid}\n- type: click\n")
	assert.Contains(t, u.run().Get("error.message").Str, "flows/job.yaml: line 5: step 2: a click step needs a target")
	assert.Empty(t, u.site.Received("/paid"))
}

func TestAFlowThatWaitsForAPersonGoesOnWhereItWas(t *testing.T) {
	t.Parallel()
	u := newUser(t, func(c *protocol.Config, _ *agenttest.Site) {
		c.Approve.Actions, c.Console = []string{"Pay"}, &protocol.Console{}
	})
	u.site.Page("/", `<button onclick="fetch('/added')">Add</button><button onclick="fetch('/paid')">Pay</button>`)
	u.write("version: 1\nsite: " + u.site.URL + "\nsteps:\n- {type: navigate, url: /}\n- {type: click, target: {role: button, name: Add}}\n- {type: click, target: {role: button, name: Pay}}")
	assert.Equal(t, "pending", u.run().Code())
	console := rig.OpenConsole(t, u.Server.ConsoleURL())
	console.Do("approve", `,"request":%q`, console.Watch().Get("requests.0.id").Str)
	console.AwaitText(`"requests":[]`)
	u.replays()
	assert.Len(t, u.site.Received("/added"), 1)
	assert.Len(t, u.site.Received("/paid"), 1)
}

func TestATypedSecretIsNeverSaved(t *testing.T) {
	t.Parallel()
	u, password := newUser(t, nil), agenttest.Token()
	u.Open(u.site.Page("/", `<input type="password" aria-label="Password">`) + "?token=" + password + "2")
	u.Type("Password", password)
	assert.Contains(t, u.Fail("invalid_arguments", "browser_knowledge", `{"action":"save_flow","name":"job"}`), "the URL of step 1 holds a secret")
	assert.Contains(t, u.Fail("invalid_arguments", "browser_knowledge", `{"action":"save_flow","name":"job","inputs":%s}`, inputs("token", password+"2")), "step 2 types a secret")
	u.save("", "token", password+"2", "password", password)
	assert.Contains(t, u.file(), "/?token={{token}}")
	assert.NotContains(t, u.stored()+u.Heard(), password)
	u.Fail("invalid_arguments", "browser_knowledge", `{"action":"save_flow","name":"../job"}`)
}
