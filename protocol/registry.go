package protocol

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/seawall/seawall/spec"
)

// handler does a tool's work and returns a plain value, which the dispatcher seals.
type handler func(ctx context.Context, c *call) (any, error)

// typed makes a handler of a function with typed arguments and a typed result.
func typed[A, R any](run func(context.Context, *call, A) (R, error)) handler {
	return func(ctx context.Context, c *call) (any, error) {
		var args A
		if json.Unmarshal(c.arguments, &args) != nil {
			return nil, invalid("A whole number must be written without a fraction or an exponent.")
		}
		return run(ctx, c, args)
	}
}

type none struct{}

var handlers = map[string]handler{
	"browser_tab_list":               typed(listTabs),
	"browser_tab_new":                typed(newTab),
	"browser_tab_select":             typed(selectTab),
	"browser_tab_close":              typed(closeTab),
	"browser_navigate":               typed(navigate),
	"browser_history":                typed(history),
	"browser_accessibility_snapshot": typed(snapshot),
	"page_query_selector":            typed(querySelector),
	"browser_click":                  typed(oneStep("click")),
	"browser_type":                   typed(oneStep("fill")),
	"browser_select":                 typed(oneStep("select")),
	"browser_screenshot_full":        typed(screenshot),
	"browser_screenshot_element":     typed(screenshot),
	"browser_network_start_capture":  typed(startCapture),
	"browser_network_get_har":        typed(getHAR),
	"browser_network_stop_capture":   typed(stopCapture),
	"browser_page_content":           typed(pageContent),
	"browser_search_in_page":         typed(search),
	"browser_wait":                   typed(wait),
	"browser_observe":                typed(observe),
	"browser_act":                    typed(steps),
	"browser_list_secrets":           typed(listSecrets),
	"browser_fill_secret":            typed(oneStep("fill_secret")),
	sessionTool:                      typed(manageSessions),
	"browser_storage_list":           typed(listStorage),
	"browser_storage_clear":          typed(clearStorage),
	"browser_evaluate":               typed(evaluate),
}

// scriptWave registers only on request.
const scriptWave = "script"

type tool struct {
	spec.Tool // whose Input has the arguments of its scope too
	run       handler
	foreign   bool // an embedder's
	schema    func() (*jsonschema.Schema, error)
}

func (t *tool) describe() Tool {
	return Tool{t.Name, t.Description, bytes.Clone(t.Input), t.Effect == spec.Reads, t.Effect == spec.Acts}
}

type registry struct {
	all    []*tool
	byName map[string]*tool
}

func newRegistry(c *Config) (*registry, error) {
	waves := spec.Waves()
	if err := checkHandlers(waves, handlers); err != nil {
		return nil, err
	}
	if err := checkChosen(waves, c); err != nil {
		return nil, err
	}
	r := &registry{byName: map[string]*tool{}}
	for _, w := range waves {
		on := w.Status == spec.Shipped && (len(c.Waves) == 0 || slices.Contains(c.Waves, w.Name)) && (w.Name != scriptWave || c.UnsafeEvaluate)
		for _, t := range w.Tools {
			if on {
				if err := r.add(&tool{Tool: t, run: handlers[t.Name]}); err != nil {
					return nil, err
				}
			}
		}
	}
	for _, w := range c.ExtraWaves {
		if err := r.addWave(w); err != nil {
			return nil, fmt.Errorf("wave %q: %w", w.Name, err)
		}
	}
	return r, nil
}

// checkHandlers makes sure that the spec and the code agree on what is shipped.
func checkHandlers(waves []spec.Wave, handlers map[string]handler) error {
	left := maps.Clone(handlers)
	for _, w := range waves {
		for _, t := range w.Tools {
			if w.Status != spec.Shipped {
				continue
			}
			if left[t.Name] == nil {
				return fmt.Errorf("the shipped tool %s has no handler", t.Name)
			}
			delete(left, t.Name)
		}
	}
	if len(left) > 0 {
		return fmt.Errorf("the handlers %v belong to no shipped tool", slices.Sorted(maps.Keys(left)))
	}
	return nil
}

func checkChosen(waves []spec.Wave, c *Config) error {
	for _, name := range c.Waves {
		i := slices.IndexFunc(waves, func(w spec.Wave) bool { return w.Name == name })
		switch {
		case slices.ContainsFunc(c.ExtraWaves, func(w Wave) bool { return w.Name == name }):
		case i < 0:
			return fmt.Errorf("there is no wave %q; `seawall waves` lists them", name)
		case waves[i].Status != spec.Shipped:
			return fmt.Errorf("the wave %q is planned, not shipped", name)
		case name == scriptWave && !c.UnsafeEvaluate:
			return fmt.Errorf("the wave %q needs --unsafe-evaluate", name)
		}
	}
	return nil
}

func (r *registry) add(t *tool) error {
	var schema, properties map[string]json.RawMessage
	if json.Unmarshal(t.Input, &schema) != nil || string(schema["type"]) != `"object"` {
		return fmt.Errorf("the schema of %s is not one of an object", t.Name)
	}
	if _ = json.Unmarshal(schema["properties"], &properties); properties == nil {
		properties = map[string]json.RawMessage{}
	}
	id := json.RawMessage(`{"type":"string"}`)
	if properties["session_id"] = id; t.Scope == spec.TabScope {
		properties["tab_id"] = id
	}
	schema["properties"], _ = json.Marshal(properties)
	schema["additionalProperties"] = json.RawMessage("false")
	t.Input, _ = json.Marshal(schema)
	t.schema = sync.OnceValues(func() (*jsonschema.Schema, error) { return compile(t.Input) })
	r.all, r.byName[t.Name] = append(r.all, t), t
	return nil
}

var (
	toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	// ownName matches every name that a release may give a tool, so that a new one never meets an embedder's.
	ownName = regexp.MustCompile(`^(browser|page)_`)
)

func (r *registry) addWave(w Wave) error {
	if w.Name == "" {
		return errors.New("it needs a name")
	}
	for _, custom := range w.Tools {
		if ownName.MatchString(custom.Name) {
			return fmt.Errorf("tool %q: names that start with browser_ or page_ are kept for seawall's own tools", custom.Name)
		}
		if !toolName.MatchString(custom.Name) || r.byName[custom.Name] != nil || custom.Handler == nil {
			return fmt.Errorf("tool %q needs a handler, and a name of its own made of letters, digits, _ and -", custom.Name)
		}
		t := custom.tool()
		if err := r.add(t); err != nil {
			return err
		}
		if _, err := t.schema(); err != nil {
			return fmt.Errorf("the schema of %s: %w", t.Name, err)
		}
	}
	return nil
}
