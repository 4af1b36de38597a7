package dispatch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/flow"
	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/server/console"
	"github.com/seawall/seawall/internal/server/seal"
	"github.com/seawall/seawall/internal/server/sessions"
	"github.com/seawall/seawall/spec"
	"github.com/seawall/seawall/tabs"
)

// callTime bounds a call's own work. With the recovery after a timeout, a call ends within 30 s of its turn.
const callTime = 29500*time.Millisecond - edge.RecoveryTime

// call is one call of a tool.
type call struct {
	*Dispatcher
	caller    sessions.Caller
	tool      *registered
	arguments json.RawMessage

	// These are set as the call goes on.
	valid      bool
	request    sessions.Request
	tabID      tabs.ID
	session    *sessions.Session // nil if the call has none
	browser    *edge.Session     // nil until the call's turn has started
	clock      *clock
	seat       *console.Seat // nil unless there is a console, and the call has a browser
	outcome    tabs.Code
	redactions int // by the seal
}

// Call runs a tool: validate, queue, run, fit, seal, audit. A transport can send
// only a seal.Result, and the two calls of the sealer in this file are all that make one.
//
// ok is false if the caller has no such tool. That refusal is audited too.
func (d *Dispatcher) Call(ctx context.Context, who sessions.Caller, name string, arguments json.RawMessage) (result seal.Result, ok bool) {
	if !d.Offers(who, name) {
		d.AuditRefusedTool(who, name)
		return result, false
	}
	if trimmed := bytes.TrimSpace(arguments); len(trimmed) == 0 || string(trimmed) == "null" {
		arguments = json.RawMessage("{}")
	}
	c := &call{Dispatcher: d, caller: who, tool: d.byName[name], arguments: arguments}
	if err := fault.Catch(func() { result = c.dispatch(ctx) }); err != nil {
		d.LogPanic(err) // the result is still the zero value, which is an error that holds nothing
	}
	return result, true
}

func (c *call) dispatch(ctx context.Context) (result seal.Result) {
	began := time.Now()
	turn, err := c.admit()
	if err == nil {
		defer turn.End()
		err = fault.Try(func() (err error) {
			result, err = c.run(ctx, turn)
			return err
		})
	}
	failure := c.failure(err)
	if failure != nil {
		c.outcome = failure.Code
	}
	if err := c.writeAudit(); err != nil {
		failure = c.failure(err)
	}
	if failure != nil {
		result = seal.Sealer{Engine: c.engine()}.Failure(*failure)
	}
	if c.caller.Remote && c.session != nil && c.tool.Manages == nil && (turn == nil || !turn.Closes()) {
		result = c.hub.Stamp(result, c.session)
	}
	if c.seat != nil {
		c.seat.NoteCall(c.tool.Name, c.outcomeText(), time.Since(began), c.usage())
	}
	c.writeLog(failure, time.Since(began))
	return result
}

// admit validates the arguments, and takes the call's place in its session's queue.
func (c *call) admit() (*sessions.Turn, error) {
	if c.caller.Admitted != nil {
		defer c.caller.Admitted()
	}
	var err error
	if c.arguments, err = c.tool.validate(c.arguments); err != nil {
		c.session = c.hub.Find(c.caller, gjson.GetBytes(c.arguments, "session_id").Str)
		return nil, err
	}
	var scope struct {
		SessionID string  `json:"session_id"`
		TabID     tabs.ID `json:"tab_id"`
	}
	_ = json.Unmarshal(c.arguments, &scope) // the schema has both as strings
	c.valid, c.tabID = true, scope.TabID
	c.request = sessions.Request{SessionID: scope.SessionID, NeedsPage: c.tool.Needs == NeedsBrowser && c.tool.Scope == spec.TabScope}
	if c.tool.Manages != nil {
		c.request.Intent, c.request.Options = c.tool.Manages(c.arguments)
	}
	turn, err := c.hub.Admit(c.caller, c.request)
	if err == nil {
		c.session = turn.Session()
	}
	return turn, err
}

// run waits for the call's turn, and answers it. A call whose ctx has ended by then never starts.
func (c *call) run(ctx context.Context, turn *sessions.Turn) (result seal.Result, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer fault.OnDone(c.life, stop)()
	ctx, cancel, err := turn.Wait(ctx)
	defer cancel()
	if err != nil {
		return result, err
	}
	c.clock, cancel = newClock(ctx, callTime)
	defer cancel()
	ctx = person.WithDesk(c.clock, person.Desk{Rules: c.rules, Ask: c.ask})
	select {
	case <-c.secretsLoaded: // the firewall must know them before anything is shown
	case <-ctx.Done():
		return result, ctx.Err()
	}
	if c.audit != nil && c.audit.Ready() != nil {
		return result, errAudit
	}
	if c.browser, err = turn.Start(ctx); err != nil {
		return result, err
	}
	if c.console != nil && c.browser != nil {
		c.seat = c.console.SeatOf(c.session, c.caller, c.browser)
		resume := c.clock.pause()
		err = c.seat.BeginCall(c.clock.Context)
		if resume(); err != nil {
			return result, err
		}
		defer c.seat.EndCall()
	}
	reply, err := c.runTool(ctx, turn)
	if err == nil {
		c.outcome = reply.Outcome
		return c.fit(reply)
	}
	if c.request.Intent == sessions.Open {
		turn.Abandon()
	}
	if c.browser != nil && c.failure(err).Code != tabs.CodePending { // a person may have the browser
		c.browser.Recover(ctx, &fault.Error{Code: fault.Code(c.failure(err).Code)})
	}
	return result, err
}

