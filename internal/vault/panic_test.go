package vault

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASourceThatPanicsFailsOnlyItsLoad(t *testing.T) {
	broken := true
	v, _ := single(t, Text, sourceFunc(func(context.Context) (string, error) {
		if broken {
			panic("hunter2")
		}
		return "mended", nil
	}))
	err := v.Load(t.Context())
	require.ErrorContains(t, err, `secret "it": panic`)
	assert.NotContains(t, err.Error(), "hunter2")

	broken = false
	value, err := v.Value(t.Context(), "it")
	require.NoError(t, err)
	assert.Equal(t, "mended", value)
}
