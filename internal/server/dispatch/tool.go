package dispatch

import (
	"context"
	"encoding/json"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/capture"
	"github.com/seawall/seawall/internal/knowledge"
	"github.com/seawall/seawall/internal/person"
	"github.com/seawall/seawall/internal/server/sessions"
	"github.com/seawall/seawall/spec"
	"github.com/seawall/seawall/tabs"
)

// Tool is a tool's description with its code.
type Tool struct {
	spec.Tool
	Handler
	// Custom marks an embedder's tool, whose arguments and results seawall does not know.
	Custom bool
}

// Handler is a tool's code, and what the dispatcher must know to run it.
type Handler struct {
	// Run does the work. It runs exactly once for each call.
	Run   func(ctx context.Context, env *Env, arguments json.RawMessage) (Reply, error)
	Needs Needs
	// Manages is set for a tool that opens, closes or lists sessions. It says what a call wants.
	Manages func(arguments json.RawMessage) (sessions.Intent, sessions.Options)
}

// Needs is what a tool works on.
type Needs int

// What a tool can need.
const (
	// NeedsBrowser works on what the browser shows. The start URL is opened before a session's first such call.
	NeedsBrowser Needs = iota
	// NeedsNewPage opens a page of its own, so what the browser showed does not matter.
	NeedsNewPage
	// NeedsSession needs no page at all.
	NeedsSession
)

// Env is all that a tool can reach. It is valid until Run returns.
type Env struct {
	// Browser is the session's browser. It is nil for a call that closes or lists sessions.
	Browser *tabs.Browser
	// TabID is the call's tab_id, or "".
	TabID    tabs.ID
	Sessions sessions.View
	// OutputDir is where files may be saved, or "".
	OutputDir string
	// Knowledge is nil if the server has no knowledge folder.
	Knowledge *knowledge.Session
	// RenewTime gives the call its whole time again, for a tool that does the work of many.
	RenewTime func()
}

// Tab returns the tab named by tab_id, or else the one that ref is in, or else the active one.
func (e *Env) Tab(ctx context.Context, ref a11y.Ref) (*tabs.Tab, error) {
	id := e.TabID
	if id == "" && ref != "" {
		id = a11y.TabOf(e.Browser, ref)
	}
	return e.Browser.Tab(ctx, id)
}

// AskPerson asks a person to take over the browser, and returns once they have handed it back or declined.
func (e *Env) AskPerson(ctx context.Context, reason string) (done bool, note string, err error) {
	answer, err := person.DeskOf(ctx).Ask(ctx, person.Request{Kind: person.TakeOver, Subject: reason})
	return answer.Approved, answer.Note, err
}

// Reply is what a tool answers.
type Reply struct {
	// Render returns a value for encoding/json of at most budget bytes. A marker can be
	// longer than the secret that it replaces, so a value may outgrow the budget when it is
	// sealed. Render is then called again with less. It must not touch the browser.
	Render func(budget int) (any, error)
	// MaxBytes bounds the result's text. With 0 there is no bound, and no budget.
	MaxBytes int
	Image    capture.Image
	// Outcome is for the logs, where the reply is no error but a step of the call failed.
	Outcome tabs.Code
}

// Value is the reply that is always value.
func Value(value any) Reply {
	return Reply{Render: func(int) (any, error) { return value, nil }}
}

// Typed makes a Handler of a function with typed arguments.
func Typed[A any](needs Needs, run func(context.Context, *Env, A) (Reply, error)) Handler {
	return Handler{Needs: needs, Run: func(ctx context.Context, env *Env, arguments json.RawMessage) (Reply, error) {
		var args A
		if json.Unmarshal(arguments, &args) != nil { // the schema lets 1.0 and 1e3 pass as integers
			return Reply{}, invalid("A whole number must be written without a fraction or an exponent.")
		}
		return run(ctx, env, args)
	}}
}
