package act_test

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Pages on which a step could answer ok although nothing, or the wrong thing, happened.

func TestFillReadsTheFieldBack(t *testing.T) {
	b := start(t).show(`
		<label>Phone <input id="phone"></label>
		<label>Frozen <input value="old" oninput="value = 'old'"></label>
		<label>Short <input maxlength="3"></label>
		<label>Digits <input oninput="value = value.replace(/\D/g, '')"></label>
		<label>Upper <input oninput="value = value.toUpperCase()"></label>
		<label>Late <input oninput="requestAnimationFrame(() => value = '')"></label>
		<label>Day <input type="date" onchange="value = ''"></label>
		<div contenteditable aria-label="Locked" onbeforeinput="return false">Kept</div>
		<script>
			let held = "";
			const paint = () => { phone.value = held.replace(/^(\d{3})(?=\d)/, "$1-") };
			phone.oninput = paint;
			phone.onkeydown = (e) => {
				if (/^\d$/.test(e.key)) held += e.key; else if (e.key == "Backspace") held = held.slice(0, -1); else return;
				e.preventDefault();
				paint();
			};
		</script>`)
	b.do(`{"type":"fill","label":"Phone","text":"5550143"},{"type":"fill","label":"Phone","text":"5550199"}`)
	assert.Equal(t, "555-0199", b.value("#phone"))
	assert.Equal(t, "OSLO", b.do(`{"type":"fill","label":"Upper","text":"oslo"}`).Get("changes.changed.0.value").Str)

	for label, says := range map[string]string{
		"Frozen": `holds "old"`, "Short": "at most 3", "Digits": `holds "12"`, "Late": "is empty", "Locked": `holds "Kept"`,
	} {
		assert.Contains(t, b.refused("not_applied", `{"type":"fill","label":%q,"text":"pier 12"}`, label), says, label)
	}
	b.refused("not_applied", `{"type":"fill","label":"Day","text":"2027-01-31"}`)
}

// relayEditor keeps its text in a script, and takes its keys in an empty text area of one pixel.
const relayEditor = `<div style="position:relative"><pre id="view"></pre>
	<textarea id="relay" aria-label="Code" style="position:absolute;top:0;width:1px;height:1px;opacity:0"></textarea></div>
	<script>
		let text = "old line", all = false;
		const put = (more) => { text = (all ? "" : text) + more; all = false; view.textContent = text };
		put("");
		relay.oninput = () => { put(relay.value); relay.value = "" };
		relay.onkeydown = (e) => {
			if (e.ctrlKey && e.key == "a" && selects) { all = true; e.preventDefault() }
			if (e.key == "Backspace") { text = text.slice(0, -1); put("") }
			if (e.key == "ArrowRight") all = false;
		};
	</script>`

func TestFillInEditorsOfNoKnownLibrary(t *testing.T) {
	b := start(t).show(`<script>const selects = true</script>` + relayEditor)
	assert.Equal(t, "old line", b.Node("Code").Get("value").Str)
	b.do(`{"type":"fill","label":"Code","text":"new text"},{"type":"replace","label":"Code","find":"text","text":"words"}`)
	assert.Equal(t, "new words", b.query("#view").Get("text_preview").Str)

	b.show(`<script>const selects = false</script>` + relayEditor)
	b.do(`{"type":"fill","label":"Code","text":"new text"}`)
	assert.Equal(t, "new text", b.query("#view").Get("text_preview").Str, "an editor without select-all is emptied key by key")

	b.show(`<div id="box" role="textbox" aria-label="Note" tabindex="0">old note</div><script>
		box.editContext = new EditContext({text: "old note"});
		box.editContext.ontextupdate = () => { box.textContent = box.editContext.text };
	</script>`)
	b.do(`{"type":"fill","label":"Note","text":"new note"},{"type":"replace","label":"Note","find":"note","text":"memo"}`)
	assert.Equal(t, "new memo", b.query("#box").Get("text_preview").Str)
	b.do(`{"type":"fill","label":"Note","text":""}`)
	assert.Empty(t, b.query("#box").Get("text_preview").Str)
}

func TestFillChangesOnlyItsTarget(t *testing.T) {
	b := start(t).show(`<div id="doc" contenteditable><p>Ferry <b>times</b>.</p><table><tr><td>Lighthouse<td id="fare">7.00<td id="note"></table></div>`)
	b.do(`{"type":"fill","selector":"#fare","text":"7.50"},{"type":"fill","selector":"#note","text":"daily"},{"type":"fill","selector":"b","text":"fares"}`)
	html := b.Call("browser_page_content", `{"format":"html"}`).Get("content").Str
	assert.Contains(t, html, `<b>fares</b>.</p><table><tbody><tr><td>Lighthouse</td><td id="fare">7.50</td><td id="note">daily</td>`)
}

