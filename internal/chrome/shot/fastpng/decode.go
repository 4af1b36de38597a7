package fastpng

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	"image/png"
	"io"

	"github.com/klauspost/compress/flate"
)

// maxSide is far above any screenshot's width or height.
const maxSide = 1 << 13

// Decode reads a PNG. The kind that Chromium writes when it is asked for speed has a
// shortcut, since most rows of a screenshot repeat the one above. image/png reads any other.
func Decode(file []byte) (*image.RGBA, error) {
	if picture := decodeSimple(file); picture != nil {
		return picture, nil
	}
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture, nil
}

// decodeSimple returns nil unless the file is 8-bit RGB, not interlaced, and uses only the three simplest filters.
func decodeSimple(file []byte) *image.RGBA {
	header, data := chunks(file)
	const zlibHeader = 2
	if len(header) != 13 || !bytes.Equal(header[8:], []byte{bitsPerSample, trueColour, 0, 0, 0}) || len(data) < zlibHeader {
		return nil
	}
	width, height := binary.BigEndian.Uint32(header), binary.BigEndian.Uint32(header[4:])
	if max(width, height) > maxSide {
		return nil
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(width), int(height)))
	rows := flate.NewReader(bytes.NewReader(data[zlibHeader:]))
	row, repeat, above := make([]byte, 1+3*width), make([]byte, 1+3*width), bytes.Repeat([]byte{0, 0, 0, 0xff}, int(width))
	repeat[0] = filterUp
	for y := range int(height) {
		if _, err := io.ReadFull(rows, row); err != nil || row[0] > filterUp {
			return nil
		}
		out := picture.Pix[y*picture.Stride:][:picture.Stride]
		if bytes.Equal(row, repeat) {
			copy(out, above)
		} else {
			unfilter(out, above, row[0], row[1:])
		}
		above = out
	}
	return picture
}

func unfilter(out, above []byte, filter byte, in []byte) {
	var r, g, b byte
	for ; len(in) >= 3 && len(out) >= 4 && len(above) >= 4; in, out, above = in[3:], out[4:], above[4:] {
		switch filter {
		case filterSub:
			r, g, b = r+in[0], g+in[1], b+in[2]
		case filterUp:
			r, g, b = above[0]+in[0], above[1]+in[1], above[2]+in[2]
		default:
			r, g, b = in[0], in[1], in[2]
		}
		out[0], out[1], out[2], out[3] = r, g, b, 0xff
	}
}

// chunks returns a PNG's header and its compressed rows. A file with transparency has neither.
func chunks(file []byte) (header, data []byte) {
	const overhead = 12 // a chunk's length, type and checksum
	rest, ok := bytes.CutPrefix(file, []byte(signature))
	for ok && len(rest) >= overhead {
		length := uint64(binary.BigEndian.Uint32(rest))
		if length > uint64(len(rest)-overhead) {
			return nil, nil
		}
		switch content := rest[8:][:length]; string(rest[4:8]) {
		case "IHDR":
			header = content
		case "IDAT":
			data = append(data, content...)
		case "tRNS":
			return nil, nil
		case "IEND":
			return header, data
		}
		rest = rest[overhead+length:]
	}
	return nil, nil
}
