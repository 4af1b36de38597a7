package browser

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"
)

// FrameTimeout is how long a cross-site frame may keep the rest of the page waiting.
const FrameTimeout = 5 * time.Second

func (t *Target) onPaused(gjson.Result) { t.paused = true }

// Freeze stops the animations and scripts of every frame, until thaw is called.
// It returns the frames that are held; one that is missing may still move.
func (t *Tab) Freeze(ctx context.Context) (held map[*Target]bool, thaw func(), err error) {
	frames, _ := t.Frames()
	thaw = func() {
		for _, frame := range frames {
			frame.Send(proto.DebuggerDisable{})
			frame.Send(proto.AnimationSetPlaybackRate{PlaybackRate: 1})
		}
	}
	held = map[*Target]bool{}
	for _, frame := range frames {
		if held[frame], err = frame.freeze(ctx); err != nil && frame == t.main {
			thaw()
			return nil, nil, err
		}
	}
	return held, thaw, nil
}

// ThreadedAnimation reports whether the browser may move things on a thread of their own, as one that
// we did not launch does. Freeze stops them, but not where the page says that they are.
func (t *Tab) ThreadedAnimation() bool { return t.session.pool.remote() }

func (t *Target) freeze(ctx context.Context) (bool, error) {
	if t.Parent != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, FrameTimeout)
		defer cancel()
	}
	t.session.update(func() { t.paused = false })
	t.Send(proto.AnimationSetPlaybackRate{PlaybackRate: 0})
	world, err := t.Document(t.ID).world(ctx)
	if err != nil {
		return false, err
	}
	enabled := t.Send(proto.DebuggerEnable{})
	// This is answered only on resuming, or at once in a process that another frame has paused.
	halt := t.Send(proto.RuntimeEvaluate{Expression: "debugger", ContextID: world})
	if _, err := enabled.Wait(ctx); err != nil {
		return false, err
	}
	var paused bool
	err = t.session.await(ctx, func() bool {
		select {
		case <-halt.Done():
			return true
		default:
			paused = t.paused
			return paused
		}
	})
	if err == nil && !paused {
		_, err = halt.Wait(ctx)
	}
	return err == nil, err
}
