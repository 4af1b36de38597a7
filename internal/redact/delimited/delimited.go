// Package delimited cuts a line of a table into cells: CSV and TSV as
// spreadsheets save them, and the tables that Markdown and command-line tools draw.
package delimited

import "strings"

// Aligned is the delimiter of a table whose columns are two spaces or more apart.
const Aligned = ' '

// maxQuoted is the length of the longest cell in quotes, which is twice what Excel allows.
const maxQuoted = 64 << 10

// Cell is the place of a cell's text, without its quotes and padding.
type Cell struct {
	Start, End int
	Quoted     bool // so a quote inside it is doubled
	Padded     bool // a space comes before it
}

// Row appends the cells of the row that starts at s[i], and returns the start
// of the next row. A row ends at LF, CRLF or CR, outside quotes.
func Row(cells []Cell, s string, i int, delimiter byte) (_ []Cell, next int) {
	for {
		start := i
		for i < len(s) && s[i] == ' ' {
			i++
		}
		cell, ok := Cell{}, false
		if delimiter != '|' && delimiter != Aligned {
			cell, next, ok = quoted(s, i, delimiter)
		}
		if !ok {
			next = cellEnd(s, i, delimiter)
			cell = Cell{Start: i, End: i + len(strings.TrimRight(s[i:next], " "))}
			if text := s[cell.Start:cell.End]; delimiter == '|' && len(text) > 2 && text[0] == '`' && text[len(text)-1] == '`' {
				cell.Start, cell.End = cell.Start+1, cell.End-1
			}
		}
		cell.Padded = i > start
		cells = append(cells, cell)
		switch {
		case next == len(s):
			return cells, next
		case strings.HasPrefix(s[next:], "\r\n"):
			return cells, next + 2
		case s[next] != delimiter:
			return cells, next + 1
		}
		i = next + 1
	}
}

func cellEnd(s string, i int, delimiter byte) int {
	for ; i < len(s) && s[i] != '\n' && s[i] != '\r'; i++ {
		switch {
		case s[i] != delimiter:
		case delimiter == Aligned && !strings.HasPrefix(s[i:], "  "):
		case delimiter == '|' && i > 0 && s[i-1] == '\\':
		default:
			return i
		}
	}
	return i
}

// quoted reads the cell in quotes at s[i], and returns the offset of the
// delimiter or line break after it. Excel keeps leading zeros as ="007".
func quoted(s string, i int, delimiter byte) (cell Cell, end int, ok bool) {
	if strings.HasPrefix(s[i:], `="`) {
		i++
	}
	if i == len(s) || s[i] != '"' {
		return cell, 0, false
	}
	limit := min(len(s), i+maxQuoted)
	for end = i + 1; end < limit; end++ {
		n := strings.IndexByte(s[end:limit], '"')
		if n < 0 {
			break
		}
		end += n + 1
		if end < len(s) && s[end] == '"' {
			continue
		}
		cell = Cell{Start: i + 1, End: end - 1, Quoted: true}
		for end < len(s) && s[end] == ' ' {
			end++
		}
		return cell, end, end == len(s) || s[end] == delimiter || s[end] == '\r' || s[end] == '\n'
	}
	return cell, 0, false
}

// IsRule reports whether a line only draws a border, such as "+---+---+" or "|:--|".
func IsRule(line string) bool {
	return strings.Trim(line, "-=+|: \r\n") == "" && strings.ContainsAny(line, "-=")
}
