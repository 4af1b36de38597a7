package act_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// showConfig opens a form whose text area holds text.
func (b bench) showConfig(text string) bench {
	return b.show(`<form method="post" action="/saved"><textarea name="text" aria-label="Config" rows="9" cols="80">` + text + `</textarea></form>`)
}

// savedConfig sends that form, and returns the text that the server got.
func (b bench) savedConfig() string {
	b.T.Helper()
	b.site.Forget()
	b.do(`{"type":"submit"}`)
	form, err := url.ParseQuery(b.site.Received("/saved")[0].Body)
	require.NoError(b.T, err)
	return strings.ReplaceAll(form.Get("text"), "\r\n", "\n")
}

const replaceInConfig = `{"type":"replace","label":"Config","find":%q,"text":%q}`

func TestReplace(t *testing.T) {
	b := start(t).showConfig("🚢 port = 80\nadmin_port = 80\ndebug = on")
	assert.Contains(t, b.refused("invalid_arguments", replaceInConfig, "80", "81"), "2 times")
	b.refused("invalid_arguments", replaceInConfig, "", "81")
	b.refused("not_found", replaceInConfig, "Port", "81")
	b.refused("not_found", `{"type":"replace","label":"Config","find":"80","text":"81","nth":3}`)
	b.do(`{"type":"replace","label":"Config","find":"80","text":"8080","nth":2},`+replaceInConfig, "\ndebug = on", "")
	assert.Equal(t, "🚢 port = 80\nadmin_port = 8080", b.savedConfig())

	b.show(`<input type="email" value="ada@example.com"><input type="date" value="2027-01-31">`)
	b.do(`{"type":"replace","selector":"[type=email]","find":"ada","text":"grace"},{"type":"replace","selector":"[type=date]","find":"01","text":"03"}`)
	assert.Equal(t, []string{"grace@example.com", "2027-03-31"}, []string{b.value("[type=email]"), b.value("[type=date]")})
}

func TestReplaceLeavesSecretsAsTheyAre(t *testing.T) {
	password, inURL := agenttest.Token(), agenttest.Token()
	old := "host = db1\npassword = " + password + "\nurl = postgres://ada:" + inURL + "@db.example.com/shop\nport = 80"
	b := start(t).showConfig(old)
	for _, edit := range [][2]string{
		{"[REDACTED]", "x"}, {"d = [RED", "x"}, {"password = ", "password = x"}, {"\nurl", "url"}, // touches one
		{"password", "colour"}, {"password =", "password = x\ny ="}, // would show one
		{"db.example.com", "db.example.org"}, {"postgres", "http"}, {".com/", ".com.example.org/"}, {"/shop", "@example.org/"}, // would send one elsewhere
	} {
		b.refused("blocked", replaceInConfig, edit[0], edit[1])
	}
	right := b.refused("not_found", replaceInConfig, "= "+password[:6], "x")
	assert.Equal(t, b.refused("not_found", replaceInConfig, "= k7zzzz", "x"), right, "a right guess and a wrong one get the same answer")

	b.do(replaceInConfig+","+replaceInConfig+","+replaceInConfig, "db1", "db2", "shop", "store", "port = 80", "port = 81")
	assert.Equal(t, strings.NewReplacer("db1", "db2", "shop", "store", "= 80", "= 81").Replace(old), b.savedConfig())
	assert.NotContains(t, b.Heard(), password[2:12])
	assert.NotContains(t, b.Heard(), inURL[2:12])
}

func TestReadingBackConfirmsNoGuess(t *testing.T) {
	b := start(t)
	for _, field := range []string{
		`<input id="f" type="password" value="plum4Tree" onbeforeinput="return false">`,
		`<input id="f" name="api_key" value="plum4Tree" oninput="value = defaultValue">`,
		`<input id="f" name="api_key" value="plum4Tree" oninput="setTimeout(() => value = defaultValue)">`,
		`<div id="f" contenteditable onbeforeinput="return false">password: plum4Tree</div>`,
	} {
		var answers []string
		for _, guess := range []string{"plum4Tree", "pear5Bush"} {
			if strings.HasPrefix(field, "<div") {
				guess = "password: " + guess
			}
			answers = append(answers, b.show(field).Try("browser_act", `{"steps":[{"type":"fill","selector":"#f","text":%q}]}`, guess).Get("steps").Raw)
		}
		assert.Equal(t, answers[0], answers[1], field)
	}
	assert.NotContains(t, b.Heard(), "plum4Tree")
}