// runTool calls the tool's handler, once.
func (c *call) runTool(ctx context.Context, turn *sessions.Turn) (reply Reply, err error) {
	defer func() {
		// A handler sees only redacted values, so what it throws may be logged.
		if thrown := recover(); thrown != nil {
			c.log.through(c.engine()).Error().Str("tool", c.tool.Name).Str("panic", fmt.Sprint(thrown)).Bytes("stack", debug.Stack()).Msg("a tool panicked")
			err = fault.New(fault.Internal, "The tool failed inside the server, which has logged why. Other calls still work.")
		}
	}()
	env := &Env{TabID: c.tabID, Sessions: turn.View(), OutputDir: c.host.Config.OutputDir, Knowledge: c.knowledge(), RenewTime: func() { c.clock.renew(callTime) }}
	ctx = env.Knowledge.Recording(ctx)
	if c.browser != nil {
		env.Browser = (*tabs.Browser)(c.browser.Handle())
	}
	if err := cmp.Or(c.openStartURL(ctx, env), ctx.Err()); err != nil {
		return reply, err
	}
	reply, err = c.tool.Run(ctx, env, c.arguments)
	if err == nil && c.tool.Custom { // its result may repeat a field that nothing has read since the tool changed it
		err = c.browser.LearnFromUsedTab(ctx)
	}
	return reply, err
}

// openStartURL runs before a session's first call that needs the browser, unless that call opens a page itself.
func (c *call) openStartURL(ctx context.Context, env *Env) error {
	if c.startURL == "" || c.tool.Needs == NeedsSession || c.session.UsedBrowser {
		return nil
	}
	c.session.UsedBrowser = true
	if c.tool.Needs == NeedsNewPage {
		return nil
	}
	tab, err := env.Browser.NewTab(ctx)
	if err != nil {
		return err
	}
	if err = tab.Navigate(ctx, c.startURL); err == nil {
		env.Knowledge.Did(tab, a11y.Step{Type: flow.Navigate, URL: c.startURL})
	}
	return err
}

// fit renders the reply and seals it, with a smaller budget each time, until it is within its bound.
func (c *call) fit(reply Reply) (seal.Result, error) {
	sealer := seal.Sealer{Engine: c.engine(), OnRedaction: func() { c.redactions++ }}
	if !c.tool.Custom {
		sealer.Origin = c.usage().Origin
	}
	room := reply.MaxBytes
	if c.caller.Remote {
		room -= seal.SessionBytes
	}
	for tries, margin := 0, 0; tries < 4; tries++ {
		value, err := reply.Render(room - margin)
		if err != nil {
			return seal.Result{}, err
		}
		c.redactions = 0
		result, err := sealer.Value(value)
		over := len(result.Text()) - room
		if err != nil || reply.MaxBytes == 0 || over <= 0 {
			return result.WithImage(reply.Image), err
		}
		margin = 2*margin + over
	}
	return seal.Result{}, fault.New(fault.Limit, "The result does not fit max_bytes. Raise it.")
}

// engine is the firewall that the call's output passes.
func (c *call) engine() *redact.Engine {
	if c.session != nil {
		return c.session.Engine()
	}
	return c.host.Engine
}

func (c *call) usage() edge.Usage {
	if c.browser == nil {
		return edge.Usage{}
	}
	return c.browser.Usage()
}

// failure gives any error a code. It returns nil for nil.
func (c *call) failure(err error) *tabs.Error {
	if err == nil {
		return nil
	}
	coded, ok := errors.AsType[*tabs.Error](err)
	if !ok {
		coded, _ = errors.AsType[*tabs.Error](edge.RedactError(c.engine(), err))
		return coded
	}
	// An embedder may have wrapped the error, or made up its code.
	failure := &tabs.Error{Code: coded.Code, Message: err.Error(), Err: coded.Err}
	if code := string(coded.Code); code == "" || c.tool.Custom && c.engine().Pass(redact.Options{}).Text(code) != code {
		failure.Code = tabs.CodeInternal
	}
	return failure
}
