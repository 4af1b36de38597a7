package browser

import (
	"context"
	"time"
)

// NoteStillness is the source of scripts/note-stillness.js, for a script that is about to put text into a field.
var NoteStillness = script("note-stillness")

var (
	awaitPaintScript = script("await-paint")
	awaitFrameScript = script("await-frame")
	// awaitFrameAndStampScript also takes the stamp, so that the read which follows needs no request for it.
	awaitFrameAndStampScript = "async function (...options) { return { ...await (" + awaitFrameScript + ")(...options), ...(" + stampScript + ")() } }"
)

// observed is what a document saw happen that the protocol reports late, or not at all.
type observed struct{ download, invalid bool }

// NextFrame returns once the document has drawn and run what was queued, or soon after if it does not draw.
func (d *Document) NextFrame(ctx context.Context) { d.awaitFrame(ctx, false, false) }

// paintHoldingTime is a little more than how long the browser goes on showing the last page, and drops
// all input, while a new page has no content to paint.
const paintHoldingTime = 600 * time.Millisecond

// AwaitInput returns once the tab's page takes input.
func (t *Tab) AwaitInput(ctx context.Context) {
	d, left := t.main.Document(t.main.ID), time.Duration(0)
	t.session.update(func() {
		if left = time.Until(d.takesInputAt); left > 0 {
			d.takesInputAt = time.Now()
		}
	})
	if left > 0 && !t.session.can.earlyInput {
		_, _ = d.Call(ctx, awaitPaintScript, Value(left.Milliseconds())) // a page that has gone fails the step
	}
}

// awaitFrame runs scripts/await-frame.js, which describes the arguments.
func (d *Document) awaitFrame(ctx context.Context, awaitMotion, mayStayStill bool) observed {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	function, stamps := awaitFrameScript, awaitMotion && d.needsStamp()
	if stamps {
		function = awaitFrameAndStampScript
	}
	seen := d.Start(ctx, function, Value(awaitMotion), Value(mayStayStill))
	result, _ := seen.Wait(ctx)
	d.Target.session.update(func() {
		if stamps {
			d.keeping.settled = &seen
		}
		if d.takesInputAt.IsZero() {
			d.takesInputAt = time.Now().Add(paintHoldingTime)
		}
	})
	return observed{result.Get("download").Bool(), result.Get("invalid").Bool()}
}
