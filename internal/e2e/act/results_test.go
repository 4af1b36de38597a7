package act_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func TestDiffNamesWhatCameChangedAndWent(t *testing.T) {
	b := start(t).show(`<p>Stays</p><p id="old">Goes</p><button aria-expanded="false"
		onclick="old.remove(); this.ariaExpanded = true; this.insertAdjacentHTML('afterend', '<a href=/x>Comes</a>')">Open</button><button>Idle</button>`)
	changes := b.Click("Open").Get("changes")
	assert.Equal(t, `[["Comes"],["Open"],["Goes"]]`, changes.Get("[added.#.name,changed.#.name,removed.#.name]").Raw)
	assert.Equal(t, b.Ref("Comes"), changes.Get("added.0.ref").Str)
	assert.Equal(t, `{}`, b.Click("Idle").Get("changes").Raw)
}

func TestCappedDiffKeepsTheAlert(t *testing.T) {
	b := start(t).show(`<button onclick="document.body.insertAdjacentHTML('beforeend', '<a href=/x>A link among many</a>'.repeat(2000) + '<p role=alert>Out of stock</p>')">Load</button>`)
	result := b.Click("Load")
	assert.Less(t, len(result.Raw), 24_000)
	assert.True(t, result.Get("changes.truncated").Bool())
	assert.Contains(t, names(result.Get("changes.added")), "Out of stock")
}

func TestResultsDoNotRepeatTypedText(t *testing.T) {
	b := start(t).show(`<input id="a" oninput="log('seen')"><input id="b"><textarea></textarea><div contenteditable><h2>Title</h2></div>
		<input id="anew" oninput="this.replaceWith(this.cloneNode())">`)
	result := b.do(`{"type":"fill","selector":"#a","text":"marmalade"},{"type":"keys","text":"\tmarzipan\tmargarine"},
		{"type":"keys","selector":"[contenteditable]","text":" marrow"},{"type":"fill","selector":"#anew","text":"marjoram"}`)
	assert.NotContains(t, result.Raw, "mar")
	assert.Contains(t, result.Raw, "[seen]")
	assert.Contains(t, b.Text(), "marmalade marzipan margarine\nTitle marrow\nmarjoram")
}

// Typing waits for no frame on a page that stays still, so each way of not staying still is tried.
func TestTypingSeesWhatTheNextFrameBrings(t *testing.T) {
	b := start(t)
	const resized = `<script>let seen; new ResizeObserver(() => { seen && log("late"); seen = true }).observe(watched)</script>`
	for name, page := range map[string]string{
		"frame callback": `<input oninput="requestAnimationFrame(() => log('late'))">`,
		"on focus":       `<input onfocus="requestAnimationFrame(() => log('late'))">`,
		"after a task":   `<input oninput="const c = new MessageChannel; c.port1.onmessage = () => requestAnimationFrame(() => log('late')); c.port2.postMessage(0)">`,
		"frame loop":     `<input id="i"><script>(function poll() { i.value ? log("late") : requestAnimationFrame(poll) })()</script>`,
		"changed node":   `<input oninput="watched.style.width = '9px'"><p id="watched">x</p>` + resized,
		"grown field":    `<input id="watched" style="field-sizing:content">` + resized,
		"scroll":         `<input style="margin-top:3000px"><script>onscroll = () => log("late")</script>`,
		"transition":     `<style>input:focus{color:red;transition:color 1s}</style><input><script>addEventListener("transitionrun", () => log("late"))</script>`,
	} {
		for range 3 { // the frame may come by itself in time
			b.Open("about:blank")
			assert.Contains(t, b.show(page).do(`{"type":"fill","selector":"input","text":"a longer text"}`).Get("changes").Raw, "[late]", name)
		}
	}
}

