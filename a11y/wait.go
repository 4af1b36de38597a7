package a11y

import (
	"context"
	"time"

	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/tabs"
)

// Condition is something to wait for, on the redacted page. All its parts must hold.
type Condition struct {
	// Text is visible text, in any case and spacing.
	Text string
	// Selector is a CSS selector of a visible element.
	Selector string
	// URL is a part of the page's URL, in which * is a wildcard.
	URL string
	// Gone waits for those to go away instead.
	Gone bool
	// Delay is a time to wait first.
	Delay time.Duration
	// Timeout is how long to wait after that. The default is 10 seconds.
	Timeout time.Duration
}

// Wait waits for a condition on a tab, as [Actor.Wait] does.
func Wait(ctx context.Context, tab *tabs.Tab, condition Condition) (Ref, error) {
	return Actor{Tab: tab}.Wait(ctx, condition)
}

// Wait returns once the condition holds, with the element that appeared, if any. It fails with tabs.CodeTimeout otherwise.
func (a Actor) Wait(ctx context.Context, condition Condition) (Ref, error) {
	return edge.OnTab(ctx, (*edge.Tab)(a.Tab), func(raw *browser.Tab) (Ref, error) {
		found, err := (&act.Runner{Tab: raw, Follow: a.FollowPopups}).Wait(ctx, condition.step())
		if found == nil {
			return "", err
		}
		return Ref(found.Ref()), err
	})
}

func (c Condition) step() act.Step {
	step := Step{Type: StepWait, Text: &c.Text, Selector: c.Selector, URL: c.URL}
	if c.Gone {
		step.State = "hidden"
	}
	if c.Delay > 0 {
		step.MS = new(int(c.Delay.Milliseconds()))
	}
	if c.Timeout > 0 {
		step.TimeoutMS = new(int(c.Timeout.Milliseconds()))
	}
	return edge.Convert[act.Step](step)
}
