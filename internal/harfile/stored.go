package harfile

import (
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"io"
	"mime"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"github.com/seawall/seawall/internal/redact"
)

// header returns a header of the request or response whose body is in hand.
func (w *walker) header(name string) string {
	side := "response"
	if w.sent {
		side = "request"
	}
	if list := w.member(w.member(0, side), "headers"); w.kind(list) == '[' {
		for _, h := range w.elements(list) {
			if strings.EqualFold(w.text(w.member(h, "name")), name) {
				return w.text(w.member(h, "value"))
			}
		}
	}
	return ""
}

// decompress undoes a body's Content-Encoding, which HAR says an exporter has done already, and some have not.
// The result is at most one byte more than can be inspected.
func decompress(body, contentEncoding string) (_ string, ok bool) {
	var in io.Reader = strings.NewReader(body)
	for _, coding := range slices.Backward(strings.Split(strings.ToLower(contentEncoding), ",")) {
		var err error
		switch strings.TrimSpace(coding) {
		case "gzip", "x-gzip":
			in, err = gzip.NewReader(in)
		case "deflate":
			in, err = zlib.NewReader(in)
		case "br":
			in = brotli.NewReader(in)
		case "zstd":
			var decoder *zstd.Decoder
			if decoder, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(redact.MaxBody)); err == nil {
				defer decoder.Close()
			}
			in = decoder
		default:
			return "", false
		}
		if err != nil {
			return "", false
		}
	}
	plain, err := io.ReadAll(io.LimitReader(in, redact.MaxBody+1))
	return asString(plain), err == nil
}

// declaredCharset returns the encoding that a media type names, or nil if it names none but UTF-8.
func declaredCharset(mimeType string) encoding.Encoding {
	_, parameters, _ := mime.ParseMediaType(mimeType) // one that is wrong names none
	if found, name := charset.Lookup(parameters["charset"]); name != "utf-8" {
		return found
	}
	return nil
}

var ownCharset = regexp.MustCompile(`(?i)(?:<meta[^>]+charset|<\?xml[^>]+encoding|@charset)[ =]+["']?([\w-]+)`)

// storedBody is a body as text, and the way back to the bytes that a HAR holds.
type storedBody struct {
	text     string
	unpacked bool              // it was compressed, and is written as it should have been
	charset  encoding.Encoding // nil for UTF-8
}

// readStored makes text of the bytes of a body in base64, by what the message declares.
func (w *walker) readStored(body, mimeType string) storedBody {
	stored := storedBody{text: body}
	if isMedia(mimeType) && !strings.Contains(mimeType, "svg") {
		return stored
	}
	if coding := w.header("Content-Encoding"); coding != "" && (redact.IsBinary(body) || strings.Contains(coding, "br")) {
		if plain, ok := decompress(body, coding); ok {
			stored.text, stored.unpacked = plain, true
		}
	}
	if !redact.IsBinary(stored.text) || len(stored.text) > redact.MaxBody {
		return stored
	}
	declared := cmp.Or(declaredCharset(mimeType), declaredCharset(w.header("Content-Type")))
	if own := ownCharset.FindStringSubmatch(stored.text[:min(len(stored.text), 1024)]); declared == nil && own != nil {
		declared = declaredCharset("text/plain; charset=" + own[1])
	}
	if declared != nil {
		// Only text that comes back byte for byte has been read in its true charset.
		text, _ := declared.NewDecoder().String(stored.text)
		if back, _ := declared.NewEncoder().String(text); back == stored.text && !redact.IsBinary(text) {
			stored.text, stored.charset = text, declared
		}
	}
	return stored
}

// encode returns redacted text as the HAR is to hold it.
func (b storedBody) encode(clean string) string {
	if b.charset != nil {
		clean, _ = b.charset.NewEncoder().String(clean) // the text came from it, and a marker is ASCII
	}
	return base64.StdEncoding.EncodeToString([]byte(clean))
}
