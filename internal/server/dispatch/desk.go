package dispatch

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/internal/scrub"
	"github.com/seawall/seawall/internal/server/audit"
)

// ask puts a request to whoever can answer it, with the call's clock stopped. The request and the decision are audited.
func (c *call) ask(_ context.Context, request person.Request) (answer person.Answer, err error) {
	pass := c.engine().Pass(redact.Options{})
	state := request.State
	scrub.Walker{Clean: pass.Text}.Walk(&request)
	request.State = state

	asker, by := c.askerFor(request.Kind)
	if err := c.auditRequest(request, "asked", by, ""); err != nil {
		return answer, err
	}
	resume := c.clock.pause()
	answer, err = asker(c.clock.Context, request)
	resume()
	c.engine().Know(answer.Value)
	answer.Note = pass.Text(answer.Note)

	outcome := "denied"
	switch {
	case err != nil:
		outcome = string(fault.From(err).Code)
	case answer.Approved:
		outcome = "approved"
	}
	return answer, errors.Join(c.auditRequest(request, outcome, by, answer.Note), err)
}

// askerFor returns who answers a kind of request, and their name for the audit log. A secret is never typed in the agent's client.
func (c *call) askerFor(kind person.Kind) (person.Asker, string) {
	isApproval := kind != person.Value && kind != person.TakeOver
	switch {
	case isApproval && c.approver != nil:
		return c.approver, "approver"
	case isApproval && c.caller.Elicit != nil:
		return c.caller.Elicit, "client"
	case c.seat != nil:
		return c.seat.Ask, "console"
	}
	return func(context.Context, person.Request) (person.Answer, error) { return person.Answer{}, person.ErrNobody }, "nobody"
}

func (c *call) auditRequest(request person.Request, outcome, by, note string) error {
	if c.audit == nil {
		return nil
	}
	// The form's values are left out, as typed text always is.
	arguments, _ := json.Marshal(struct {
		Kind    person.Kind `json:"kind"`
		Subject string      `json:"subject"`
		Control string      `json:"control,omitempty"`
		Via     string      `json:"via"`
		Note    string      `json:"note,omitempty"`
	}{request.Kind, request.Subject, request.Control, by, note})
	return c.appendAudit(audit.Record{Tool: "approval", Arguments: arguments, Origin: request.Origin, Outcome: outcome}, c.caller, c.session)
}

// auditConsole records what a person did on the console.
func (d *Dispatcher) auditConsole(session, operator, what string) {
	if d.audit != nil && d.audit.Append(audit.Record{Session: session, Key: operator, Tool: "console", Outcome: what}) != nil {
		d.log.through(d.host.Engine).Error().Msg("the audit log cannot be written")
	}
}
