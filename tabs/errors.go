package tabs

import (
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
)

// Code classifies a failure. The tools report the same codes.
type Code string

// The codes of a failure.
const (
	CodeInvalidArguments = Code(fault.InvalidArguments)
	CodeStaleRef         = Code(fault.StaleRef)      // the element is no longer on the page
	CodeNotFound         = Code(fault.NotFound)      // nothing matches
	CodeNotActionable    = Code(fault.NotActionable) // the element is hidden, covered or disabled
	CodeDenied           = Code(fault.Denied)        // a person refused
	CodePending          = Code(fault.Pending)       // a person has yet to answer, or has the browser
	CodeNotApplied       = Code(fault.NotApplied)    // the page did not take the input
	CodeNoSuchTab        = Code(fault.NoSuchTab)
	CodeNoSuchSession    = Code(fault.NoSuchSession)
	CodeNoCapture        = Code(fault.NoCapture) // the tab is not being recorded
	CodeBlocked          = Code(fault.Blocked)   // a policy forbids it
	CodeTimeout          = Code(fault.Timeout)
	CodeCancelled        = Code(fault.Cancelled)
	CodeNavigationFailed = Code(fault.NavigationFailed)
	CodeBrowserGone      = Code(fault.BrowserGone) // the browser or the page crashed
	CodeLimit            = Code(fault.Limit)
	CodeScriptError      = Code(fault.ScriptError)
	CodeUnavailable      = Code(fault.Unavailable) // something that the operator provides is missing
	CodeInternal         = Code(fault.Internal)
)

// Error is the type of every error of packages tabs, a11y and capture. A tool
// of your own may return one too, to choose the code that the model sees.
type Error struct {
	Code Code `json:"code"`
	// Message has passed the firewall. It says what to do next, in words meant for a model.
	Message string `json:"message"`
	// Err is the cause, such as context.Canceled, or nil. It has passed the firewall too, and a model is not shown it.
	Err error `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Timeout reports whether time ran out, for os.IsTimeout.
func (e *Error) Timeout() bool { return e.Code == CodeTimeout }

func init() {
	edge.PublicError = func(code fault.Code, message string, cause error) error { return &Error{Code(code), message, cause} }
}
