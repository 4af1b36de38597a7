package judge

import (
	"slices"
)

// labelOfColumn returns what the header of the value's column calls it.
func (r *reading) labelOfColumn(c candidate) meaning {
	_, header := r.cellOf(c)
	return header &^ valueWord
}

// cellOf returns the cell that holds a value, or -1, and what its header says. A table may be made of plain boxes.
func (r *reading) cellOf(c candidate) (cell int, header meaning) {
	const maxInCell = 4
	own := r.lines[c.line].box
	if cell = r.closest(own, Cell, HeaderCell); cell >= 0 {
		return cell, r.headerAbove(cell, r.closest(cell, Table))
	}
	for box, level := own, 0; box > 0 && level < maxInCell; box, level = r.boxes[box].parent, level+1 {
		row := r.boxes[box].parent
		for table, up := r.boxes[row].parent, 0; row > 0 && table >= 0 && up < 2; table, up = r.boxes[table].parent, up+1 {
			switch above := r.headerAbove(box, table); {
			case above&^valueWord != 0:
				return box, above
			case above != 0 && header == 0:
				cell, header = box, above
			}
		}
	}
	return cell, header
}

// readHeader returns what a header calls the values below it, or valueWord if it leaves that to their rows.
func (r *reading) readHeader(text string) meaning {
	label := r.subject(text, true)
	if label == 0 && r.callsItValue(text) {
		return valueWord
	}
	return label
}

func (r *reading) headerAbove(cell, table int) meaning {
	headers := r.headersOf(table)
	if headers == nil || r.boxes[cell].first == r.boxes[table].first {
		return 0
	}
	cells := r.cells(make([]int, 0, maxColumns), r.boxes[r.boxes[cell].parent].block)
	index := slices.Index(cells, cell)
	switch {
	case index < 0:
		return 0
	case len(cells) == len(headers):
		return headers[index]
	case r.boxes[cell].role == Block:
		return 0
	}
	column := 0
	for _, before := range cells[:index] {
		column += r.columnsOf(before)
	}
	for i, header := range r.cells(cells[:0], r.firstRow(table)) {
		if column -= r.columnsOf(header); column < 0 {
			return headers[i]
		}
	}
	return 0
}

// columnsOf returns how many columns a cell covers.
func (r *reading) columnsOf(cell int) int {
	if source := r.boxes[cell].source; source >= 0 && r.Describe != nil {
		return 1 + r.Describe(source).ExtraColumns
	}
	return 1
}

// headersOf returns what the cells of a table's first row name, or nil if they are not headers.
func (r *reading) headersOf(table int) []meaning {
	if table < 0 {
		return nil
	}
	headers, known := r.columns[table]
	if !known {
		if r.columns == nil {
			r.columns = map[int][]meaning{}
		}
		headers = r.readHeaders(table)
		r.columns[table] = headers
	}
	return headers
}

func (r *reading) readHeaders(table int) (headers []meaning) {
	row := r.firstRow(table)
	if row < 0 {
		return nil
	}
	cells, marked, named := r.cells(nil, row), 0, 0
	for _, cell := range cells {
		b, header := r.boxes[cell], meaning(0)
		if b.role == HeaderCell {
			marked++
		}
		for line := b.first; line < b.end && header&^valueWord == 0 && line < b.first+3; line++ {
			if r.facts[line].isValue || b.role != HeaderCell && (r.isField(line) || len(r.lineText(line)) > maxCaption/2 || b.end-b.first > 2) {
				return nil
			}
			header |= r.readHeader(r.lineText(line))
		}
		if headers = append(headers, header); header&^valueWord != 0 {
			named++
		}
	}
	// Two plain cells may also be a name and its value.
	if marked < len(cells)-1 || marked < min(2, len(cells)) {
		if marked > 0 || len(cells) < 2 || len(cells) == 2 && (named < 2 || headers[1].has(harmless)) {
			return nil
		}
	}
	return headers
}

// firstRow returns the first row of a table, or of a box that may be one, or -1.
func (r *reading) firstRow(table int) int {
	t := r.boxes[table]
	if t.role != Table {
		if table < t.last && r.boxes[table+1].role >= Block && r.boxes[table+1].role != Table && r.boxes[table+1].last < t.last {
			return table + 1
		}
		return -1
	}
	for i := table + 1; i <= min(t.last, table+maxColumns); i++ {
		if r.boxes[i].role == Row {
			return i
		}
	}
	return -1
}
