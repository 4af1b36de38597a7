package shapes

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// body returns n made-up characters of an alphabet.
func body(a Alphabet, n int) string {
	pattern := "k7Tma4Rf"
	switch a {
	case Hex:
		pattern = "3fa94c0e"
	case UpperAlnum:
		pattern = "K7TMA4RF"
	}
	return strings.Repeat(pattern, n)[:n]
}

func TestEveryFormat(t *testing.T) {
	rules := map[string]bool{}
	for _, f := range Formats {
		rules[f.Rule] = true
		for prefix := range strings.FieldsSeq(f.Prefixes) {
			text := "use " + prefix + body(f.Alphabet, f.Min) + ". Then"
			m, ok := Token(text, 0, len(text))
			assert.True(t, ok, prefix)
			assert.Equal(t, f.Rule, m.Rule)
			assert.Equal(t, ". Then", text[m.End:], prefix)

			short := "use " + prefix + body(f.Alphabet, f.Min-1) + " and more words"
			m, _ = Token(short, 0, len(short))
			assert.NotEqual(t, f.Rule, m.Rule, prefix)
		}
	}
	assert.GreaterOrEqual(t, len(rules), 60)
}

func TestTelegramToken(t *testing.T) {
	text := "/bot123456789:" + "AA" + body(Alnum, 33) + "/getMe"
	m, _ := Token(text, 0, len(text))
	assert.Equal(t, Match{len("/bot"), len(text) - len("/getMe"), "telegram-bot-token"}, m)
}

func TestTokenLike(t *testing.T) {
	for value := range strings.FieldsSeq("hunter22 P@ssword! Hdk7Tma4 83920174 3fa94c0e3fa94c0e xKqPzRwLmNvTbHgJ pässwört42 550e8400-e29b-41d4-a716-446655440000") {
		assert.True(t, TokenLike(value), value)
	}
	for _, value := range []string{"k7Tma4R", "midnight", "Password", "two words 42", "getElementsByTagName", "same-origin", "Europe/Berlin", "2024-05-01T10:00:00Z",
		"1700000000", "1920x1080", "v10.2.13", "ada42@example.com", "https://example.com/a1", "/orders/42/items", "Sicherheitseinstellungen", "パスワードを入力"} {
		assert.False(t, TokenLike(value), value)
	}
}

func TestEveryPatternIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../../docs/token-formats.md")
	require.NoError(t, err)
	for _, f := range patternFormats {
		assert.Contains(t, string(page), "`"+f.rule+"`")
	}
}
