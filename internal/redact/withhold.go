package redact

import "sync"

// Withhold makes [Engine.Overflowed] report the origin until release is called.
// It is for a caller that knows of data from that origin which the engine has
// not learned from. Calls nest, and calling release again does nothing.
func (e *Engine) Withhold(origin string) (release func()) {
	add := func(n int) {
		e.memory.mu.Lock()
		defer e.memory.mu.Unlock()
		e.memory.account(origin).withheld += n
	}
	add(1)
	return sync.OnceFunc(func() { add(-1) })
}
