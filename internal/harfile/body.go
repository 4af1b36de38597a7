package harfile

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// Why a body is withheld or not inspected. The firewall has more reasons.
const (
	reasonBinary     = "binary" // as the firewall words it
	reasonDropped    = "bodies were dropped on request"
	reasonReviewer   = "dropped by the reviewer"
	reasonBinaryPart = "a binary part"
	reasonBadBase64  = "not valid base64"
	reasonKept       = "binary, kept on request"
	reasonQRCode     = "a QR code that may hold a secret"
	reasonSideFile   = "in a side file"
)

func (w *walker) postData(v int) {
	fromURL := w.secretParams
	w.secretParams = nil
	w.askAbout(w.member(v, "params"), func(form string) string {
		clean, _ := w.inspect.RequestBody("application/x-www-form-urlencoded", form)
		return clean
	})
	w.body(v, "text", true)
	w.secretParams = fromURL
}

// messages inspects WebSocket frames or server-sent events.
func (w *walker) messages(v int) {
	if w.kind(v) != '[' {
		w.body(v, "data", false)
		return
	}
	w.eachElement(v, func(message int) {
		w.body(message, "data", w.text(w.member(message, "type")) == "send")
	})
}

// isBase64 reports whether the object says that its body is in base64.
func (w *walker) isBase64(object int) bool {
	for key, v := range w.members(object) {
		switch key {
		case "encoding", "_encoding":
			if strings.EqualFold(w.text(v), "base64") {
				return true
			}
		case "opcode":
			if w.text(v) == "2" {
				return true
			}
		}
	}
	return false
}

// body inspects an object that holds a body under textKey, or a bare body.
func (w *walker) body(object int, textKey string, sent bool) {
	wasSent := w.sent
	w.sent = sent
	defer func() { w.sent = wasSent }()
	if w.kind(object) != '{' {
		w.bodyText(object, "", false)
		return
	}
	mimeType, encoded := w.text(w.member(object, "mimeType")), w.isBase64(object)
	comment, withheld := w.member(object, "comment"), ""
	w.eachMember(object, func(key string, v int) {
		switch {
		case key == textKey:
			if reason := w.bodyText(v, mimeType, encoded); reason != "" {
				withheld = reason
			}
		case key == "params" && w.whyDropped(mimeType) != "" && w.next(v) > v+1:
			withheld = w.withhold(v, w.whyDropped(mimeType), mimeType)
		case key == "_file" && w.text(v) != "":
			w.tally.uninspected(w, reasonSideFile, w.text(v))
			w.field("", key, v)
		case v != comment:
			w.field("", key, v)
		}
	})
	w.comment(object, comment, withheld)
}

// comment inspects the object's comment, and adds why its body was withheld.
func (w *walker) comment(object, comment int, withheld string) {
	note := ""
	if withheld != "" {
		note = "Withheld by seawall: " + withheld + "."
	}
	if comment == absent {
		if note != "" {
			w.edits = append(w.edits, edit{at: object, json: quote(note), comment: true})
		}
		return
	}
	w.path = append(w.path, step{key: comment - 1})
	if note == "" {
		w.value("", "comment", comment)
	} else {
		w.edits = append(w.edits, edit{at: comment, json: quote(strings.TrimSpace(w.inspect.Text(w.text(comment)) + " " + note))})
	}
	w.path = w.path[:len(w.path)-1]
}

// upload inspects the content of a file in postData.params.
func (w *walker) upload(param, v int, name string, rule pairRule) {
	mimeType := w.text(w.member(param, "contentType"))
	w.replace(v, func(s string) string {
		clean, reason := w.inspectBody(mimeType, s)
		switch {
		case reason == "":
			return rule(name, clean)
		case w.keep(reason, mimeType):
			return s
		}
		w.tally.withheld(w, reason, mimeType)
		return ""
	})
}

