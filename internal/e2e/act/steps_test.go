package act_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A stepCase is a page, steps on it, and what its handlers must have logged.
type stepCase struct{ page, steps, log string }

func runSteps(t *testing.T, cases map[string]stepCase) {
	b := start(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			b.T = t
			b.show(c.page).do(c.steps)
			assert.Equal(t, c.log, b.log())
		})
	}
	b.T = t
}

func TestPointerSteps(t *testing.T) {
	runSteps(t, map[string]stepCase{
		"buttons, counts and modifiers": {
			`<button onclick="log(event.isTrusted + ' ' + event.shiftKey)" ondblclick="log('double')" oncontextmenu="log('menu'); return false" onauxclick="event.button == 1 && log('middle')">Go</button>`,
			`{"type":"click","label":"Go","modifiers":["Shift"]},{"type":"click","label":"Go","count":2},{"type":"click","label":"Go","button":"right"},{"type":"click","label":"Go","button":"middle"}`,
			"[true true][true false][true false][double][menu][middle]",
		},
		"offset far down a canvas": {
			`<canvas width="300" height="3000" onclick="log(event.offsetX + ',' + event.offsetY)"></canvas>`,
			`{"type":"click","selector":"canvas","offset_x":20,"offset_y":2900}`, "[20,2900]",
		},
		"clickable div in a closed shadow root": {
			`<div><template shadowrootmode="closed"><div onclick="log('card')">Card</div></template></div>`, `{"type":"click","label":"Card"}`, "[card]",
		},
		"link with no box of its own": {
			`<a href="#" style="display:contents" onclick="log('tile')"><div>Tile</div></a>`, `{"type":"click","label":"Tile"}`, "[tile]",
		},
		"link under a sticky header": {
			`<header style="position:fixed;top:0;height:200px;width:100%;background:#fff"></header><div style="height:2000px"></div><a id="a" href="#a" onclick="log('link')">Go</a>
			<div style="height:2000px"></div><script>a.scrollIntoView()</script>`, `{"type":"click","label":"Go"}`, "[link]",
		},
		"link over two lines": {
			`<p style="width:12em;font-family:monospace">Some words and <a href="#" onclick="log('link')">the link</a> go on</p>`, `{"type":"click","label":"the link"}`, "[link]",
		},
		"moving button": {
			`<button onclick="b.animate({marginLeft: ['0px', '600px']}, {duration: 700, fill: 'forwards'})">Start</button><br><button id="b" onclick="log('hit')">Go</button>`,
			`{"type":"click","label":"Start"},{"type":"click","label":"Go"}`, "[hit]",
		},
		"scaled same-site frame": {
			`<iframe style="margin:80px;transform:scale(.6)" srcdoc="<div style='height:500px'></div><button onclick='parent.log(1)'>Go</button>"></iframe>`, `{"type":"click","label":"Go"}`, "[1]",
		},
		"hover menu": {
			`<style>nav a{display:none} nav:hover a{display:block}</style><nav><span>Account</span><a href="#" onclick="log('out')">Log out</a></nav>`,
			`{"type":"hover","label":"Account"},{"type":"click","label":"Log out"}`, "[out]",
		},
		"checkboxes, radios and switches": {
			`<form onchange="log(event.target.id + ' ' + event.target.checked)"><label><input id="a" type="checkbox"> Plain</label>
			<label><input id="b" type="checkbox" hidden checked> Styled</label><input id="c" type="radio" style="position:absolute;left:-999px"><label for="c">Far</label></form>
			<div role="switch" aria-checked="false" onclick="log(this.ariaChecked = this.ariaChecked != 'true')">Dark</div>`,
			`{"type":"check","label":"Plain"},{"type":"check","label":"Plain"},{"type":"uncheck","label":"Styled"},{"type":"check","label":"Far"},{"type":"check","label":"Dark"}`,
			"[a true][b false][c true][true]",
		},
	})
}

