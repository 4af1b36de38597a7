package browser

import (
	"context"
	"time"
)

// NoteStillness is the source of scripts/note-stillness.js, for a script that is about to put text into a field.
var NoteStillness = script("note-stillness")

var (
	awaitFrameScript = script("await-frame")
	// awaitFrameAndStampScript saves the read that follows a request.
	awaitFrameAndStampScript = "async function (...options) { return { ...await (" + awaitFrameScript + ")(...options), ...(" + stampScript + ")() } }"
)

// observed is what a document saw happen that the protocol reports late, or not at all.
type observed struct{ download, invalid bool }

// NextFrame returns once the document has drawn and run what was queued, or soon after if it does not draw.
func (d *Document) NextFrame(ctx context.Context) { d.awaitFrame(ctx, false, false) }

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
	if stamps {
		d.Target.session.update(func() { d.keeping.settled = &seen })
	}
	return observed{result.Get("download").Bool(), result.Get("invalid").Bool()}
}
