package spec_test

import (
	"fmt"

	"github.com/seawall/seawall/spec"
)

func ExampleWaves() {
	for _, wave := range spec.Waves() {
		for _, tool := range wave.Tools {
			if tool.Name == "browser_click" {
				fmt.Println(wave.Name, wave.Status, tool.Effect)
			}
		}
	}
	// Output: a11y shipped acts
}
