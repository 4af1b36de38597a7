package editors_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func eachCodeEditor(t *testing.T, initial string, test func(t *testing.T, u user)) {
	t.Parallel()
	for _, page := range []string{"codemirror5", "codemirror6", "monaco", "monaco?textarea"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			test(t, open(t, page, initial))
		})
	}
}

func TestCodeIsReadAndWritten(t *testing.T) {
	const old = "def fare(km):\n    if km > 10:\n        return 7.00\n\n    return 4.00"
	eachCodeEditor(t, old, func(t *testing.T, u user) {
		assert.Equal(t, old, u.Node("Code").Get("value").Str)
		assert.Contains(t, u.Text(), old)
		assert.Contains(t, u.Call("browser_page_content", `{}`).Get("content").Str, "```\n"+old+"\n```")

		u.do(`{"type":"replace","label":"Code","find":"7.00","text":"7.50"}`)
		assert.Contains(t, u.refused("invalid_arguments", `{"type":"replace","label":"Code","find":"return","text":"yield"}`), "2 times")
		u.do(`{"type":"replace","label":"Code","find":"return","text":"yield","nth":2}`)
		u.do(`{"type":"fill","ref":%q,"text":"    if km > 12:"}`, u.line("km > 10"))
		assert.Equal(t, "def fare(km):\n    if km > 12:\n        return 7.50\n\n    yield 4.00", u.saved())

		// An editor that closed these brackets or indented these lines by itself would change the text.
		const text = "for row in rows:\n    print(row[\"név\"], (1,\n  2))\ndone = '🚢"
		u.do(`{"type":"fill","label":"Code","text":%s}`, agenttest.Q(text))
		assert.Equal(t, text, u.saved())

		u.do(`{"type":"fill","label":"Code","text":""},{"type":"keys","label":"Code","text":"x = 1"}`)
		assert.Equal(t, "x = 1", u.saved())
	})
}

func TestLongCodeWithASecret(t *testing.T) {
	secret := agenttest.Token()
	var lines []string
	for i := range 600 {
		lines = append(lines, fmt.Sprintf("stop_%d = %d", i, i))
	}
	old := "host = \"db.example.com\"\npassword = \"" + secret + "\"\n" + strings.Join(lines, "\n")
	eachCodeEditor(t, old, func(t *testing.T, u user) {
		assert.Contains(t, u.Node("Code").Get("more").Str, "Scroll")
		search := u.Call("browser_search_in_page", `{"pattern":"stop_599"}`)
		assert.Contains(t, search.Get("omitted.0.more").Str, "Scroll", search.Raw)

		u.refused("blocked", `{"type":"replace","label":"Code","find":"password","text":"colour"}`)
		u.refused("not_found", `{"type":"replace","label":"Code","find":%q,"text":"x"}`, secret[:8])
		u.refused("blocked", `{"type":"keys","label":"Code","text":"x"}`)
		u.do(`{"type":"replace","label":"Code","find":"db.example","text":"db2.example"},
			{"type":"replace","label":"Code","find":"stop_300 = 300","text":"stop_300 = None"},{"type":"press","key":"Control+s"}`)
		assert.Equal(t, strings.NewReplacer("db.example", "db2.example", "= 300", "= None").Replace(old), u.saved())

		u.do(`{"type":"scroll","label":"Code","dy":-100000}`)
		u.do(`{"type":"fill","label":"Code","text":"pass"}`)
		assert.Equal(t, "pass", u.saved())
		assert.NotContains(t, u.Heard(), secret[2:14])
	})
}

// line returns the ref of the line of code that holds a text.
func (u user) line(text string) string {
	u.T.Helper()
	for _, line := range u.Call("page_query_selector", `{"selector":".cm-line, .CodeMirror-line, .view-line"}`).Get("refs").Array() {
		if strings.Contains(line.Get("text_preview").Str, text) {
			return line.Get("ref").Str
		}
	}
	require.FailNow(u.T, "no line holds "+text)
	return ""
}
