package dispatch

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/seawall/seawall/internal/server/sessions"
	"github.com/seawall/seawall/spec"
)

// registered is a tool whose Input has the arguments of its scope too.
type registered struct {
	Tool
	schema func() (*jsonschema.Schema, error) // compiled at first use, to keep start-up quick
}

func register(t Tool) (*registered, error) {
	var schema, properties map[string]json.RawMessage
	if json.Unmarshal(t.Input, &schema) != nil || string(schema["type"]) != `"object"` {
		return nil, fmt.Errorf("the schema of %s is not one of an object", t.Name)
	}
	_ = json.Unmarshal(schema["properties"], &properties) // a schema need not have any
	if properties == nil {
		properties = map[string]json.RawMessage{}
	}
	id := json.RawMessage(`{"type":"string"}`)
	properties["session_id"] = id
	if t.Scope == spec.TabScope {
		properties["tab_id"] = id
	}
	schema["properties"], _ = json.Marshal(properties)
	schema["additionalProperties"] = json.RawMessage("false")
	t.Input, _ = json.Marshal(schema)
	r := &registered{t, sync.OnceValues(func() (*jsonschema.Schema, error) { return compile(t.Input) })}
	if t.Custom {
		if _, err := r.schema(); err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", t.Name, err)
		}
	}
	return r, nil
}

func (t *registered) allows(who sessions.Caller) bool {
	return !who.ReadOnly() || t.Effect != spec.Acts
}

// Tools describes the tools that a caller may use, in order.
func (d *Dispatcher) Tools(who sessions.Caller) []spec.Tool {
	var tools []spec.Tool
	for _, t := range d.tools {
		if t.allows(who) {
			tools = append(tools, t.Tool.Tool)
		}
	}
	return tools
}

// Offers reports whether there is a tool of that name that the caller may use.
func (d *Dispatcher) Offers(who sessions.Caller, name string) bool {
	t := d.byName[name]
	return t != nil && t.allows(who)
}
