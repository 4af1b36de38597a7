// Package content_test reads, searches and watches pages through the tools, in a real browser.
package content_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

const content = "browser_page_content"

func TestMain(m *testing.M) { agenttest.Main(m) }

func show(t *testing.T, body string) (*agenttest.Agent, *agenttest.Site) {
	t.Helper()
	t.Parallel()
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	a.Open(site.Page("/", body))
	return a, site
}

func TestMarkdownTextAndHTML(t *testing.T) {
	token := "ghp" + "_" + agenttest.Token() + agenttest.Token()[:12]
	a, site := show(t, `<h1>Orders</h1><p>Some <b>bold</b> words and <a href="/more">a link</a>.<a href="/x"></a></p><p hidden>Unseen</p><script>var code = 1</script>
		<ul><li>Key `+token+`</ul><pre>a
  b</pre><table id="t"><tr><th>Item<th>Notes<tr><td>Tea | milk<td><p>Hot</p><ul><li>strong<li>sweet</ul></table>
		<div><template shadowrootmode="closed"><p>Shadow</p></template></div><iframe srcdoc="<p>Framed"></iframe>`)
	const table = "| Item | Notes |\n|---|---|\n| Tea \\| milk | Hot strong sweet |"
	assert.Equal(t, "# Orders\n\nSome **bold** words and [a link]("+site.URL+"/more).\n\n- Key [REDACTED]\n\n```\na\n  b\n```\n\n"+table+"\n\nShadow\n\nFramed",
		a.Call(content, `{}`).Get("content").Str)
	assert.Equal(t, "Orders\nSome bold words and a link.\nKey [REDACTED]\na\n  b\nItem\tNotes\nTea | milk\nHot\nstrong\nsweet\nShadow\nFramed", a.Text())
	markup := a.Call(content, `{"format":"html"}`).Get("content").Str
	for _, part := range []string{`<b>bold</b>`, `<p hidden="">Unseen</p>`, `<p>Shadow</p>`, `<p>Framed</p>`, `Key [REDACTED]`} {
		assert.Contains(t, markup, part)
	}
	ref := a.Call("page_query_selector", `{"selector":"#t"}`).Get("refs.0.ref").Str
	assert.Equal(t, table, a.Call(content, `{"ref":%q}`, ref).Get("content").Str)
	assert.NotContains(t, a.Heard(), token[4:])
}

func TestTablesOfLayoutAndOfDivs(t *testing.T) {
	a, _ := show(t, `<table><tr><td><h1>News</h1><td>Left<td>Right<div role="grid"><div role="row"><div role="columnheader">A</div><div role="columnheader">B</div></div>
		<div><div role="row"><div role="gridcell"><div>1</div></div><div role="gridcell">2</div></div></div></div></table>`)
	assert.Equal(t, "# News\n\nLeft\n\nRight\n\n| A | B |\n|---|---|\n| 1 | 2 |", a.Call(content, `{}`).Get("content").Str)
}

func TestTableKeepsItsOrder(t *testing.T) {
	a, _ := show(t, `<table><caption>Facts</caption><tr><td>Top<td>row<tr><th>Born<td>1998</table>`)
	assert.Equal(t, "Facts\n\n| Top | row |\n|---|---|\n| Born | 1998 |", a.Call(content, `{}`).Get("content").Str)
}

func TestReader(t *testing.T) {
	prose := strings.Repeat("<p>The wall holds the sea back, and the town behind it sleeps well, winter after winter, whatever the tide does.</p>", 8)
	a, site := show(t, `<nav><a href="/">Homepage</a></nav><article><h1>On walls</h1>`+prose+`</article><aside>Advert</aside><footer>Copyright</footer>`)
	for format, start := range map[string]string{"markdown": "# On walls\n\nThe wall", "text": "On walls\n\nThe wall", "html": "<h1>On walls</h1>"} {
		text := a.Call(content, `{"reader":true,"format":%q}`, format).Get("content").Str
		assert.Contains(t, text, start)
		assert.Equal(t, 1, strings.Count(text, "On walls"))
		assert.Equal(t, 8, strings.Count(text, "whatever the tide does"))
		assert.NotRegexp(t, "Homepage|Advert|Copyright", text)
	}
	a.Open(site.Page("/bare", `<nav>Only a menu</nav>`))
	assert.Equal(t, "Only a menu", a.Call(content, `{"reader":true}`).Get("content").Str, "a page with no article is given whole")
}

