package fault_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/fault"
)

func readPastTheEnd(list []int) { _ = list[len(list)] }

func TestAPanicSaysWhereAndWhy(t *testing.T) {
	err := fault.Catch(func() { readPastTheEnd(nil) })
	assert.Regexp(t, `^panic: runtime error: index out of range .* in fault_test.readPastTheEnd \(goroutine_test.go:\d+\)$`, err.Error())
	assert.True(t, fault.Is(err, fault.Internal))
	assert.NotContains(t, fault.From(err).Message, "readPastTheEnd", "the agent has no use for the place")
}

func TestAPanicKeepsNothingOfItsValue(t *testing.T) {
	const raw = "hunter2-raw-data"
	for _, thrown := range []any{raw, errors.New(raw), struct{ Password string }{raw}} {
		err := fault.Catch(func() { panic(thrown) })
		printed := fmt.Sprintf("%v %+v %#v %s", err, err, err, fault.From(err))
		assert.NotContains(t, printed, raw)
		assert.Contains(t, printed, fmt.Sprintf("%T", thrown))
	}
}

func TestTryPassesAnErrorOn(t *testing.T) {
	assert.Equal(t, context.Canceled, fault.Try(func() error { return context.Canceled }))
	assert.NoError(t, fault.Catch(func() {}))
}

func TestEveryWayToStartWorkSurvivesAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		caught := make(chan error, 3)
		work := func() { readPastTheEnd(nil) }
		onPanic := func(err error) {
			caught <- err
			panic("again")
		}
		var tasks fault.Tasks
		tasks.Go(work, onPanic)
		tasks.Go(work, nil)
		tasks.Wait()
		assert.Len(t, caught, 1)

		fault.Go(work, onPanic)
		fault.AfterFunc(time.Hour, work, onPanic)
		ctx, cancel := context.WithCancel(t.Context())
		fault.OnDone(ctx, work)
		cancel()
		for range cap(caught) {
			assert.ErrorContains(t, <-caught, "readPastTheEnd")
		}
	})
}

func TestAPanicReachesWhoeverWaits(t *testing.T) {
	var group fault.Group
	finished := false
	group.Go(func() { readPastTheEnd(nil) })
	group.Go(func() { finished = true })
	require.ErrorContains(t, fault.Catch(group.Wait), "in fault_test.readPastTheEnd")
	assert.True(t, finished)
}
