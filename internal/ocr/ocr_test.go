package ocr

import (
	"image"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const table = "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n" +
	"4\t1\t1\t1\t1\t0\t10\t10\t300\t20\t-1\t\n" +
	"5\t1\t1\t1\t1\t1\t200\t8\t50\t20\t91.5\tright\n" +
	"5\t1\t2\t1\t1\t1\t10\t50\t50\t20\t90\tbelow\r\n" +
	"5\t1\t3\t1\t1\t1\t10\t10\t50\t20\t12\tleft\n"

func TestWordsAreGroupedIntoLines(t *testing.T) {
	words, err := parseTSV(table)
	require.NoError(t, err)
	assert.Equal(t, [][]Word{
		{{"left", image.Rect(10, 10, 60, 30), 12}, {"right", image.Rect(200, 8, 250, 28), 91.5}},
		{{"below", image.Rect(10, 50, 60, 70), 90}},
	}, intoLines(words))
}

func TestOtherOutputIsAnError(t *testing.T) {
	for _, output := range []string{"", "plain text\n", table + "5\t1\t1\t1\t1\t1\tx\t8\t50\t20\t91\tword\n"} {
		_, err := parseTSV(output)
		assert.ErrorIs(t, err, errBadOutput)
	}
}

func TestCheck(t *testing.T) {
	require.NoError(t, Check(t.Context()))
	t.Setenv("TESSDATA_PREFIX", t.TempDir())
	assert.ErrorContains(t, Check(t.Context()), "tesseract failed")
	t.Setenv("PATH", t.TempDir())
	assert.ErrorIs(t, Check(t.Context()), ErrNotInstalled)
}

func FuzzParseTSV(f *testing.F) {
	f.Add(table)
	f.Fuzz(func(t *testing.T, output string) {
		words, _ := parseTSV(output)
		count := 0
		for _, line := range intoLines(words) {
			count += len(line)
		}
		require.Equal(t, len(words), count)
	})
}
