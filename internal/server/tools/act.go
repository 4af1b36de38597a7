package tools

import (
	"context"
	"slices"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/server/dispatch"
)

var actWave = map[string]dispatch.Handler{
	"browser_act": dispatch.Typed(needsBrowser, doSteps),
}

// actorFor follows popups, unless the call named its tab.
func actorFor(ctx context.Context, e *env, ref a11y.Ref) (a11y.Actor, error) {
	tab, err := e.Tab(ctx, ref)
	return a11y.Actor{Tab: tab, FollowPopups: e.TabID == ""}, err
}

// actionReply cuts a result to well under the default bound, since an action that has happened must not fail for its size.
func actionReply(result a11y.Result) reply {
	result.URL, result.Events = clip.Text(result.URL, defaultBytes/12), newestEvents(result.Events, defaultBytes/6)
	failed := slices.DeleteFunc(slices.Clone(result.Steps), func(o a11y.Outcome) bool { return o.OK })
	for _, outcome := range failed {
		outcome.Error.Message = clip.Text(outcome.Error.Message, defaultBytes/6/len(failed))
	}
	answer := dispatch.Value(result)
	if len(failed) > 0 {
		answer.Outcome = failed[0].Error.Code
	}
	return answer
}

// oneStep makes a tool of a type of step.
func oneStep(kind a11y.StepType) dispatch.Handler {
	return dispatch.Typed(needsBrowser, func(ctx context.Context, e *env, step a11y.Step) (reply, error) {
		actor, err := actorFor(ctx, e, step.Ref)
		if err != nil {
			return reply{}, err
		}
		step.Type = kind
		result, err := actor.Do(ctx, step)
		result.Steps = nil
		return actionReply(result), err
	})
}

type stepsArgs struct {
	Steps       []a11y.Step `json:"steps"`
	StopOnError *bool       `json:"stop_on_error"`
}

func doSteps(ctx context.Context, e *env, args stepsArgs) (reply, error) {
	actor, err := actorFor(ctx, e, args.Steps[0].Ref)
	if err != nil {
		return reply{}, err
	}
	actor.KeepGoing = args.StopOnError != nil && !*args.StopOnError
	result, err := actor.Batch(ctx, args.Steps...)
	return actionReply(result), err
}
