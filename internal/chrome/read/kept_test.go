package read_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/e2e/rig"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/tabs"
)

const changeable = `<!doctype html><title>Before</title><style>p { margin: 0 }</style>
<p id="text">Some text</p><p id="other">Other text</p><div id="host"></div><div id="hiddenHost" hidden></div>
<input id="field"><input id="unseen" type="hidden"><input id="box" type="checkbox"><textarea id="area"></textarea>
<select id="list"><option>One<option>Two</select><dialog id="dialog">A question</dialog><div id="tip" popover>A tip</div>
<div id="pane" style="height:20px;overflow:auto"><p style="height:200px">In a pane</p></div><div style="height:2000px"></div>
<script>const onClick = () => {}; other.addEventListener("click", onClick)</script>`

// putRecord makes a database with one record. It takes an expression and a key.
const putRecord = `const request = indexedDB.open("app"); request.onupgradeneeded = () => request.result.createObjectStore("items").put(%s, %q);
	await new Promise((done) => request.onsuccess = done)`

// keepers are the cases in which a read is kept.
var keepers = map[string]func(t *testing.T) (options tabs.Options, filler string){
	"a large page": func(*testing.T) (tabs.Options, string) {
		return tabs.Options{}, strings.Repeat("<p>A row</p>", 1500)
	},
	"a small page through the extension": func(t *testing.T) (tabs.Options, string) {
		own := agenttest.NewOwnBrowser(t)
		own.Start("about:blank")
		return tabs.Options{Extension: true, ExtensionPairing: own.Pairing}, ""
	},
}

// eachKeeper runs a test with a function that opens a page, and returns its tab and a read that is being kept.
func eachKeeper(t *testing.T, test func(t *testing.T, open func(body string) (*browser.Tab, *page.Page))) {
	for name, keeper := range keepers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options, filler := keeper(t)
			b, err := tabs.New(options)
			require.NoError(t, err)
			defer b.Close()
			tab, err := b.NewTab(t.Context())
			require.NoError(t, err)
			site, raw, opened := agenttest.NewSite(t), (*edge.Tab)(tab).Raw(), 0
			test(t, func(body string) (_ *browser.Tab, kept *page.Page) {
				rig.Eventually(t, "a read is kept", func() bool { // the browser may still be drawing the page, or collecting the last one
					opened++
					require.NoError(t, tab.Navigate(t.Context(), site.Page(fmt.Sprint("/", opened), body+filler)))
					kept = readPage(t, raw)
					return readPage(t, raw) == kept
				})
				return raw, kept
			})
		})
	}
}

func readPage(t *testing.T, tab *browser.Tab) *page.Page {
	p, err := read.Page(t.Context(), tab)
	require.NoError(t, err)
	return p
}

func run(t *testing.T, tab *browser.Tab, script string) {
	_, err := tab.Evaluate(t.Context(), script)
	require.NoError(t, err, script)
}

// describe lists what a read says of a page, without the filler.
func describe(p *page.Page) (lines []string) {
	lines = append(lines, fmt.Sprintln(p.URL, p.Title, p.Root.Viewport))
	for n := range p.Nodes() {
		if n.Text != "A row" && (n.First == nil || n.First.Text != "A row") {
			lines = append(lines, fmt.Sprintln(n.Tag, n.Text, n.Attrs, n.Box, n.Visible(), n.IsClickable(), n.Checked(), n.Selected(), n.Modal()))
		}
	}
	return lines
}

