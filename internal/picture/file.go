package picture

import (
	"bytes"
	"image"
	_ "image/gif" // the formats that pages embed
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/webp"
)

// Pixels returns the number of pixels that an image file decodes to, or 0 if it
// is no image or is too small to hold a code. It reads only the header.
func Pixels(file []byte) int {
	config, _, err := image.DecodeConfig(bytes.NewReader(file))
	if err != nil || min(config.Width, config.Height) < MinModules {
		return 0
	}
	const huge = 1 << 15
	return min(config.Width, huge) * min(config.Height, huge)
}

// FileCodes returns the QR codes in a PNG, JPEG, GIF, WebP or BMP file. Check [Pixels] first.
func FileCodes(file []byte) []Code {
	decoded, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil
	}
	return Codes(Gray(decoded, decoded.Bounds()))
}
