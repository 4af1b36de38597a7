package act

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/spec"
)

func TestTheToolOffersEveryStep(t *testing.T) {
	var offered []string
	for _, wave := range spec.Waves() {
		for _, tool := range wave.Tools {
			if tool.Name == "browser_act" {
				for _, name := range gjson.GetBytes(tool.Input, "properties.steps.items.properties.type.enum").Array() {
					offered = append(offered, name.Str)
				}
			}
		}
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(performers)), offered)
}
