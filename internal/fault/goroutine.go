package fault

import (
	"context"
	"sync"
	"time"
)

// A panic that leaves a goroutine ends the embedder's process, and prints its
// value past the firewall. So every goroutine and timer of seawall's starts in
// this file; TestEveryGoroutineIsGuarded enforces that.
//
// Each function takes an onPanic, which gets the *Panic after work's deferred
// calls have run. It should fail whatever depended on the work. It may be nil
// if those deferred calls already do that.

// Go runs work in a new goroutine.
func Go(work func(), onPanic func(error)) { go guarded(work, onPanic)() }

// AfterFunc is time.AfterFunc.
func AfterFunc(d time.Duration, work func(), onPanic func(error)) *time.Timer {
	return time.AfterFunc(d, guarded(work, onPanic))
}

// OnDone is context.AfterFunc, for work that only closes or cancels something.
func OnDone(ctx context.Context, work func()) (stop func() bool) {
	return context.AfterFunc(ctx, guarded(work, nil))
}

func guarded(work func(), onPanic func(error)) func() {
	return func() {
		if err := Catch(work); err != nil && onPanic != nil {
			_ = Catch(func() { onPanic(err) }) // there is nowhere to report a second panic
		}
	}
}

// Tasks tracks background goroutines, so that their owner can wait for them
// when it closes. The zero value is ready to use.
type Tasks struct{ running sync.WaitGroup }

// Go runs work in a new goroutine.
func (t *Tasks) Go(work func(), onPanic func(error)) { t.running.Go(guarded(work, onPanic)) }

// Wait returns when all the work has ended, and every onPanic too.
func (t *Tasks) Wait() { t.running.Wait() }

// Group runs the parts of one call concurrently. A panic in a part reaches the
// goroutine that waits, as if the part had run there. The zero value is ready to use.
type Group struct {
	tasks    Tasks
	first    sync.Once
	panicked error
}

// Go runs work in a new goroutine.
func (g *Group) Go(work func()) {
	g.tasks.Go(work, func(err error) { g.first.Do(func() { g.panicked = err }) })
}

// Wait returns when all the work has ended. If any of it panicked, Wait panics with the first *Panic.
func (g *Group) Wait() {
	g.tasks.Wait()
	if g.panicked != nil {
		panic(g.panicked)
	}
}
