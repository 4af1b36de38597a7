package act_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

const snapshot = "browser_accessibility_snapshot"

func TestSmallFormIsUnder500Bytes(t *testing.T) {
	b := start(t).show(`<h1>Create account</h1><p>Small print</p><form><label>Email <input required></label>
		<label>Password <input type="password" required></label><label>Plan <select><option>Free<option>Pro</select></label>
		<label><input type="checkbox"> Send me news</label><button>Sign up</button></form><a href="/in">Sign in</a>`)
	result := b.Call(snapshot, `{"format":"text"}`)
	assert.Less(t, len(result.Raw), 500)
	assert.Equal(t, `@ref_a1 heading 1 "Create account"
@ref_a2 textbox "Email" required
@ref_a3 textbox "Password" required sensitive
@ref_a4 combobox "Plan" value="Free" options="Free|Pro"
@ref_a5 checkbox "Send me news" unchecked
@ref_a6 button "Sign up"
@ref_a7 link "Sign in"`, result.Get("tree").Str)
}

func TestWhatASnapshotHolds(t *testing.T) {
	b := start(t)
	b.site.Page("/frame", `<button>Far</button>`)
	b.show(`<p>Prose</p><div role="alert">Look out</div><button hidden>Unseen</button><button aria-hidden="true">Concealed</button>
		<div onclick="1">Inline</div><div id="d">Listening</div><span style="cursor:pointer">Pointing <b>here</b></span>
		<div><template shadowrootmode="closed"><button>Closed</button><slot></slot></template><a href="/x">Slotted</a></div>
		<iframe title="Near" srcdoc="<button>Inner</button>"></iframe><iframe title="Other" src="` + b.site.Other + `/frame"></iframe>
		<dialog open aria-label="Ask"><button>Yes</button></dialog><script>d.addEventListener("click", () => {})</script>`)
	tree := b.Call(snapshot, `{}`).Get("tree")
	assert.Equal(t, []string{"Look out", "Inline", "Listening", "Pointing here", "Closed", "Slotted", "Near", "Inner", "Other", "Far", "Ask", "Yes"}, names(tree))
	assert.Equal(t, `["Inner","Far","Yes"]`, tree.Get("#.children.0.name").Raw)
	assert.Contains(t, names(b.Call(snapshot, `{"include_text":true}`).Get("tree")), "Prose")
	assert.Equal(t, []string{"Ask", "Yes"}, names(b.Call(snapshot, `{"ref":%q}`, b.Ref("Ask")).Get("tree")))
	assert.Equal(t, tree.Raw, b.Call(snapshot, `{}`).Get("tree").Raw, "refs are stable")
}

func TestNamesakesGetAContext(t *testing.T) {
	b := start(t).show(`<table><tr><th>Name<th>Count<th></tr><tr><td>Ada<td><input><td><button>Edit</button><tr><td>Bob<td><input><td><button>Edit</button></table>
		<div><h3>Basic</h3><button>Buy</button></div><div><h3>Pro</h3><button>Buy</button></div><button>Alone</button>`)
	tree := b.Call(snapshot, `{}`).Get("tree")
	assert.Equal(t, `["Ada","Bob","Basic","Pro"]`, tree.Get(`#(role=="button")#.context`).Raw)
	assert.Equal(t, `["Count: Ada","Count: Bob"]`, tree.Get(`#(role=="textbox")#.context`).Raw)
}

// pages follows the cursor to the end, and holds each page to the bound.
func (b bench) pages(view string, maxBytes int) (trees []gjson.Result) {
	for cursor := ""; len(trees) < 500; {
		result := b.Call(snapshot, `{%s,"max_bytes":%d,"cursor":%q}`, view, maxBytes, cursor)
		require.LessOrEqual(b.T, len(result.Raw), maxBytes)
		trees, cursor = append(trees, result.Get("tree")), result.Get("next_cursor").Str
		require.Equal(b.T, cursor != "", result.Get("truncated").Bool())
		if cursor == "" {
			return trees
		}
	}
	require.FailNow(b.T, "the pages never end")
	return nil
}