func TestActionWaitsForWhatItSetOff(t *testing.T) {
	b := start(t)
	b.site.Handle("/data", slowly(agenttest.Reply("text/plain", "arrived")))
	next := b.site.Handle("/next", slowly(agenttest.Page(`<h1>Next page</h1>`)))
	b.site.Handle("/app.js", slowly(agenttest.Reply("text/javascript", `log("module")`)))
	const page = `<script>const get = async () => (await fetch("/data")).text()</script>
		<button onclick="get().then(get).then(log)">Chain</button><button onclick="import('/app.js')">Import</button>
		<button onclick="get().then(() => location = '/next')">Save</button><a href="/next">Link</a><a href="#part">Anchor</a>
		<form action="/next"><input aria-label="Find" name="q"></form><iframe name="f"></iframe><a href="/next" target="f">Framed</a>`
	b.show(page)
	assert.Equal(t, []string{"[arrived]"}, names(b.Click("Chain").Get("changes.added")))
	assert.Contains(t, b.Click("Import").Get("changes.added").Raw, "[module]")
	assert.Equal(t, b.site.URL+"/#part", b.Click("Anchor").Get("url").Str)
	assert.Contains(t, names(b.Click("Framed").Get("changes.added")), "Next page")
	for _, name := range []string{"Save", "Link"} {
		result := b.Click(name)
		assert.Equal(t, next, result.Get("url").Str)
		assert.Equal(t, `[true,["Next page"]]`, result.Get("changes.[navigated,added.#.name]").Raw)
		b.show(page)
	}
	assert.Equal(t, next+"?q=tea", b.Call("browser_type", `{"ref":%q,"text":"tea","submit":true}`, b.Ref("Find")).Get("url").Str)
}

func TestResultShowsWhatAnAnimationBringsIn(t *testing.T) {
	b := start(t).show(`<div id="toast">Leaving</div><button onclick="toast.animate({opacity: [1, 0]}, 200).onfinish = () => toast.textContent = 'Arrived'">Swap</button>`)
	assert.Equal(t, []string{"Arrived"}, names(b.Click("Swap").Get("changes.added")))
}

func TestDialogs(t *testing.T) {
	b := start(t).show(`<button onclick="alert('Hello'); log('on')">Alert</button><button onclick="log(confirm('Sure?'))">Confirm</button>
		<button onclick="log(prompt('Name?', 'nobody'))">Prompt</button><input aria-label="Box" oninput="log(confirm('Keep?'))">`)
	assert.Equal(t, `["dialog","alert","Hello","accepted"]`, b.Click("Alert").Get("events.0.[kind,type,text,outcome]").Raw)
	result := b.do(`{"type":"click","label":"Confirm","dialog":"accept"},{"type":"click","label":"Confirm"},{"type":"click","label":"Prompt"},
		{"type":"click","label":"Prompt","dialog":"accept"},{"type":"click","label":"Prompt","dialog":"accept","dialog_text":"Ada"},
		{"type":"fill","label":"Box","text":"x","dialog":"accept"}`)
	assert.Len(t, result.Get("events").Array(), 6)
	assert.Equal(t, "[on][true][false][null][nobody][Ada][true]", b.log())
}

func TestLeavingAGuardedPage(t *testing.T) {
	b := start(t).show(`<a href="/away">Leave</a><script>onbeforeunload = (e) => e.preventDefault()</script>`)
	stayed := b.Click("Leave")
	assert.Equal(t, `["`+b.site.URL+`/","beforeunload","dismissed"]`, stayed.Get("[url,events.0.type,events.0.outcome]").Raw)
	assert.Equal(t, b.site.URL+"/away", b.Call("browser_click", `{"ref":%q,"dialog":"accept"}`, b.Ref("Leave")).Get("url").Str)
}

func TestFailuresGiveTheirReason(t *testing.T) {
	for reason, c := range map[string]struct{ code, step string }{
		"disabled":       {"not_actionable", `{"type":"click","label":"Off"}`},
		"hidden":         {"not_actionable", `{"type":"click","selector":"#unseen"}`},
		"read-only":      {"not_actionable", `{"type":"fill","label":"Fixed","text":"x"}`},
		`"Red"; "Green"`: {"not_actionable", `{"type":"select","label":"Colour","value":"Mauve"}`},
		"No element":     {"not_found", `{"type":"click","label":"Mauve"}`},
	} {
		t.Run(reason, func(t *testing.T) {
			b := start(t).show(`<button disabled>Off</button><button id="unseen" hidden>Unseen</button><input aria-label="Fixed" readonly>
				<select aria-label="Colour"><option>Red<option>Green</select>`)
			message := b.refused(c.code, c.step)
			assert.Contains(t, message, reason)
			assert.NotContains(t, message, "Mauve")
		})
	}
}

