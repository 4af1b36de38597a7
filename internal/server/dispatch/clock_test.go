package dispatch

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAPausedClockKeepsItsRemainingTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		c, cancel := newClock(t.Context(), 10*time.Second)
		defer cancel()
		time.Sleep(4 * time.Second)
		resume := c.pause()
		time.Sleep(time.Minute)
		assert.NoError(t, c.Err())
		resume()
		<-c.Done()
		assert.Equal(t, 70*time.Second, time.Since(began))
		assert.ErrorIs(t, c.Err(), context.DeadlineExceeded)
	})
}

func TestAPausedClockEndsWithItsCall(t *testing.T) {
	call, abandon := context.WithCancel(t.Context())
	c, cancel := newClock(call, time.Hour)
	defer cancel()
	c.pause()
	abandon()
	<-c.Done()
	assert.ErrorIs(t, c.Err(), context.Canceled)
}
