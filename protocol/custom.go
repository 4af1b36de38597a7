package protocol

import (
	"context"
	"encoding/json"

	"github.com/seawall/seawall/spec"
	"github.com/seawall/seawall/tabs"
)

// Wave is a set of an embedder's own tools. Their calls are validated, ordered
// and audited like any other, and their results and errors pass the firewall.
type Wave struct {
	Name  string
	Tools []CustomTool
}

// CustomTool is a tool of an embedder's own.
type CustomTool struct {
	// Name is up to 64 letters, digits, _ and -. Names that start with browser_ or page_ are seawall's, in this release or a later one.
	Name        string
	Description string
	// InputSchema is the JSON Schema of an object; nil means no arguments. tab_id and session_id are added to it.
	InputSchema json.RawMessage
	// ReadOnly says that the tool changes nothing. Any other counts as acting.
	ReadOnly bool
	// Handler returns a value for encoding/json. One that is not an object comes out as {"value": …}.
	Handler func(ctx context.Context, request *Request) (any, error)
}

// Request is one call of a CustomTool. It is valid until the handler returns.
type Request struct {
	// Arguments is a JSON object that the tool's schema accepts.
	Arguments json.RawMessage

	call *call
}

// Tab returns the tab that the call is about, for use with packages tabs, a11y and capture.
func (r *Request) Tab(ctx context.Context) (*tabs.Tab, error) {
	tab, err := r.call.openTab(ctx, "")
	return (*tabs.Tab)(tab), err
}

func (t CustomTool) tool() *tool {
	described := spec.Tool{Name: t.Name, Description: t.Description, Scope: spec.TabScope, Effect: spec.Acts, Input: t.InputSchema}
	if t.ReadOnly {
		described.Effect = spec.Reads
	}
	if described.Input == nil {
		described.Input = json.RawMessage(`{"type":"object"}`)
	}
	return &tool{Tool: described, foreign: true, run: func(ctx context.Context, c *call) (any, error) {
		return t.Handler(ctx, &Request{Arguments: c.arguments, call: c})
	}}
}
