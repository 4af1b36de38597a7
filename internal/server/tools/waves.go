// Package tools holds seawall's own tools, in a file for each wave. They are built
// on packages tabs, a11y and capture, as an embedder's tool is, so they never see raw data.
package tools

import (
	"fmt"
	"maps"
	"slices"

	"github.com/seawall/seawall/internal/server/dispatch"
	"github.com/seawall/seawall/spec"
	"github.com/seawall/seawall/tabs"
)

type (
	env   = dispatch.Env
	reply = dispatch.Reply
	// none is the arguments of a tool that has none.
	none struct{}
)

const (
	needsBrowser = dispatch.NeedsBrowser
	needsNewPage = dispatch.NeedsNewPage
	needsSession = dispatch.NeedsSession
)

// Handlers returns the code of every tool but browser_evaluate, by name.
func Handlers() map[string]dispatch.Handler {
	handlers := map[string]dispatch.Handler{}
	for _, wave := range []map[string]dispatch.Handler{
		tabsWave, a11yWave, screenshotWave, networkWave, contentWave, actWave, secretsWave, sessionsWave, knowledgeWave, filesWave, personWave,
	} {
		maps.Copy(handlers, wave)
	}
	return handlers
}

// Check makes sure that the spec and the code agree on what is shipped.
func Check(waves []spec.Wave, handlers map[string]dispatch.Handler) error {
	left := maps.Clone(handlers)
	for _, w := range waves {
		if w.Status != spec.Shipped {
			continue
		}
		for _, t := range w.Tools {
			if left[t.Name].Run == nil {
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

func invalid(message string) error {
	return &tabs.Error{Code: tabs.CodeInvalidArguments, Message: message}
}
