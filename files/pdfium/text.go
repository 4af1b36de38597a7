package pdfium

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/seawall/seawall/internal/filetext"
)

// PDFium marks a hyphen at the end of a line with one of these, and leaves out the line break.
var tidy = strings.NewReplacer("\r\n", "\n", "\x02", "-", "\ufffe", "-")

func (d *document) Text(index int) (string, error) {
	loaded, err := d.instance.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: d.page(index)})
	if err != nil {
		return "", filetext.ErrDamagedPDF
	}
	page := loaded.TextPage
	defer func() { _, _ = d.instance.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: page}) }()
	count, err := d.instance.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: page})
	if err != nil {
		return "", filetext.ErrDamagedPDF
	}
	if count.Count <= 0 {
		return "", nil
	}
	text, err := d.instance.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: page, Count: count.Count})
	if err != nil {
		return "", filetext.ErrDamagedPDF
	}
	rows, err := d.rows(page, count.Count)
	if err != nil {
		return "", filetext.ErrDamagedPDF
	}
	return tidy.Replace(d.withTabs(page, text.Text, rows)), nil
}

// cell is a stretch of a line with wide gaps on both sides, in points from the page's bottom left.
type cell struct{ left, right, bottom, top float64 }

// rows returns each line of a page as its cells.
func (d *document) rows(page references.FPDF_TEXTPAGE, characters int) (rows [][]cell, err error) {
	count, err := d.instance.FPDFText_CountRects(&requests.FPDFText_CountRects{TextPage: page, Count: characters})
	if err != nil {
		return nil, err
	}
	for i := range count.Count {
		box, err := d.instance.FPDFText_GetRect(&requests.FPDFText_GetRect{TextPage: page, Index: i})
		if err != nil {
			return nil, err
		}
		next := cell{box.Left, box.Right, box.Bottom, box.Top}
		if len(rows) == 0 {
			rows = append(rows, []cell{next})
			continue
		}
		row := &rows[len(rows)-1]
		switch last := &(*row)[len(*row)-1]; {
		case next.top < last.bottom || next.bottom > last.top || next.right < last.left:
			rows = append(rows, []cell{next})
		case next.left-last.right > 0.9*max(last.top-last.bottom, next.top-next.bottom, 6):
			*row = append(*row, next)
		default:
			last.right, last.bottom, last.top = max(last.right, next.right), min(last.bottom, next.bottom), max(last.top, next.top)
		}
	}
	return rows, nil
}

// withTabs puts a tab in place of the space before each cell, and one more for each empty cell,
// so that a value stands in the column of its heading.
func (d *document) withTabs(page references.FPDF_TEXTPAGE, text string, rows [][]cell) string {
	units := utf16.Encode([]rune(text))
	tabsBefore := map[int]int{}
	var header []cell
	for _, row := range rows {
		if len(row) >= len(header) || len(row) == 1 {
			header = row
		}
		for i, column := 0, 0; i < len(row) && len(row) > 1; i++ {
			c, tabs := row[i], min(i, 1)
			if under := slices.IndexFunc(header, func(h cell) bool { return h.left < c.right && c.left < h.right }); under > column+tabs {
				tabs = under - column
			}
			if column += tabs; tabs == 0 {
				continue
			}
			found, err := d.instance.FPDFText_GetCharIndexAtPos(&requests.FPDFText_GetCharIndexAtPos{
				TextPage: page, X: c.left + 0.2, Y: (c.top + c.bottom) / 2, XTolerance: 1, YTolerance: c.top - c.bottom,
			})
			if err == nil && found.CharIndex > 0 && found.CharIndex < len(units) && units[found.CharIndex-1] <= ' ' {
				tabsBefore[found.CharIndex] = tabs
			}
		}
	}
	out := make([]uint16, 0, len(units))
	for i, unit := range units {
		if unit == ' ' && tabsBefore[i+1] > 0 {
			continue
		}
		out = append(append(out, slices.Repeat([]uint16{'\t'}, tabsBefore[i])...), unit)
	}
	return string(utf16.Decode(out))
}
