package tools

import (
	"context"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/tabs"
)

var secretsWave = map[string]dispatch.Handler{
	"browser_list_secrets": dispatch.Typed(needsSession, listSecrets),
	"browser_fill_secret":  oneStep(a11y.StepFillSecret),
	"browser_keep_secret":  dispatch.Typed(needsBrowser, keepSecret),
}

type secretsResult struct {
	Secrets []tabs.SecretInfo `json:"secrets"`
}

func listSecrets(_ context.Context, e *env, _ none) (reply, error) {
	secrets, err := e.Browser.Secrets()
	return dispatch.Value(secretsResult{secrets}), err
}

type keptResult struct {
	Kept   string       `json:"kept"`
	Events []tabs.Event `json:"events,omitempty"`
}

func keepSecret(ctx context.Context, e *env, step a11y.Step) (reply, error) {
	actor, err := actorFor(ctx, e, step.Ref)
	if err != nil {
		return reply{}, err
	}
	step.Type = a11y.StepKeepSecret
	result, err := actor.Do(ctx, step)
	return dispatch.Value(keptResult{step.Name, newestEvents(result.Events, defaultBytes/6)}), err
}
