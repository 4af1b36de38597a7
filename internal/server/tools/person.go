package tools

import (
	"context"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/dispatch"
)

var personWave = map[string]dispatch.Handler{"browser_ask_person": dispatch.Typed(needsBrowser, askPerson)}

type askArgs struct {
	Reason string `json:"reason"`
}

type askResult struct {
	Done bool   `json:"done"`
	Note string `json:"note,omitempty"`
	*snapshotResult
}

func askPerson(ctx context.Context, e *env, args askArgs) (reply, error) {
	done, note, err := e.AskPerson(ctx, args.Reason)
	if err != nil {
		return reply{}, err
	}
	if done {
		e.Knowledge.Interrupt("a person did some of the steps")
	}
	tab, err := e.Tab(ctx, "")
	if err != nil {
		return reply{}, err
	}
	d, err := a11y.Read(ctx, tab)
	if err != nil {
		return reply{}, err
	}
	return bounded(defaultBytes, func(budget int) (result askResult, err error) {
		result = askResult{Done: done, Note: note}
		result.snapshotResult, err = renderSnapshot(d, snapshotView{}, 0, defaultBytes, budget-jsonsize.Of(result))
		return result, err
	})
}
