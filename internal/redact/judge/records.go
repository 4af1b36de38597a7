package judge

import (
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact/delimited"
)

// Settings, variables and the like, where a record's name says what its value is, whatever stands between the two.
// A record is a row of a table, or a form or page of its own.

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
		if label := r.labelOfRecordName(r.lineText(b.first)); label != 0 {
			return label
		}
	}
	return 0
}

// labelOfTextRow is labelOfRow for a line of a text table, given the cells before the value.
func (r *reading) labelOfTextRow(row string, before []delimited.Cell) meaning {
	for _, cell := range before {
		if label := r.labelOfRecordName(row[cell.Start:cell.End]); label != 0 {
			return label
		}
	}
	return 0
}

// labelOfRecord returns the credential that is named above a value whose own label is "Value".
// It reads as far as the heading, or the value of the record before.
func (r *reading) labelOfRecord(c candidate) meaning {
	const maxRecordLines = 16
	caption := r.valueCaption(c)
	if caption < 0 {
		return 0
	}
	own, heading := r.lines[c.line].box, int(r.facts[c.line].heading)
	for line := caption - 1; line >= max(0, heading, caption-maxRecordLines) && !r.isValueCaption(line); line-- {
		labelsField := !r.isField(line) && r.isField(line+1)
		if line != heading && (r.isControl(line) || r.lines[line].linksOnly || labelsField) || !r.isAboutRecord(line, own) {
			continue
		}
		if label := r.labelOfRecordName(r.lineText(line)); label != 0 {
			return label
		}
	}
	return 0
}

// isAboutRecord is isAbout, but for the rows of one table, which may together be one record.
func (r *reading) isAboutRecord(line, box int) bool {
	table := r.closest(box, Table)
	return r.isAbout(line, box) || table >= 0 && r.headersOf(table) == nil && r.holds(table, r.lines[line].box)
}

// valueCaption returns the line that calls a value "Value", or -1.
func (r *reading) valueCaption(c candidate) int {
	const maxBetween = 12
	if before, _ := r.around(c); hasLetter(before) {
		if endsInColon(before) && r.isValueCaption(c.line) {
			return c.line
		}
		return -1
	}
	for line := c.line - 1; line >= max(0, c.line-maxBetween) && !r.facts[line].isValue; line-- {
		// A code editor puts its line numbers first, and a row of x that it measures its font with.
		if !r.isControl(line) && hasLetter(strings.Trim(r.lineText(line), "x")) {
			if r.isValueCaption(line) && !r.facts[line].hasValue {
				return line
			}
			break
		}
	}
	return -1
}

// isValueCaption reports whether a line is "Value", or starts with "Value:".
func (r *reading) isValueCaption(line int) bool {
	text := r.lineText(line)
	text, _, _ = strings.Cut(text[:min(len(text), maxCaption)], ":")
	return r.callsItValue(text)
}

// callsItValue reports whether a label is one such as "Value" or "Current value".
func (r *reading) callsItValue(label string) bool {
	if len(label) > maxCaption/3 || strings.Count(label, " ") > 1 {
		return false
	}
	m := r.meaningOfName(label)
	return m.has(valueWord) && !m.has(anyTerm|harmless|exampleTerm)
}

// labelOfRecordName returns the credential that a short text names. A description that only mentions one does not.
func (r *reading) labelOfRecordName(text string) meaning {
	const maxSpaces = 2
	if len(text) > maxCaption || strings.Count(text, " ") > maxSpaces {
		return 0
	}
	if label := r.subject(text, true); label.has(credential) {
		return label
	}
	return 0
}