func TestLinksAndForms(t *testing.T) {
	secret := agenttest.Token()
	a, site := show(t, `<a href="a?lang=en&token=`+secret+`">First</a><a href="/b" hidden>Second</a>
		<form id="f" method="post" action="/save"><label>Name <input name="who" required></label><input type="hidden" name="csrf_token" value="`+secret+`">
		<select name="size"><option value="s">Small<option value="l" selected>Large</select><div role="switch" aria-checked="true">Dark</div><button>Save</button></form>
		<input form="f" type="checkbox" name="news" value="yes"><textarea>Loose</textarea>`)
	a.Type("Name", "Ada")
	links := a.Call(content, `{"format":"links"}`).Get("content")
	assert.JSONEq(t, `[["First","`+site.URL+`/a?lang=en&token=[REDACTED]"],["Second","`+site.URL+`/b",true]]`, links.Get("#.[text,url,hidden]").Raw)
	assert.Equal(t, a.Ref("First"), links.Get("0.ref").Str)
	forms := a.Call(content, `{"format":"forms"}`).Get("content")
	assert.Equal(t, `["POST","`+site.URL+`/save"]`, forms.Get("0.[method,action]").Raw)
	assert.JSONEq(t, `[["text","who","Ada"],["hidden","csrf_token","[REDACTED]"],["select","size","Large"],["switch",true],["button"],["checkbox","news","yes",false]]`,
		forms.Get("0.controls.#.[type,name,value,checked]").Raw)
	assert.JSONEq(t, `[{"value":"s","label":"Small"},{"value":"l","label":"Large","selected":true}]`, forms.Get("0.controls.2.options").Raw)
	assert.Equal(t, a.Ref("Name"), forms.Get("0.controls.0.ref").Str)
	assert.Equal(t, "Loose", forms.Get("1.controls.0.value").Str)
}

func TestEveryFormatIsPagedWhole(t *testing.T) {
	var body strings.Builder
	for i := range 15 {
		fmt.Fprintf(&body, `<form><p>„Zeile“ "%d" 😀 <a href="/%[1]d">Link %[1]d</a></p><input name="a%[1]d"><input name="b%[1]d"><input name="c%[1]d"></form>`, i)
	}
	a, _ := show(t, body.String())
	flat := func(result agenttest.Result) (all string) {
		part := result.Get("content")
		if !part.IsArray() {
			return part.Str
		}
		for _, item := range part.Array() {
			if controls := item.Get("controls"); controls.Exists() {
				controls.ForEach(func(_, control gjson.Result) bool { all += control.Raw; return true })
			} else {
				all += item.Raw
			}
		}
		return all
	}
	for _, format := range []string{"markdown", "text", "html", "links", "forms"} {
		result := a.Call(content, `{"format":%q,"max_bytes":512}`, format)
		require.True(t, result.Get("truncated").Bool(), format)
		joined := flat(result)
		for result.Get("truncated").Bool() {
			require.LessOrEqual(t, len(result.Raw), 512)
			result = a.Call(content, `{"max_bytes":512,"cursor":%q}`, result.Get("next_cursor").Str)
			joined += flat(result)
		}
		assert.Equal(t, flat(a.Call(content, `{"format":%q}`, format)), joined, format)
	}
}

func TestOptionsThatDoNotFitAreCounted(t *testing.T) {
	a, _ := show(t, `<select>`+strings.Repeat(`<option>One of a great many`, 1000)+`</select>`)
	control := a.Call(content, `{"format":"forms"}`).Get("content.0.controls.0")
	assert.Positive(t, control.Get("more_options").Int())
	assert.EqualValues(t, 1000, control.Get("options.#").Int()+control.Get("more_options").Int())
}

func TestNoDefaultReplyExceeds24000Bytes(t *testing.T) {
	a, _ := show(t, `<script>for (let i = 0; i < 300; i++) {
		const words = ('"' + i + '" and so on ').repeat(20);
		document.write("<p><a href='/" + i + "'>" + words + "</a><input value='" + words + "'>"); console.log(words.repeat(9)) }</script>`)
	for _, call := range [][2]string{
		{"browser_accessibility_snapshot", `{}`}, {"browser_accessibility_snapshot", `{"format":"text","include_text":true}`}, {"browser_history", `{"action":"reload"}`},
		{content, `{}`}, {content, `{"format":"html"}`}, {content, `{"format":"links"}`}, {content, `{"format":"forms"}`}, {"browser_observe", `{"limit":1000}`},
		{"page_query_selector", `{"selector":"*","limit":1000,"attributes":["value"]}`}, {"browser_search_in_page", `{"pattern":".+","max_matches":500}`},
	} {
		size := len(a.Call(call[0], "%s", call[1]).Raw)
		assert.True(t, size > 20_000 && size <= 24_000, "%s is %d bytes", call, size)
	}
}

func TestTableOf50000Rows(t *testing.T) {
	a, site := agenttest.Shared(t), agenttest.NewSite(t)
	var rows strings.Builder
	for i := range 49_999 {
		fmt.Fprintf(&rows, "<tr><td>r%d", i)
	}
	// It is shown once whole. Else Chromium lays it out again for each piece, which on a busy machine outlasts a call.
	a.Call("browser_navigate", `{"snapshot":false,"url":%q}`, site.Page("/", `<table id="all" hidden style="table-layout:fixed;width:400px">`+rows.String()+
		`<tr><td><button onclick="fetch('/picked')">Last row</button></table><script>all.hidden = false</script>`))
	first := a.Call(content, `{}`)
	assert.LessOrEqual(t, len(first.Raw), 24_000)
	assert.Contains(t, first.Get("content").Str, "| r100 |")
	assert.True(t, first.Get("truncated").Bool())
	a.Call("browser_click", `{"ref":%q}`, a.Call("browser_search_in_page", `{"pattern":"last row"}`).Get("matches.0.ref").Str)
	assert.Len(t, site.Received("/picked"), 1)
}
