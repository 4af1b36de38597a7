package secrets_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/internal/server/audit"
	"github.com/seawall/seawall/protocol"
)

func readLog(t *testing.T, path string) (text string, lines []gjson.Result) {
	t.Helper()
	raw, err := os.ReadFile(path)
	require.NoError(t, err)
	_, err = audit.Verify(bytes.NewReader(raw))
	require.NoError(t, err)
	for line := range strings.Lines(string(raw)) {
		lines = append(lines, gjson.Parse(line))
	}
	return string(raw), lines
}

func TestAuditHasALineACallAndNoTypedText(t *testing.T) {
	t.Parallel()
	site, path, token := agenttest.NewSite(t), filepath.Join(t.TempDir(), "audit.jsonl"), agenttest.Token()
	a := agenttest.New(t, protocol.Config{AuditLog: path, Secrets: []protocol.Secret{secret("shop_password", protocol.SecretPassword, password(), site.URL)}})
	page := a.Open(site.Page("/", `<input aria-label=Note><input type=password aria-label=Field><button onclick="prompt()">Ask</button>`) + "?page=2&access_token=" + token)
	note, field := page.Get("tree.0.ref").Str, page.Get("tree.1.ref").Str
	a.Call("browser_type", `{"ref":%q,"text":"walrus one"}`, note)
	a.Call("browser_fill_secret", `{"ref":%q,"name":"shop_password"}`, field)
	a.Fail("blocked", "browser_fill_secret", `{"ref":%q,"name":"shop_password"}`, note)
	a.Call("browser_act", `{"steps":[{"type":"fill","label":"Note","text":"walrus two"},{"type":"keys","label":"Note","text":"walrus"},
		{"type":"press","key":"§"},{"type":"press","key":"Tab"},{"type":"click","label":"Ask","dialog_text":"walrus three"},
		{"type":"fill_secret","label":"Field","name":"shop_password"}]}`)
	a.Try("browser_act", `{"steps":[{"type":"press","key":"walrus"}]}`)
	a.Fail("invalid_arguments", "browser_type", `{"ref":%q,"txt":"walrus four"}`, note)
	a.Fail("no_such_session", "browser_tab_list", `{"session_id":"s_gone"}`)

	text, lines := readLog(t, path)
	var got []string
	for _, line := range lines {
		got = append(got, line.Get("[tool,outcome,secrets]").Raw)
	}
	assert.Equal(t, []string{
		`["browser_navigate","ok",[]]`, `["browser_type","ok",[]]`, `["browser_fill_secret","ok",["shop_password"]]`, `["browser_fill_secret","blocked",[]]`,
		`["browser_act","ok",["shop_password"]]`, `["browser_act","invalid_arguments",[]]`, `["browser_type","invalid_arguments",[]]`, `["browser_tab_list","no_such_session",[]]`,
	}, got)
	for _, untold := range []string{"walrus", "§", token} {
		assert.NotContains(t, text, untold)
	}
	assert.Equal(t, site.URL+"/?page=2&access_token=[REDACTED]", lines[0].Get("arguments.url").Str)
	assert.Equal(t, "Tab", lines[4].Get("arguments.steps.3.key").Str)
	filled := lines[2]
	assert.Equal(t, "shop_password", filled.Get("arguments.name").Str)
	assert.Equal(t, site.URL, filled.Get("origin").Str)
	assert.Positive(t, filled.Get("redactions").Int())
	assert.Equal(t, a.Call("browser_session", `{"action":"list"}`).Get("session_id").Str, filled.Get("session").Str)
}

func TestAuditGoesOnAfterACrashMidLine(t *testing.T) {
	t.Parallel()
	config := protocol.Config{AuditLog: filepath.Join(t.TempDir(), "audit.jsonl")}
	a := agenttest.New(t, config)
	a.Call("browser_list_secrets", `{}`)
	a.Call("browser_list_secrets", `{}`)
	require.NoError(t, a.Server.Close())
	text, _ := readLog(t, config.AuditLog)
	require.NoError(t, os.Truncate(config.AuditLog, int64(len(text)-40)))

	agenttest.New(t, config).Call("browser_list_secrets", `{}`)
	_, lines := readLog(t, config.AuditLog)
	require.Len(t, lines, 3)
	assert.Equal(t, lines[0].Get("hash").Str, lines[2].Get("prev").Str)
}

func TestCallsFailWithoutTheirAuditLog(t *testing.T) {
	t.Parallel()
	site, dir := agenttest.NewSite(t), t.TempDir()
	_, err := protocol.New(protocol.Config{AuditLog: dir})
	require.Error(t, err)

	path := filepath.Join(dir, "audit.jsonl")
	server, err := protocol.New(protocol.Config{AuditLog: path})
	require.NoError(t, err)
	defer server.Close()
	a := &agenttest.Agent{T: t, Server: server}
	a.Call("browser_list_secrets", `{}`)
	require.NoError(t, os.Remove(path))
	assert.Contains(t, a.Fail("unavailable", "browser_navigate", `{"url":%q}`, site.URL), "audit log")
	assert.Empty(t, site.Received("/"), "the call must not run")
}
