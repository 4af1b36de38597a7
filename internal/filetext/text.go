package filetext

import (
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errEncoding = unreadable("The file's text is in a legacy encoding such as Windows-1252, and not in UTF-8 or UTF-16. Export it as UTF-8, or as XLSX.")

// decoded returns a file's text as UTF-8. Reading it fails with encoding.ErrInvalidUTF8 if it is in no Unicode encoding.
func decoded(file File) io.Reader {
	return transform.NewReader(io.NewSectionReader(file, 0, file.Size()), unicode.BOMOverride(encoding.UTF8Validator))
}

var keyFileStart = regexp.MustCompile(`^\s*(-----BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File|---- BEGIN SSH2 ENCRYPTED PRIVATE KEY|-----BEGIN OpenVPN Static key)`)

func (r *reader) readText(file File, mediaType string) error {
	if file.Size() > maxText {
		return tooLarge("A text file that is not CSV or TSV is read in one piece, and this one is over", maxText)
	}
	var text strings.Builder
	if _, err := io.Copy(&text, decoded(file)); err != nil {
		return errEncoding
	}
	format := Plain
	switch {
	case keyFileStart.MatchString(text.String()):
		format = KeyFile
	case mediaType == typeHTML:
		format = HTML
	}
	return r.emit(format, strings.ReplaceAll(text.String(), "\r\n", "\n"))
}
