// Package script holds browser_evaluate. It is the one tool that is not built on
// packages tabs, a11y and capture, since a script's value can be anything.
package script

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/internal/server/seal"
)

const maxValueBytes = 23_800

// Evaluate is the handler of browser_evaluate.
var Evaluate = dispatch.Typed(dispatch.NeedsBrowser, evaluate)

type arguments struct {
	Code string `json:"code"`
}

type result struct {
	Value     json.RawMessage `json:"value"`
	Truncated bool            `json:"truncated,omitempty"`
}

func evaluate(ctx context.Context, env *dispatch.Env, args arguments) (dispatch.Reply, error) {
	tab, err := env.Tab(ctx, "")
	if err != nil {
		return dispatch.Reply{}, err
	}
	// The page is read before and after, so that the firewall knows what its fields held and hold.
	if _, err := a11y.Read(ctx, tab); err != nil {
		return dispatch.Reply{}, err
	}
	session := (*edge.Tab)(tab).Session()
	value, err := edge.OnTab(ctx, (*edge.Tab)(tab), func(raw *browser.Tab) (json.RawMessage, error) {
		text, thrown := raw.Evaluate(ctx, args.Code)
		if ctx.Err() != nil {
			return nil, cmp.Or(thrown, ctx.Err())
		}
		if _, err := read.Page(ctx, raw); err != nil || thrown != nil {
			return nil, cmp.Or(err, thrown)
		}
		// The value is redacted before it is cut, since half a secret would not be recognised.
		sealer := seal.Sealer{Engine: session.Engine(), Origin: session.Usage().Origin, OnRedaction: func() { session.NoteRedactions(1) }}
		return sealer.JSON(json.RawMessage(text))
	})
	if len(value) > maxValueBytes {
		start, _ := jsonsize.Marshal(string(value[:jsonsize.Prefix(string(value), maxValueBytes)]))
		return dispatch.Value(result{start, true}), err
	}
	return dispatch.Value(result{Value: value}), err
}
