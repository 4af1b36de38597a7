package protocol

import (
	"context"
	"time"

	"github.com/seawall/seawall/internal/chrome/act"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

func (c *call) runner(ctx context.Context, ref string) (*act.Runner, error) {
	tab, err := c.openTab(ctx, ref)
	if err != nil {
		return nil, err
	}
	r := &act.Runner{Tab: tab, UploadDir: c.server.config.UploadDir, Vault: c.server.vault, Granted: c.caller.mayUseSecret, Follow: c.aim.TabID == ""}
	if err := r.Start(ctx); err != nil {
		return nil, err
	}
	c.saw(r.Page)
	return r, nil
}

// finish keeps the result well under the default bound. An action cannot be made again to fit.
func (c *call) finish(ctx context.Context, r *act.Runner) act.Result {
	result := r.Finish(ctx)
	result.URL, result.Events = clip.Text(result.URL, defaultBytes/12), fitEvents(result.Events, defaultBytes/6)
	c.redactions = r.Page.Redactions
	return result
}

// oneStep makes a tool of a step type.
func oneStep(kind string) func(context.Context, *call, act.Step) (act.Result, error) {
	return func(ctx context.Context, c *call, step act.Step) (act.Result, error) {
		r, err := c.runner(ctx, step.Ref)
		if err != nil {
			return act.Result{}, err
		}
		step.Type = kind
		err = r.Do(ctx, step)
		if c.secrets = r.Used; err != nil {
			return act.Result{}, err
		}
		return c.finish(ctx, r), nil
	}
}

type stepsArgs struct {
	Steps       []act.Step `json:"steps"`
	StopOnError *bool      `json:"stop_on_error"`
}

func steps(ctx context.Context, c *call, args stepsArgs) (act.Result, error) {
	r, err := c.runner(ctx, args.Steps[0].Ref)
	if err != nil {
		return act.Result{}, err
	}
	var outcomes []act.Outcome
	var failures []*fault.Error
	for _, step := range args.Steps {
		err := r.Do(ctx, step)
		if err == nil {
			outcomes = append(outcomes, act.Outcome{OK: true})
			continue
		}
		failure := *fault.From(err)
		outcomes, failures = append(outcomes, act.Outcome{Error: &failure}), append(failures, &failure)
		c.browser().Recover(ctx, r.Tab, err)
		if ctx.Err() != nil || failure.Code == fault.BrowserGone {
			break
		}
		if failure.Code != fault.InvalidArguments || step.Type == "upload" || step.Type == "select" { // or it sent no input
			r.Refresh(ctx)
		}
		if args.StopOnError == nil || *args.StopOnError {
			break
		}
	}
	pass := c.engine().Pass(redact.Options{})
	for _, failure := range failures {
		failure.Message = clip.Text(pass.Text(failure.Message), defaultBytes/6/len(failures))
	}
	c.secrets = r.Used
	if len(failures) > 0 {
		c.outcome = string(failures[0].Code)
	}
	result := c.finish(ctx, r)
	result.Steps = outcomes
	return result, nil
}

type waitResult struct {
	WaitedMS int64  `json:"waited_ms"`
	Ref      string `json:"ref,omitempty"`
}

func wait(ctx context.Context, c *call, args act.Condition) (waitResult, error) {
	tab, err := c.openTab(ctx, "")
	if err != nil {
		return waitResult{}, err
	}
	began := time.Now()
	found, err := (&act.Runner{Tab: tab, Follow: c.aim.TabID == ""}).Wait(ctx, act.Step{Type: "wait", Condition: args})
	result := waitResult{WaitedMS: time.Since(began).Milliseconds()}
	if found != nil {
		result.Ref = found.Ref()
	}
	return result, err
}
