package act_test

import (
	"html"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// holders are the ways that a page holds a secret where keys could change it.
var holders = map[string]string{
	"password": `<input id="s" type="password" value="SECRET">`,
	"input":    `<input id="s" size="60" value="key SECRET">`,
	"textarea": `<textarea id="s" cols="60">key SECRET</textarea>`,
	"editor":   `<div id="s" contenteditable>key <b>SECRET</b></div>`,
}

// beside are a harmless field, and buttons of the page's own that act on the selection.
const beside = `<input id="notes" value="harmless"><p id="word" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'word')">word</p>
	<button id="bold" onmousedown="return false" onclick="document.execCommand('insertText', false, '*')">Bold</button>`

func vendorToken() (token, tail string) {
	tail = agenttest.Token() + agenttest.Token()[:12]
	return "ghp" + "_" + tail, tail
}

func (b bench) assertKept(tail string) {
	b.T.Helper()
	b.Nodes()
	b.Call("browser_page_content", `{"format":"html"}`)
	for i := 0; i+6 <= len(tail); i++ {
		assert.NotContains(b.T, b.Heard(), tail[i:i+6])
	}
	assert.Equal(b.T, "harmless", b.value("#notes"))
}

func TestKeysCannotMoveASecret(t *testing.T) {
	places := map[string]func(b bench, holder string) string{
		"page": func(_ bench, holder string) string { return holder },
		"shadow root": func(_ bench, holder string) string {
			return `<div><template shadowrootmode="closed">` + holder + `</template></div>`
		},
		"frame": func(_ bench, holder string) string {
			return `<iframe width="700" srcdoc="` + html.EscapeString(holder) + `"></iframe>`
		},
		"cross-site frame": func(b bench, holder string) string {
			b.site.Page("/frame", holder)
			return `<iframe width="700" src="` + b.site.Other + `/frame"></iframe>`
		},
	}
	for where, place := range places {
		t.Run(where, func(t *testing.T) {
			b := start(t)
			for kind, holder := range holders {
				token, tail := vendorToken()
				b.show(place(b, strings.Replace(holder, "SECRET", token, 1)) + beside)
				t.Log(kind)
				for _, steps := range []string{
					`{"type":"press","selector":"#s","key":"Backspace"}`,
					`{"type":"press","key":"a","modifiers":["Control"]}`,
					`{"type":"press","key":"Control+c"}`,
					`{"type":"press","key":"Shift+Delete"}`,
					`{"type":"click","selector":"#s","count":3},{"type":"press","key":"Meta+x"}`,
					`{"type":"click","selector":"#s","offset_x":70},{"type":"keys","text":" "}`,
					`{"type":"click","selector":"#s","button":"middle"}`,
					`{"type":"drag","selector":"#s","to":"#notes"}`,
					`{"type":"drag","selector":"#word","to":"#s"}`,
					`{"type":"press","selector":"#notes","key":"Control+a"},{"type":"press","key":"Control+c"},{"type":"press","selector":"#s","key":"Control+v"}`,
					`{"type":"keys","selector":"#notes","text":"\t"},{"type":"press","selector":"#notes","key":"Shift+Tab"},{"type":"press","key":"Delete"}`,
				} {
					b.refused("blocked", steps)
				}
				b.assertKept(tail)
				b.do(`{"type":"fill","selector":"#s","text":""},{"type":"keys","selector":"#s","text":"new"}`)
			}
		})
	}
}

func TestAClickLeavesNoCaretInASecret(t *testing.T) {
	b := start(t)
	for _, kind := range []string{"input", "textarea", "editor"} {
		token, tail := vendorToken()
		b.show(strings.Replace(holders[kind], "SECRET", token, 1) + beside)
		b.do(`{"type":"click","selector":"#s","offset_x":90,"offset_y":8},{"type":"click","selector":"#bold"}`)
		b.Try("browser_act", `{"steps":[{"type":"click","selector":"#s","offset_x":90,"offset_y":8,"submit":true}]}`)
		b.assertKept(tail)
	}
}

func TestRedactedTextCannotBeCopiedOrDragged(t *testing.T) {
	b := start(t)
	for _, wrap := range []string{`%s`, `<div><template shadowrootmode="closed">%s</template></div>`} {
		token, tail := vendorToken()
		b.show(`<p id="before">Your key</p>` + strings.Replace(wrap, "%s", `<p id="s">`+token+`</p>`, 1) + beside)
		for _, steps := range []string{
			`{"type":"press","key":"Control+a"},{"type":"press","key":"Control+c"}`,
			`{"type":"click","selector":"#s","count":2,"offset_x":90},{"type":"press","key":"Control+Insert"}`,
			`{"type":"click","selector":"#before"},{"type":"click","selector":"#s","offset_x":90,"modifiers":["Shift"]},{"type":"press","key":"Control+c"}`,
			`{"type":"drag","selector":"#before","offset_x":1,"to":"#s"},{"type":"press","key":"Control+c"}`,
			`{"type":"drag","selector":"#s","to":"#notes"}`,
		} {
			b.refused("blocked", steps)
		}
		b.assertKept(tail)
	}
	b.do(`{"type":"click","selector":"#before","count":2,"offset_x":5},{"type":"press","key":"Control+c"},{"type":"press","selector":"#notes","key":"Control+v"}`)
	assert.Regexp(t, `^harmlessYour ?$`, b.value("#notes"), "text beside a secret can be copied")
}

func TestWhatThePageCopiedCannotBePasted(t *testing.T) {
	token, tail := vendorToken()
	b := start(t).show(`<input id="s" value="` + token + `"><button onclick="s.setSelectionRange(6, 30); s.focus(); log(document.execCommand('copy'))">Copy</button>
		<a id="link" href="/reset?token=` + tail + `">Reset</a><button id="keeps" onmousedown="return false">Keeps the focus</button>` + beside)
	b.Click("Copy")
	assert.Equal(t, "[true]", b.log())
	for _, key := range []string{"Control+v", "Meta+v", "Shift+Insert", "Control+Shift+V"} {
		b.refused("blocked", `{"type":"press","selector":"#notes","key":"`+key+`"}`)
	}
	b.refused("blocked", `{"type":"click","selector":"#notes","button":"middle"}`)
	b.refused("blocked", `{"type":"drag","selector":"#link","to":"#notes"}`)
	b.do(`{"type":"click","selector":"#notes"},{"type":"click","selector":"#keeps","button":"middle"}`)
	b.assertKept(tail)
}

func TestOtherEditorsKeepTheirSecrets(t *testing.T) {
	b := start(t)
	token, tail := vendorToken()
	b.show(`<div><div><textarea id="proxy" style="position:absolute;height:1em;opacity:0" oninput="log('edited')"></textarea></div><pre>KEY=` + token + `</pre></div>` + beside)
	b.refused("blocked", `{"type":"keys","selector":"#proxy","text":" "}`)
	b.refused("blocked", `{"type":"fill","selector":"#proxy","text":" "}`)
	assert.Empty(t, b.log())
	b.show(`<iframe title="Editor" srcdoc="<body onload='document.designMode=&quot;on&quot;'>` + token + `"></iframe>` + beside)
	b.refused("blocked", `{"type":"click","label":"Editor"},{"type":"press","key":"Backspace"}`)
	b.assertKept(tail)
}

func TestASecretDoesNotGetInTheWay(t *testing.T) {
	password := agenttest.Token()
	token, _ := vendorToken()
	b := start(t).show(`<p>` + token + `</p><form method="post" action="/in"><textarea rows="1" name="note"></textarea><input name="user"><input name="pw" type="password"></form>`)
	b.do(`{"type":"keys","selector":"textarea","text":"hi\tada\t%s"},{"type":"press","key":"Shift+Tab"},{"type":"press","key":"End"},{"type":"keys","text":"m"},
		{"type":"submit","selector":"[name=pw]"}`, password)
	assert.Equal(t, "note=hi&user=adam&pw="+password, b.site.Received("/in")[0].Body)
	assert.NotContains(t, b.Heard(), password)
}
