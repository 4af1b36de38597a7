package judge

import (
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact/delimited"
)

// Tables of settings, where a row's name says what its value is, whatever stands between the two.

// labelOfRow returns the credential that an earlier cell of the row names. The value's cell must be
// the one for the row's value: it is under a header such as "Value", or it is the field of a row whose name is fixed text.
func (r *reading) labelOfRow(c candidate, cell int, header meaning) meaning {
	if cell < 0 || !header.has(valueWord) && !r.isField(c.line) {
		return 0
	}
	cells := r.cells(make([]int, 0, maxColumns), r.boxes[r.boxes[cell].parent].block)
	for _, before := range cells[:max(0, slices.Index(cells, cell))] {
		b := r.boxes[before]
		if b.first == b.end || r.isControl(b.first) || !r.isAbout(b.first, cell) || r.isField(b.first) && !header.has(valueWord) {
			continue
		}
		if label := r.labelOfRowName(r.lineText(b.first)); label != 0 {
			return label
		}
	}
	return 0
}

// labelOfTextRow is labelOfRow for a line of a text table, given the cells before the value.
func (r *reading) labelOfTextRow(row string, before []delimited.Cell) meaning {
	for _, cell := range before {
		if label := r.labelOfRowName(row[cell.Start:cell.End]); label != 0 {
			return label
		}
	}
	return 0
}

// labelOfRowName returns the credential that a cell names. A description that only mentions one does not.
func (r *reading) labelOfRowName(text string) meaning {
	const maxSpaces = 2
	if len(text) > maxCaption || strings.Count(text, " ") > maxSpaces {
		return 0
	}
	if label := r.subject(text, true); label.has(credential) {
		return label
	}
	return 0
}
