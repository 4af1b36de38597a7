package fastpng

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzDecode checks that whatever image/png reads is read the same.
func FuzzDecode(f *testing.F) {
	random, picture := rand.New(rand.NewPCG(1, 2)), image.NewRGBA(image.Rect(0, 0, 9, 12))
	for i := range picture.Pix {
		if picture.Pix[i] = 0xff; i%4 != 3 && i/picture.Stride%4 == 0 {
			picture.Pix[i] = byte(random.Uint32())
		}
	}
	require.Equal(f, picture, decodeSimple(Encode(picture)))
	f.Add(Encode(picture))
	for _, level := range []png.CompressionLevel{png.NoCompression, png.BestCompression} {
		var file bytes.Buffer
		require.NoError(f, (&png.Encoder{CompressionLevel: level}).Encode(&file, picture))
		f.Add(file.Bytes())
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if config, err := png.DecodeConfig(bytes.NewReader(file)); err == nil && max(config.Width, config.Height) > 500 {
			return
		}
		got, err := Decode(file)
		if decoded, refused := png.Decode(bytes.NewReader(file)); refused == nil {
			want := image.NewRGBA(decoded.Bounds())
			draw.Draw(want, want.Rect, decoded, image.Point{}, draw.Src)
			require.NoError(t, err)
			require.Equal(t, want, got)
		}
	})
}
