package tools

import (
	"cmp"
	"context"

	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/knowledge"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/tabs"
)

var knowledgeWave = map[string]dispatch.Handler{
	"browser_knowledge": dispatch.Typed(needsSession, useKnowledge),
	"browser_run_flow":  dispatch.Typed(needsNewPage, runFlow),
}

const lookupBytes = 2000

type knowledgeArgs struct {
	Action string `json:"action"`
	URL    string `json:"url"`
	knowledge.SaveOptions
}

type sitesResult struct {
	Sites     []knowledge.SiteSummary `json:"sites"`
	Truncated bool                    `json:"truncated,omitempty"`
}

type savedFlow struct {
	Saved string `json:"saved"`
	Steps int    `json:"steps"`
}

type forgotten struct {
	Forgotten string `json:"forgotten"`
}

func useKnowledge(ctx context.Context, e *env, args knowledgeArgs) (reply, error) {
	switch args.Action {
	case "lookup":
		known, err := e.Knowledge.Lookup(args.URL)
		if err != nil {
			return reply{}, err
		}
		return bounded(lookupBytes, func(budget int) (knowledge.Known, error) { return known.Cut(budget), nil })
	case "save_flow":
		steps, err := e.Knowledge.SaveFlow(ctx, args.SaveOptions)
		return dispatch.Value(savedFlow{args.Name, steps}), err
	case "forget":
		return dispatch.Value(forgotten{cmp.Or(args.Name, args.URL)}), e.Knowledge.Forget(args.Name, args.URL)
	}
	sites, err := e.Knowledge.Sites()
	if err != nil {
		return reply{}, err
	}
	return bounded(defaultBytes, func(budget int) (sitesResult, error) {
		shown := fitting(sites, budget-jsonsize.Of(sitesResult{Truncated: true}))
		return sitesResult{shown, len(shown) < len(sites)}, nil
	})
}

type ranFlow struct {
	knowledge.Run
	Truncated bool `json:"truncated,omitempty"`
}

type stoppedFlow struct {
	OK         bool        `json:"ok"`
	FailedStep int         `json:"failed_step"`
	Error      *tabs.Error `json:"error"`
	Files      []string    `json:"files,omitempty"`
	*snapshotResult
}

func runFlow(ctx context.Context, e *env, args knowledge.SaveOptions) (reply, error) {
	run, err := e.Knowledge.RunFlow(ctx, args.Name, args.Inputs, e.RenewTime)
	if err != nil {
		return reply{}, err
	}
	if run.OK {
		return bounded(defaultBytes, func(budget int) (result ranFlow, _ error) {
			result.Run, result.Truncated = run.Cut(budget - jsonsize.Of(ranFlow{Truncated: true}))
			return result, nil
		})
	}
	e.RenewTime()
	d, _ := readPage(ctx, e, "") // where the flow stopped is worth saying even without the page
	answer, err := bounded(defaultBytes, func(budget int) (result stoppedFlow, err error) {
		result = stoppedFlow{FailedStep: run.FailedStep, Error: run.Error, Files: run.Files}
		if d != nil {
			result.snapshotResult, err = renderSnapshot(d, snapshotView{}, 0, defaultBytes, budget-jsonsize.Of(result))
		}
		return result, err
	})
	answer.Outcome = run.Error.Code
	return answer, err
}
