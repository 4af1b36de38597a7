package shot

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/chrome/shot/fastpng"
	"github.com/seawall/seawall/internal/page"
)

// A capture of another size shows a part of the page that was not searched for secrets.
func TestACaptureOfAnUnplannedSizeIsWithheld(t *testing.T) {
	capture := func(width, height int) []byte { return fastpng.Encode(image.NewRGBA(image.Rect(0, 0, width, height))) }
	for name, regions := range map[string][]region{
		"nothing to mask": nil,
		"a secret":        {{Rect: page.Rect{W: 10, H: 10}, kind: secretRegion}},
	} {
		t.Run(name, func(t *testing.T) {
			p := plan{area: page.Rect{W: 100, H: 50}, density: 2, regions: regions}
			got, err := finish(t.Context(), capture(200, 100), p, Options{Format: "png"})
			require.NoError(t, err)
			assert.Equal(t, []int{200, 100, len(regions)}, []int{got.width, got.height, got.masked})

			for _, wrong := range [][]byte{capture(250, 100), capture(200, 80)} {
				_, err = finish(t.Context(), wrong, p, Options{Format: "png"})
				assert.ErrorIs(t, err, errMoved)
			}
		})
	}
}
