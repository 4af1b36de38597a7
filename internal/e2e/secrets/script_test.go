package secrets_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func TestEvaluateIsOffUnlessAskedForAlone(t *testing.T) {
	t.Parallel()
	_, err := agenttest.New(t, protocol.Config{}).Server.Call(t.Context(), "browser_evaluate", []byte(`{"code":"return 1"}`))
	require.ErrorIs(t, err, protocol.ErrUnknownTool)
	for _, config := range []protocol.Config{
		{UnsafeEvaluate: true, Secrets: []protocol.Secret{secret("pw", protocol.SecretPassword, password(), "https://example.com")}},
		{UnsafeEvaluate: true, Profile: "work"},
		{Waves: []string{"script"}},
	} {
		_, err := protocol.New(config)
		assert.ErrorContains(t, err, "--unsafe-evaluate")
	}
}

func TestEvaluate(t *testing.T) {
	t.Parallel()
	site, cookie, value, path := agenttest.NewSite(t), agenttest.Token(), password(), filepath.Join(t.TempDir(), "audit.jsonl")
	a := agenttest.New(t, protocol.Config{UnsafeEvaluate: true, AuditLog: path})
	a.Open(site.Page("/", `<input id=f type=password aria-label=Field><script>document.cookie = "sid=`+cookie+`"; var answer = 42</script>`))
	a.Type("Field", value)
	run := func(code string) agenttest.Result { return a.Try("browser_evaluate", `{"code":%s}`, agenttest.Q(code)) }
	for code, want := range map[string]string{
		`return answer // the page's own`:                              `42`,
		`await new Promise((done) => setTimeout(done, 5)); return [1]`: `[1]`,
		`answer++; answer--`:                                           `null`,
		`return f.value`:                                               `"[REDACTED]"`,
		`return {[f.value]: "key"}`:                                    `{"[REDACTED]":"key"}`,
		`return document.cookie`:                                       `"sid=[REDACTED]"`,
		`return {password: "plum", town: "Lyon"}`:                      `{"password":"[REDACTED]","town":"Lyon"}`,
		`return "is " + encodeURIComponent(f.value)`:                   `"is [REDACTED]"`,
	} {
		result := run(code)
		require.False(t, result.Failed, result.Raw)
		assert.JSONEq(t, want, result.Get("value").Raw, code)
	}
	for _, code := range []string{`throw new Error("bad " + f.value)`, `return (`, `const loop = {}; loop.loop = loop; return loop`} {
		assert.Equal(t, "script_error", run(code).Code(), code)
	}
	assert.Contains(t, a.Heard(), "bad [REDACTED]")
	large := run(`return ("tide " + f.value + " ").repeat(20000)`)
	assert.True(t, large.Get("truncated").Bool())
	assert.LessOrEqual(t, len(large.Raw), 24000)
	assert.Equal(t, "blocked", a.Try("browser_session", `{"action":"open","profile":"work"}`).Code())

	assertUntold(t, a.Heard(), value)
	assert.NotContains(t, a.Heard(), cookie)
	audited, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.NotContains(t, string(audited), "f.value")
}
