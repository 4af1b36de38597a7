// Package act performs an agent's steps on a page. It finds their elements in the
// redacted model, sends trusted input, and checks what came of it. Start with Runner.Do.
package act

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/page/view"
	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/vault"
)

// elementTimeout is how long a step waits for its element to be there and usable.
const elementTimeout = 5 * time.Second

// Runner performs steps on one tab.
type Runner struct {
	Tab       *browser.Tab
	UploadDir string
	// Download returns the path of a download that may be uploaded to an origin, or "" if there is none of that name.
	Download func(ctx context.Context, name, origin string) (string, error)
	Secrets  *vault.Session
	// Follow lets the steps go with the active tab: into a popup, and back when it closes.
	Follow bool

	// Used names the secrets that were written or kept.
	Used []string
	// Page is the latest read.
	Page *page.Page
	// Note says what the last step left undone although it did not fail, or is "".
	Note string

	subject  subject
	before   *page.Page
	firstTab *browser.Tab // the one that before is of
	typed    view.Typed
	active   *browser.Tab // when the last step began
	action   browser.Action
	acted    *browser.Document
	target   *page.Node               // by the last step that named an element
	requests int                      // that the tab had finished when the step began
	answers  map[string]person.Answer // that the present step has, by their request's key
	chosen   int                      // the list in which the present step is making a choice that needs no more approval
	earlyHit hitTest                  // sent while an element was measured
	settled  bool                     // the step has sent no input since Page was read
}

// Outcome says how a step went.
type Outcome struct {
	OK    bool         `json:"ok"`
	Error *fault.Error `json:"error,omitempty"`
	Note  string       `json:"note,omitempty"`
}

// Result is what the steps did.
type Result struct {
	URL       string          `json:"url"`
	TabClosed bool            `json:"tab_closed,omitempty"`
	Changes   view.Changes    `json:"changes"`
	Events    []browser.Event `json:"events,omitempty"`
	Invalid   string          `json:"invalid,omitempty"` // why the browser would not send a form
	Steps     []Outcome       `json:"steps,omitempty"`
}

// NewRunner returns a runner with what a session may use.
func NewRunner(s *edge.Session, tab *browser.Tab) *Runner {
	return &Runner{Tab: tab, UploadDir: s.UploadDir, Download: s.Uploadable, Secrets: s.Secrets}
}

// Start reads the page that the result will be compared with.
func (r *Runner) Start(ctx context.Context) error {
	r.active = r.Tab.Session().Current()
	err := r.read(ctx)
	r.before, r.firstTab = r.Page, r.Tab
	return err
}

func (r *Runner) read(ctx context.Context) error {
	p, err := read.Page(ctx, r.Tab)
	if err == nil {
		r.Page = p
	}
	return err
}

// Do performs a step, waits for what it set off, and reads the page again.
func (r *Runner) Do(ctx context.Context, step Step) error {
	r.Note = ""
	if err := step.Check(); err != nil {
		return err
	}
	perform, ok := performers[step.Type]
	if !ok {
		return invalid("type is not a step type.")
	}
	if step.Type == "replace" {
		if err := checkReplace(step); err != nil {
			return err
		}
	}
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < leastStepTime && step.Type != "wait" {
		return errNotStarted
	}
	step.isOwn = true
	given := step
	err := r.turnTo(ctx, step)
	r.subject = subject{page: r.Page}
	if err == nil {
		step, err = r.putBack(ctx, step)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return errNotStarted
	}
	if err != nil {
		return err
	}
	if err = r.run(ctx, step, perform); errors.Is(err, context.DeadlineExceeded) && step.Type != "wait" {
		return errInterrupted
	} else if err == nil {
		r.record(ctx, given)
	}
	return err
}

// leastStepTime is the time that a call must have left for another step to start.
const leastStepTime = time.Second

var (
	errNotStarted  = fault.New(fault.Timeout, "The call ran out of time before this step began, and none of it was done. Send it, and the steps after it, in a new call.")
	errInterrupted = fault.New(fault.Timeout, "The page stopped answering during this step, which may have been done in whole or in part. Do not repeat it blindly: take a snapshot to see what it did.")
)

