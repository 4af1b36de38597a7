package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/seawall/seawall/capture"
	"github.com/seawall/seawall/internal/jsonsize"
	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/spec"
	"github.com/seawall/seawall/tabs"
)

// CustomTool is a tool of an embedder's own. [NewTool] makes one from Go types.
type CustomTool struct {
	// Name is up to 64 letters, digits, _ and -. Names that start with browser_ or page_ are seawall's, in this release or a later one.
	Name        string
	Description string
	// InputSchema is the JSON Schema of an object; nil means no arguments. tab_id and session_id are added to it.
	InputSchema json.RawMessage
	// ReadOnly says that the tool changes nothing. Any other counts as acting.
	ReadOnly bool
	// Handler returns a value for encoding/json. One that is not an object comes out as {"value": …}.
	// An error that is or wraps a *tabs.Error keeps its code, and any other has the code internal.
	Handler func(ctx context.Context, request *Request) (any, error)
}

// NewTool makes a tool whose arguments are the struct In, and whose result is Out.
//
// The schema comes from In's json tags. A field is required unless its tag has omitempty
// or omitzero, and a jsonschema tag describes it to the model. NewTool panics if In is
// not a struct that JSON can hold. Set ReadOnly on the result if the tool changes nothing.
func NewTool[In, Out any](name, description string, run func(ctx context.Context, request *Request, in In) (Out, error)) CustomTool {
	schema, err := schemaFor[In]()
	if err != nil {
		panic(fmt.Sprintf("protocol.NewTool(%q): %v", name, err))
	}
	return CustomTool{Name: name, Description: description, InputSchema: schema, Handler: func(ctx context.Context, r *Request) (any, error) {
		var in In
		if json.Unmarshal(r.Arguments, &in) != nil { // its message would repeat the value
			return nil, &tabs.Error{Code: tabs.CodeInvalidArguments, Message: "An argument is out of range, or not in the form that the tool takes."}
		}
		return run(ctx, r, in)
	}}
}

func schemaFor[In any]() (json.RawMessage, error) {
	if reflect.TypeFor[In]().Kind() != reflect.Struct {
		return nil, errors.New("the arguments must be a struct")
	}
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		return nil, err
	}
	dropNull(schema)
	return json.Marshal(schema)
}

// dropNull gives each pointer and slice one type. Some model APIs refuse a list of types, such as ["null", "array"].
func dropNull(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	dropNull(schema.Items)
	dropNull(schema.AdditionalProperties)
	for _, property := range schema.Properties {
		dropNull(property)
	}
}

// Request is one call of a CustomTool. It is valid until the handler returns.
type Request struct {
	// Arguments is a JSON object that the tool's schema accepts.
	Arguments json.RawMessage

	env   *dispatch.Env
	image capture.Image
}

// Tab returns the tab that the call is about, for use with packages tabs, a11y and capture.
func (r *Request) Tab(ctx context.Context) (*tabs.Tab, error) { return r.env.Tab(ctx, "") }

// Browser returns the browser of the call's session.
func (r *Request) Browser() *tabs.Browser { return r.env.Browser }

// SetImage makes a screenshot part of the result.
func (r *Request) SetImage(image capture.Image) { r.image = image }

// Format prints the type's name, and not the arguments, which may hold what the agent typed.
func (r Request) Format(f fmt.State, _ rune) { _, _ = fmt.Fprint(f, "protocol.Request") }

func (t CustomTool) tool() dispatch.Tool {
	described := spec.Tool{Name: t.Name, Description: t.Description, Scope: spec.TabScope, Effect: spec.Acts, Input: t.InputSchema}
	if t.ReadOnly {
		described.Effect = spec.Reads
	}
	if described.Input == nil {
		described.Input = json.RawMessage(`{"type":"object"}`)
	}
	return dispatch.Tool{Tool: described, Custom: true, Handler: dispatch.Handler{Run: t.run}}
}

// run hands the result on as JSON, which the seal inspects whole: keys, numbers and all.
func (t CustomTool) run(ctx context.Context, env *dispatch.Env, arguments json.RawMessage) (dispatch.Reply, error) {
	request := &Request{Arguments: arguments, env: env}
	value, err := t.Handler(ctx, request)
	if err != nil {
		return dispatch.Reply{}, err
	}
	text, err := jsonsize.Marshal(value)
	if err != nil {
		return dispatch.Reply{}, err
	}
	if text[0] != '{' {
		text = fmt.Appendf(nil, `{"value":%s}`, text)
	}
	reply := dispatch.Value(json.RawMessage(text))
	reply.Image = request.image
	return reply, nil
}
