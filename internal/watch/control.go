// Package watch is what a person on the console gets of a session: a masked view, or the browser itself.
package watch

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/edge"
)

// Control is a person's use of a session's browser. It is the one way past the edge for raw pixels, and only the console may take it.
type Control struct {
	session *edge.Session
	show    func(browser.Frame)

	// A page answers nothing while its dialog is open, so a dialog ends the wait for the input that opened it.
	dialogOpen  atomic.Bool
	stopWaiting atomic.Pointer[context.CancelFunc]

	mu     sync.Mutex
	tab    *browser.Tab
	known  map[*browser.Tab]bool
	hands  *act.Hands
	stop   func()
	settle func(context.Context) error // waits for what the person set off in tab
	closed bool
}

// The types of a take-over's input and pictures.
type (
	Input  = act.Input
	Frame  = browser.Frame
	Dialog = browser.Dialog
)

// TakeOver shows the session's active tab, unmasked. No call may use the session until Close. show must not wait.
func TakeOver(ctx context.Context, s *edge.Session, show func(Frame)) (*Control, error) {
	tab, err := s.Raw.Tab(ctx, "")
	if err != nil {
		return nil, s.Error(err)
	}
	open, err := s.Raw.Tabs(ctx)
	if err != nil {
		return nil, s.Error(err)
	}
	c := &Control{session: s, show: show, known: map[*browser.Tab]bool{}, stop: func() {}}
	for _, other := range open {
		c.known[other] = true
	}
	c.turnTo(tab)
	return c, nil
}

func (c *Control) turnTo(tab *browser.Tab) {
	c.stop()
	c.tab, c.hands, c.stop, c.settle = tab, act.NewHands(tab), tab.Cast(c.onFrame), tab.Observe()
}

func (c *Control) onFrame(f Frame) {
	c.dialogOpen.Store(f.Dialog != nil)
	if cancel := c.stopWaiting.Load(); f.Dialog != nil && cancel != nil {
		(*cancel)()
	}
	c.show(f)
}

// Follow moves to a popup that has opened, or back from one that has closed.
func (c *Control) Follow(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return
	}
	open, _ := c.session.Raw.Tabs(ctx) // with none there is nothing to move to
	for _, tab := range open {
		if !c.known[tab] && tab.Select(ctx) == nil {
			c.known[tab] = true
			c.tab.AnswerDialog(false, "")
			c.hands.Finish(ctx)
			c.turnTo(tab)
		}
	}
	if current := c.session.Raw.Current(); c.tab.Closed() && current != nil {
		c.turnTo(current)
	}
}

// Do sends a person's input to the tab that is shown.
func (c *Control) Do(ctx context.Context, in Input) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.stopWaiting.Store(&cancel)
	if c.closed || c.dialogOpen.Load() && in.Type != "accept" && in.Type != "dismiss" {
		return nil
	}
	if err := c.hands.Do(ctx, in); !c.dialogOpen.Load() && !c.tab.Closed() {
		return c.session.Error(err)
	}
	return nil
}

// Close stops the pictures, learns what was typed last, and waits for a page that is on its way.
func (c *Control) Close(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.stop()
	c.hands.Finish(ctx)
	_ = c.settle(ctx) // if it takes too long, the agent gets the page as it is
}
