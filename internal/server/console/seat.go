package console

import (
	"cmp"
	"context"
	"time"

	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/server/sessions"
)

// patience is how long a call waits for a person: less than clients wait for a call.
const patience = 25 * time.Second

var errHeld = fault.New(fault.Pending, "A person has paused this session or taken it over, so nothing was done. Send this call again; it runs once they hand back.")

// Seat is a session's place on the console. It lets one party use the browser at a time: a call, the live view or a person.
type Seat struct {
	console *Console
	session *sessions.Session
	browser *edge.Session
	keyName string

	// The console's lock guards the rest.
	calling     bool // a call has the browser
	asking      bool // that call waits for an answer, so pictures may be taken
	capturing   bool
	paused      bool
	driver      *viewer // who has taken over, or is about to
	lastCall    time.Time
	origin      string
	picture     *picture // masked
	nextPicture time.Time
	requests    []*request
	timeline    []entry
	blockedMark int64 // of the last refusal in the timeline
}

// BeginCall waits until a call may use the browser. After nil, call EndCall.
func (s *Seat) BeginCall(ctx context.Context) error {
	wait, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if !s.console.await(wait, s.claimLocked) {
		return cmp.Or(ctx.Err(), errHeld)
	}
	return nil
}

func (s *Seat) claimLocked() bool {
	s.calling = !s.paused && s.driver == nil && !s.capturing
	return s.calling
}

// EndCall gives the browser up.
func (s *Seat) EndCall() { s.console.update(func() { s.calling, s.lastCall = false, time.Now() }) }