func (r *Runner) run(ctx context.Context, step Step, perform func(*Runner, context.Context, Step) error) error {
	r.acted, r.requests, r.settled = browser.Of(r.Page.Root), r.Tab.FinishedRequests(), false
	if step.Type != "wait" {
		r.Tab.AwaitInput(ctx)
	}
	r.action = r.Tab.Begin(step.answer())
	defer r.action.End()
	r.chosen = 0
	err := r.withApprovals(ctx, func() error { return perform(r, ctx, step) })
	if errors.Is(err, person.ErrNobody) && step.Type == "fill_secret" && r.Secrets.IsUnbound(step.Name) {
		return refuse("That value is bound to no site, and there is no person to ask. The operator can give it an entry with `origins`, or start seawall with --console.")
	}
	if err == nil && step.Submit {
		r.action.MayStayStill = false
		err = r.pressEnter(ctx, step)
	}
	if err == nil && step.Type == "wait" {
		err = r.read(ctx) // it set nothing off
	} else if err == nil && (!r.settled || !readsBack[step.Type]) {
		err = r.settle(ctx)
	}
	if fault.Is(err, fault.NoSuchTab) && r.Tab.Closed() && !errors.Is(err, errClosedEarly) {
		return r.action.SettleOpener(ctx) // closing is what the step did
	}
	if err == nil && (step.Type == "check" || step.Type == "uncheck") {
		return r.confirmChecked(ctx, step)
	}
	return err
}

// readsBack lists the steps that settle the page themselves, to see what came of their input.
var readsBack = map[string]bool{"fill": true, "replace": true, "keys": true, "select": true}

// sentRequest reports whether a request of the tab has finished since the step began.
func (r *Runner) sentRequest() bool { return r.Tab.FinishedRequests() != r.requests }

// hadNoEffect reports whether a step has left the page as an earlier read shows it, and sent no request.
func (r *Runner) hadNoEffect(before *page.Page) bool {
	changes := view.Diff(before, r.Page, view.Typed{})
	return !r.sentRequest() && !changes.Navigated && before.URL == r.Page.URL && len(changes.Added)+len(changes.Changed)+len(changes.Removed) == 0
}

// answer is what the step says to a dialog. Waiting leaves the last step's answer in force.
func (s Step) answer() browser.Answer {
	return browser.Answer{
		Accept: s.Dialog == "accept" || (s.Dialog == "" && s.DialogText != nil), Text: s.DialogText,
		Inherit: s.Type == "wait" && s.Dialog == "" && s.DialogText == nil,
	}
}

func (s Step) typedText() *string {
	if s.Type == "wait" {
		return nil
	}
	return s.Text
}

func pointers(texts []string) (all []*string) {
	for i := range texts {
		all = append(all, &texts[i])
	}
	return all
}

func (r *Runner) settle(ctx context.Context) error {
	err := r.action.Settle(ctx, r.acted)
	if errors.Is(err, context.DeadlineExceeded) {
		r.Tab.Main().Send(proto.PageStopLoading{})
		return fault.New(fault.Timeout, "The input was sent, but the page did not finish loading in time and was stopped. Do not repeat the step: take a snapshot.")
	}
	if err != nil {
		return err
	}
	if err = r.read(ctx); errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "The input was sent, but the page could not be read again in time. Do not repeat the step: take a snapshot.")
	}
	r.settled = err == nil
	return err
}

// Refresh reads the page again after a step that failed, and may have changed it.
func (r *Runner) Refresh(ctx context.Context) { _ = r.read(ctx) } // the last read will do

// Finish says what has changed since Start.
func (r *Runner) Finish(ctx context.Context) Result {
	session := r.Tab.Session()
	unreported := session.TakeUnreported()
	result := Result{URL: r.Page.URL, TabClosed: r.Tab.Closed()}
	if !result.TabClosed {
		result.Changes, result.Invalid = view.Diff(r.before, r.Page, r.typed), r.WhyUnsent(ctx)
	} else if opener := session.Current(); opener != nil {
		result.URL = ""
		if p, err := read.Page(ctx, opener); err == nil {
			if result.URL = p.URL; opener == r.firstTab {
				result.Changes = view.Diff(r.before, p, r.typed)
			}
		}
	}
	result.Events = unreported.Redacted()
	return result
}

var performers = map[string]func(*Runner, context.Context, Step) error{
	"click": (*Runner).click, "hover": (*Runner).hover, "check": (*Runner).check, "uncheck": (*Runner).check, "drag": (*Runner).drag,
	"fill": (*Runner).fill, "replace": (*Runner).replace, "keys": (*Runner).keys, "press": (*Runner).press, "fill_secret": (*Runner).fillSecret,
	"select": (*Runner).choose, "scroll": (*Runner).scroll, "upload": (*Runner).upload, "submit": (*Runner).submit, "wait": (*Runner).wait,
	"keep_secret": (*Runner).keepSecret,
}

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidArguments, format, args...)
}
