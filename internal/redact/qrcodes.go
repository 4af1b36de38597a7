package redact

import (
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/picture"
	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// A QR code is a secret in another encoding. This file finds those that travel
// as text: an image in base64, an SVG, a table of empty cells, block characters.

const (
	ruleQRCode      = "qr-code"
	ruleUnreadImage = "image-past-limit"

	// The pixels that are decoded for one input, which a small file can hold many of.
	// An image past these limits is redacted unread.
	maxImagePixels = 25 << 20
	pixelsPerByte  = 64

	maxCachedPictures = 512
)

// RedactsCode reports whether a QR code must be masked: its text holds what the
// pass would replace, or is "" because it could not be decoded.
func (p Pass) RedactsCode(text string) bool {
	isWiFiPassword := hasPrefixFold(text, "WIFI:") && containsAny(text, ";P:", ":P:") && !strings.Contains(text, "P:;")
	return text == "" || hasPrefixFold(text, "otpauth") || isWiFiPassword || len(p.Spans(text)) > 0
}

// withholdsCodes reports whether a drawing must not leave as text. No page is at hand to
// say what a code is for, so one that holds any generated value is taken for a secret.
func (e *Engine) withholdsCodes(codes []picture.Code) (withhold, mask bool) {
	for _, code := range codes {
		mask = mask || e.Pass(Options{}).RedactsCode(code.Text)
		shapes.FindGenerated(code.Text, func(shapes.Value) { withhold = true })
	}
	return withhold || mask, mask
}

// DrawsCode judges the QR codes that an <svg> or a <table> draws: whether its
// markup must be withheld, and whether a screenshot must mask it on any page.
func (e *Engine) DrawsCode(markup string) (withhold, mask bool) {
	find := picture.SVGCodes
	if strings.HasPrefix(markup, "<table") {
		find = picture.TableCodes
	}
	return e.withholdsCodes(e.pictures.codes(markup, find))
}

// ImageHoldsCode reports whether an image file has a QR code that must be withheld.
func (e *Engine) ImageHoldsCode(file []byte) bool {
	if pixels := picture.Pixels(file); pixels == 0 || pixels > maxImagePixels {
		return false
	}
	withhold, _ := e.withholdsCodes(picture.FileCodes(file))
	return withhold
}

// pictureCache remembers the codes of pictures, since a page is read again after every action.
type pictureCache struct {
	mu       sync.Mutex
	byDigest map[[sha256.Size]byte][]picture.Code
}

func (c *pictureCache) codes(source string, find func(string) []picture.Code) []picture.Code {
	key := sha256.Sum256([]byte(source))
	c.mu.Lock()
	codes, known := c.byDigest[key]
	c.mu.Unlock()
	if known {
		return codes
	}
	codes = find(source)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byDigest == nil || len(c.byDigest) >= maxCachedPictures {
		c.byDigest = map[[sha256.Size]byte][]picture.Code{}
	}
	c.byDigest[key] = codes
	return codes
}

// pictureScan is a layer's state in the search for pictures.
type pictureScan struct {
	imageEnd, drawingEnd int
	pixels               int  // decoded so far
	unclosedSVG          bool // an <svg> had no end, so nesting is no longer followed
}

func (l *layer) addPicture(rule string, start, end int) {
	l.add(hit{Span: Span{start, end, Finding{Kind: KindShape, Rule: rule}}, partial: true})
}

var (
	base64Digits = only(alnumChars + "+/")
	base64Lines  = only(alnumChars + "+/=\r\n")
)

// embeddedImage looks for the start of an image file in base64, at or shortly before s[i].
func (l *layer) embeddedImage(i int) {
	const reach = 96
	if l.learning && !l.mayBePlain || i < l.pictures.imageEnd {
		return
	}
	start := base64Digits.start(l.s, i, reach)
	if !startsImage(l.s[start:]) {
		return
	}
	if l.mayBePlain = false; l.learning { // only a Pass looks at pictures
		return
	}
	encoded := l.s[start:base64Lines.end(l.s, i)]
	if padding := strings.IndexByte(encoded, '='); padding >= 0 {
		encoded = encoded[:len(encoded)-len(strings.TrimLeft(encoded[padding:], "="))]
	}
	encoded = strings.TrimRight(encoded, "\r\n")
	l.pictures.imageEnd = start + len(encoded)
	file, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=")) // text may follow the last line
	pixels := picture.Pixels(file)
	if pixels == 0 {
		return
	}
	if l.pictures.pixels += pixels; pixels > maxImagePixels || l.pictures.pixels > maxImagePixels+pixelsPerByte*len(l.s) {
		l.addPicture(ruleUnreadImage, start, start+len(encoded))
		return
	}
	codes := l.engine.pictures.codes(encoded, func(string) []picture.Code { return picture.FileCodes(file) })
	if withhold, _ := l.engine.withholdsCodes(codes); withhold {
		l.addPicture(ruleQRCode, start, start+len(encoded))
	}
}

// startsImage reports whether base64 starts with the signature of a PNG, JPEG, GIF, WebP or BMP file.
func startsImage(s string) bool {
	for _, signature := range [...]string{"iVBORw0KGg", "/9j/", "R0lGOD", "UklGR", "Qk"} {
		if at(s, 0) == signature[0] && strings.HasPrefix(s, signature) {
			return true
		}
	}
	return false
}

// drawing looks for a QR code in the <svg> or <table> that starts at s[i].
func (l *layer) drawing(i int) {
	if c := at(l.s, i+1); c != 's' && c != 't' || l.learning && !l.mayBePlain || i < l.pictures.drawingEnd {
		return
	}
	var end int
	switch rest := l.s[i:]; {
	case strings.HasPrefix(rest, "<svg") && (at(rest, 4) != ':' || strings.HasPrefix(rest, "<svg:svg")):
		end = l.svgEnd(i)
	case strings.HasPrefix(rest, "<table"):
		end = emptyTableEnd(l.s, i)
	default:
		return
	}
	l.pictures.drawingEnd = end
	if markup := l.s[i:end]; len(markup) >= picture.MinSVG {
		if l.mayBePlain = false; l.learning {
			return
		}
		if withhold, _ := l.engine.DrawsCode(markup); withhold {
			l.addPicture(ruleQRCode, i+strings.IndexByte(markup, '>')+1, end)
		}
	}
}

// svgEnd returns where the end tag of the <svg> at s[i] starts, or len(s).
func (l *layer) svgEnd(i int) int {
	for from, depth := i, 0; ; {
		n := strings.Index(l.s[from:], "</svg>")
		if n < 0 {
			if depth == 0 {
				return len(l.s)
			}
			l.pictures.unclosedSVG = true
			return l.svgEnd(i)
		}
		if depth += strings.Count(l.s[from:from+n], "<svg ") - 1; depth <= 0 || l.pictures.unclosedSVG {
			return from + n
		}
		from += n + len("</svg>")
	}
}

// emptyTableEnd returns where the table at s[i] ends, or where its first text stands.
func emptyTableEnd(s string, i int) int {
	for at(s, i) == '<' && !strings.HasPrefix(s[i:], "</table") {
		n := strings.IndexByte(s[i:], '>')
		if n < 0 {
			return len(s)
		}
		i = spaces.end(s, i+n+1)
	}
	return i
}

// blockArt looks for QR codes that are drawn with block characters.
func (l *layer) blockArt() {
	if l.learning || len(l.s) < picture.MinModules*picture.MinModules/2 {
		return
	}
	picture.BlockArt(l.s, func(start, end int, codes []picture.Code) {
		if withhold, _ := l.engine.withholdsCodes(codes); withhold {
			l.addPicture(ruleQRCode, start, end)
		}
	})
}

var wifiPassword = regexp.MustCompile(`^:(?:[A-Z]:(?:\\.|[^;\n])*;)*?P:((?:\\.|[^;\n])+);`)

// wifiCode reads the text of a QR code that joins a wireless network, from the colon of "WIFI:" at s[i].
func (l *layer) wifiCode(i int) {
	if match := wifiPassword.FindStringSubmatchIndex(upTo(l.s[i:], 256)); match != nil {
		l.value(place{class: names.Password, name: "P", setting: literal}, i+match[2], i+match[3])
	}
}
