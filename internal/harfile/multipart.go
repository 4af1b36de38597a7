package harfile

import (
	"cmp"
	"mime"
	"regexp"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// withheldPart stands in for the content of a binary part.
const withheldPart = "[Withheld by seawall: binary]"

// withoutBinaryParts returns a multipart body with withheldPart for the content of each binary part, and those contents.
// Any other body comes back as it is.
func withoutBinaryParts(body, mimeType string) (text string, taken []string) {
	if !strings.HasPrefix(body, "--") && !strings.HasPrefix(strings.ToLower(mimeType), "multipart/") || !redact.IsBinary(body) {
		return body, nil
	}
	_, parameters, _ := mime.ParseMediaType(mimeType)
	firstLine, _, _ := strings.Cut(body, "\n") // some exporters leave the boundary out
	delimiter := "\n--" + cmp.Or(parameters["boundary"], strings.TrimSuffix(strings.TrimPrefix(firstLine, "--"), "\r"))
	parts := strings.Split(body, delimiter)
	for i, part := range parts {
		headerEnd := blankLine.FindStringIndex(part)
		if headerEnd == nil {
			continue
		}
		if content := strings.TrimSuffix(part[headerEnd[1]:], "\r"); redact.IsBinary(content) {
			parts[i], taken = part[:headerEnd[1]]+withheldPart+part[headerEnd[1]+len(content):], append(taken, content)
		}
	}
	if text = strings.Join(parts, delimiter); redact.IsBinary(text) {
		return body, nil
	}
	return text, taken
}

var blankLine = regexp.MustCompile(`\r?\n\r?\n`)

// withBinaryParts puts the contents back, unless a redaction has changed what stands in for them.
func withBinaryParts(text string, taken []string) (_ string, ok bool) {
	around := strings.Split(text, withheldPart)
	if len(around) != len(taken)+1 {
		return text, false
	}
	for i, content := range taken {
		around[i] += content
	}
	return strings.Join(around, ""), true
}
