package delimited

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func texts(s string, delimiter byte) (row []string, rest string) {
	cells, next := Row(nil, s, 0, delimiter)
	for _, cell := range cells {
		text := s[cell.Start:cell.End]
		if cell.Quoted {
			text = strings.ReplaceAll(text, `""`, `"`)
		}
		row = append(row, text)
	}
	return row, s[next:]
}

func TestRow(t *testing.T) {
	for _, c := range []struct {
		line      string
		delimiter byte
		want      []string
	}{
		{"a,\"b,\"\"c\"\"\nd\",\r\n", ',', []string{"a", "b,\"c\"\nd", ""}},
		{"=\"007\"; b ;5\" disk\r", ';', []string{"007", "b", `5" disk`}},
		{"\"open\tb\n", '\t', []string{`"open`, "b"}},
		{"| `a` | b\\|c |\n", '|', []string{"", "a", `b\|c`, ""}},
		{"a b   c  d\n", Aligned, []string{"a b", "c", "d"}},
	} {
		row, rest := texts(c.line+"next", c.delimiter)
		assert.Equal(t, c.want, row)
		assert.Equal(t, "next", rest)
	}
}

// FuzzRow checks that any text is read to its end, and that a row written by encoding/csv comes back.
func FuzzRow(f *testing.F) {
	f.Add("a,\"b\"\"\nc\"", "=\"1\" | x  y")
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, delimiter := range []byte{',', '|', Aligned} {
			_, rest := texts(a+b, delimiter)
			require.True(t, len(rest) < len(a+b) || a+b == "")
		}
		want := []string{strings.TrimRight(a, " "), strings.TrimRight(b, " ")}
		var line strings.Builder
		require.NoError(t, csv.NewWriter(&line).WriteAll([][]string{want}))
		if row, _ := texts(line.String(), ','); line.Len() < maxQuoted {
			require.Equal(t, want, row)
		}
	})
}
