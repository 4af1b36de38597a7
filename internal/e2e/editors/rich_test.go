package editors_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

func eachRichEditor(t *testing.T, initial string, test func(t *testing.T, u user)) {
	t.Parallel()
	for _, page := range []string{"prosemirror", "tinymce"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			test(t, open(t, page, initial))
		})
	}
}

func (u user) match(pattern string) string {
	u.T.Helper()
	return u.Call("browser_search_in_page", `{"pattern":%q}`, pattern).Get("matches.0.ref").Str
}

func TestRichTextIsEditedInPlace(t *testing.T) {
	const old = `<p>The <strong>morning</strong> ferry leaves at nine.</p>` +
		`<table><tbody><tr><td><p>Lighthouse</p></td><td><p>7.00</p></td></tr></tbody></table><p>Bring a coat.</p>`
	eachRichEditor(t, old, func(t *testing.T, u user) {
		u.do(`{"type":"fill","ref":%q,"text":"7.50"}`, u.match("7.00"))
		u.do(`{"type":"replace","label":"Text","find":"The morning ferry leaves at nine","text":"The morning ferry leaves at ten"}`)
		u.do(`{"type":"keys","ref":%q,"text":" Or two."}`, u.match("coat"))
		u.refused("not_actionable", `{"type":"replace","label":"Text","find":"Lighthouse\n7.50","text":"Pier"}`)
		assert.Equal(t, strings.NewReplacer("7.00", "7.50", "nine", "ten", "coat.", "coat. Or two.").Replace(old), u.saved())

		u.do(`{"type":"fill","label":"Text","text":"No ferries today.\nTry tomorrow."}`)
		assert.Equal(t, "<p>No ferries today.</p><p>Try tomorrow.</p>", u.saved())

		u.do(`{"type":"fill","label":"Text","text":"Ahoy"},{"type":"press","key":"Control+a"},{"type":"press","key":"Control+c"},
			{"type":"press","key":"ArrowRight"},{"type":"press","key":"Control+v"},{"type":"press","key":"Control+a"},{"type":"press","key":"Control+b"}`)
		assert.Equal(t, "<p><strong>Ahoy</strong></p><p><strong>Ahoy</strong></p>", u.saved(), "select all copies the whole paragraph")
	})
}

func TestRichTextBesideASecret(t *testing.T) {
	secret := agenttest.Token()
	old := "<p>User: ada</p><p>Password: " + secret + "</p>"
	eachRichEditor(t, old, func(t *testing.T, u user) {
		u.do(`{"type":"replace","label":"Text","find":"ada","text":"grace"}`)
		u.refused("blocked", `{"type":"replace","label":"Text","find":"Password","text":"Colour"}`)
		u.refused("blocked", `{"type":"fill","ref":%q,"text":"x"}`, u.match("Password"))
		assert.Equal(t, strings.Replace(old, "ada", "grace", 1), u.saved())
		assert.NotContains(t, u.Heard(), secret[2:14])
	})
}
