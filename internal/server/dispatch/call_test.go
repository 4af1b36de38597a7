package dispatch

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/server/seal"
	"github.com/seawall/seawall/internal/server/sessions"
	"github.com/seawall/seawall/spec"
)

const shortSecret = "k9$Zq2w" // shorter than the marker

// dispatcherOf returns a function that calls a dispatcher's only tool.
func dispatcherOf(t *testing.T, run func() Reply) func() seal.Result {
	host, err := edge.NewHost(edge.Config{})
	require.NoError(t, err)
	t.Cleanup(host.Close)
	host.Engine.Know(shortSecret)
	d, err := New(host, Config{Limits: sessions.Limits{MaxSessions: 1}, Tools: []Tool{{
		Tool:    spec.Tool{Name: "only", Effect: spec.Reads, Input: json.RawMessage(`{"type":"object"}`)},
		Handler: Typed(NeedsSession, func(context.Context, *Env, struct{}) (Reply, error) { return run(), nil }),
	}}})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, d.Close()) })
	return func() seal.Result {
		result, ok := d.Call(t.Context(), sessions.Caller{}, "only", nil)
		require.True(t, ok)
		return result
	}
}

func TestAReplyThatOutgrowsItsBoundIsRenderedAgainButRunsOnce(t *testing.T) {
	runs, renders := 0, 0
	result := dispatcherOf(t, func() Reply {
		runs++
		return Reply{MaxBytes: 1000, Render: func(budget int) (any, error) {
			renders++
			return []string{"a popup opened", strings.Repeat(shortSecret+" ", (budget-30)/8)}, nil
		}}
	})()
	assert.Equal(t, 1, runs)
	assert.Greater(t, renders, 1)
	assert.LessOrEqual(t, len(result.Text()), 1000)
	assert.Contains(t, result.Text(), `"a popup opened","[REDACTED] [REDACTED]`)
}

func TestAPanicCostsOneCall(t *testing.T) {
	replies := []func() Reply{
		func() Reply { panic(shortSecret) },
		func() Reply { return Reply{Render: func(int) (any, error) { panic(shortSecret) }} },
		func() Reply { return Value("fine") },
	}
	call := dispatcherOf(t, func() Reply {
		next := replies[0]
		replies = replies[1:]
		return next()
	})
	for range 2 {
		text := call().Text()
		assert.Contains(t, text, `"code":"internal"`)
		assert.NotContains(t, text, shortSecret)
	}
	assert.Equal(t, `"fine"`, call().Text())
}
