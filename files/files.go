// Package files reads a browser's downloads through the firewall, and prints pages to PDF.
//
// A download lands in a private folder of its browser, and is known by its name alone. Start
// with [List] and [Read]. To read or print a PDF, also import the package files/pdfium.
// Errors are [*tabs.Error].
package files

import (
	"context"

	"github.com/seawall/seawall/internal/chrome/browser"
	"github.com/seawall/seawall/internal/edge"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
	"github.com/seawall/seawall/tabs"
)

// File is a download that is whole.
type File struct {
	Name     string `json:"name"`
	Size     int64  `json:"size"`
	MIMEType string `json:"mime_type"`
}

// List returns the browser's downloads, oldest first.
func List(b *tabs.Browser) ([]File, error) {
	s := (*edge.Browser)(b).Session()
	return edge.Guard(s, "", func() ([]File, error) {
		files := []File{}
		for _, f := range s.Raw.Files() {
			files = append(files, File{f.Name, f.Size, edge.MediaTypeOf(f)})
		}
		return files, nil
	})
}

// Options says what to read of a file. The zero value is its first part.
type Options struct {
	// Pages selects pages of a PDF, as in "1-3,7".
	Pages string
	// Part selects a part, from 0. See [Content.Parts].
	Part int
}

// Content is the redacted text of a file.
type Content struct {
	Name     string
	MIMEType string
	// Text is Markdown for HTML and DOCX, and CSV with commas for tables.
	Text string
	// Parts is how many parts the file has. It is 1 except for a table of over 512 KiB, each of whose parts starts with its header row.
	Parts int
}

// Read returns a download's text. A member of a ZIP archive is named as "archive.zip/member".
// All of the file is learned from, so its secrets are also redacted on later pages.
func Read(ctx context.Context, b *tabs.Browser, name string, options Options) (Content, error) {
	s := (*edge.Browser)(b).Session()
	return edge.Guard(s, "", func() (Content, error) {
		file, member, err := s.FindFile(ctx, name)
		if err != nil {
			return Content{}, err
		}
		content, err := read(ctx, s, file, member, options)
		content.Name = name
		return content, err
	})
}

// ReadShown returns the text of the PDF that a tab shows, and adds that PDF to the downloads.
// It reports false, and does nothing, if the tab shows something else.
func ReadShown(ctx context.Context, tab *tabs.Tab, options Options) (content Content, isPDF bool, err error) {
	t := (*edge.Tab)(tab)
	content, err = edge.OnTab(ctx, t, func(raw *browser.Tab) (Content, error) {
		if isPDF = raw.ShowsPDF(); !isPDF {
			return Content{}, nil
		}
		file, err := raw.KeepPDF(ctx)
		if err != nil {
			return Content{}, err
		}
		return read(ctx, t.Session(), file, "", options)
	})
	return content, isPDF, err
}

func read(ctx context.Context, s *edge.Session, file browser.File, member string, options Options) (Content, error) {
	document, err := s.OpenFile(ctx, file, member, options.Pages)
	if err != nil {
		return Content{}, err
	}
	if options.Part < 0 || options.Part >= document.Parts() {
		return Content{}, fault.New(fault.InvalidArguments, "The file has parts 0 to %d. Start again from the first.", document.Parts()-1)
	}
	text, err := document.Part(ctx, options.Part, func(redact.Finding) { s.NoteRedactions(1) })
	return Content{Name: file.Name, MIMEType: document.MediaType, Text: text, Parts: document.Parts()}, err
}
