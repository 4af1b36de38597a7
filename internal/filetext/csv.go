package filetext

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/seawall/seawall/internal/fault"
)

const maxRow = 1 << 20

var errLongRow = fault.New(fault.Limit, "A row of the table is over the limit of 1 MiB. A quote in it may never be closed.")

func (r *reader) readCSV(file File) error {
	if file.Size() > maxTable {
		return tooLarge("The table is over", maxTable)
	}
	buffered := bufio.NewReaderSize(decoded(file), 64<<10)
	peeked, err := buffered.Peek(buffered.Size())
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return errEncoding
	}
	head, text := string(peeked), io.Reader(buffered)
	if !strings.Contains(head, "\n") { // as Excel for Mac has saved it
		head = strings.ReplaceAll(head, "\r", "\n")
		text = transform.NewReader(text, runes.Map(returnToNewline))
	}
	limited := &io.LimitedReader{R: text, N: maxRow}
	rows, table := newCSVReader(limited, delimiterOf(head)), newTableWriter(r)
	for first := true; ; first = false {
		row, err := rows.Read()
		switch {
		case limited.N == 0:
			return errLongRow
		case errors.Is(err, io.EOF):
			return table.flush()
		case errors.Is(err, encoding.ErrInvalidUTF8):
			return errEncoding
		case err != nil:
			return damaged("table")
		case first && strings.HasPrefix(row[0], "sep="):
			continue
		}
		// Such a cell has swallowed the rows below it, whose columns could then not be judged.
		if last := row[len(row)-1]; len(row) < len(table.header) && strings.Contains(last, "\n") && strings.Count(last, string(rows.Comma)) >= len(table.header)-1 {
			line, _ := rows.FieldPos(len(row) - 1)
			return unreadable("The table is damaged: a quote on line %d is never closed.", line)
		}
		limited.N = maxRow
		if err := table.write(row); err != nil {
			return err
		}
	}
}

func newCSVReader(text io.Reader, delimiter rune) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma, rows.LazyQuotes, rows.FieldsPerRecord, rows.ReuseRecord = delimiter, true, -1, true
	return rows
}

// delimiterOf returns the delimiter that cuts the most of a table's first rows into the same number of cells.
// In a tie the comma loses, as it is also a decimal sign.
func delimiterOf(head string) rune {
	const sampleRows = 30
	best, bestScore := ',', 0
	for _, delimiter := range "\t;|," {
		if strings.HasPrefix(head, "sep="+string(delimiter)) {
			return delimiter
		}
		rows, widths := newCSVReader(strings.NewReader(head), delimiter), map[int]int{}
		for range sampleRows {
			row, err := rows.Read()
			if err != nil {
				break
			}
			if widths[len(row)]++; len(row) > 1 && widths[len(row)] > bestScore {
				best, bestScore = delimiter, widths[len(row)]
			}
		}
	}
	return best
}

func returnToNewline(c rune) rune {
	if c == '\r' {
		return '\n'
	}
	return c
}
