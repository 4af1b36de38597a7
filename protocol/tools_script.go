package protocol

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/seal"
)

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
	if _, err := read.Page(ctx, c.tab); err != nil || thrown != nil {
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