func TestAmbiguousTargetListsTheCandidates(t *testing.T) {
	b := start(t).show(`<ul><li>Pear <button onclick="log(1)">Delete</button><li>Fig <button onclick="log(2)">Delete</button></ul>
		<input aria-label="Search"><button onclick="log('search')">Search</button><label>E-mail: * <input id="mail"></label>`)
	for _, aim := range []string{`"label":"Delete"`, `"selector":"li button"`} {
		message := b.refused("invalid_arguments", `{"type":"click",`+aim+`}`)
		assert.Contains(t, message, b.Ref("Delete")+` button "Delete" in "Pear"`)
		assert.Contains(t, message, `in "Fig"`)
	}
	b.do(`{"type":"fill","label":"Search","text":"figs"},{"type":"click","label":"Search"},{"type":"fill","label":"e-mail","text":"a@b.example"}`)
	assert.Equal(t, "[search]", b.log())
	assert.Equal(t, "a@b.example", b.value("#mail"))
}

func TestBadStepsSayWhatIsAllowed(t *testing.T) {
	b := start(t).show(`<button onclick="log('x')">Go</button><input id="n" type="number"><input id="d" type="date"><input id="r" type="range">
		<select><option>One<option>Two</select><input id="radio" type="radio" checked>`)
	for step, hint := range map[string]string{
		`{"type":"click"}`: "exactly one of ref, selector and label",
		`{"type":"click","label":"Go","selector":"button"}`:            "exactly one",
		`{"type":"click","selector":"button["}`:                        "allowed",
		`{"type":"click","label":"Go","offset_x":900}`:                 "outside the element",
		`{"type":"press","key":"Hyperspace"}`:                          "ArrowDown",
		`{"type":"press","key":"Hyper+a"}`:                             "Control",
		`{"type":"fill","selector":"#n"}`:                              "needs text",
		`{"type":"fill","selector":"#n","text":"twelve"}`:              "a number",
		`{"type":"fill","selector":"#d","text":"03/04/2031"}`:          "YYYY-MM-DD",
		`{"type":"fill","selector":"#r","text":"101"}`:                 "range",
		`{"type":"fill","selector":"#n","text":"a [REDACTED] b"}`:      "marker",
		`{"type":"keys","text":"` + strings.Repeat("a", 2001) + `"}`:   "2000",
		`{"type":"select","selector":"select"}`:                        "value or values",
		`{"type":"select","selector":"select","values":["One","Two"]}`: "exactly one value",
		`{"type":"drag","label":"Go"}`:                                 "needs to",
		`{"type":"upload","label":"Go"}`:                               "needs paths",
		`{"type":"wait"}`:                                              "text, selector, url or ms",
	} {
		assert.Contains(t, b.refused("invalid_arguments", step), hint, step)
	}
	for _, step := range []string{`"fill","text":"x"`, `"check"`, `"select","value":"x"`, `"submit"`} {
		assert.Contains(t, b.refused("not_actionable", `{"label":"Go","type":`+step+`}`), "is not", step)
	}
	b.refused("not_actionable", `{"type":"uncheck","selector":"#radio"}`)
	b.Fail("stale_ref", "browser_click", `{"ref":"@ref_a999"}`)
	assert.Contains(t, b.Fail("invalid_arguments", "browser_act", `{"steps":[{"type":"tickle"}]}`), "hover")
	assert.Empty(t, b.log())
}

func TestStepsBeforeAFailedOneAreReportedAsDone(t *testing.T) {
	b := start(t).show(`<button onclick="log('x')">Go</button>`)
	const steps = `"steps":[{"type":"click","label":"Go"},{"type":"press","key":"Nope"},{"type":"click","label":"Go"}]`
	result := b.Try("browser_act", `{`+steps+`}`)
	assert.Equal(t, `[[true,false],["[x]"]]`, result.Get("[steps.#.ok,changes.added.#.name]").Raw)
	assert.Equal(t, `[true,false,true]`, b.Try("browser_act", `{`+steps+`,"stop_on_error":false}`).Get("steps.#.ok").Raw)
	assert.Equal(t, "[x][x][x]", b.log())
}

func TestRemovedElementIsStale(t *testing.T) {
	b := start(t).show(`<button onclick="this.replaceWith(this.cloneNode(true))">Redraw</button>`)
	old := b.Ref("Redraw")
	b.Click("Redraw")
	b.Fail("stale_ref", "browser_click", `{"ref":%q}`, old)
}
