package dispatch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/seawall/seawall/internal/fault"
)

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidArguments, format, args...)
}

func compile(schema json.RawMessage) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:seawall:tool", document); err != nil {
		return nil, err
	}
	return compiler.Compile("urn:seawall:tool")
}

// validate checks arguments, and returns them as the tool is to get them.
func (t *registered) validate(arguments json.RawMessage) (json.RawMessage, error) {
	schema, err := t.schema()
	if err != nil {
		return arguments, err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(arguments))
	if err != nil {
		return arguments, invalid("The arguments are not JSON. Send one object.")
	}
	if schema.Validate(value) == nil {
		return arguments, nil
	}
	dropNulls(schema, value)
	if object, ok := value.(map[string]any); ok && schema.Properties[schedulingHint] == nil {
		delete(object, schedulingHint)
	}
	if wrong, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value)); ok {
		return arguments, describe(schema, wrong)
	}
	return json.Marshal(value)
}

// schedulingHint is an argument that Gemini CLI adds to every tool, and does not take out again. A session's calls run in order anyway.
const schedulingHint = "wait_for_previous"

// dropNulls removes the members that are null where the schema allows no null. Some clients send that for an argument left out.
func dropNulls(schema *jsonschema.Schema, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(cmp.Or(schema.Items2020, &jsonschema.Schema{}), item)
		}
	case map[string]any:
		for name, member := range value {
			if declared := schema.Properties[name]; member != nil {
				dropNulls(cmp.Or(declared, &jsonschema.Schema{}), member)
			} else if declared == nil || declared.Validate(nil) != nil {
				delete(value, name)
			}
		}
	}
}

// describe words a failed validation. The validator's own messages repeat values.
func describe(schema *jsonschema.Schema, wrong *jsonschema.ValidationError) error {
	problems := explain(schema, wrong)
	slices.Sort(problems)
	problems = slices.Compact(problems)
	return invalid("%s. Correct the call and send it again.", strings.Join(problems[:min(len(problems), 5)], "; "))
}

func explain(root *jsonschema.Schema, e *jsonschema.ValidationError) (problems []string) {
	for _, cause := range e.Causes {
		problems = append(problems, explain(root, cause)...)
	}
	if len(problems) > 0 {
		return problems
	}
	path := strings.Join(e.InstanceLocation, ".")
	if path == "" {
		path = "The call"
	}
	problem := "is not allowed by the tool's schema"
	switch k := e.ErrorKind.(type) {
	case *kind.Required:
		problem = "needs " + strings.Join(k.Missing, " and ")
	case *kind.AdditionalProperties:
		problem = "has an unknown argument" + shortNames(k.Properties) + "; it takes " + strings.Join(known(root, e.InstanceLocation), ", ")
	case *kind.Type:
		problem = "must be of type " + strings.Join(k.Want, " or ")
	case *kind.Enum:
		problem = fmt.Sprint("must be one of ", k.Want)
	case *kind.MaxLength:
		problem = fmt.Sprintf("is limited to %d characters", k.Want)
	case *kind.MinLength, *kind.MinItems:
		problem = "is empty or too short"
	case *kind.MaxItems:
		problem = fmt.Sprintf("is limited to %d items", k.Want)
	case *kind.Minimum:
		problem = "must be at least " + k.Want.RatString()
	case *kind.Maximum:
		problem = "must be at most " + k.Want.RatString()
	}
	return []string{path + " " + problem}
}

// shortNames quotes the names that are plainly names, and not values sent in the wrong place.
func shortNames(names []string) string {
	names = slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool {
		return len(name) > 24 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") != ""
	})
	if len(names) == 0 {
		return ""
	}
	return " (" + strings.Join(names[:min(len(names), 5)], ", ") + ")"
}

func known(schema *jsonschema.Schema, location []string) []string {
	for _, step := range location {
		if next := schema.Properties[step]; next != nil {
			schema = next
		} else if schema.Items2020 != nil {
			schema = schema.Items2020
		}
	}
	return slices.Sorted(maps.Keys(schema.Properties))
}
