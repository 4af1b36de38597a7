package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/delimited"
	"github.com/seawall/seawall/internal/redact/names"
)

// maxHeaderLine is the length of the longest line that can head a table.
const maxHeaderLine = 32 << 10

// cellText is what the quick test of a header runs over. It stops at
// delimiters and spaces, and at the signs of markup and code.
var cellText = allBut(",;\t|\r\n <={}")

// tableHeader reads the table that the line at s[i] heads, if it names a secret.
func (l *layer) tableHeader(i int) {
	s := upTo(l.s, i+maxHeaderLine)
	for _, prefix := range [...]string{"\ufeff", "sep=,\r", "sep=;\r"} {
		if s[i] == prefix[0] && strings.HasPrefix(s[i:], prefix) && len(s) > i+len(prefix) {
			i += len(prefix)
		}
	}
	start := blanks.end(s, i)
	if l.passwordFileLine(start) {
		return
	}
	delimiters, found := make([]byte, 0, 5), false
	for from, to := start, start; ; to++ {
		to = cellText.end(s, to)
		c := at(s, to)
		if c == ' ' && at(s, to+1) != ' ' {
			if len(delimiters) == 0 && to-from > 2*maxColumnName {
				return
			}
			continue
		}
		isEnd := c == '\n' || c == '\r' || to == len(s)
		if !isEnd && oneOf(c, "<={}") && !found {
			return
		}
		if to-from >= 2 && to-from <= maxColumnName && !found && (!isEnd || len(delimiters) > 0) {
			name := strings.Trim(s[from:to], "\" `")
			found = l.names.Of(name) != names.Harmless || isValueKey(name)
		}
		if isEnd {
			break
		}
		if oneOf(c, ",;\t| ") && !oneOf(c, string(delimiters)) {
			delimiters = append(delimiters, c)
		}
		if from = to + 1; c == ' ' {
			from = blanks.end(s, to)
			to = from - 1
		}
	}
	if !found {
		return
	}
	// Spaces come last, since they also pad the cells of the other kinds.
	for _, delimiter := range [...]byte{'\t', '|', ';', ',', delimited.Aligned} {
		if oneOf(delimiter, string(delimiters)) && l.readTable(i, delimiter) {
			return
		}
	}
}

// textTable is a table being read.
type textTable struct {
	header
	delimiter byte
	// doubtful says that the header may be a line of prose or code, or a row of a longer table.
	doubtful bool
}

// readTable reads the table whose header is at s[start], and reports whether there is one.
func (l *layer) readTable(start int, delimiter byte) bool {
	cells, next := l.row(start, delimiter)
	t := textTable{header: newHeader(), delimiter: delimiter}
	for _, cell := range cells {
		t.add(l.names, l.s[cell.Start:cell.End])
		t.doubtful = t.doubtful || cell.Padded && !cell.Quoted && t.isCSV()
	}
	if len(cells) < 2 || !t.matters() {
		return false
	}
	// A list of settings needs no header: "Client secret,...".
	if name := t.columns[0]; len(cells) == 2 && name.class.Telling() && l.names.Label(name.name).Telling() {
		value := l.s[cells[1].Start:cells[1].End]
		if p := (place{class: name.class, name: name.name, setting: prose}); looksChosen(value) && !isName(value) && t.columns[1].class == names.Harmless &&
			(!cells[1].Padded || looksGenerated(value)) && l.placed(p, cells[1].Start, cells[1].End) {
			return true
		}
	}
	t.doubtful = t.doubtful || strings.HasPrefix(l.s[start:], "\t\t") || l.followsRow(start, delimiter, len(cells)) ||
		!t.isCSV() && delimiter != '\t' && !l.isUnderlined(next) && !isUpperCase(l.s[start:next])
	end := l.readRows(&t, next)
	// The rows under a doubtful header may hold the true one.
	if end > next && (!t.doubtful || end-next > maxHeaderLine/16) {
		l.done.table = end
	}
	return end > next
}

