package filetext

import (
	"archive/zip"
	"io"

	"github.com/xuri/excelize/v2"
)

// readXLSX reads every sheet, hidden ones too, with its values formatted as they are shown.
func (r *reader) readXLSX(file File, archive *zip.Reader) error {
	if err := checkDocument(file, archive); err != nil {
		return err
	}
	const inMemory = 16 << 20
	book, err := excelize.OpenReader(io.NewSectionReader(file, 0, file.Size()),
		excelize.Options{UnzipSizeLimit: maxExpanded, UnzipXMLSizeLimit: inMemory, TmpDir: r.TempDir})
	if err != nil {
		return damaged("XLSX workbook")
	}
	defer book.Close()
	table := newTableWriter(r)
	for _, sheet := range book.GetSheetList() {
		table.begin(sheet)
		if err := readSheet(book, sheet, table); err != nil {
			return err
		}
	}
	return table.flush()
}

func readSheet(book *excelize.File, sheet string, table *tableWriter) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return damaged("XLSX workbook")
	}
	defer rows.Close()
	for afterBlank := true; rows.Next(); {
		row, err := rows.Columns()
		if err != nil {
			return damaged("XLSX workbook")
		}
		if blank := filled(row) == 0; blank && afterBlank {
			continue
		} else if afterBlank = blank; !blank && len(row) < len(table.header) {
			row = append(row, make([]string, len(table.header)-len(row))...)
		}
		if err := table.write(row); err != nil {
			return err
		}
	}
	if rows.Error() != nil {
		return damaged("XLSX workbook")
	}
	return nil
}
