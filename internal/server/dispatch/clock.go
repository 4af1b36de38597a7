package dispatch

import (
	"context"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

// clock is a context with a timeout that can be paused, since a person's time is not the call's.
type clock struct {
	context.Context
	done chan struct{}

	mu       sync.Mutex
	deadline time.Time
	timer    *time.Timer
	err      error
}

func newClock(parent context.Context, timeout time.Duration) (c *clock, cancel func()) {
	c = &clock{Context: parent, done: make(chan struct{}), deadline: time.Now().Add(timeout)}
	c.timer = fault.AfterFunc(timeout, func() { c.end(context.DeadlineExceeded) }, nil)
	unlink := fault.OnDone(parent, func() { c.end(parent.Err()) })
	return c, func() {
		unlink()
		c.timer.Stop()
		c.end(context.Canceled)
	}
}

func (c *clock) end(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.err = err
		close(c.done)
	}
}

// pause stops the time until resume is called.
func (c *clock) pause() (resume func()) {
	paused := time.Now()
	c.timer.Stop()
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.deadline = c.deadline.Add(time.Since(paused))
		c.timer.Reset(time.Until(c.deadline))
	}
}

// renew starts the time again, unless it has run out.
func (c *clock) renew(timeout time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.deadline = time.Now().Add(timeout)
	c.timer.Reset(timeout)
}

func (c *clock) Done() <-chan struct{} { return c.done }

func (c *clock) Err() error {
	if err := c.Context.Err(); err != nil {
		c.end(err) // without waiting for the goroutine that would
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

func (c *clock) Deadline() (time.Time, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if outer, ok := c.Context.Deadline(); ok && outer.Before(c.deadline) {
		return outer, true
	}
	return c.deadline, true
}
