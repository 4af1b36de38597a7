package sessions

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
)

var local, remote = Caller{}, Caller{Remote: true}

// withHub runs a test on a fake clock. No call needs a page, so the browser is never dialled.
// It is an attached one because a launched one gets a proxy, whose socket would stop the clock.
func withHub(t *testing.T, maxSessions int, test func(*testing.T, *Hub)) {
	synctest.Test(t, func(t *testing.T) {
		host, err := edge.NewHost(edge.Config{CDPEndpoint: "ws://browser.invalid"})
		require.NoError(t, err)
		defer host.Close()
		h := NewHub(host, Limits{MaxSessions: maxSessions}, func(err error) { t.Error(err) })
		defer h.Close()
		test(t, h)
	})
}

// call takes a turn as the dispatcher does, and returns the id of its session.
func call(ctx context.Context, h *Hub, who Caller, r Request) (string, error) {
	turn, err := h.Admit(who, r)
	if err != nil {
		return "", err
	}
	defer turn.End()
	ctx, cancel, err := turn.Wait(ctx)
	defer cancel()
	if err == nil {
		_, err = turn.Start(ctx)
	}
	return turn.Session().ID(), err
}

func use(t *testing.T, h *Hub, who Caller, r Request) string {
	id, err := call(t.Context(), h, who, r)
	require.NoError(t, err)
	return id
}

func list(t *testing.T, h *Hub, who Caller) []*Info {
	synctest.Wait()
	turn, err := h.Admit(who, Request{Intent: Inspect})
	require.NoError(t, err)
	defer turn.End()
	return turn.View().List()
}

func TestAnIdleSessionExpiresAndSaysSo(t *testing.T) {
	withHub(t, 4, func(t *testing.T, h *Hub) {
		expire := func() string {
			id := use(t, h, remote, Request{})
			time.Sleep(defaultIdle - time.Second)
			require.Equal(t, 1, *list(t, h, remote)[0].SecondsLeft)
			time.Sleep(time.Second)
			require.Empty(t, list(t, h, remote), "listing must not keep it alive")
			require.Empty(t, h.room.held)
			return id
		}
		id := expire()
		_, err := call(t.Context(), h, remote, Request{SessionID: id})
		assert.True(t, fault.Is(err, fault.NoSuchSession))
		assert.ErrorContains(t, err, "expired after being idle")

		assert.NotEqual(t, id, expire())
		_, err = call(t.Context(), h, remote, Request{NeedsPage: true})
		assert.ErrorContains(t, err, "expired", "also to a caller who names no session")
		use(t, h, remote, Request{NeedsPage: true})
	})
}

func TestABusySessionEndsAtItsGreatestAge(t *testing.T) {
	withHub(t, 4, func(t *testing.T, h *Hub) {
		began, same := time.Now(), Request{SessionID: use(t, h, remote, Request{})}
		var err error
		for err == nil && time.Since(began) < 5*time.Hour {
			time.Sleep(time.Minute)
			synctest.Wait()
			_, err = call(t.Context(), h, remote, same)
		}
		assert.ErrorContains(t, err, "greatest age")
		assert.Equal(t, 4*time.Hour, time.Since(began))
	})
}

func TestALocalSessionDoesNotExpire(t *testing.T) {
	withHub(t, 4, func(t *testing.T, h *Hub) {
		use(t, h, local, Request{})
		time.Sleep(1000 * time.Hour)
		assert.Nil(t, list(t, h, local)[0].SecondsLeft)
	})
}

func TestCallersQueueForRoom(t *testing.T) {
	withHub(t, 1, func(t *testing.T, h *Hub) {
		use(t, h, local, Request{})
		_, err := call(t.Context(), h, remote, Request{})
		assert.True(t, fault.Is(err, fault.Limit))
		assert.Empty(t, list(t, h, remote))

		answers := make(chan error)
		open := func(who Caller) {
			_, err := call(t.Context(), h, who, Request{Intent: Open})
			answers <- err
		}
		go open(remote)
		synctest.Wait()
		use(t, h, local, Request{Intent: Close})
		assert.NoError(t, <-answers)

		for range maxWaiting {
			go open(local)
		}
		synctest.Wait()
		began := time.Now()
		_, err = call(t.Context(), h, local, Request{Intent: Open})
		assert.True(t, fault.Is(err, fault.Limit))
		assert.Zero(t, time.Since(began), "a full queue refuses at once")
		h.Revoke(local.Owner())
		for range maxWaiting {
			assert.Error(t, <-answers)
		}
	})
}

func TestACancelledCallKeepsItsPlaceButNeverStarts(t *testing.T) {
	withHub(t, 1, func(t *testing.T, h *Hub) {
		first, err := h.Admit(local, Request{})
		require.NoError(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err = call(ctx, h, local, Request{})
		assert.ErrorIs(t, err, context.Canceled)

		third := make(chan string, 1)
		go func() {
			id, _ := call(t.Context(), h, local, Request{})
			third <- id
		}()
		synctest.Wait()
		assert.Empty(t, third, "the third call must not overtake the first")
		first.End()
		assert.Equal(t, first.Session().ID(), <-third)
	})
}
