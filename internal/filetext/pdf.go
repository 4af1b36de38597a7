package filetext

import (
	"cmp"
	"context"

	"fmt"
	"image"
	"io"
	"strconv"
	"strings"

	"github.com/seawall/seawall/internal/fault"
)

// OpenPDF is set by importing package files/pdfium, so that a program that reads no PDF need not link it.
var OpenPDF func(ctx context.Context, file *io.SectionReader) (PDF, error)

// The errors of OpenPDF and of a PDF's methods.
var (
	ErrEncryptedPDF = unreadable("The PDF is encrypted, and needs a password to be opened.")
	ErrDamagedPDF   = unreadable("The PDF is damaged, or needs more memory than its limit. Download it again.")
	ErrNoPDFEngine  = fault.New(fault.Unavailable, "This program was built without PDF support. Its developer can import the package files/pdfium.")
)

// PDF is an open document. Its pages count from 0.
type PDF interface {
	PageCount() int
	// Text returns a page's lines in reading order, with tabs between the cells of a row.
	Text(page int) (string, error)
	Fields(page int) ([]Field, error)
	// Links returns the targets of a page's links.
	Links(page int) ([]string, error)
	Render(page int) (*image.Gray, error)
	Close()
}

// Field is a field of a PDF's form.
type Field struct {
	Name, Label, Value string
	IsPassword         bool
}

// ScanReader returns the text in the picture of a page.
type ScanReader func(ctx context.Context, page *image.Gray) (string, error)

// maxScans is how many pages without text one call reads, at some seconds each.
const maxScans = 5

func (r *reader) readPDF(file File) error {
	switch {
	case OpenPDF == nil:
		return ErrNoPDFEngine
	case file.Size() > maxDocument:
		return tooLarge("The PDF is over", maxDocument)
	}
	document, err := OpenPDF(r.ctx, file.SectionReader)
	if err != nil {
		return err
	}
	defer document.Close()
	count := document.PageCount()
	if count > maxPages {
		return fault.New(fault.Limit, "The PDF has %d pages, and the limit is %d.", count, maxPages)
	}
	wanted, err := parsePages(r.Pages, count)
	if err != nil {
		return err
	}
	var shown, others strings.Builder
	scans := 0
	for page := range count {
		text, err := r.pageText(document, page)
		if err != nil {
			return cmp.Or(r.ctx.Err(), err)
		}
		out := &others
		if wanted[page] {
			out = &shown
			if text == "" {
				scans++
				text = r.scannedText(document, page, scans)
			}
		}
		fmt.Fprintf(out, "## Page %d of %d\n\n%s\n\n", page+1, count, text)
		if shown.Len()+others.Len() > maxText {
			return tooLarge("The PDF holds more text than", maxText)
		}
	}
	// A secret that is named on one page may stand bare on another.
	if err := r.emit(Unshown, others.String()); err != nil {
		return err
	}
	return r.emit(Plain, strings.TrimSuffix(shown.String(), "\n"))
}

func (r *reader) pageText(document PDF, page int) (string, error) {
	text, err := document.Text(page)
	if err != nil {
		return "", err
	}
	fields, err := document.Fields(page)
	if len(fields) > 0 {
		text += "\n\n### Form fields\n"
	}
	for _, field := range fields {
		text += "\n" + cmp.Or(field.Label, field.Name) + ": " + r.Field(field)
	}
	return strings.TrimSpace(text), err
}

// scannedText returns the text of the nth page that has none of its own, or why there is none.
func (r *reader) scannedText(document PDF, page, nth int) string {
	const noText = "(This page has no text: it is blank, or a scan."
	switch {
	case r.ReadScan == nil:
		return noText + " The operator can have scans read with `firewall.pictures: inspect`.)"
	case nth > maxScans:
		return fmt.Sprintf("%s One call reads %d scanned pages: ask for this one with pages.)", noText, maxScans)
	}
	picture, err := document.Render(page)
	if err != nil {
		return noText + " It could not be drawn.)"
	}
	text, err := r.ReadScan(r.ctx, picture)
	if err != nil {
		return fmt.Sprintf("%s It could not be read: %v.)", noText, err)
	}
	return "(This page is a scan. Its text was read by OCR, and may have mistakes.)\n\n" + text
}

// parsePages returns which of count pages a list such as "1-3,7,9-" names. An empty list names all.
func parsePages(list string, count int) ([]bool, error) {
	wanted := make([]bool, count)
	if list = strings.NewReplacer(" ", "", "–", "-").Replace(list); list == "" {
		list = "1-"
	}
	for span := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(span, "-")
		if !isRange {
			to = from
		} else if to == "" {
			to = strconv.Itoa(count)
		}
		first, errFirst := strconv.Atoi(from)
		last, errLast := strconv.Atoi(to)
		if errFirst != nil || errLast != nil || first < 1 || first > last || first > count {
			return nil, fault.New(fault.InvalidArguments, `pages is a list of pages and ranges, such as "1-3,7". This PDF has pages 1 to %d.`, count)
		}
		for page := first; page <= min(last, count); page++ {
			wanted[page-1] = true
		}
	}
	return wanted, nil
}