func TestWheelReachesCanvasesAndMaps(t *testing.T) {
	b := start(t).show(`<canvas width="300" height="150" onwheel="event.preventDefault(); log('zoom ' + event.deltaY)"></canvas>
		<div id="map" style="height:200px;overflow:hidden" onwheel="log('pan ' + event.deltaX); return false"></div>
		<div id="list" style="height:50px;overflow:auto"><p style="height:80px">Row</p></div>`)
	b.do(`{"type":"scroll","selector":"canvas","dy":200},{"type":"scroll","selector":"#map","dx":-40}`)
	assert.Equal(t, "[zoom 200][pan -40]", b.log())
	steps := b.do(`{"type":"scroll","selector":"#list","dy":500},{"type":"scroll","selector":"#list","dy":500}`).Get("steps")
	assert.Empty(t, steps.Get("0.note").Str)
	assert.Contains(t, steps.Get("1.note").Str, "Nothing moved")
}

func TestDragByAnOffset(t *testing.T) {
	b := start(t).show(`<style>#log { position: fixed; bottom: 0 } body { margin: 0; user-select: none }</style>
		<div id="node" style="width:80px;height:40px">node</div><div id="card" draggable="true" style="height:20px">card</div>
		<div id="board" style="width:800px;height:400px" ondragover="return false" ondrop="log('drop ' + event.offsetX)"></div>
		<div id="wall" style="height:40px">wall</div>
		<script>onmouseup = (e) => log(e.clientX + "," + e.clientY)</script>`)
	b.do(`{"type":"drag","selector":"#node","to":"#board","dx":250,"dy":-100},{"type":"drag","selector":"#node","dx":30,"dy":5}`)
	assert.Equal(t, "[650,160][70,25]", b.log())
	b.do(`{"type":"drag","selector":"#card","to":"#board","dx":-300}`)
	assert.Contains(t, b.log(), "[drop 100]")
	b.refused("not_applied", `{"type":"drag","selector":"#card","to":"#wall"}`)
	b.refused("invalid_arguments", `{"type":"drag","selector":"#node","dx":-500}`)
	b.refused("invalid_arguments", `{"type":"drag","selector":"#node"}`)
}

func TestShortcutsReachThePage(t *testing.T) {
	b := start(t).show(`<button>node</button><script>onkeydown = (e) => { if (e.ctrlKey && e.key.length == 1) { e.preventDefault(); log(e.key) } }</script>`)
	b.do(`{"type":"press","label":"node","key":"Control+c"},{"type":"press","key":"Control+v"},{"type":"press","key":"Control+x"},{"type":"press","key":"Control+s"}`)
	assert.Equal(t, "[c][v][x][s]", b.log())

	b.show(`<button>shape</button><script>
		document.oncopy = (e) => { e.clipboardData.setData("application/x-shape", "circle"); return false };
		document.onpaste = (e) => { log(e.clipboardData.getData("application/x-shape")); return false };
	</script>`)
	b.do(`{"type":"press","label":"shape","key":"Control+c"},{"type":"press","key":"Control+v"}`)
	assert.Equal(t, "[circle]", b.log())

	b.show(`<input id="a" value="Oslo"><input id="b" value="to ">`)
	b.do(`{"type":"press","selector":"#a","key":"Control+a"},{"type":"press","key":"Control+x"},{"type":"press","selector":"#b","key":"Control+v"}`)
	assert.Equal(t, []string{"", "to Oslo"}, []string{b.value("#a"), b.value("#b")})
	b.do(`{"type":"press","key":"Control+z"}`)
	assert.Equal(t, "to ", b.value("#b"))
}

func TestControlsThatAppearOnHover(t *testing.T) {
	b := start(t)
	for _, hidden := range []string{"position:relative;left:-9999em", "display:none", "visibility:hidden", "opacity:0;pointer-events:none"} {
		b.show(`<style>li:not(:hover) div { ` + hidden + ` }</style><ul><li>Post<div><button onclick="log('edit')">Quick edit</button></div></ul>`)
		b.do(`{"type":"hover","selector":"html"},{"type":"click","label":"Quick edit"}`)
		assert.Equal(t, "[edit]", b.log(), hidden)
	}
}

func TestTimeoutSaysHowMuchWasTyped(t *testing.T) {
	b := start(t).show(`<textarea onkeydown="for (const end = Date.now() + 50; Date.now() < end;);"></textarea>`)
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
	defer cancel()
	result := b.TryContext(ctx, "browser_act", `{"steps":[{"type":"keys","selector":"textarea","text":%q}]}`, strings.Repeat("a", 200))
	count := regexp.MustCompile(`after (\d+) of 200 characters\. Do not repeat`).FindStringSubmatch(result.Get("steps.0.error.message").Str)
	require.NotNil(t, count, result.Raw)
	assert.Equal(t, count[1], strconv.Itoa(len(b.value("textarea"))))
}