func TestDragAndScrollSteps(t *testing.T) {
	const html5 = `<div draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</div>`
	const zone = `<div id="zone" style="height:80px" ondragover="return false" ondrop="log(event.dataTransfer.getData('text/plain')); return false">Done</div>`
	runSteps(t, map[string]stepCase{
		"HTML5 drag":                {html5 + zone, `{"type":"drag","label":"Card","to":"Done"}`, "[card]"},
		"HTML5 drag below the fold": {html5 + `<div style="height:3000px"></div>` + zone, `{"type":"drag","label":"Card","to":"#zone"}`, "[card]"},
		"drag of a row with a hidden token": {
			`<div draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'row')">Row<input type="hidden" name="csrf_token" value="a1b2c3d4e5f6a7b8c9"></div>` + zone,
			`{"type":"drag","label":"Row","to":"#zone"}`, "[row]",
		},
		"pointer drag": {
			`<div id="k" style="width:40px;user-select:none" onpointerdown="this.setPointerCapture(event.pointerId); moves = 0" onpointermove="if (event.buttons) moves++"
			onpointerup="log(document.elementFromPoint(event.x, event.y).id + ' ' + (moves > 2))">Knob</div><div id="goal" style="margin:200px">Goal</div>`,
			`{"type":"drag","selector":"#k","to":"#goal"}`, "[goal true]",
		},
		"page":      {`<body style="overflow-anchor:none"><div style="height:5000px"></div><script>onscroll = () => log(scrollY)</script>`, `{"type":"scroll","dy":700},{"type":"scroll","dy":-200}`, "[700][500]"},
		"into view": {`<div style="height:5000px"></div><p id="end">End</p><script>new IntersectionObserver(([e]) => e.isIntersecting && log("seen")).observe(end)</script>`, `{"type":"scroll","selector":"#end"},{"type":"wait","text":"seen"}`, "[seen]"},
		"inner scroller": {
			`<div aria-label="Feed" style="height:100px;width:100px;overflow:auto" onscroll="log(this.scrollLeft + ',' + this.scrollTop + ',' + scrollY)"><p id="in" style="height:900px;width:900px">Posts</p></div><div style="height:5000px"></div>`,
			`{"type":"scroll","label":"Feed","dy":300},{"type":"scroll","selector":"#in","dx":50}`, "[0,300,0][50,300,0]",
		},
		"application that scrolls its main pane": {
			`<main style="height:300px;overflow:auto" onscroll="log(this.scrollTop)"><p style="height:2000px"></p></main>`, `{"type":"scroll","dy":250}`, "[250]",
		},
		"button deep in a scroller": {
			`<div style="height:100px;overflow:auto"><p style="height:2000px"></p><button onclick="log('deep')">Go</button></div>`, `{"type":"click","label":"Go"}`, "[deep]",
		},
	})
}

