package act

import (
	"context"
	"errors"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

// notYet is a failure that may pass by itself.
type notYet struct{ error }

func (e notYet) Unwrap() error { return e.error }

func unusable(format string, args ...any) error {
	return notYet{fault.New(fault.NotActionable, format, args...)}
}

// missed is a failure of the pointer to reach an element that is there.
type missed struct{ error }

func (e missed) Unwrap() error { return e.error }

// retry reads the page again and again while attempt fails in a way that may pass.
// try counts the misses, after each of which the element is approached another way.
func (r *Runner) retry(ctx context.Context, limit time.Duration, attempt func(try int) error) error {
	deadline := time.Now().Add(limit)
	if end, ok := ctx.Deadline(); ok && end.Add(-time.Second).Before(deadline) {
		deadline = end.Add(-time.Second) // so that the reason is given, not a timeout
	}
	pause := 15 * time.Millisecond
	for try := 0; ; {
		err := attempt(try)
		if !errors.As(err, new(notYet)) || time.Now().After(deadline) {
			return err
		}
		if errors.As(err, new(missed)) {
			try++
		}
		select {
		case <-time.After(min(pause, time.Until(deadline))):
		case <-ctx.Done():
			return ctx.Err()
		}
		began := time.Now()
		if err := r.reread(ctx); err != nil {
			return err
		}
		pause = max(min(2*pause, 100*time.Millisecond), time.Since(began)) // leave a large page time to work
	}
}
