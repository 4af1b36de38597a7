package fault

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Panic is a recovered panic. It is safe to log and to return: the value that
// was thrown may quote data that the firewall never got to learn, so only its
// type is kept, or its text if the Go runtime wrote it.
type Panic struct {
	// Cause is the runtime's message, or the type of the value that was thrown.
	Cause string
	// Stack has one "function (file:line)" a line, innermost first, without arguments.
	Stack string
}

var errPanicked = &Error{Internal, "The call failed because of a bug in seawall. Other calls still work."}

// Error gives the cause and the place, for a log.
func (p *Panic) Error() string {
	place, _, _ := strings.Cut(p.Stack, "\n")
	return "panic: " + p.Cause + " in " + place
}

// Unwrap gives the error that an agent is shown, whose code is Internal.
func (p *Panic) Unwrap() error { return errPanicked }

// Catch runs work, and returns a *Panic if it panics.
func Catch(work func()) error {
	return Try(func() error {
		work()
		return nil
	})
}

// Try runs work, and returns its error, or a *Panic if it panics.
func Try(work func() error) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = newPanic(thrown)
		}
	}()
	return work()
}

// newPanic must be called by the deferred function that recovered.
func newPanic(thrown any) *Panic {
	switch thrown := thrown.(type) {
	case *Panic: // passed on by Group.Wait
		return thrown
	case runtime.Error:
		return &Panic{Cause: thrown.Error(), Stack: panicStack()}
	}
	return &Panic{Cause: fmt.Sprintf("a value of type %T", thrown), Stack: panicStack()}
}

func panicStack() string {
	const ownFrames = 4 // runtime.Callers, panicStack, newPanic and the deferred function
	callers := make([]uintptr, 48)
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers)])
	var lines []string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") {
			lines = append(lines, fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(lines, "\n")
}
