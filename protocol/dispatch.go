package protocol

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/chrome/read"
	"github.com/seawall/seawall/internal/chrome/shot"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/page"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/server/seal"
)

// callTime bounds a call's own work. With the recovery after a timeout, a call ends within 30 s of its turn.
const callTime = 29500*time.Millisecond - browser.RecoveryTime

// call is one call of a tool.
type call struct {
	server    *Server
	caller    caller
	tool      *tool
	arguments json.RawMessage
	valid     bool
	aim       struct {
		SessionID string `json:"session_id"`
		TabID     string `json:"tab_id"`
	}
	session *session // nil for a call that needs none
	turn    *turn

	// Set by the handler.
	tab        *browser.Tab
	origin     string
	image      shot.Image
	saved      *savedFiles
	maxBytes   int    // of the text block; 0 if the handler's own bounds will do
	overshoot  int    // by which earlier tries exceeded maxBytes
	outcome    string // for the logs, where the result is no error but a step of it failed
	secrets    []string
	redactions int
}

// engine is the firewall that the call's output passes.
func (c *call) engine() *redact.Engine {
	if c.session != nil {
		return c.session.engine
	}
	return c.server.engine
}

func (c *call) browser() *browser.Session { return c.session.browser }

// openTab returns the tab named by tab_id, or else the one that ref is in, or else the active one.
func (c *call) openTab(ctx context.Context, ref string) (tab *browser.Tab, err error) {
	id := c.aim.TabID
	if id == "" && ref != "" {
		if document, _, err := c.browser().Lookup(ref); err == nil {
			id = document.Tab().ID()
		}
	}
	if tab, err = c.browser().Tab(ctx, id); err == nil {
		c.tab = tab
	}
	return tab, err
}

// read returns the page that the call is about.
func (c *call) read(ctx context.Context, ref string) (*page.Page, error) {
	tab, err := c.openTab(ctx, ref)
	if err != nil {
		return nil, err
	}
	p, err := read.Page(ctx, tab)
	if err == nil {
		c.saw(p)
	}
	return p, err
}

func (c *call) saw(p *page.Page) { c.origin, c.redactions = p.Origin, p.Redactions }

// dispatch is the one way from a tool to a transport.
func (s *Server) dispatch(ctx context.Context, who caller, t *tool, arguments json.RawMessage) seal.Result {
	began := time.Now()
	if trimmed := bytes.TrimSpace(arguments); len(trimmed) == 0 || string(trimmed) == "null" {
		arguments = json.RawMessage("{}")
	}
	c := &call{server: s, caller: who, tool: t, arguments: arguments}
	turn, err := c.admit()
	if who.admitted != nil {
		who.admitted()
	}
	c.turn = turn
	defer turn.end()
	var result seal.Result
	if err == nil {
		result, err = c.run(ctx, turn)
	}
	outcome := cmp.Or(c.outcome, "ok")
	if err != nil {
		outcome = string(fault.From(err).Code)
	}
	if failure := c.audit(outcome); failure != nil {
		err = failure
	}
	if err != nil {
		result = seal.Failure(c.engine().Pass(redact.Options{}), *fault.From(err))
	}
	if who.remote && c.session != nil && t.Name != sessionTool && !turn.closing() {
		seconds, _ := s.sessions.secondsLeft(c.session)
		result = result.WithSession(c.session.id, seconds)
	}
	log := s.log.through(c.engine())
	entry := log.Debug()
	if fault.Is(err, fault.Internal) || fault.Is(err, fault.BrowserGone) {
		entry = log.Warn()
	}
	entry.Str("tool", t.Name).Str("outcome", outcome).Dur("ms", time.Since(began)).Err(err).Msg("call")
	return result
}

func (c *call) admit() (*turn, error) {
	if err := c.tool.validate(c.arguments); err != nil {
		c.server.sessions.identify(c)
		return nil, err
	}
	c.valid = true
	_ = json.Unmarshal(c.arguments, &c.aim) // the schema has both as strings
	return c.server.sessions.admit(c)
}

func (c *call) run(ctx context.Context, turn *turn) (result seal.Result, err error) {
	s := c.server
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(turn.life, cancel)()
	if err := turn.await(ctx); err != nil {
		return result, err
	}
	ctx, stop := context.WithTimeout(ctx, callTime)
	defer stop()
	select {
	case <-s.loaded:
	case <-ctx.Done():
		return result, ctx.Err()
	}
	if s.audit != nil && s.audit.Ready() != nil {
		return result, errAudit
	}
	if err := turn.start(ctx); err != nil {
		return result, err
	}
	if err = c.openStartURL(ctx); err == nil {
		result, err = c.answer(ctx)
	}
	if err != nil && turn.holdsSession() {
		c.browser().Recover(ctx, c.tab, err)
	}
	return result, err
}

// answer runs the handler and seals its value. A marker can be longer than what
// it replaces, so a result that outgrows its limit on being sealed is made again, smaller.
func (c *call) answer(ctx context.Context) (result seal.Result, err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			c.server.log.through(c.engine()).Error().Str("tool", c.tool.Name).Str("panic", fmt.Sprint(panicked)).Bytes("stack", debug.Stack()).Msg("a tool panicked")
			err = fault.New(fault.Internal, "The tool failed inside the server, which has logged why. Other calls still work.")
		}
	}()
	for range 4 {
		value, err := c.tool.run(ctx, c)
		if err != nil {
			return result, err
		}
		if c.tool.foreign {
			return c.sealForeign(ctx, value)
		}
		if result, err = seal.Own(c.pass(), value); err != nil {
			return result, err
		}
		over := len(result.Text()) + c.trailer() - c.maxBytes
		if c.maxBytes == 0 || over <= 0 {
			return result.WithImage(c.image), nil
		}
		c.overshoot = 2*c.overshoot + over
	}
	return result, fault.New(fault.Limit, "The result does not fit max_bytes. Raise it.")
}

func (c *call) pass() redact.Pass {
	return c.engine().Pass(redact.Options{Origin: c.origin, OnFinding: func(redact.Finding) { c.redactions++ }})
}

func (c *call) sealForeign(ctx context.Context, value any) (seal.Result, error) {
	if c.tab != nil && !c.tab.Closed() {
		if err := read.Learn(ctx, c.tab); err != nil {
			return seal.Result{}, err
		}
	}
	return seal.Foreign(c.engine(), c.origin, c.pass(), value)
}
