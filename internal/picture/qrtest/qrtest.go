// Package qrtest draws QR codes for tests, in the forms that pages and terminals use.
package qrtest

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/makiuchi-d/gozxing/qrcode/decoder"
	"github.com/makiuchi-d/gozxing/qrcode/encoder"
	"github.com/stretchr/testify/require"
)

// Code holds the rows of a QR code's modules. A dark module is true.
type Code [][]bool

// New encodes a text.
func New(tb testing.TB, text string) Code {
	tb.Helper()
	encoded, err := encoder.Encoder_encode(text, decoder.ErrorCorrectionLevel_M, nil)
	require.NoError(tb, err)
	var code Code
	for _, modules := range encoded.GetMatrix().GetArray() {
		row := make([]bool, len(modules))
		for x, module := range modules {
			row[x] = module == 1
		}
		code = append(code, row)
	}
	return code
}

// Image draws the code with no border, at scale pixels for a module.
func (c Code) Image(scale int, dark, light color.Color) *image.Paletted {
	out := image.NewPaletted(image.Rect(0, 0, len(c)*scale, len(c)*scale), color.Palette{light, dark})
	for i := range out.Pix {
		if c[i/out.Stride/scale][i%out.Stride/scale] {
			out.Pix[i] = 1
		}
	}
	return out
}

// PNG returns the code as a file, in a colour on white.
func (c Code) PNG(dark color.Color) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, c.Image(4, dark, color.White)) // a buffer takes every write
	return file.Bytes()
}

// DataURL returns PNG as a data: URL.
func (c Code) DataURL(dark color.Color) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(c.PNG(dark))
}

// Modules formats the x and y of each dark module.
func (c Code) Modules(format string) string {
	var out strings.Builder
	for y, row := range c {
		for x, dark := range row {
			if dark {
				fmt.Fprintf(&out, format, x, y)
			}
		}
	}
	return out.String()
}

// SVG returns the code as one path.
func (c Code) SVG() string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="200" viewBox="0 0 %d %[1]d"><path d="%s"/></svg>`, len(c), c.Modules("M%d %dh1v1h-1z"))
}

// Grid writes a text for each module, and one after each row.
func (c Code) Grid(dark, light, endOfRow string) string {
	var out strings.Builder
	for _, row := range c {
		for _, isDark := range row {
			if isDark {
				out.WriteString(dark)
			} else {
				out.WriteString(light)
			}
		}
		out.WriteString(endOfRow)
	}
	return out.String()
}

// Table returns the code as an HTML table of empty cells.
func (c Code) Table() string {
	return "<table><tr>" + strings.TrimSuffix(c.Grid(`<td class="on"></td>`, "<td></td>", "</tr><tr>"), "<tr>") + "</table>"
}
