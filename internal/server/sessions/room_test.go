package sessions

import (
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/server/keyring"
)

func TestOneKeyCannotTakeEverySession(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys.json")
	for _, name := range []string{"greedy", "second", "modest"} {
		_, err := keyring.Add(path, keyring.Key{Name: name})
		require.NoError(t, err)
	}
	keys, err := keyring.List(path)
	require.NoError(t, err)
	greedy, second, modest := Caller{Remote: true, Key: &keys[0]}, Caller{Remote: true, Key: &keys[1]}, Caller{Remote: true, Key: &keys[2]}

	synctest.Test(t, func(t *testing.T) {
		fill := func(r *room, who Caller) (held int) {
			for ; ; held++ {
				if err := r.take(t.Context(), who); err != nil {
					assert.True(t, fault.Is(err, fault.Limit), err)
					return held
				}
			}
		}
		shared := newRoom(Limits{MaxSessions: 32})
		assert.Equal(t, []int{24, 1, 1}, []int{fill(shared, greedy), fill(shared, second), fill(shared, modest)})
		assert.Equal(t, 32, fill(newRoom(Limits{MaxSessions: 32}), remote), "callers without keys are one")

		fixed := newRoom(Limits{MaxSessions: 8, MaxSessionsPerKey: 3})
		assert.Equal(t, []int{3, 3, 2}, []int{fill(fixed, greedy), fill(fixed, second), fill(fixed, modest)})
		waited := make(chan error)
		go func() { waited <- fixed.take(t.Context(), greedy) }()
		synctest.Wait()
		fixed.release(greedy.Owner())
		assert.NoError(t, <-waited)
	})
}
