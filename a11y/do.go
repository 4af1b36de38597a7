package a11y

import (
	"context"
	"errors"

	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/tabs"
)

// Result is what steps did.
type Result struct {
	// URL is the page's address afterwards.
	URL string `json:"url"`
	// TabClosed means that a step closed the tab. URL and Changes are then those of its opener.
	TabClosed bool    `json:"tab_closed,omitempty"`
	Changes   Changes `json:"changes"`
	// Events are the popups, dialogs, downloads and refusals that no earlier result has reported.
	Events []tabs.Event `json:"events,omitempty"`
	// Invalid says why the browser would not send a form.
	Invalid string `json:"invalid,omitempty"`
	// Steps has an outcome for each step that was tried, in order.
	Steps []Outcome `json:"steps,omitempty"`
}

// Changes is how a page differs from before the steps. It leaves out the text that they typed.
type Changes struct {
	// Navigated means that this is another page, all of which is in Added.
	Navigated bool   `json:"navigated,omitempty"`
	Added     []Item `json:"added,omitempty"`
	Changed   []Item `json:"changed,omitempty"`
	Removed   []Item `json:"removed,omitempty"`
	// Truncated means that there was more. [Read] gives it all.
	Truncated bool `json:"truncated,omitempty"`
}

// Outcome says how a step went.
type Outcome struct {
	OK    bool        `json:"ok"`
	Error *tabs.Error `json:"error,omitempty"`
	// Note says what a step that did not fail left undone, such as a scroll at the end of a list.
	Note string `json:"note,omitempty"`
}

// Do performs steps on a tab, as [Actor.Do] does.
func Do(ctx context.Context, tab *tabs.Tab, steps ...Step) (Result, error) {
	return Actor{Tab: tab}.Do(ctx, steps...)
}

// Actor performs steps. Each waits up to 5 seconds for its element to be usable,
// and then for the navigation or requests that it sets off.
type Actor struct {
	Tab *tabs.Tab
	// FollowPopups lets steps move with the active tab: into a popup that opens, and back when it closes.
	FollowPopups bool
	// KeepGoing lets a Batch go on after a step that fails.
	KeepGoing bool
}

// Do performs steps in order, and returns the error of the first that fails.
// The result then holds only Steps. Once ctx has ended, no further step starts.
func (a Actor) Do(ctx context.Context, steps ...Step) (Result, error) {
	return a.run(ctx, func(r *act.Runner) (Result, error) {
		var outcomes []Outcome
		for _, step := range steps {
			err := doStep(ctx, r, step)
			if outcomes = append(outcomes, a.outcome(r, err)); err != nil {
				return Result{Steps: outcomes}, err
			}
		}
		return a.finish(ctx, r, outcomes), nil
	})
}

// Batch is Do for a caller who wants to know what changed even if a step
// failed. Failures are in the result's Steps, and an error means that no step was tried.
func (a Actor) Batch(ctx context.Context, steps ...Step) (Result, error) {
	return a.run(ctx, func(r *act.Runner) (Result, error) {
		var outcomes []Outcome
		for _, step := range steps {
			err := doStep(ctx, r, step)
			if outcomes = append(outcomes, a.outcome(r, err)); err == nil {
				continue
			}
			r.Tab.Session().Recover(ctx, r.Tab, err)
			if ctx.Err() != nil || fault.Is(err, fault.BrowserGone) {
				break
			}
			if mayHaveSentInput := !fault.Is(err, fault.InvalidArguments) || step.Type == StepUpload || step.Type == StepSelect; mayHaveSentInput {
				r.Refresh(ctx)
			}
			if !a.KeepGoing {
				break
			}
		}
		return a.finish(ctx, r, outcomes), nil
	})
}

func (a Actor) session() *edge.Session { return (*edge.Tab)(a.Tab).Session() }

// run reads the page that the result will be compared with, and then calls steps.
func (a Actor) run(ctx context.Context, steps func(*act.Runner) (Result, error)) (Result, error) {
	s := a.session()
	return edge.OnTab(ctx, (*edge.Tab)(a.Tab), func(raw *browser.Tab) (Result, error) {
		r := act.NewRunner(s, raw)
		r.Follow = a.FollowPopups
		if err := r.Start(ctx); err != nil {
			return Result{}, err
		}
		s.NotePage(r.Page)
		defer func() { s.NoteSecrets(r.Used) }()
		return steps(r)
	})
}

func doStep(ctx context.Context, r *act.Runner, step Step) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return r.Do(ctx, edge.Convert[act.Step](step))
}

func (a Actor) outcome(r *act.Runner, err error) Outcome {
	if err == nil {
		return Outcome{OK: true, Note: r.Note}
	}
	failure, _ := errors.AsType[*tabs.Error](a.session().Error(err))
	return Outcome{Error: failure}
}

func (a Actor) finish(ctx context.Context, r *act.Runner, outcomes []Outcome) Result {
	result := edge.Convert[Result](r.Finish(ctx))
	result.Steps = outcomes
	a.session().NotePage(r.Page)
	return result
}
