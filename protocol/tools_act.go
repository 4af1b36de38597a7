package protocol

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/seawall/seawall/internal/act"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/seal"
	"github.com/seawall/seawall/internal/vault"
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

type secretsResult struct {
	Secrets []vault.Info `json:"secrets"`
}

func listSecrets(_ context.Context, c *call, _ none) (secretsResult, error) {
	return secretsResult{slices.DeleteFunc(c.server.vault.List(), func(s vault.Info) bool { return !c.caller.mayUseSecret(s.Name) })}, nil
}

type evaluateArgs struct {
	Code string `json:"code"`
}

type valueResult struct {
	Value     json.RawMessage `json:"value"`
	Truncated bool            `json:"truncated,omitempty"`
}

func evaluate(ctx context.Context, c *call, args evaluateArgs) (valueResult, error) {
	p, err := c.read(ctx, "")
	if err != nil {
		return valueResult{}, err
	}
	raw, thrown := c.tab.Evaluate(ctx, args.Code)
	if ctx.Err() != nil {
		return valueResult{}, thrown
	}
	if _, err := page.Read(ctx, c.tab); err != nil || thrown != nil {
		return valueResult{}, cmp.Or(err, thrown)
	}
	// Wrapped, so that a bare string or number is JSON to the firewall too.
	clean, err := seal.Clean(c.engine(), p.Origin, c.pass(), []byte("["+raw+"]"))
	if err != nil {
		return valueResult{}, err
	}
	value := clean[1 : len(clean)-1]
	if budget := defaultBytes - 200; len(value) > budget {
		start, _ := jsonsize.Marshal(string(value[:jsonsize.Prefix(string(value), budget)]))
		return valueResult{start, true}, nil
	}
	return valueResult{Value: value}, nil
}
