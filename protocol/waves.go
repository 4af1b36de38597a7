package protocol

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/internal/server/script"
	"github.com/seawall/seawall/internal/server/tools"
	"github.com/seawall/seawall/spec"
)

// Wave is a set of an embedder's own tools. Their calls are validated, ordered
// and audited like any other, and their results and errors pass the firewall.
type Wave struct {
	Name  string
	Tools []CustomTool
}

// These waves register only on request.
const scriptWave, personWave, knowledgeWave = "script", "person", "knowledge"

// missingFlag returns the flag that a wave needs and the server lacks, or "".
func (c *Config) missingFlag(wave string) string {
	switch {
	case wave == scriptWave && !c.UnsafeEvaluate:
		return "--unsafe-evaluate"
	case wave == personWave && c.Console == nil:
		return "--console"
	case wave == knowledgeWave && c.KnowledgeDir == "":
		return "--knowledge-dir"
	}
	return ""
}

var (
	toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	// ownName matches every name that a release may give a tool, so that a new one never meets an embedder's.
	ownName = regexp.MustCompile(`^(browser|page)_`)
)

// tools returns the tools of the chosen waves, and then the embedder's.
func (c *Config) tools() (all []dispatch.Tool, err error) {
	waves, handlers := spec.Waves(), tools.Handlers()
	handlers["browser_evaluate"] = script.Evaluate
	if err := errors.Join(tools.Check(waves, handlers), c.checkWaves(waves)); err != nil {
		return nil, err
	}
	for _, w := range waves {
		chosen := len(c.Waves) == 0 || slices.Contains(c.Waves, w.Name)
		if w.Status != spec.Shipped || !chosen || c.missingFlag(w.Name) != "" {
			continue
		}
		for _, t := range w.Tools {
			all = append(all, dispatch.Tool{Tool: t, Handler: handlers[t.Name]})
		}
	}
	for _, w := range c.ExtraWaves {
		if all, err = w.appendTo(all); err != nil {
			return nil, fmt.Errorf("wave %q: %w", w.Name, err)
		}
	}
	return all, nil
}

func (c *Config) checkWaves(waves []spec.Wave) error {
	for _, name := range c.Waves {
		i := slices.IndexFunc(waves, func(w spec.Wave) bool { return w.Name == name })
		switch {
		case slices.ContainsFunc(c.ExtraWaves, func(w Wave) bool { return w.Name == name }):
		case i < 0:
			return fmt.Errorf("there is no wave %q; `seawall waves` lists them", name)
		case waves[i].Status != spec.Shipped:
			return fmt.Errorf("the wave %q is planned, not shipped", name)
		case c.missingFlag(name) != "":
			return fmt.Errorf("the wave %q needs %s", name, c.missingFlag(name))
		}
	}
	return nil
}

func (w Wave) appendTo(all []dispatch.Tool) ([]dispatch.Tool, error) {
	if w.Name == "" {
		return nil, errors.New("it needs a name")
	}
	for _, custom := range w.Tools {
		taken := slices.ContainsFunc(all, func(t dispatch.Tool) bool { return t.Name == custom.Name })
		switch {
		case ownName.MatchString(custom.Name):
			return nil, fmt.Errorf("tool %q: names that start with browser_ or page_ are kept for seawall's own tools", custom.Name)
		case !toolName.MatchString(custom.Name) || taken || custom.Handler == nil:
			return nil, fmt.Errorf("tool %q needs a handler, and a name of its own made of letters, digits, _ and -", custom.Name)
		}
		all = append(all, custom.tool())
	}
	return all, nil
}
