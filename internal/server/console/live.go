package console

import (
	"bytes"
	"context"
	"time"

	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/watch"
)

// A masked picture holds the page still, and a call that comes meanwhile has to wait. So pictures are taken between bursts of calls.
const (
	quietTime   = 150 * time.Millisecond // after a call
	pictureGap  = 500 * time.Millisecond // at least
	restFactor  = 10                     // a slow picture is followed by a rest that many times as long
	maxDelay    = 2 * time.Second        // after which a picture no longer waits for quiet
	captureTime = 5 * time.Second
)

// picture is a JPEG of a tab's viewport, whose size in CSS pixels it gives if it is raw.
type picture struct {
	JPEG   []byte        `json:"jpeg"`
	Width  float64       `json:"width"`
	Height float64       `json:"height"`
	Raw    bool          `json:"raw"`
	Dialog *watch.Dialog `json:"dialog,omitempty"`
}

// capture returns a masked picture, or nil if there is no tab, or it does not answer.
func (s *Seat) capture(ctx context.Context) *picture {
	ctx, cancel := context.WithTimeout(ctx, captureTime)
	defer cancel()
	jpeg, err := watch.MaskedView(ctx, s.browser)
	if err != nil {
		return nil
	}
	return &picture{JPEG: jpeg}
}

// refresh takes the next picture for the live view, if one is due and the browser is free.
func (s *Seat) refresh() {
	due, began := false, time.Now()
	s.console.check(func() {
		late := began.Sub(s.nextPicture)
		quiet := began.Sub(s.lastCall) > quietTime || late > maxDelay
		if due = late > 0 && quiet && (!s.calling || s.asking) && !s.capturing && s.driver == nil; due {
			s.capturing = true
		}
	})
	if !due {
		return
	}
	var next *picture
	var origin string
	defer s.console.update(func() {
		s.capturing, s.origin, s.nextPicture = false, origin, time.Now().Add(max(pictureGap, min(restFactor*time.Since(began), captureTime)))
		if next == nil || s.picture == nil || !bytes.Equal(next.JPEG, s.picture.JPEG) {
			s.picture = next
		}
	})
	next, origin = s.capture(s.session.Life()), s.browser.Origin()
	s.noteBlocked()
}

// takeOver gives the browser to a viewer, once the call that has it has ended.
func (v *viewer) takeOver(ctx context.Context, s *Seat) error {
	c, free := s.console, false
	c.update(func() {
		if free = s.driver == nil && v.driving == nil; free {
			s.driver, v.driving = v, s
		}
	})
	if !free {
		return errTaken
	}
	var control *watch.Control
	err := context.Canceled
	if c.await(ctx, func() bool { return !s.calling && !s.capturing }) {
		control, err = watch.TakeOver(s.session.Life(), s.browser, func(f watch.Frame) { v.showRaw(&picture{f.JPEG, f.Width, f.Height, true, f.Dialog}) })
	}
	if err != nil {
		c.update(func() { s.driver, v.driving = nil, nil })
		return err
	}
	c.update(func() { v.control = control })
	s.notePerson(v, "took_over", "")
	return nil
}

// handBack ends a take-over. One that was cut off leaves the session paused, since the person may not have finished.
func (v *viewer) handBack(note string, cutOff bool) {
	s, control := v.takenOver()
	if control == nil {
		return
	}
	ctx, cancel := context.WithTimeout(s.session.Life(), captureTime)
	defer cancel()
	control.Close(ctx)
	s.console.update(func() {
		s.driver, v.driving, v.control, s.paused, s.picture, s.nextPicture = nil, nil, nil, cutOff, nil, time.Time{}
		for _, r := range s.requests {
			if r.Kind == person.TakeOver && r.isOpen() && !cutOff {
				r.answer = &person.Answer{Approved: true, Note: note}
			}
		}
	})
	if cutOff {
		s.notePerson(v, "paused", "The connection was lost during a take-over.")
	} else {
		s.notePerson(v, "handed_back", "")
	}
}

func (v *viewer) takenOver() (s *Seat, control *watch.Control) {
	v.console.check(func() { s, control = v.driving, v.control })
	return s, control
}

// film keeps the picture of the watched session fresh until ctx ends.
func (v *viewer) film(ctx context.Context) {
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	for {
		var watched *Seat
		if !v.console.await(ctx, func() bool { watched = v.console.seatLocked(v.watching); return watched != nil }) {
			return
		}
		if s, control := v.takenOver(); control != nil {
			v.console.hub.Touch(s.session)
			control.Follow(s.session.Life())
			origin := s.browser.Origin()
			v.console.update(func() { s.origin = origin })
		} else {
			watched.refresh()
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
	}
}
