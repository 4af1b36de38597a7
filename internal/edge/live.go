package edge

import (
	"context"
	"sync"

	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/chrome/browser"
)

// Control is a person's use of a session's browser. It is the one way past the edge for raw pixels, and only the console may take it.
type Control struct {
	session *Session
	show    func(browser.Frame)

	mu     sync.Mutex
	tab    *browser.Tab
	known  map[*browser.Tab]bool
	hands  *act.Hands
	stop   func()
	closed bool
}

// The types of a take-over's input and pictures.
type (
	Input = act.Input
	Frame = browser.Frame
)

// TakeOver shows the session's active tab, unmasked. No call may use the session until Close. show must not wait.
func (s *Session) TakeOver(ctx context.Context, show func(Frame)) (*Control, error) {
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
	c.tab, c.hands, c.stop = tab, act.NewHands(tab), tab.Cast(c.show)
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
	if c.closed {
		return nil
	}
	return c.session.Error(c.hands.Do(ctx, in))
}

// Close learns what was typed last, and stops the pictures.
func (c *Control) Close(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.hands.Finish(ctx)
	c.stop()
}
