package secrets_test

import (
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
)

func TestEverySourceSignsInAndIsNeverTold(t *testing.T) {
	site, dir, logged := agenttest.NewSite(t), t.TempDir(), &log{}
	values := map[string]string{"env": password(), "file": password(), "command": password(), "embedder": password()}
	t.Setenv("SHOP_PASSWORD", values["env"])
	require.NoError(t, os.WriteFile(filepath.Join(dir, "pw"), []byte("\ufeff"+values["file"]+"\r\n"), 0o600))
	config := protocol.Config{Log: logged, LogLevel: "debug", AuditLog: filepath.Join(dir, "audit.jsonl")}
	for name, source := range map[string]protocol.SecretSource{
		"env": protocol.EnvSecret("SHOP_PASSWORD"), "file": protocol.FileSecret(filepath.Join(dir, "pw")),
		"command": protocol.CommandSecret(os.Args[0], "manager-prints", values["command"]), "embedder": fixed(values["embedder"]),
	} {
		config.Secrets = append(config.Secrets, protocol.Secret{Name: name, Kind: protocol.SecretPassword, Origins: []string{site.URL}, Source: source})
	}
	a := agenttest.New(t, config)
	assert.JSONEq(t, `{"name":"command","kind":"password","origins":["`+site.URL+`"]}`, a.Call("browser_list_secrets", `{}`).Get("secrets.0").Raw)

	a.Call("browser_network_start_capture", `{"include_response_bodies":true}`)
	for name, value := range values {
		echo := `<p>Dear ada, ` + value + ` or ` + base64.StdEncoding.EncodeToString([]byte(value)) + ` is yours.`
		a.Open(site.Page("/before", echo))
		assert.Contains(t, a.Text(), "Dear ada, [REDACTED] or [REDACTED]", "it is known before it is typed")

		a.Open(site.Page("/", `<form action=/`+name+`><input name=q type=password aria-label=Field value=old oninput="console.log('got', value); document.title = value"></form>`))
		a.Call("browser_fill_secret", `{"ref":%q,"name":%q,"submit":true}`, a.Ref("Field"), name)
		require.Len(t, site.Received("/"+name), 1)
		assert.Equal(t, "q="+url.QueryEscape(value), site.Received("/" + name)[0].Query)
	}
	assert.Contains(t, a.Call("browser_observe", `{}`).Raw, "got [REDACTED]")
	a.Call("browser_network_get_har", `{"max_bytes":1000000}`)
	a.Call("browser_history", `{"action":"list"}`)
	audited, err := os.ReadFile(config.AuditLog)
	require.NoError(t, err)
	assert.Contains(t, logged.String(), "browser_fill_secret")
	for _, value := range values {
		assertUntold(t, a.Heard()+logged.String()+string(audited), value)
	}
}

func TestAFilledFieldStaysSensitive(t *testing.T) {
	t.Parallel()
	site, value := agenttest.NewSite(t), password()
	a := agenttest.New(t, protocol.Config{Secrets: []protocol.Secret{
		secret("member", protocol.SecretText, value, site.URL), secret("branch", protocol.SecretText, "q7", site.URL),
	}})
	a.Open(site.Page("/", `<input aria-label=Member><input aria-label=Branch><input aria-label=Town value=Lyon>`))
	for _, step := range [][2]string{{"Member", "member"}, {"Branch", "branch"}} {
		require.False(t, fill(a, step[0], step[1]).Failed)
		assert.Equal(t, "[REDACTED]", a.Node(step[0]).Get("value").Str)
		assert.True(t, a.Node(step[0]).Get("sensitive").Bool())
	}
	assert.Equal(t, "Lyon", a.Node("Town").Get("value").Str)
	assert.EqualValues(t, 2, a.Call("browser_screenshot_full", `{}`).Get("masked").Int())
	edit := a.Try("browser_act", `{"steps":[{"type":"press","label":"Member","key":"Backspace"}]}`)
	assert.Equal(t, "blocked", edit.Get("steps.0.error.code").Str, edit.Raw)
	for _, format := range []string{"html", "forms", "markdown"} {
		a.Call("browser_page_content", `{"format":%q}`, format)
	}
	assertUntold(t, a.Heard(), value)
	assert.NotContains(t, a.Heard(), "q7")
}

func TestABrokenSourceIsNamedAndTriedAgain(t *testing.T) {
	t.Parallel()
	site, value, logged, path := agenttest.NewSite(t), password(), &log{}, filepath.Join(t.TempDir(), "later")
	bound := func(name string, source protocol.SecretSource) protocol.Secret {
		return protocol.Secret{Name: name, Kind: protocol.SecretPassword, Origins: []string{site.URL}, Source: source}
	}
	a := agenttest.New(t, protocol.Config{Log: logged, Secrets: []protocol.Secret{
		bound("shop_password", protocol.EnvSecret("SEAWALL_TEST_UNSET")),
		bound("bank_password", protocol.CommandSecret(os.Args[0], "manager-fails", value)),
		bound("late_password", protocol.FileSecret(path)),
	}})
	a.Open(site.Page("/", `<input type=password aria-label=Field>`))
	for name, cause := range map[string]string{"shop_password": "the environment variable SEAWALL_TEST_UNSET is not set", "bank_password": "exit status 3", "late_password": "cannot read its file"} {
		message := a.Fail("unavailable", "browser_fill_secret", `{"ref":%q,"name":%q}`, a.Ref("Field"), name)
		for _, text := range []string{message, logged.String()} {
			assert.Contains(t, text, name)
			assert.Contains(t, text, cause)
		}
	}
	unknown := a.Fail("invalid_arguments", "browser_fill_secret", `{"ref":%q,"name":"hunter-two"}`, a.Ref("Field"))
	assert.Equal(t, "No secret has that name. You can use bank_password, late_password, shop_password.", unknown)

	require.NoError(t, os.WriteFile(path, []byte(value), 0o600))
	assert.False(t, fill(a, "Field", "late_password").Failed)
	assertUntold(t, a.Heard()+logged.String(), value)
}
