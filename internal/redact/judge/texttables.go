package judge

import (
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact/delimited"
)

// textTable is the header of a table that is written as lines of text: CSV, Markdown or the output of a command.
type textTable struct {
	delimiter byte
	headers   []meaning
	lastRow   int
}

// labelOfTextColumn returns what the header of a text table calls the column of a value, and whether the value is in one.
func (r *reading) labelOfTextColumn(c candidate) (label meaning, found bool) {
	const maxHeaderDistance, maxRowDistance = 4, 64
	if c.line != c.lastLine || c.shape == URLPart || len(r.lineText(c.line)) > 8*maxSentence {
		return 0, false
	}
	if r.textTable.headers != nil && c.line-r.textTable.lastRow <= maxRowDistance {
		if label, found = r.labelIn(&r.textTable, c); found {
			return label, true
		}
	}
	for line := c.line - 1; line >= max(0, c.line-maxHeaderDistance) && r.lines[line].box == r.lines[c.line].box; line-- {
		if table := r.readTextHeader(line); table.headers != nil {
			if label, found = r.labelIn(&table, c); found {
				r.textTable = table
				return label, true
			}
		}
	}
	return 0, false
}

// readTextHeader returns no headers unless the line is a row of short names, one of which names a credential, an id or the rows' values.
func (r *reading) readTextHeader(line int) textTable {
	text := r.lineText(line)
	if r.facts[line].hasValue || len(text) > 2*maxSentence || strings.HasSuffix(text, ".") || strings.ContainsAny(text, ":=") {
		return textTable{}
	}
	table := textTable{delimiter: delimited.Aligned}
	if strings.HasPrefix(text, "! ") {
		table.delimiter = wikiTable
	} else if i := strings.IndexAny(text, ",;|\t"); i >= 0 {
		table.delimiter = text[i]
	}
	cells, all := splitRow(text, table.delimiter), meaning(0)
	for _, cell := range cells {
		name := text[cell.Start:cell.End]
		if len(name) > maxCaption/2 {
			return textTable{}
		}
		header := r.readHeader(name)
		table.headers, all = append(table.headers, header), all|header
	}
	if len(cells) < 2 || all == 0 {
		return textTable{}
	}
	return table
}

func (r *reading) labelIn(table *textTable, c candidate) (label meaning, found bool) {
	row, start := r.lineText(c.line), c.start-r.lines[c.line].start
	cells := splitRow(row, table.delimiter)
	column := slices.IndexFunc(cells, func(cell delimited.Cell) bool { return cell.Start <= start && start < cell.End })
	continues := strings.Count(row, `"`)%2 == 1 // a quoted cell goes on in the next line
	if column < 0 || len(cells) < 2 || len(cells) > len(table.headers) || len(cells) < len(table.headers) && !continues {
		return 0, false
	}
	table.lastRow = c.line
	if label = table.headers[column]; label == valueWord {
		label = r.labelOfTextRow(row, cells[:column])
	}
	if label == 0 && slices.ContainsFunc(table.headers, func(m meaning) bool { return m.has(credential) }) {
		label = thingTerm // the credentials have a column of their own
	}
	return label, true
}

// wikiTable stands for the delimiters of MediaWiki: "!!" between headers, and "||" between cells.
const wikiTable = '!'

func splitRow(text string, delimiter byte) []delimited.Cell {
	if delimiter != wikiTable {
		cells, _ := delimited.Row(nil, text, 0, delimiter)
		return cells
	}
	cells, _ := delimited.Row(nil, text, 0, at(text, 0))
	return slices.DeleteFunc(cells, func(cell delimited.Cell) bool { return cell.Start == cell.End })
}