// bodyText inspects the body at v. It returns the reason if it withholds it.
func (w *walker) bodyText(v int, mimeType string, encoded bool) string {
	if why := w.whyDropped(mimeType); why != "" && (w.next(v) > v+1 || w.kind(v) == '"' && len(w.raw(v)) > len(`""`)) {
		return w.withhold(v, why, mimeType)
	}
	if w.kind(v) != '"' { // such as a JSON body that the exporter has put in as JSON
		w.value("", "text", v)
		return ""
	}
	if len(w.raw(v)) == len(`""`) {
		return ""
	}

	// Old exporters write images in base64 without saying so, and some say so
	// of plain text.
	body, decoded := "", false
	if encoded || isMedia(mimeType) {
		body, decoded = w.decodeBase64(v)
	}
	if !decoded {
		if body = w.text(v); encoded && startsAsBase64(body) {
			return w.withhold(v, reasonBadBase64, mimeType)
		}
	}

	stored := storedBody{text: body}
	if decoded {
		stored = w.readStored(body, mimeType)
	}
	text, binaryParts := withoutBinaryParts(stored.text, mimeType)
	clean, reason := w.inspectBody(mimeType, text)
	if reason != "" {
		if w.keep(reason, mimeType) {
			return ""
		}
		return w.withhold(v, reason, mimeType)
	}
	w.observe(v, text, clean, cmp.Or(mediaType(mimeType), unknownType))
	if len(binaryParts) > 0 {
		clean, reason = w.settleBinaryParts(clean, binaryParts, mimeType)
	}
	if clean != stored.text || stored.unpacked {
		if decoded {
			clean = stored.encode(clean)
		}
		w.edits = append(w.edits, edit{at: v, json: quote(clean)})
	}
	return reason
}

// settleBinaryParts keeps or withholds the binary parts of a body whose text parts are clean.
func (w *walker) settleBinaryParts(clean string, parts []string, mimeType string) (_, reason string) {
	holdsCode := func(part string) bool { return w.engine.ImageHoldsCode([]byte(part)) }
	if whole, ok := withBinaryParts(clean, parts); ok && w.keepBinary && !slices.ContainsFunc(parts, holdsCode) {
		w.tally.uninspected(w, reasonKept, mimeType)
		return whole, ""
	}
	w.tally.withheld(w, reasonBinaryPart, mimeType)
	return clean, reasonBinaryPart
}

// unknownType is the kind of a body that has no media type.
const unknownType = "unknown"

// mediaType returns a content type without its parameters.
func mediaType(mimeType string) string {
	essence, _, _ := strings.Cut(mimeType, ";")
	return strings.ToLower(strings.TrimSpace(essence))
}

// whyDropped returns why a body of that type goes whatever it holds, or "".
func (w *walker) whyDropped(mimeType string) string {
	switch {
	case w.dropBodies:
		return reasonDropped
	case w.rules.dropsBody(mimeType):
		return reasonReviewer
	}
	return ""
}

func (w *walker) inspectBody(mimeType, body string) (clean, withheld string) {
	if w.sent {
		clean, withheld = w.inspect.RequestBody(mimeType, body)
	} else {
		clean, withheld = w.inspect.Body(mimeType, body)
	}
	if withheld == reasonBinary && w.keepBinary && w.engine.ImageHoldsCode([]byte(body)) {
		return "", reasonQRCode
	}
	if len(body) > redact.MaxBody && withheld != "" { // a long video is binary before it is too large
		w.quiet = true
		if _, reason := w.inspect.Body(mimeType, body[:4096]); reason == reasonBinary {
			withheld = reason
		}
		w.quiet = false
	}
	return clean, withheld
}

// keep reports whether a body that the firewall refused stays all the same.
func (w *walker) keep(reason, mimeType string) bool {
	if !w.keepBinary || reason != reasonBinary {
		return false
	}
	w.tally.uninspected(w, reasonKept, mimeType)
	return true
}

// withhold empties the value at v, and returns reason.
func (w *walker) withhold(v int, reason, mimeType string) string {
	empty := `""`
	if w.kind(v) == '[' {
		empty = `[]`
	}
	w.edits = append(w.edits, edit{at: v, json: []byte(empty)})
	w.tally.withheld(w, reason, mimeType)
	return reason
}

func isMedia(mimeType string) bool {
	kind, _, _ := strings.Cut(mimeType, "/")
	return kind == "image" || kind == "font" || kind == "audio" || kind == "video"
}

// decodeBase64 reads the string at v in either alphabet, padded or not.
func (w *walker) decodeBase64(v int) (string, bool) {
	src := w.raw(v)
	src = src[1 : len(src)-1]
	if bytes.IndexByte(src, '\\') >= 0 {
		src = unquote(w.raw(v))
	}
	src = bytes.TrimRight(src, "=\r\n ")
	alphabet := base64.RawStdEncoding
	if bytes.IndexByte(src, '-') >= 0 || bytes.IndexByte(src, '_') >= 0 {
		alphabet = base64.RawURLEncoding
	}
	body, err := alphabet.AppendDecode(nil, src)
	return asString(body), err == nil
}

// startsAsBase64 tells damaged base64, which may hide a secret, from text that
// was never encoded.
func startsAsBase64(s string) bool {
	const alphabets = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_"
	s = strings.TrimSpace(s)
	return len(s) >= 12 && strings.Trim(s[:12], alphabets) == ""
}