func TestKeyboardSteps(t *testing.T) {
	const reports = ` onkeyup="event.key == 'F2' && log(this.value ?? this.innerText)"`
	const report = `,{"type":"press","key":"F2"}`
	runSteps(t, map[string]stepCase{
		"fill replaces":              {`<input value="old" oninput="log(event.isTrusted + this.value)">`, `{"type":"fill","selector":"input","text":"né 😀"},{"type":"fill","selector":"input","text":""}`, "[truené 😀][true]"},
		"keys add":                   {`<input value="old"` + reports + `>`, `{"type":"keys","selector":"input","text":" A~é"}` + report, "[old A~é]"},
		"keys add to an email field": {`<input type="email" value="ada"` + reports + `>`, `{"type":"keys","selector":"input","text":"@b.example"}` + report, "[ada@b.example]"},
		"keys are keystrokes":        {`<input onkeydown="log(event.code)">`, `{"type":"keys","selector":"input","text":"a1\n"}`, "[KeyA][Digit1][Enter]"},
		"keys for the page and for a dialog": {
			`<input><div role="dialog" aria-label="Ask"><button>Yes</button></div><script>onkeydown = (e) => log(e.target.localName + e.key)</script>`,
			`{"type":"press","selector":"body","key":"/"},{"type":"press","label":"Ask","key":"Escape"}`, "[body/][bodyEscape]",
		},
		"editing keys": {
			`<input value="abcd"` + reports + `>`,
			`{"type":"press","selector":"input","key":"Backspace"},{"type":"press","key":"Home"},{"type":"press","key":"ArrowRight","modifiers":["Shift"]},{"type":"press","key":"x"}` + report, "[xbc]",
		},
		"shortcut":                {`<script>onkeydown = (e) => log(e.ctrlKey + e.key)</script>`, `{"type":"press","key":"k","modifiers":["Control"]},{"type":"press","key":"Escape"}`, "[truek][falseEscape]"},
		"keys on a button":        {`<button onclick="log('on')">Go</button>`, `{"type":"press","label":"Go","key":"Enter"},{"type":"press","key":"Space"}`, "[on][on]"},
		"change comes on leaving": {`<input onchange="log(this.value)"><input>`, `{"type":"fill","selector":"[onchange]","text":"a"},{"type":"press","key":"Tab"}`, "[a]"},
		"textarea":                {`<textarea onchange="log(JSON.stringify(this.value))">old</textarea><input>`, `{"type":"fill","selector":"textarea","text":"a\r\nb"},{"type":"press","key":"Tab"}`, `["a\nb"]`},
		"contenteditable": {
			`<div contenteditable aria-label="Note"` + reports + `><p>Old</p><p><b>words</b></p></div>`,
			`{"type":"fill","label":"Note","text":"New"},{"type":"keys","label":"Note","text":" text"}` + report, "[New text]",
		},
		"document in design mode": {
			`<iframe title="Editor" srcdoc="<body onload='document.designMode=&quot;on&quot;' oninput='parent.log(document.body.innerText)'>Old"></iframe>`,
			`{"type":"click","label":"Editor"},{"type":"press","key":"Control+a"},{"type":"keys","text":"N"}`, "[N]",
		},
		"pickers": {
			`<form onchange="log(event.target.value)"><input type="date"><input type="time"><input type="range" min="0" max="10"><input type="color"></form>`,
			`{"type":"fill","selector":"[type=date]","text":"2031-03-04"},{"type":"fill","selector":"[type=time]","text":"09:30"},{"type":"fill","selector":"[type=range]","text":"7"},
			{"type":"press","key":"ArrowRight"},{"type":"fill","selector":"[type=color]","text":"#FF0000"}`, "[2031-03-04][09:30][7][8][#ff0000]",
		},
		"the agent's own copy and paste": {
			`<input id="a" value="plain words"><input id="b"` + reports + `>`,
			`{"type":"press","selector":"#a","key":"Control+a"},{"type":"press","key":"Control+x"},{"type":"press","selector":"#b","key":"Control+v"}` + report, "[plain words]",
		},
	})
}

const customList = `<button role="combobox" aria-label="Fruit" aria-expanded="false" aria-controls="l" onclick="l.hidden = false; this.ariaExpanded = true">Choose</button>
	<ul id="l" role="listbox" hidden onclick="log(event.target.textContent); l.hidden = true; l.previousElementSibling.ariaExpanded = false"><li role="option">Pear<li role="option">Fig</ul>`

// virtualList draws only the five options in view, and hides its scrollbar.
const virtualList = `<div id="l" role="listbox" aria-label="Size" style="height:200px;overflow:hidden" onclick="log(event.target.textContent)"><div style="height:4000px;position:relative"></div></div>
	<script>(l.onscroll = () => { const first = Math.floor(l.scrollTop / 40); l.firstChild.innerHTML = [0, 1, 2, 3, 4].map(i =>
		"<div role=option style='position:absolute;height:40px;top:" + (first + i) * 40 + "px'>Size " + (first + i) + "</div>").join("") })()</script>`

