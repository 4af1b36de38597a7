package filetext

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/fault"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a;b\r\n1;\"2\"\"\"\r\n", "sep=|\na|b", "\xff\xfea\x00\t\x00", "PK\x05\x06" + strings.Repeat("\x00", 18), "a,\"b\nc,d"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"a.csv", "a.txt", "a.xlsx"} {
			parts := 0
			file := File{name, io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))}
			_, err := Read(t.Context(), file, Options{Shown: strings.Clone, TempDir: t.TempDir()}, func(Part) error {
				parts++
				return nil
			})
			if err == nil {
				assert.Positive(t, parts)
			} else {
				assert.NotEqual(t, fault.Internal, fault.From(err).Code, "%v", err)
			}
		}
	})
}

func FuzzWordToHTML(f *testing.F) {
	f.Add(`<tbl><tr><tc><p><pStyle val="Heading2"/><t>&lt;script&gt;</t><br/></p></tc></tr></tbl><p><numPr/><t>a</t></p>`)
	f.Fuzz(func(t *testing.T, source string) {
		var out strings.Builder
		_ = wordToHTML(&out, strings.NewReader(source))
		assert.NotContains(t, out.String(), "<script")
	})
}

func FuzzParsePages(f *testing.F) {
	f.Add("1-3, 7,9-")
	f.Fuzz(func(t *testing.T, list string) {
		if wanted, err := parsePages(list, 9); err == nil {
			assert.Contains(t, wanted, true)
		}
	})
}

func TestParsePages(t *testing.T) {
	wanted, err := parsePages("2 – 3, 5-99", 6)
	require.NoError(t, err)
	assert.Equal(t, []bool{false, true, true, false, true, true}, wanted)
	for _, list := range []string{"0", "7", "3-2", "a", "1,,2", "-1"} {
		_, err := parsePages(list, 6)
		assert.Error(t, err, list)
	}
}
