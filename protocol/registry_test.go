package protocol

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/spec"
)

func TestSpecAndHandlersMustAgree(t *testing.T) {
	assert.NoError(t, checkHandlers(spec.Waves(), handlers))

	fewer := maps.Clone(handlers)
	delete(fewer, "browser_click")
	assert.ErrorContains(t, checkHandlers(spec.Waves(), fewer), "browser_click has no handler")

	extra := maps.Clone(handlers)
	extra["browser_pdf"] = handlers["browser_click"]
	assert.ErrorContains(t, checkHandlers(spec.Waves(), extra), "[browser_pdf] belong to no shipped tool")
}

func TestOwnToolsKeepToTheirNames(t *testing.T) {
	for _, wave := range spec.Waves() {
		for _, tool := range wave.Tools {
			assert.Regexp(t, ownName, tool.Name, "an embedder may have a tool of that name")
		}
	}
}
