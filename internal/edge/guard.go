// Package edge is the firewall's edge. Packages tabs, a11y and capture are built
// on it, and every function of theirs that returns text does so through [Guard].
// Below this package data is raw, and above it all is redacted.
package edge

import (
	"context"
	"errors"
	"io/fs"
	"reflect"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/scrub"
)

// PublicError makes a *tabs.Error. Package tabs sets it, since this package cannot import that one.
var PublicError func(code fault.Code, message string, cause error) error

// Guard runs work, and passes its result and its error through the session's
// firewall. A panic in work becomes an error. origin selects the short codes
// that apply, and "" selects those of every origin.
//
// Strings of a named type, such as a11y.Ref, are identifiers that seawall made, and stay as they are.
func Guard[T any](s *Session, origin string, work func() (T, error)) (result T, err error) {
	err = fault.Try(func() error {
		raw, err := work()
		pass := s.engine.Pass(redact.Options{Origin: origin, OnFinding: func(redact.Finding) { s.NoteRedactions(1) }})
		scrub.Walker{Clean: pass.Text, Skip: isIdentifier}.Walk(&raw)
		result = raw
		return err
	})
	return result, s.Error(err)
}

// GuardError is Guard for work that has no result.
func GuardError(s *Session, work func() error) error {
	_, err := Guard(s, "", func() (struct{}, error) { return struct{}{}, work() })
	return err
}

func isIdentifier(v reflect.Value) bool { return v.Kind() == reflect.String }

// WithCause adds detail that is for the program and its log, not for the agent.
func WithCause(failure, cause error) error { return &causedError{failure, cause} }

type causedError struct{ failure, cause error }

func (e *causedError) Error() string   { return e.failure.Error() }
func (e *causedError) Unwrap() []error { return []error{e.failure, e.cause} }

// Error returns err as a redacted *tabs.Error, or nil.
func (s *Session) Error(err error) error { return RedactError(s.engine, err) }

// RedactError returns err as a redacted *tabs.Error, or nil. Nothing raw can be unwrapped from it.
func RedactError(engine *redact.Engine, err error) error {
	if err == nil {
		return nil
	}
	pass := engine.Pass(redact.Options{})
	failure := fault.From(err)
	var cause error
	for _, sentinel := range []error{context.Canceled, context.DeadlineExceeded, fs.ErrNotExist, fs.ErrPermission} {
		if errors.Is(err, sentinel) {
			cause = sentinel
		}
	}
	if caused, ok := errors.AsType[*causedError](err); ok {
		cause = &redactedCause{pass.Text(caused.cause.Error()), cause}
	}
	if panicked, ok := errors.AsType[*fault.Panic](err); ok {
		cause = &redactedCause{text: panicked.Error() + "\n" + panicked.Stack}
	}
	return PublicError(failure.Code, pass.Text(failure.Message), cause)
}

// redactedCause stands in for a raw error. It keeps the standard error that the raw one wrapped, if any.
type redactedCause struct {
	text     string
	sentinel error
}

func (e *redactedCause) Error() string { return e.text }
func (e *redactedCause) Unwrap() error { return e.sentinel }
