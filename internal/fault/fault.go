// Package fault holds the errors that an agent is shown: a stable code and a
// message that says what to do next.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Code classifies a failure. The set is listed in spec/README.md.
type Code string

// The codes of a failed call.
const (
	InvalidArguments Code = "invalid_arguments"
	StaleRef         Code = "stale_ref"
	NotFound         Code = "not_found"
	NotActionable    Code = "not_actionable"
	Denied           Code = "denied"
	Pending          Code = "pending"
	NotApplied       Code = "not_applied"
	NoSuchTab        Code = "no_such_tab"
	NoSuchSession    Code = "no_such_session"
	NoCapture        Code = "no_capture"
	Blocked          Code = "blocked"
	Timeout          Code = "timeout"
	Cancelled        Code = "cancelled"
	NavigationFailed Code = "navigation_failed"
	BrowserGone      Code = "browser_gone"
	Limit            Code = "limit"
	ScriptError      Code = "script_error"
	Unavailable      Code = "unavailable"
	Internal         Code = "internal"
)

// Error is a failure with a code. Its message never repeats an argument's value.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// New formats an Error.
func New(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// From gives any error a code.
func From(err error) *Error {
	var coded *Error
	switch {
	case errors.As(err, &coded):
		return coded
	case errors.Is(err, context.DeadlineExceeded):
		return &Error{Timeout, "The page did not answer in time. Try again, or navigate elsewhere."}
	case errors.Is(err, context.Canceled):
		return &Error{Cancelled, "The call was cancelled."}
	}
	return &Error{Internal, err.Error()}
}

// Is reports whether err has the given code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }
