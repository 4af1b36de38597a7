// Package filetext turns a file into text: plain text, tables, Office documents,
// PDFs and the members of ZIP archives. The text is raw, and the caller redacts it.
package filetext

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/seawall/seawall/internal/fault"
)

// The limits. A file past one is refused.
const (
	maxExpanded = 256 << 20 // what a file may unpack to, and all of its text
	maxTable    = 128 << 20 // a CSV file, or the XML of an Office file: more would not be read within a call
	maxText     = 32 << 20  // a file that is read in one piece
	maxDocument = 64 << 20  // a PDF or an Office file
	maxMembers  = 10_000
	maxNesting  = 3 // archives within archives
	maxPages    = 1000
)

// File is a file, or a member of an archive.
type File struct {
	Name string
	*io.SectionReader
}

// Format says how a part's text is to be understood.
type Format int

// The formats.
const (
	Plain   Format = iota
	HTML           // to be redacted as markup, and then shown as Markdown
	KeyFile        // a secret as a whole
	Unshown        // pages that were not asked for, which are only learned from
)

// Part is a piece of a file that can be redacted by itself. Only a long table has more than one.
type Part struct {
	Format Format
	Text   string
}

// Options says what to read of a file.
type Options struct {
	// Member is the path of a member in an archive, which may go on into a nested archive.
	Member string
	// Shown gives a member's name as the caller knows it.
	Shown func(name string) string
	// Pages selects pages of a PDF, as in "1-3,7".
	Pages string
	// Field gives the value to show for a field of a PDF's form.
	Field func(Field) string
	// ReadScan, if set, reads a PDF's page that has no text.
	ReadScan ScanReader
	// TempDir is a private folder for what does not fit in memory.
	TempDir string
}

// reader is the state of one call of Read.
type reader struct {
	Options
	ctx   context.Context
	yield func(Part) error
	total int
	depth int
}

// Read passes the parts of a file to yield, in order, and returns the media type of what it read.
func Read(ctx context.Context, file File, options Options, yield func(Part) error) (mediaType string, err error) {
	r := reader{Options: options, ctx: ctx, yield: yield}
	return r.read(file, options.Member)
}

func (r *reader) emit(format Format, text string) error {
	if r.total += len(text); r.total > maxExpanded {
		return tooLarge("The file holds more text than", maxExpanded)
	}
	if err := r.ctx.Err(); err != nil {
		return err
	}
	return r.yield(Part{format, text})
}

func tooLarge(what string, limit int) error {
	return fault.New(fault.Limit, "%s the limit of %d MiB. Export a smaller part of it.", what, limit>>20)
}

func unreadable(format string, args ...any) error {
	return fault.New(fault.NotActionable, format, args...)
}

func damaged(kind string) error {
	return unreadable("The file is damaged: it is not a whole %s. Download it again.", kind)
}

// The media types that decide how a file is read.
const (
	typePDF    = "application/pdf"
	typeZIP    = "application/zip"
	typeXLSX   = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	typeDOCX   = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	typeOLE    = "application/x-ole-storage"
	typeCSV    = "text/csv"
	typeTSV    = "text/tab-separated-values"
	typeHTML   = "text/html"
	typeText   = "text/plain"
	typeKey    = "application/x-key-store"
	typeBinary = "application/octet-stream"
)

var textTypes = map[string]string{
	".csv": typeCSV, ".tsv": typeTSV, ".tab": typeTSV, ".html": typeHTML, ".htm": typeHTML, ".json": "application/json",
	".yaml": "application/yaml", ".yml": "application/yaml", ".xml": "application/xml", ".md": "text/markdown",
}

// MediaType says what a file is, by its first bytes and then by its name.
func MediaType(file File) string {
	head := make([]byte, 512)
	n, _ := file.ReadAt(head, 0)
	sniffed, _, _ := strings.Cut(http.DetectContentType(head[:n]), ";")
	extension := strings.ToLower(path.Ext(file.Name))
	switch {
	case bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return typeOLE
	case sniffed == typeZIP && (extension == ".xlsx" || extension == ".xlsm"):
		return typeXLSX
	case sniffed == typeZIP && extension == ".docx":
		return typeDOCX
	case bytes.HasPrefix(head, []byte("PK\x05\x06")): // an empty archive
		return typeZIP
	case sniffed == typeBinary && strings.Contains(" .p12 .pfx .jks .keystore .der .key .pk8 .p8 .kdbx .keytab .gpg ", " "+extension+" "):
		return typeKey
	case !strings.HasPrefix(sniffed, "text/"):
		return sniffed
	case sniffed == typeHTML && extension != ".md" && extension != ".xml":
		return typeHTML
	case textTypes[extension] != "":
		return textTypes[extension]
	}
	return typeText
}

func (r *reader) read(file File, member string) (mediaType string, err error) {
	mediaType = MediaType(file)
	switch {
	case mediaType == typeZIP || mediaType == typeXLSX || mediaType == typeDOCX:
		return r.readArchive(file, member)
	case member != "":
		return "", fault.New(fault.InvalidArguments, "Only a ZIP archive has members. Leave out the slash and what follows it.")
	case mediaType == typePDF:
		return mediaType, r.readPDF(file)
	case r.Pages != "":
		return "", errNoPages
	case mediaType == typeCSV || mediaType == typeTSV:
		return mediaType, r.readCSV(file)
	case mediaType == typeKey:
		return mediaType, r.emit(KeyFile, "")
	case mediaType == typeOLE:
		return "", unreadable("The file is an Office document that is encrypted, or is in the old .xls or .doc format. Export it as XLSX, DOCX or CSV, with no password.")
	case strings.HasPrefix(mediaType, "text/") || textTypes[strings.ToLower(path.Ext(file.Name))] == mediaType:
		return mediaType, r.readText(file, mediaType)
	}
	return "", unreadable("The file is of a kind that cannot be read as text (%s). Text, CSV, XLSX, DOCX, PDF and ZIP can be read.", mediaType)
}

var errNoPages = fault.New(fault.InvalidArguments, "Only a PDF has pages. Leave pages out, and follow next_cursor.")