func TestPagingLosesAndRepeatsNothing(t *testing.T) {
	var buttons strings.Builder
	for i := range 12 {
		fmt.Fprintf(&buttons, `<p>Zeile „%d“ 😀 \ <button>Öffnen %d</button></p>`, i, i)
	}
	some := buttons.String()
	b := start(t).show(some + `<div role="dialog" aria-label="Outer">` + some + `<iframe title="Inner" srcdoc="<meta charset=utf-8>` + some + `"></iframe></div>` + some)
	refs := func(trees []gjson.Result) (all []string) {
		for _, tree := range trees {
			for _, node := range agenttest.Flatten(tree) {
				all = append(all, node.Get("ref").Str+node.Get("name").Str)
			}
		}
		return all
	}
	whole := refs(b.pages(`"include_text":true`, 1<<20))
	require.Len(t, whole, 98)
	lines := b.pages(`"include_text":true,"format":"text"`, 1<<20)[0].Str
	for _, maxBytes := range []int{700, 1999} {
		assert.Equal(t, whole, refs(b.pages(`"include_text":true`, maxBytes)))
		var parts []string
		for _, tree := range b.pages(`"include_text":true,"format":"text"`, maxBytes) {
			parts = append(parts, tree.Str)
		}
		assert.Equal(t, lines, strings.Join(parts, "\n"))
	}
}

func TestLongTextIsSplitOverPages(t *testing.T) {
	var words []string
	for i := range 400 {
		words = append(words, fmt.Sprint("wörd", i))
	}
	b := start(t).show("<p>" + strings.Join(words, " "))
	var got []string
	for _, tree := range b.pages(`"include_text":true`, 512) {
		got = append(got, strings.Fields(strings.Join(names(tree), " "))...)
	}
	assert.Equal(t, words, got)
}

func TestCursorKeepsItsPlaceAsThePageChanges(t *testing.T) {
	b := start(t).show(`<button onclick="this.before(...[1, 2].map(() => this.cloneNode(true)))">More</button>
		<script>for (let i = 0; i < 60; i++) document.write("<button>Item " + i + "</button>")</script>`)
	first := b.Call(snapshot, `{"max_bytes":1000}`)
	cursor := first.Get("next_cursor").Str
	b.Click("More")
	next := names(b.Call(snapshot, `{"cursor":%q}`, cursor).Get("tree"))
	assert.Equal(t, fmt.Sprint("Item ", len(names(first.Get("tree")))-1), next[0])
	b.Open(b.site.URL)
	b.Fail("stale_ref", snapshot, `{"cursor":%q}`, cursor)
	b.Fail("invalid_arguments", snapshot, `{"cursor":"nonsense"}`)
}

func TestQuerySelector(t *testing.T) {
	b := start(t).show(`<a class="x" href="/one" data-n="1">One</a><div><template shadowrootmode="closed"><a class="x">Two</a></template></div>
		<a class="x" hidden>Three</a><iframe srcdoc="<a class=x>Four</a>"></iframe>`)
	result := b.Call("page_query_selector", `{"selector":"a.x","attributes":["href","data-n"]}`)
	assert.Equal(t, `["One","Two","Three","Four"]`, result.Get("refs.#.text_preview").Raw)
	assert.JSONEq(t, `{"href":"/one","data-n":"1"}`, result.Get("refs.0.attributes").Raw)
	assert.Equal(t, b.Ref("One"), result.Get("refs.0.ref").Str)
	assert.True(t, result.Get("refs.2.hidden").Bool())
	assert.Equal(t, `[1,4]`, b.Call("page_query_selector", `{"selector":".x","limit":1}`).Get("[refs.#,total]").Raw)
	assert.Equal(t, `{"refs":[],"total":0}`, b.Call("page_query_selector", `{"selector":"video"}`).Raw)
	message := b.Fail("invalid_arguments", "page_query_selector", `{"selector":"//zebra[1]"}`)
	assert.Contains(t, message, "allowed")
	assert.NotContains(t, message, "zebra")
}
