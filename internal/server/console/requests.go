package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/seawall/seawall/internal/person"
)

const (
	maxRequests = 5 // of a session
	// requestLife is how long a request, and so its decision, is kept for the agent's next try.
	requestLife = 15 * time.Minute
)

// request is a question that waits for a person, or for the agent to pick up its answer.
type request struct {
	person.Request
	id      string
	asked   time.Time
	picture *picture // nil if none could be taken
	answer  *person.Answer
}

// Ask is a person.Asker for the call that has the browser. An answer is given once.
// After a request to take over has failed, the call must not use the browser again.
func (s *Seat) Ask(ctx context.Context, question person.Request) (person.Answer, error) {
	c, r := s.console, s.post(ctx, question)
	takeOver := question.Kind == person.TakeOver
	c.update(func() { s.asking, s.calling = true, !takeOver })
	wait, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var answer *person.Answer
	c.await(wait, func() bool {
		switch {
		case !takeOver && s.driver != nil:
			return true // the call makes way
		case r.answer == nil || s.paused || takeOver && !s.claimLocked():
			return false
		}
		answer, s.requests = r.answer, slices.DeleteFunc(s.requests, func(other *request) bool { return other == r })
		return true
	})
	c.update(func() { s.asking = false })
	c.await(ctx, func() bool { return !s.capturing })
	if answer == nil {
		return person.Answer{}, cmp.Or(ctx.Err(), person.ErrPending)
	}
	return *answer, ctx.Err()
}

// post returns the request for a question: the one from an earlier try, or a new one.
func (s *Seat) post(ctx context.Context, question person.Request) (r *request) {
	s.console.check(func() {
		s.requests = slices.DeleteFunc(s.requests, (*request).isStale)
		for _, earlier := range s.requests {
			if earlier.Key() == question.Key() || earlier.Kind == person.TakeOver && question.Kind == person.TakeOver {
				r = earlier
			}
		}
	})
	if r != nil {
		return r
	}
	r = &request{Request: question, id: rand.Text(), asked: time.Now(), picture: s.capture(ctx)}
	s.console.update(func() {
		// The same act on a page that has changed since takes the place of the earlier one.
		s.requests = slices.DeleteFunc(s.requests, func(earlier *request) bool { return earlier.Question() == question.Question() })
		s.requests = append(s.requests[max(0, len(s.requests)+1-maxRequests):], r)
	})
	return r
}

func (r *request) isStale() bool { return time.Since(r.asked) > requestLife }

func (r *request) isOpen() bool { return r.answer == nil && !r.isStale() }

// decide answers a request, and reports whether it was still open.
func (s *Seat) decide(who *viewer, id string, answer person.Answer) bool {
	engine := s.session.Engine()
	engine.Know(answer.Value)
	var r *request
	s.console.update(func() {
		if i := slices.IndexFunc(s.requests, func(r *request) bool { return r.id == id && r.isOpen() }); i >= 0 {
			r = s.requests[i]
			r.answer = &answer
		}
	})
	switch {
	case r == nil:
		return false
	case answer.Approved:
		s.notePerson(who, "approved", r.Question())
	default:
		s.notePerson(who, "denied", r.Question())
	}
	return true
}
