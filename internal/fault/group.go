package fault

import (
	"fmt"
	"runtime/debug"
	"sync"
)

// Group is a sync.WaitGroup whose panics reach the goroutine that waits. Left
// where they are, they would end the process and print past the firewall.
type Group struct {
	running  sync.WaitGroup
	first    sync.Once
	panicked string
}

// Go runs work in a goroutine of its own.
func (g *Group) Go(work func()) {
	g.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.first.Do(func() { g.panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack()) })
			}
		}()
		work()
	})
}

// Wait returns when all the work has ended, or panics if any did.
func (g *Group) Wait() {
	if g.running.Wait(); g.panicked != "" {
		panic(g.panicked)
	}
}
