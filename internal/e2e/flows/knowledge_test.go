package flows_test

import (
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func TestStructureIsRememberedAndDataIsNot(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	const menu = `<header><nav><a href="/orders/">Orders</a><button aria-haspopup="menu">Ada Lovelace</button></nav></header>`
	u.site.Page("/orders/", menu+`<h1>Orders of Ada</h1><table><tr><td><a href="/orders/17">Wedding ring</a><td><button>Cancel wedding ring</button></table><button>Export</button>`)
	u.Open(u.site.Page("/", menu+`<form action="/orders/"><label>Email <input name="e" value="ada@example.com"></label><label>Password <input type="password"></label>
		<label>Town <select><option>Ockham</select></label><label>Note <input></label><button>Sign in</button></form>`))
	u.Type("Note", "Babbage")
	u.Click("Sign in")
	u.Click("Wedding ring")
	u.Open(u.site.URL + "/orders/18")
	u.Open(u.site.URL + "/orders/babbage")

	later := user{agenttest.New(t, protocol.Config{KnowledgeDir: u.dir}), u.site, u.dir}
	known := later.Call("browser_knowledge", `{"action":"lookup","url":%q}`, u.site.URL)
	assert.Equal(t, `["/","/orders/*","/orders/"]`, known.Get("pages.#.url").Raw)
	assert.JSONEq(t, `{"url":"/","forms":[{"fields":["textbox \"Email\"","textbox \"Password\" sensitive","combobox \"Town\"","textbox \"Note\"","button \"Sign in\""]}],
		"controls":["link \"Orders\""],"leads":[{"action":"click button \"Sign in\"","to":"/orders/"}]}`, known.Get("pages.0").Raw)
	assert.NotRegexp(t, `(?i)ada|wedding|ockham|babbage`, u.stored())
	assert.Equal(t, u.site.URL, later.Call("browser_knowledge", `{"action":"sites"}`).Get("sites.0.origin").Str)

	later.Call("browser_knowledge", `{"action":"forget","url":%q}`, u.site.URL)
	later.Fail("not_found", "browser_knowledge", `{"action":"forget","url":%q}`, u.site.URL)
	assert.Empty(t, u.stored())
}

func TestTwoServersShareAFolderThatStaysBounded(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	u.site.Handle("/*", func(w http.ResponseWriter, r *http.Request) {
		agenttest.Page(`<button>Do `+r.URL.Path+`</button><input aria-label="A field of this very page">`)(w, r)
	})
	visit := func(a *agenttest.Agent, prefix string, pages int) {
		for letter := range pages {
			a.Try("browser_navigate", `{"url":"%s/%s%c"}`, u.site.URL, prefix, 'a'+letter)
		}
	}
	count := func() int64 { return u.Call("browser_knowledge", `{"action":"sites"}`).Get("sites.0.pages").Int() }
	var both sync.WaitGroup
	for prefix, a := range map[string]*agenttest.Agent{"one": u.Agent, "two": agenttest.New(t, protocol.Config{KnowledgeDir: u.dir})} {
		both.Go(func() { visit(a, prefix, 15) })
	}
	both.Wait()
	assert.EqualValues(t, 30, count())
	visit(u.Agent, "three", 15)
	assert.EqualValues(t, 40, count())
	known := u.Call("browser_knowledge", `{"action":"lookup"}`)
	assert.Less(t, len(known.Raw), 2001)
	assert.Equal(t, "/threeo true", known.Get("pages.0.url").Str+" "+known.Get("truncated").Raw)

	files, _ := filepath.Glob(filepath.Join(u.dir, "sites", "*.json"))
	require.NoError(t, os.WriteFile(files[0], []byte(`{"version":1,"orig`), 0o600))
	visit(u.Agent, "four", 1)
	assert.EqualValues(t, 1, count(), "a damaged file starts anew")
	require.NoError(t, os.WriteFile(files[0], []byte(`{"version":2,"pages":7}`), 0o600))
	visit(u.Agent, "five", 1)
	assert.Equal(t, `{"version":2,"pages":7}`, u.stored(), "a newer file is left alone")
	assert.Contains(t, u.Fail("unavailable", "browser_knowledge", `{"action":"lookup"}`), "upgrade seawall")
}
