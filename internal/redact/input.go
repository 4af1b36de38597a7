package redact

import (
	"strings"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact/names"
)

// MaxBody is the size in bytes of the largest body that is inspected.
const MaxBody = 32 << 20

type inputKind uint8

const (
	textInput inputKind = iota
	urlInput
	headerInput
	cookieInput
	pairInput
	bodyInput
)

// input is a text and what its caller knows about it.
type input struct {
	kind    inputKind
	text    string
	name    string // of the header, cookie or pair; a body's content type
	title   string // of a file, which is context for its values
	request bool
	message bool // a text that is judged by context too
}

// read applies the rules that follow from the kind of input, and then those
// for any text.
func (sc *scanner) read(in input) {
	sc.request, sc.budget = in.request, budgetFactor*len(in.text)+minBudget
	sc.data = in.kind != textInput && (in.kind != bodyInput || !isSource(in.name, in.text))
	sc.config = sc.data && in.kind == bodyInput
	l := layer{scanner: sc, s: in.text}
	switch in.kind {
	case urlInput:
		l.url()
	case headerInput:
		l.header(in.name)
	case cookieInput:
		l.cookie(in.name, 0, len(l.s))
	case pairInput:
		l.decodedPair(in.name)
	case bodyInput:
		if isForm(in.name, l.s) {
			l.params(0, len(strings.TrimRight(l.s, "\r\n")), query{text: l.s})
		}
	case textInput:
	}
	l.taken = 0
	l.scan()
}

// decodedPair reads a value that stands alone under a name.
func (l *layer) decodedPair(name string) {
	class := l.names.Of(name)
	if class == names.Contextual {
		class = resolveAlone(name, l.s)
	}
	if class != names.Harmless {
		l.value(place{class: class, name: name, setting: literal}, 0, len(l.s))
		if c := at(l.s, 0); c == '{' || c == '[' {
			l.container(place{class: class, name: name, setting: datum}, 0)
		}
	}
	if isURL(l.s) {
		l.url()
	}
}

// isSource reports whether a body is a page, a script or a style sheet, where
// a sensitive name is more often code than data.
func isSource(contentType, body string) bool {
	start := strings.TrimLeft(upTo(body, 256), spaceChars+"\ufeff")
	if strings.HasPrefix(start, `{"`) || strings.HasPrefix(start, `[{"`) || strings.HasPrefix(start, "<?xml") {
		return false
	}
	return hasPrefixFold(start, "<!doctype") || hasPrefixFold(start, "<html") ||
		containsAny(strings.ToLower(contentType), "script", "html", "css")
}

var formNameChars = only(alnumChars + "_-.[]%+$:*")

// isForm reports whether a body is URL-encoded fields, by its look or else by
// its content type.
func isForm(contentType, body string) bool {
	name := formNameChars.end(body, 0)
	if name == 0 || at(body, name) != '=' && at(body, name) != '&' {
		return false
	}
	body = strings.TrimRight(body, "\r\n")
	return hasPrefixFold(contentType, "application/x-www-form-urlencoded") && !strings.Contains(body, "\n") ||
		urlChars.all(body) && !strings.Contains(body, ";")
}

// isBinary reports whether a body is anything but UTF-8 text. Its last
// character may be cut off.
func isBinary(body string) bool {
	for n := 1; n < utf8.UTFMax && n <= len(body); n++ {
		if tail := body[len(body)-n:]; utf8.RuneStart(tail[0]) && !utf8.FullRuneInString(tail) {
			body = body[:len(body)-n]
			break
		}
	}
	controls, head := 0, upTo(body, 512)
	for i := range len(head) {
		if c := head[i]; c < '\t' || c > '\r' && c < 0x1b {
			controls++
		}
	}
	return controls*50 > len(head) || strings.IndexByte(body, 0) >= 0 || !utf8.ValidString(body)
}
