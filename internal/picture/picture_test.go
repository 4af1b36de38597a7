package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/picture/qrtest"
)

const message = "https://shop.example/tickets/42"

func texts(codes []Code) (all []string) {
	for _, code := range codes {
		all = append(all, code.Text)
	}
	return all
}

func TestFileCodes(t *testing.T) {
	code := qrtest.New(t, message)
	for name, encode := range map[string]func(*bytes.Buffer) error{
		"a pixel for each module": func(w *bytes.Buffer) error { return png.Encode(w, code.Image(1, color.Black, color.White)) },
		"light on dark":           func(w *bytes.Buffer) error { return png.Encode(w, code.Image(5, color.White, color.Black)) },
		"dark on transparent":     func(w *bytes.Buffer) error { return png.Encode(w, code.Image(5, color.Black, color.Transparent)) },
		"light on transparent":    func(w *bytes.Buffer) error { return png.Encode(w, code.Image(5, color.White, color.Transparent)) },
		"large":                   func(w *bytes.Buffer) error { return png.Encode(w, code.Image(30, color.Black, color.White)) },
		"JPEG":                    func(w *bytes.Buffer) error { return jpeg.Encode(w, code.Image(3, color.Black, color.White), nil) },
		"GIF":                     func(w *bytes.Buffer) error { return gif.Encode(w, code.Image(2, color.Black, color.White), nil) },
	} {
		var file bytes.Buffer
		require.NoError(t, encode(&file))
		assert.Positive(t, Pixels(file.Bytes()), name)
		assert.Equal(t, []string{message}, texts(FileCodes(file.Bytes())), name)
	}
}

func TestCodesAreLocated(t *testing.T) {
	code := qrtest.New(t, message).Image(4, color.Black, color.White)
	sheet := image.NewRGBA(image.Rect(0, 0, 600, 300))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	place := code.Rect.Add(image.Pt(300, 100))
	draw.Draw(sheet, place, code, image.Point{}, draw.Src)
	found := Codes(Gray(sheet, sheet.Rect))
	require.Equal(t, []string{message}, texts(found))
	assert.True(t, place.In(found[0].Bounds) && found[0].Bounds.In(place.Inset(-16)), "%v", found[0].Bounds)

	draw.Draw(sheet, place.Inset(34), image.Black, image.Point{}, draw.Src)
	assert.Equal(t, []string{""}, texts(Codes(Gray(sheet, sheet.Rect))), "a damaged code is still reported")
}

func TestNoiseIsNoCode(t *testing.T) {
	noise, r := image.NewGray(image.Rect(0, 0, 100, 100)), rand.New(rand.NewPCG(1, 2))
	for i := range noise.Pix {
		noise.Pix[i] = uint8(r.IntN(256))
	}
	assert.Empty(t, Codes(Enlarge(noise, 4)))
}

func svgForms(code qrtest.Code) map[string]string {
	return map[string]string{
		"one path":   code.SVG(),
		"rectangles": `<svg><rect width="40" height="40" fill="#fff"/>` + code.Modules(`<rect x="%d" y="%d" width="1" height="1"/>`) + `</svg>`,
		"strokes":    `<svg><path stroke="#000" transform="scale(4)" d="` + code.Modules("M%d %d.5h1") + `"/></svg>`,
		"copies":     `<svg><defs><rect id="m" width="1" height="1"/></defs>` + code.Modules(`<use x="%d" y="%d" href="#m"/>`) + `</svg>`,
		"no stroke":  `<svg><path fill="black" stroke="transparent" d="` + code.Modules("M%d,%dl1,0 0,1 -1,0 0,-1z ") + `"/></svg>`,
		"dots":       `<svg>` + code.Modules(`<circle cx="%d" cy="%d" r=".6"/>`) + `</svg>`,
	}
}

func TestDrawnCodes(t *testing.T) {
	code := qrtest.New(t, message)
	for name, markup := range svgForms(code) {
		assert.Equal(t, []string{message}, texts(SVGCodes(markup)), name)
	}
	assert.Equal(t, []string{message}, texts(TableCodes(code.Table())))

	for _, art := range []string{code.Grid("██", "  ", "\n"), code.Grid("░", "█", "\n")} {
		var found []Code
		BlockArt("Scan this:\n"+art+"Waiting.", func(_, _ int, codes []Code) { found = codes })
		assert.Equal(t, []string{message}, texts(found))
	}

	assert.Empty(t, SVGCodes(`<svg>`+strings.Repeat(`<g transform="translate(3 3)"><rect width="2" height="90"/>`, 40)+`</svg>`), "a bar chart")
}

func FuzzDrawings(f *testing.F) {
	code := qrtest.New(f, "a")
	for _, markup := range svgForms(code) {
		f.Add(markup)
	}
	f.Add(code.Table())
	f.Add(code.Grid("█", "▄", "\n"))
	f.Add(`<svg><path transform="rotate(1e308) matrix(1" d="M1 1a1e308 1 0 1 1 2 2zl.5.5"/><use href="#"/></svg>`)
	f.Fuzz(func(t *testing.T, s string) {
		SVGCodes(s)
		TableCodes(s)
		BlockArt(s, func(start, end int, _ []Code) { require.True(t, start < end && end <= len(s)) })
	})
}
