package clip

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTextSplitsNeitherACharacterNorAMarker(t *testing.T) {
	const text = "aé[REDACTED]z"
	for limit, want := range map[int]string{-1: "…", 1: "a…", 2: "a…", 3: "aé…", 4: "aé…", 12: "aé…", 13: "aé[REDACTED]…", 14: text} {
		assert.Equal(t, want, Text(text, limit), limit)
	}
	assert.Equal(t, "a…", Text("a[HIDDEN:12]z", 10))
}
