package pdfium

import (
	"image"
	"image/draw"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"

	gopdfium "github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/seawall/seawall/internal/filetext"
)

// document is a filetext.PDF. PDFium's own errors may quote the file, so each becomes ErrDamagedPDF.
type document struct {
	instance  gopdfium.Pdfium
	handle    references.FPDF_DOCUMENT
	file      *lentFile
	pages     int
	keepAlive func() bool // stops the end of the context from killing the instance, and reports whether it was in time
}

// lentFile is a file that can be taken back. go-pdfium keeps the reader of an instance that was killed for as long as the process runs.
type lentFile struct {
	atomic.Pointer[io.SectionReader]
}

func (f *lentFile) ReadAt(p []byte, offset int64) (int, error) {
	if file := f.Load(); file != nil {
		return file.ReadAt(p, offset)
	}
	return 0, fs.ErrClosed
}

func (d *document) PageCount() int { return d.pages }

func (d *document) Close() {
	d.file.Store(nil)
	if d.keepAlive() {
		_ = d.instance.Kill() // quicker than closing each thing in it
	}
}

func (d *document) page(index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: index}}
}

func (d *document) Fields(index int) (fields []filetext.Field, err error) {
	hasFields, passwords, err := d.widgets(index)
	if err != nil || !hasFields {
		return nil, err
	}
	form, err := d.instance.GetForm(&requests.GetForm{Page: d.page(index)})
	if err != nil {
		return nil, filetext.ErrDamagedPDF
	}
	for _, f := range form.Fields {
		field := filetext.Field{Name: f.Name, Label: f.ToolTip, Value: strings.Join(f.Values, ", ")}
		field.IsPassword = slices.Contains(passwords, f.Name[strings.LastIndexByte(f.Name, '.')+1:])
		switch {
		case f.Type == enums.FPDF_FORMFIELD_TYPE_PUSHBUTTON:
			continue
		case f.Type == enums.FPDF_FORMFIELD_TYPE_CHECKBOX && f.IsChecked != nil && *f.IsChecked:
			field.Value = "☑"
		case f.Type == enums.FPDF_FORMFIELD_TYPE_CHECKBOX:
			field.Value = "☐"
		case f.Value != nil:
			field.Value = *f.Value
		}
		fields = append(fields, field)
	}
	return fields, nil
}

// widgets reports whether a page has form fields, and names those that are drawn as bullets.
func (d *document) widgets(index int) (found bool, passwords []string, err error) {
	const passwordFlag = 1 << 13
	count, err := d.instance.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: d.page(index)})
	if err != nil {
		return false, nil, filetext.ErrDamagedPDF
	}
	for i := range count.Count {
		opened, err := d.instance.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: d.page(index), Index: i})
		if err != nil {
			continue // an empty slot
		}
		kind, err := d.instance.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: opened.Annotation})
		if err != nil || kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_WIDGET {
			continue
		}
		found = true
		if flags, err := d.instance.FPDFAnnot_GetNumberValue(&requests.FPDFAnnot_GetNumberValue{Annotation: opened.Annotation, Key: "Ff"}); err == nil && int(flags.Value)&passwordFlag != 0 {
			if name, err := d.instance.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: opened.Annotation, Key: "T"}); err == nil {
				passwords = append(passwords, name.Value)
			}
		}
	}
	return found, passwords, nil
}

func (d *document) Links(index int) (targets []string, err error) {
	for position := 0; ; {
		next, err := d.instance.FPDFLink_Enumerate(&requests.FPDFLink_Enumerate{Page: d.page(index), StartPos: position})
		if err != nil {
			return nil, filetext.ErrDamagedPDF
		}
		if next.Link == nil || next.NextStartPos == nil {
			return targets, nil
		}
		position = *next.NextStartPos
		action, err := d.instance.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: *next.Link})
		if err != nil || action.Action == nil {
			continue // it leads to a place in the document
		}
		if target, err := d.instance.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: d.handle, Action: *action.Action}); err == nil && target.URIPath != nil {
			targets = append(targets, *target.URIPath)
		}
	}
}

func (d *document) Render(index int) (*image.Gray, error) {
	const side = 2400 // about 200 dots an inch on A4
	rendered, err := d.instance.RenderPageInPixels(&requests.RenderPageInPixels{Page: d.page(index), Width: side, Height: side})
	if err != nil {
		return nil, filetext.ErrDamagedPDF
	}
	defer rendered.Cleanup()
	picture := rendered.Result.RenderedImage
	gray := image.NewGray(picture.Bounds())
	draw.Draw(gray, gray.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(gray, gray.Rect, picture, image.Point{}, draw.Over)
	return gray, nil
}