func TestSelectSteps(t *testing.T) {
	runSteps(t, map[string]stepCase{
		"by value and by label": {
			`<select onchange="log(this.value)"><option value="a">Ant<option disabled>Off<optgroup label="More"><option value="b">Bee<option value="c">Cat</select>`,
			`{"type":"select","selector":"select","value":"b"},{"type":"select","selector":"select","value":"Cat"},{"type":"select","selector":"select","value":"ant"}`, "[b][c][a]",
		},
		"multiple": {
			`<select multiple onchange="log([...this.selectedOptions].map(o => o.value))"><option selected>a<option>b<option>c</select>`,
			`{"type":"select","selector":"select","values":["b","c"]},{"type":"select","selector":"select","values":[]}`, "[b,c][]",
		},
		"options that come late": {
			`<select onchange="log(this.value)"><option>None</select><script>setTimeout(() => document.querySelector("select").add(new Option("Late")), 700)</script>`,
			`{"type":"select","selector":"select","value":"Late"}`, "[Late]",
		},
		"custom list": {customList, `{"type":"select","label":"Fruit","value":"Fig"}`, "[Fig]"},
		"list that suggests as one types": {
			`<input role="combobox" aria-label="City" oninput="setTimeout(() => l.innerHTML = '<li role=option>' + this.value + '</li><li role=option>Other</li>', 300)">
			<ul id="l" role="listbox" onclick="log(event.target.textContent)"></ul>`, `{"type":"select","label":"City","value":"Oslo"}`, "[Oslo]",
		},
		"virtual list":                   {virtualList, `{"type":"select","label":"Size","value":"Size 17"}`, "[Size 17]"},
		"virtual list, scrolled by hand": {virtualList, `{"type":"scroll","label":"Size","dy":2000},{"type":"click","label":"Size 52"}`, "[Size 52]"},
		"datalist": {
			`<input list="l" aria-label="City" oninput="log(this.value)"><datalist id="l"><option value="Oslo"><option value="Rome"></datalist>`,
			`{"type":"select","label":"City","value":"Rome"}`, "[Rome]",
		},
	})
}

func TestCustomListNamesItsOptions(t *testing.T) {
	b := start(t).show(customList)
	assert.Contains(t, b.Fail("not_actionable", "browser_select", `{"ref":%q,"value":"Plum"}`, b.Ref("Fruit")), `"Pear"; "Fig"`)
}

func TestCheckThatThePageUndoesFails(t *testing.T) {
	b := start(t).show(`<label><input type="checkbox" onclick="return false"> Stuck</label>`)
	assert.Contains(t, b.refused("not_actionable", `{"type":"check","label":"Stuck"}`), "kept its state")
}

// The form's id and its controls' names shadow what our scripts use.
func TestSubmit(t *testing.T) {
	b := start(t).show(`<form id="signs" method="post" action="/done"><label>Name <input name="elements" required></label>
		<label>Email <input name="email" type="email" value="nope"></label><button name="submit" value="yes">Send</button></form>`)
	message := b.refused("not_actionable", `{"type":"submit"}`)
	assert.Regexp(t, `"Name" \(Please fill.*"Email" \(Please include an '@'`, message)
	assert.Contains(t, b.Click("Send").Get("invalid").Str, `"Name" (Please fill`)
	assert.False(t, b.Type("Name", "Eve").Get("invalid").Exists())
	assert.Contains(t, b.do(`{"type":"press","key":"Enter","label":"Name"}`).Get("invalid").Str, `"Email"`)
	assert.Empty(t, b.site.Received("/done"))
	result := b.do(`{"type":"fill","label":"Name","text":"Ada"},{"type":"fill","label":"Email","text":"a@b.example"},{"type":"submit","label":"Email"}`)
	assert.Equal(t, b.site.URL+"/done", result.Get("url").Str)
	require.Len(t, b.site.Received("/done"), 1)
	assert.Equal(t, "elements=Ada&email=a%40b.example&submit=yes", b.site.Received("/done")[0].Body)
}