func TestAKeptReadEndsWithAnyChange(t *testing.T) {
	eachKeeper(t, func(t *testing.T, open func(string) (*browser.Tab, *page.Page)) {
		for _, change := range []string{
			`text.firstChild.data = "Same size"`, `text.title = "A title"`, `hiddenHost.append("Unseen")`, `document.title = "After"`,
			`field.value = "typed"`, `unseen.value = "set"`, `area.value = "typed"`, `box.checked = true`, `list.selectedIndex = 1`,
			`document.styleSheets[0].insertRule("#text { visibility: hidden }")`,
			`document.styleSheets[0].insertRule("#text { cursor: pointer }")`,
			`document.styleSheets[0].insertRule("#text::after { content: 'More' }")`,
			`const sheet = new CSSStyleSheet(); sheet.replaceSync("#text { display: none }"); document.adoptedStyleSheets = [sheet]`,
			`text.animate({ translate: "50px" }, { fill: "forwards" })`,
			`text.addEventListener("click", onClick)`, `text.onclick = onClick`, `other.removeEventListener("click", onClick)`,
			`host.attachShadow({ mode: "closed" }).append("In the shade")`,
			`dialog.showModal()`, `tip.showPopover()`, `scrollTo(0, 100)`, `history.pushState(null, "", "/moved")`,
			`pane.scrollTop = 100; await new Promise((done) => requestAnimationFrame(done))`,
			`host.append(Object.assign(document.createElement("iframe"), { srcdoc: "Framed" })); await new Promise((done) => host.firstChild.onload = done)`,
		} {
			tab, kept := open(changeable)
			run(t, tab, change)
			next := readPage(t, tab)
			fresh, err := read.ForPixels(t.Context(), tab) // which is never kept
			require.NoError(t, err)
			assert.NotEqual(t, describe(kept), describe(fresh), "a read cannot show: %s", change)
			assert.Equal(t, describe(fresh), describe(next), change)
		}
	})
}

func TestTheReadAfterAnActionIsKept(t *testing.T) {
	eachKeeper(t, func(t *testing.T, open func(string) (*browser.Tab, *page.Page)) {
		tab, kept := open(changeable)
		run(t, tab, `text.append(" changed by itself")`)
		require.NotSame(t, kept, readPage(t, tab))
		rig.Eventually(t, "it is kept", func() bool { // collecting garbage ends it too
			action := tab.Begin(browser.Answer{})
			defer action.End()
			run(t, tab, `other.innerText = "Acted on"`)
			require.NoError(t, action.Settle(t.Context(), browser.Of(kept.Root)))
			kept = readPage(t, tab)
			return readPage(t, tab) == kept
		})
		assert.Contains(t, strings.Join(describe(kept), ""), "Acted on")
		run(t, tab, `field.value = "Typed later"`)
		assert.Contains(t, strings.Join(describe(readPage(t, tab)), ""), "Typed later")
	})
}

func TestOurOwnReadsOfIndexedDBAreNoChange(t *testing.T) {
	eachKeeper(t, func(t *testing.T, open func(string) (*browser.Tab, *page.Page)) {
		tab, _ := open("No database yet")
		run(t, tab, fmt.Sprintf(putRecord, `"A note"`, "note"))
		rig.Eventually(t, "a read is kept through three more", func() bool { // collecting garbage ends it too
			tab, kept := open("A page with a database")
			readPage(t, tab)
			readPage(t, tab)
			return readPage(t, tab) == kept
		})
	})
}

func TestAKeptReadEndsWhenItsTextProvesSecret(t *testing.T) {
	eachKeeper(t, func(t *testing.T, open func(string) (*browser.Tab, *page.Page)) {
		for _, store := range []string{
			`document.cookie = "session=" + value`, `localStorage.setItem("token", value)`, `sessionStorage.token = value`, fmt.Sprintf(putRecord, "value", "token"),
		} {
			secret := agenttest.Token()
			tab, kept := open(`<p>Hello ` + secret + ` there</p>`)
			require.Contains(t, strings.Join(describe(kept), ""), secret)
			run(t, tab, `const value = document.querySelector("p").textContent.split(" ")[1];`+store)
			assert.Contains(t, strings.Join(describe(readPage(t, tab)), ""), "Hello [REDACTED] there", store)
		}
	})
}
