package act_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// lines returns the snapshot's text format, without the refs.
func (b bench) lines() string {
	text := b.Call("browser_accessibility_snapshot", `{"format":"text"}`).Get("tree").Str
	return strings.TrimSpace(regexp.MustCompile(`@ref_\w+ `).ReplaceAllString(text, ""))
}

func TestControlsAreListedOnceAndByAUsableName(t *testing.T) {
	b := start(t)
	for body, want := range map[string]string{
		`<div id="root"><div style="cursor:pointer;width:90px">Tides</div></div><script>root.onclick = () => {}</script>`:                `generic "Tides" clickable`,
		`<div role="menuitem"><a href="#">Export</a></div>`:                                                                              `menuitem "Export"`,
		`<div onclick="void 0" style="cursor:pointer"><button>Save</button></div>`:                                                       `button "Save"`,
		`<style>i::before { content: "\f188" }</style><a href="#" id="debug-tab"><i></i></a>`:                                            `link "debug-tab"`,
		`<button><svg width="9" height="9"><title>Close</title></svg></button>`:                                                          `button "Close"`,
		`<button><i class="fa fa-fw fa-trash"></i></button>`:                                                                             `button "trash icon"`,
		`<a href="#"><span title="Choose a date" style="display:inline-block;width:9px;height:9px"></span></a>`:                          `link "Choose a date"`,
		`<style>p:empty::before { content: attr(title) }</style><div contenteditable aria-label="Post"><p title="Write here"></p></div>`: `textbox "Post"`,
		`<div contenteditable aria-label="Post"><span class="placeholder" contenteditable="false">Write here</span></div>`:               `textbox "Post"`,
		`<button>Back</button><dialog><button>Stay</button></dialog><script>document.querySelector("dialog").showModal()</script>`:       "button \"Back\" covered\ndialog\n  button \"Stay\"",
	} {
		assert.Equal(t, want, b.show(body).lines(), body)
	}
}

func TestResultsSayWhatTheyLeaveOut(t *testing.T) {
	b := start(t)
	for body, says := range map[string]string{
		`<canvas width="400" height="200"></canvas>`:                                                              "screenshot",
		`<div style="height:200px;overflow:auto"><div style="height:9000px"><p>Row 1</p><p>Row 2</p></div></div>`: "Scroll",
		`<div role="grid" aria-rowcount="500"><div role="row"><span role="gridcell">Oslo</span></div></div>`:      "1 of its 500 rows",
	} {
		assert.Contains(t, b.show(body).lines(), says)
		assert.Contains(t, b.Call("browser_page_content", `{"max_bytes":512}`).Get("omitted.0.more").Str, says)
		assert.Contains(t, b.Call("browser_search_in_page", `{"pattern":"Row 99"}`).Get("omitted.0.more").Str, says)
	}
	assert.Contains(t, b.show(`<textarea>`+strings.Repeat("tide ", 2000)+`</textarea>`).lines(), "The value is cut")
	assert.Contains(t, b.Open(b.site.Handle("/data", agenttest.Reply("application/json", `{"id":49}`))).Raw, `49`)

	b.show(`<div style="height:100px;overflow:auto">` + strings.Repeat("<p>Row</p>", 50) + `</div><canvas width="16" height="16"></canvas>`)
	assert.Empty(t, b.lines(), "a list that is all there, and an icon")
}

func TestCodeKeepsItsIndentation(t *testing.T) {
	b := start(t).show(`<ul><li>a.txt</ul><ul><li>b.txt</ul>
		<div contenteditable style="white-space:pre"><div>for row in rows:</div><div>    print(row["ship_id"])</div></div>`)
	markdown := b.Call("browser_page_content", `{}`).Get("content").Str
	assert.Contains(t, markdown, "```\nfor row in rows:\n    print(row[\"ship_id\"])\n```")
	assert.NotContains(t, markdown, "<!--")
}
