package browser

import (
	"context"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/fault"
)

// FrameTimeout is how long a cross-site frame may keep the rest of the page waiting.
const FrameTimeout = 5 * time.Second

func (t *Target) onPaused(gjson.Result) { t.paused = true }

// Freeze stops the animations and scripts of every frame, until thaw is called.
// It returns the frames that were stopped; any other may still move.
func (t *Tab) Freeze(ctx context.Context) (held map[*Target]bool, thaw func(), err error) {
	// IndexedDB cannot be read while scripts are paused, so it is read first.
	s := t.session
	var upTo int64
	s.update(func() {
		t.syncDatabasesLocked()
		upTo = s.learning.lastID
	})
	if err := s.learning.wait(ctx, upTo); err != nil {
		return nil, nil, err
	}
	s.update(func() { s.learning.scriptsPaused++ })
	frames, _ := t.Frames()
	thaw = sync.OnceFunc(func() {
		s.update(func() { s.learning.scriptsPaused-- })
		for _, frame := range frames {
			frame.Send(proto.DebuggerDisable{})
			frame.holdAnimations(false)
		}
	})
	stopped := make([]bool, len(frames))
	if stopped[0], err = t.main.freeze(ctx); err != nil {
		thaw()
		return nil, nil, err
	}
	var others fault.Group
	for i := 1; i < len(frames); i++ {
		others.Go(func() {
			if !frames[i].StillHangs() {
				stopped[i], _ = frames[i].freeze(ctx) // one that cannot be stopped is masked whole
			}
			frames[i].Answered(stopped[i])
		})
	}
	others.Wait()
	held = map[*Target]bool{}
	for i, frame := range frames {
		held[frame] = stopped[i]
	}
	return held, thaw, nil
}

// ThreadedAnimation reports whether the browser may run animations on its compositor thread, as one that we did
// not launch does. Freeze stops those too, but they may then be drawn elsewhere than the page reports.
func (t *Tab) ThreadedAnimation() bool { return !t.session.can.mainThreadAnimation }

var holdAnimationsScript = script("hold-animations")

// holdAnimations stops the target's animations, or lets them go on. A script
// misses those in shadow trees, which a screenshot then finds to have moved.
func (t *Target) holdAnimations(hold bool) {
	s := t.session
	if s.can.animationControl {
		rate := 1.0
		if hold {
			rate = 0
		}
		t.Send(proto.AnimationSetPlaybackRate{PlaybackRate: rate})
		return
	}
	s.update(func() {
		for _, world := range t.worlds {
			t.Send(proto.RuntimeCallFunctionOn{
				ExecutionContextID: proto.RuntimeExecutionContextID(world), FunctionDeclaration: holdAnimationsScript, Arguments: []*proto.RuntimeCallArgument{Value(hold)},
			})
		}
	})
}

func (t *Target) freeze(ctx context.Context) (bool, error) {
	if t.Parent != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, FrameTimeout)
		defer cancel()
	}
	t.session.update(func() { t.paused = false })
	t.holdAnimations(true)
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
		paused = t.paused && !halt.Arrived()
		return paused || halt.Arrived()
	})
	if err == nil && !paused {
		_, err = halt.Wait(ctx)
	}
	return err == nil, err
}
