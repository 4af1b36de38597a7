package console

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/coder/websocket/wsjson"

	"github.com/seawall/seawall/internal/person"
)

// stateGap is the least time between two updates of a page.
const stateGap = 100 * time.Millisecond

// message goes to the page. One of its fields is set.
type message struct {
	State   *state `json:"state,omitempty"`
	Picture *shown `json:"picture,omitempty"`
	Error   string `json:"error,omitempty"`
}

// shown is the picture of a request, or else of the watched session. It has no JPEG if there is nothing to show.
type shown struct {
	*picture
	Session string `json:"session,omitempty"`
	Request string `json:"request,omitempty"`
}

type state struct {
	Sessions []sessionState `json:"sessions"`
	Requests []requestState `json:"requests"`
	Timeline []entry        `json:"timeline"` // of the watched session
}

type sessionState struct {
	ID     string `json:"id"`
	Key    string `json:"key"`
	Origin string `json:"origin"`
	// Status is running, paused, taken (by another viewer), taking or yours.
	Status string `json:"status"`
}

type requestState struct {
	person.Request
	ID       string `json:"id"`
	Session  string `json:"session"`
	Question string `json:"question"`
}

func (v *viewer) stateLocked() (now state, pictures []shown) {
	now = state{Sessions: []sessionState{}, Requests: []requestState{}, Timeline: []entry{}}
	for _, s := range v.console.seats {
		id := s.session.ID()
		now.Sessions = append(now.Sessions, sessionState{id, s.keyName, s.origin, v.statusLocked(s)})
		for _, r := range s.requests {
			if r.isOpen() {
				now.Requests = append(now.Requests, requestState{r.Request, r.id, id, r.Question()})
				pictures = append(pictures, shown{picture: r.picture, Request: r.id})
			}
		}
		if id == v.watching {
			now.Timeline = append(now.Timeline, s.timeline...)
			if s.driver == nil {
				pictures = append(pictures, shown{picture: s.picture, Session: id})
			}
		}
	}
	return now, pictures
}

func (v *viewer) statusLocked(s *Seat) string {
	switch {
	case s.driver == v && v.control != nil:
		return "yours"
	case s.driver == v:
		return "taking"
	case s.driver != nil:
		return "taken"
	case s.paused:
		return "paused"
	}
	return "running"
}

// showRaw hands over a picture of a take-over. One that the page has not yet been sent is dropped.
func (v *viewer) showRaw(p *picture) {
	v.raw.Store(p)
	select {
	case v.rawReady <- struct{}{}:
	default:
	}
}

// send keeps the page up to date until ctx ends, or its key is revoked.
func (v *viewer) send(ctx context.Context) {
	var sentState, now state
	var sentPictures, pictures []shown
	var changed <-chan struct{}
	due := time.After(0)
	for {
		var messages []message
		select {
		case <-ctx.Done():
			return
		case <-changed:
			changed, due = nil, time.After(stateGap)
		case <-v.rawReady:
			if p := v.raw.Swap(nil); p != nil {
				messages = append(messages, message{Picture: &shown{picture: p}})
			}
		case <-due:
			if _, ok := v.console.signIn(v.credential); !ok {
				_ = v.socket.Close(statusRefused, "")
				return
			}
			changed = v.console.check(func() { now, pictures = v.stateLocked() })
			if !reflect.DeepEqual(now, sentState) {
				messages = append(messages, message{State: &now})
			}
			for _, p := range pictures {
				if !slices.Contains(sentPictures, p) {
					messages = append(messages, message{Picture: &p})
				}
			}
			sentState, sentPictures = now, pictures
		}
		for _, m := range messages {
			if wsjson.Write(ctx, v.socket, m) != nil {
				return
			}
		}
	}
}
