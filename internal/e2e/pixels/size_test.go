package pixels_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/chrome/shot"
	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func TestABusyScreenshotFitsWhatClientsAccept(t *testing.T) {
	t.Parallel()
	a := agenttest.Shared(t)
	a.Open(agenttest.NewSite(t).Page("/", `<body style="margin: 0"><input type="password" value="walnut bicycle" style="position: absolute; width: 640px; height: 200px">
		<canvas id="noise" width="1280" height="720"></canvas><script>
		const pixels = new ImageData(1280, 720);
		pixels.data.forEach((_, i) => pixels.data[i] = i % 4 == 3 ? 255 : 100 + 60 * Math.random());
		noise.getContext('2d').putImageData(pixels, 0, 0)</script>`))
	for arguments, format := range map[string]string{`{}`: "jpeg", `{"format":"png"}`: "png", `{"format":"jpeg","quality":100}`: "jpeg"} {
		result := a.Call("browser_screenshot_full", "%s", arguments)
		assert.Less(t, base64.StdEncoding.EncodedLen(len(result.Image))+len(result.Raw), 1<<20)
		assert.Contains(t, result.Get("note").Str, "clients accept")
		picture, found, err := image.Decode(bytes.NewReader(result.Image))
		require.NoError(t, err)
		assert.Equal(t, []string{format, "image/" + format}, []string{found, result.Get("mime_type").Str})
		size := picture.Bounds().Size()
		assert.EqualValues(t, size.X, result.Get("width").Int())
		_, green, _, _ := picture.At(size.X/4, size.Y/8).RGBA()
		assert.InDelta(t, shot.MaskColor.G, green>>8, 4, "the mask is still there")
	}
}
