package fastpng

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// screen is white, with noisy patches in place of text.
func screen(width, height int) *image.RGBA {
	random := rand.New(rand.NewPCG(1, 2))
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	for y := range height {
		for x := 0; x <= width/4 && y%40 < 12; x++ {
			picture.Set(x, y, color.RGBA{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), 255})
		}
	}
	return picture
}

func TestTheStandardDecoderReadsTheSamePixels(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {1, 50}, {3, 1}, {333, 97}} {
		picture := screen(size[0], size[1])
		decoded, err := png.Decode(bytes.NewReader(Encode(picture)))
		require.NoError(t, err)
		require.Equal(t, picture, decoded)
	}
}

func BenchmarkEncode(b *testing.B) {
	picture := screen(1280, 720)
	b.Run("fastpng", func(b *testing.B) {
		for b.Loop() {
			Encode(picture)
		}
	})
	b.Run("standard", func(b *testing.B) {
		for b.Loop() {
			_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(io.Discard, picture)
		}
	})
}
