// Package person_test checks approvals, the console and take-overs, with real browsers on both sides.
package person_test

import (
	"context"
	"sync"
	"testing"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func TestMain(m *testing.M) { agenttest.Main(m) }

type fixed string

func (f fixed) Secret(context.Context) (string, error) { return string(f), nil }

var payments = protocol.Approve{Actions: []string{`(?i)\bpay\b`}}

const checkout = `<h1>Checkout</h1><form action=/paid method=post>
	<label>Amount <input name=amount value=40></label> <label>Password <input type=password name=password></label>
	<button id=pay><span id=inner>Pay now</span></button> <button type=button>Help</button></form>`

// approver answers as decide says, and keeps what it was asked.
type approver struct {
	mu     sync.Mutex
	asked  []protocol.Approval
	decide func(count int) protocol.Decision
}

func always(approved bool) *approver {
	return &approver{decide: func(int) protocol.Decision { return protocol.Decision{Approved: approved, Note: "not today"} }}
}

func (p *approver) answer(_ context.Context, approval protocol.Approval) (protocol.Decision, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asked = append(p.asked, approval)
	return p.decide(len(p.asked)), nil
}

// take returns the approvals asked for since it last ran.
func (p *approver) take() (asked []protocol.Approval) {
	p.mu.Lock()
	defer p.mu.Unlock()
	asked, p.asked = p.asked, nil
	return asked
}

// codeOf is the code with which a call, or a step of it, failed.
func codeOf(result agenttest.Result) string {
	return result.Code() + result.Get("steps.#(ok==false).error.code").Str
}

// later runs a call in the background.
func later(a *agenttest.Agent, tool, format string, args ...any) <-chan agenttest.Result {
	done := make(chan agenttest.Result, 1)
	go func() {
		defer close(done)
		done <- a.Try(tool, format, args...)
	}()
	return done
}
