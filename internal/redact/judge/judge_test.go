package judge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/redact/names"
)

// The made-up values that the cases write as $A, $HEX and so on.
var values = strings.NewReplacer(
	"$A", "Hd"+"k7Tma4Rfe8Lnh3Bat6Gkr7", "$B", "Nf"+"a3Ekt8Ghd4Lrm6Tea7Qz2x", "$C", "p9"+"XwL2mQ8vRt5KcZ7nYb4Js1",
	"$HEX", "9c"+"1f04be7a52d83e6b90f7a1c45d2e8b37f6a0d9", "$SHA", "e4"+"b7a1903cf52d68b0a9173e5c4f8d26b1a07c93",
	"$UUID", "3f"+"8a2c1e-7b94-4d06-a5e3-c92f1b7d8e40", `\n`, "\n",
	"$MENU", "<select><option><option>ASCII<option>HEX<option>MD5<option>SHA1<option>TRIM<option>UPPER<option>WEEKDAY<option>YEAR</select>",
)

func judgeHTML(tb testing.TB, source string, history History) []Verdict {
	tb.Helper()
	rules, err := names.New(nil, nil, false)
	require.NoError(tb, err)
	var o Outline
	o.ReadHTML(source, 0)
	return o.Judge(rules, history)
}

// mark puts «» around the credentials in a source, and explains each verdict.
func mark(source string, verdicts []Verdict) (marked, reasons string) {
	done := 0
	for _, v := range verdicts {
		reasons += "\n" + v.Value + ": " + v.String()
		for _, p := range v.Parts {
			marked, done = marked+source[done:p.Start]+"«"+source[p.Start:p.End]+"»", p.End
		}
	}
	return marked + source[done:], reasons
}

var unmarked = strings.NewReplacer("«", "", "»", "")

func cases(tb testing.TB) (all []string) {
	tb.Helper()
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(tb, err)
	require.NotEmpty(tb, files)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(tb, err)
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				all = append(all, values.Replace(line))
			}
		}
	}
	return all
}

// Each line in testdata is a page, with «» around its credentials.
func TestCases(t *testing.T) {
	for _, want := range cases(t) {
		source := unmarked.Replace(want)
		if got, reasons := mark(source, judgeHTML(t, source, History{})); got != want {
			t.Errorf("\nwant %q\n got %q%s", want, got, reasons)
		}
	}
}

func TestVerdictExplainsItself(t *testing.T) {
	verdicts := judgeHTML(t, values.Replace(`<h2>Deploy tokens</h2><ul><li>$A <button>Copy</button><li>ID: $B</ul>`), History{})
	require.Len(t, verdicts, 2)
	assert.Equal(t, "opaque value, likely (9): credentials in nearby text +4, credential heading +4, Copy button +1, stands alone +1", verdicts[0].String())
	assert.Equal(t, "opaque value, harmless (-12): credentials in nearby text +4, credential heading +4, labelled as an id -20, stands alone +1", verdicts[1].String())
}

func TestActionThatMadeItAppear(t *testing.T) {
	source := values.Replace(`<p>$A</p><p>$B</p><p>Commit $SHA</p>`)
	wasShown := func(value string) bool { return value == values.Replace("$A") }
	for _, c := range []struct{ action, section, want string }{
		{"Generate token", "", `<p>$A</p><p>«$B»</p><p>Commit $SHA</p>`},
		{"Create", "New API key", `<p>$A</p><p>«$B»</p><p>Commit $SHA</p>`},
		{"Create", "New project", source},
		{"Delete token", "Tokens", source},
	} {
		got, reasons := mark(source, judgeHTML(t, source, History{Action: c.action, Section: c.section, WasShown: wasShown}))
		assert.Equal(t, values.Replace(c.want), got, "%s%s", c.action, reasons)
	}
}

func TestLongSourceIsReadInParts(t *testing.T) {
	source := strings.Repeat("<b>a</b>", maxPartSize)
	var o Outline
	assert.Less(t, o.ReadHTML(source, 0), len(source))
	assert.LessOrEqual(t, len(o.boxes)+len(o.pieces), maxPartSize)
}

func FuzzJudge(f *testing.F) {
	for _, c := range cases(f) {
		f.Add(unmarked.Replace(c))
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, v := range judgeHTML(t, source, History{Action: "Reveal key"}) {
			for _, p := range v.Parts {
				require.True(t, 0 <= p.Start && p.Start < p.End && p.End <= len(source), "%+v", p)
			}
		}
	})
}
