package filetext

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
)

// partSize is where a long table is cut, so that it is never in memory whole.
const partSize = 512 << 10

// tableWriter writes tables as CSV with commas. Each part of a long one starts with its header row, by which its columns are judged.
type tableWriter struct {
	*reader
	buffer bytes.Buffer
	csv    *csv.Writer

	header   []string
	rowsSeen int // since the table began, or since a blank row
}

func newTableWriter(r *reader) *tableWriter {
	w := &tableWriter{reader: r}
	w.csv = csv.NewWriter(&w.buffer)
	return w
}

// begin starts a table under a heading.
func (w *tableWriter) begin(heading string) {
	if w.csv.Flush(); w.buffer.Len() > 0 {
		w.buffer.WriteByte('\n')
	}
	w.buffer.WriteString("## " + strings.Join(strings.Fields(heading), " ") + "\n\n")
	w.header, w.rowsSeen = nil, 0
}

func filled(row []string) (n int) {
	for _, cell := range row {
		if cell != "" {
			n++
		}
	}
	return n
}

func (w *tableWriter) write(row []string) error {
	// The header is the fullest of the first rows that have no number: a title may stand above it.
	const maxTitleRows = 10
	isNumber := func(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789.,-:/ ") == "" }
	switch w.rowsSeen++; {
	case filled(row) == 0:
		if w.rowsSeen > maxTitleRows {
			w.rowsSeen = 0
		}
	case w.rowsSeen <= maxTitleRows && filled(row) > filled(w.header) && (filled(w.header) <= 2 || !slices.ContainsFunc(row, isNumber) && filled(row) > 2*filled(w.header)):
		w.header = slices.Clone(row)
	}
	if w.buffer.Len() >= partSize {
		if err := w.flush(); err != nil {
			return err
		}
		_ = w.csv.Write(w.header) // a buffer takes all
	}
	return w.csv.Write(row)
}

func (w *tableWriter) flush() error {
	w.csv.Flush()
	defer w.buffer.Reset()
	return w.emit(Plain, w.buffer.String())
}
