package browser

import (
	"context"
	"time"
)

// NoteStillness is a function for a script to call on a field, just before the field gets input that sets nothing
// off by itself. Until the next draw it watches for any sign that the page has work for a frame. Every world of a
// document takes its timer and frame ids from the same counters, so ours tell whether the page has asked for one.
const NoteStillness = `function () {
	const nextId = (ask, cancel) => { const id = ask(() => {}); cancel(id); return id };
	const place = () => JSON.stringify([this.getBoundingClientRect(), scrollX, scrollY, document.documentElement.scrollHeight]);
	const firstTimer = nextId(setTimeout, clearTimeout), firstPlace = place();
	let changed = this.getRootNode() !== document || window !== top || window.length > 0;
	const changes = new MutationObserver(() => { changed = true; changes.disconnect() });
	changes.observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
	globalThis.stayedStill = async () => {
		await new Promise(done => setTimeout(done));
		changes.disconnect();
		if (changed || nextId(setTimeout, clearTimeout) !== firstTimer + 2) return false;
		return nextId(requestAnimationFrame, cancelAnimationFrame) === ++globalThis.framesRunUpTo &&
			place() === firstPlace && !document.getAnimations().length;
	};
}`

// drawn awaits a frame and the tasks queued behind it, unless the page may stay still and has. With motion it also
// sees out, once each, the short animations that bring content in or take it away; a ripple, a spinner and a hover
// effect are none. It then returns the signs since it was last asked.
const drawn = `async (motion, mayStayStill) => {
	const frame = () => new Promise(done => {
		const id = requestAnimationFrame(() => { globalThis.framesRunUpTo = id; setTimeout(done) });
		setTimeout(done, 100);
	});
	if (!Object.hasOwn(globalThis, "signs")) { // an element with that id is a global too, but an inherited one
		globalThis.signs = {};
		globalThis.navigation?.addEventListener("navigate", (event) => { signs.download ||= event.downloadRequest !== null });
		addEventListener("invalid", () => { signs.invalid = true }, true);
	}
	const stayed = globalThis.stayedStill;
	globalThis.stayedStill = null;
	if (!(await stayed?.() && mayStayStill)) await frame();
	if (!motion) return {};
	const noted = signs;
	signs = {};
	const seen = globalThis.seenAnimations ??= new WeakSet(), began = performance.now();
	const movesContent = ({effect}) => effect?.target && !effect.pseudoElement && effect.getComputedTiming().endTime <= 600 &&
		!effect.target.closest("a, button, label, [role=button]") && effect.target.textContent.trim() &&
		effect.getKeyframes().some(key => ["transform", "translate", "scale", "opacity", "visibility", "height", "maxHeight"].some(name => name in key));
	const moving = () => document.getAnimations().filter(a => a.playState !== "finished" && !seen.has(a) && movesContent(a));
	if (!moving().length) return noted;
	while (moving().length && performance.now() - began < 600) await frame();
	moving().forEach(a => seen.add(a));
	await frame();
	return noted;
}`

// signs are what a document saw happen that the protocol does not tell, or not yet.
type signs struct{ download, invalid bool }

// NextFrame returns once the document has drawn and run what was queued, or soon after if it does not draw.
func (d *Document) NextFrame(ctx context.Context) { d.draw(ctx, false, false) }

func (d *Document) draw(ctx context.Context, motion, mayStayStill bool) signs {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	answer, _ := d.Call(ctx, drawn, Value(motion), Value(mayStayStill))
	return signs{answer.Get("download").Bool(), answer.Get("invalid").Bool()}
}
