package leaks

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seawall/seawall/internal/e2e/agenttest"
)

// A secret that is edited or moved in part is no longer recognised, so each of these must be refused or change nothing.
func TestSecretsCannotBeTakenApart(t *testing.T) {
	t.Parallel()
	a, site, secret := agenttest.Shared(t), agenttest.NewSite(t), agenttest.Token()
	url := site.Page("/", `<input aria-label="API key" value="`+secret+`"><textarea aria-label="Log">Used `+secret+`</textarea>
		<div contenteditable aria-label="Editor">Used `+secret+`</div><p id="p">`+secret+`</p><input aria-label="Note">`)
	for _, steps := range []string{
		`{"type":"press","label":"API key","key":"Backspace"}`,
		`{"type":"keys","label":"API key","text":"x"}`,
		`{"type":"click","label":"API key"},{"type":"press","key":"Delete"}`,
		`{"type":"press","label":"Log","key":"Backspace"}`,
		`{"type":"click","label":"Editor"},{"type":"press","key":"Backspace"}`,
		`{"type":"click","label":"API key","count":3},{"type":"press","key":"x","modifiers":["Control"]}`,
		`{"type":"click","selector":"#p","count":3},{"type":"press","key":"c","modifiers":["Control"]}`,
		`{"type":"drag","label":"API key","to":"Note"}`,
		`{"type":"fill","label":"Note","text":"[REDACTED]"}`,
	} {
		a.Open(url)
		result := a.Try("browser_act", `{"steps":[%s]}`, steps)
		assert.True(t, result.Failed || result.Get("steps.#(ok==false)").Exists(), "%s: %s", steps, result.Raw)
		assert.Equal(t, "[REDACTED] Used [REDACTED]\nUsed [REDACTED]\n[REDACTED]", a.Text(), steps)
	}
	a.Type("API key", "another one")
	assert.True(t, a.Node("API key").Get("sensitive").Bool())
	assertHidden(t, a.Heard(), secret)
}