func (t *textTable) isCSV() bool { return t.delimiter == ',' || t.delimiter == ';' }

func isUpperCase(s string) bool { return s == strings.ToUpper(s) }

func (l *layer) row(start int, delimiter byte) (cells []delimited.Cell, next int) {
	l.layout.cells, next = delimited.Row(l.layout.cells[:0], l.s, start, delimiter)
	return l.layout.cells, next
}

func (l *layer) isUnderlined(next int) bool {
	return delimited.IsRule(l.s[next:line.end(upTo(l.s, next+maxHeaderLine), next)])
}

// followsRow reports whether the line before s[start] is a full row of that width.
func (l *layer) followsRow(start int, delimiter byte, width int) bool {
	if at(l.s, start-1) != '\n' {
		return false
	}
	previous := line.start(l.s, start-1, maxHeaderLine)
	cells, _ := l.row(previous, delimiter)
	filled := 0
	for _, cell := range cells {
		// A comma with a space after it is one of prose.
		if cell.End > cell.Start && (!cell.Padded || delimiter != ',' && delimiter != ';') {
			filled++
		}
	}
	return len(cells) == width && filled*2 > width && !delimited.IsRule(l.s[previous:start])
}

// readRows reads the rows from s[i] on, and returns the end of the last.
func (l *layer) readRows(t *textTable, i int) (end int) {
	s, width := l.s, len(t.columns)
	afterGap := false
	for end = i; i < len(s); {
		cells, next := l.row(i, t.delimiter)
		text := s[i:next]
		i = next
		if strings.TrimSpace(text) == "" || delimited.IsRule(text) {
			afterGap = afterGap || strings.TrimSpace(text) == ""
			continue
		}
		if len(cells) < 2 || len(cells) != width && afterGap {
			break
		}
		if l.isHeaderAgain(t, cells) {
			break
		}
		rowName := ""
		if t.holdsSettings() && t.nameAt < len(cells) {
			rowName = s[cells[t.nameAt].Start:cells[t.nameAt].End]
		}
		for index, cell := range cells {
			l.tableCell(t, index, rowName, cell, len(cells))
		}
		end, afterGap = next, false
	}
	return end
}

// isHeaderAgain reports whether a row heads a new table: it names a secret
// where the table has none, after a blank line, or it repeats the header.
func (l *layer) isHeaderAgain(t *textTable, cells []delimited.Cell) bool {
	same, named := len(cells) == len(t.columns), false
	afterGap := strings.Count(l.s[spaces.start(l.s, cells[0].Start, maxKey):cells[0].Start], "\n") > 1
	for index, cell := range cells {
		text := l.s[cell.Start:cell.End]
		same = same && text == t.columns[index].name
		named = named || afterGap && !t.holdsSettings() && len(text) <= maxColumnName && !hasDigit(text) && l.names.Of(text).Telling() && names.IsTerm(text)
	}
	return same || named
}

func (l *layer) tableCell(t *textTable, index int, rowName string, cell delimited.Cell, rowWidth int) {
	if index >= len(t.columns) || t.columns[index].class == names.Harmless && index != t.valueAt {
		return
	}
	value := l.s[cell.Start:cell.End]
	p := t.placeOf(l.names, index, rowName, value)
	if cell.Quoted {
		p.escape = '"'
	}
	drawn := !t.isCSV() && t.delimiter != '\t'
	switch {
	case p.class == names.Personal:
	case t.doubtful && rowWidth == len(t.columns) && p.class >= names.Code && looksChosen(value) && !isCode(value, 0, p.name, false):
	case t.doubtful:
		p = ifGenerated(p, value)
	case drawn && p.class == names.Token && !looksChosen(value), drawn && (strings.Contains(value, " ") || isCode(value, 0, p.name, false)):
		p = ifGenerated(p, value) // docs list options in such tables
	}
	l.placed(p, cell.Start, cell.End)
}
