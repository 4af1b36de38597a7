package tools

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/spec"
)

func TestSpecAndHandlersMustAgree(t *testing.T) {
	waves := slices.DeleteFunc(spec.Waves(), func(w spec.Wave) bool { return w.Name == "script" })
	handlers := Handlers()
	assert.NoError(t, Check(waves, handlers))

	fewer := maps.Clone(handlers)
	delete(fewer, "browser_click")
	assert.ErrorContains(t, Check(waves, fewer), "browser_click has no handler")

	extra := maps.Clone(handlers)
	extra["browser_unplanned"] = handlers["browser_click"]
	assert.ErrorContains(t, Check(waves, extra), "[browser_unplanned] belong to no shipped tool")
}

func TestOwnToolsKeepToTheirNames(t *testing.T) {
	for _, wave := range spec.Waves() {
		for _, tool := range wave.Tools {
			assert.Regexp(t, `^(browser|page)_`, tool.Name, "an embedder may have a tool of that name")
		}
	}
}
