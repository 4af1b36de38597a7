package configfile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/protocol"
)

var fixture = filepath.Join("testdata", "v1.yaml")

func TestVersion1(t *testing.T) {
	t.Setenv("TOKEN", "tide")
	t.Setenv("PROXY_PASSWORD", "p@ss/w rd")
	f, err := Load(fixture)
	require.NoError(t, err)
	config := protocol.Config{AllowHosts: []string{"flag.example"}}
	require.NoError(t, f.Apply(&config))
	shop := []string{"https://shop.example.com"}
	assert.Equal(t, protocol.Config{
		MaxSessions: 12,
		Firewall: firewall.Policy{
			SensitiveKeys: []string{"member_no"}, HarmlessKeys: []string{"continuation_token"}, Patterns: []string{"ACME-[0-9]{12}"},
			SensitiveSelectors: []string{".salary"}, PersonalData: true,
		},
		AllowHosts: []string{"flag.example", "example.com", "*.example.com", "127.0.0.1:8080"},
		DenyHosts:  []string{"admin.example.com"},
		Proxies:    map[string]string{"eu": "http://ada:p%40ss%2Fw%20rd@proxy.example.com:3128"},
		Secrets: []protocol.Secret{
			{Name: "member", Kind: protocol.SecretText, Origins: shop, Source: protocol.CommandSecret("op", "read", "op://shop/member")},
			{Name: "shop_code", Kind: protocol.SecretTOTP, Origins: shop, Source: protocol.FileSecret(filepath.Join("testdata", "seed.txt"))},
			{Name: "shop_password", Origins: []string{shop[0] + "/login"}, Source: protocol.EnvSecret("SHOP_PASSWORD")},
		},
		Providers: []protocol.Provider{{Name: "primary", URL: "wss://browsers.example?token=tide", MaxSessions: 10, Priority: 1}},
	}, config)
}

func TestAFileAsEditorsSaveIt(t *testing.T) {
	raw, err := os.ReadFile(fixture)
	require.NoError(t, err)
	text := strings.ReplaceAll(string(raw), "\r\n", "\n")
	want, err := parse(strings.NewReader(text))
	require.NoError(t, err)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for name, variant := range map[string]string{
		"bom": "\ufeff" + text, "crlf": strings.ReplaceAll(text, "\n", "\r\n"), "utf-16": wide, "no final newline": strings.TrimSpace(text),
		"no-break spaces": strings.ReplaceAll(text, ": ", ":\u00a0"),
		"markers":         "# mine\n---\n" + text + "...\n", "trailing spaces": strings.ReplaceAll(text, "\n", "  \n"), "blank lines": strings.ReplaceAll(text, "\n", "\n\n"),
	} {
		got, err := parse(strings.NewReader(variant))
		require.NoError(t, err, name)
		assert.Equal(t, want, got, name)
	}
	for _, empty := range []string{"", "# nothing yet\n", "version: 1\nsecrets:\nnetwork:\n"} {
		_, err := parse(strings.NewReader(empty))
		assert.NoError(t, err, empty)
	}
}

func TestMistakesAreNamedAndValuesAreNot(t *testing.T) {
	for text, want := range map[string]string{
		"version: 1\nnetwork:\n  alow: [a]":                        `line 3: unknown field "alow"`,
		"secrets:\n  shop:\n    value: hunter2":                    `line 3: unknown field "value"`,
		"secrets:\n  shop: hunter2":                                "line 2:",
		"secrets:\n  shop:\n    command: echo hunter2":             "line 3: a list is expected",
		"secrets:\n  shop: {env: A, file: hunter2}":                "secret shop: it needs exactly one",
		"secrets:\n  shop:\n":                                      "secret shop: it needs exactly one",
		"secrets:\n  a: {env: A}\n  a: {env: B}":                   "line 3:",
		"network:\n  allow:\n    - *.example.com":                  "line 3: a value that starts with * needs quotes",
		"network:\n\tallow: [a]":                                   "line 2: YAML is indented with spaces",
		"network:\n  allow: [\"hunter2]":                           "line 2:",
		"max_sessions: hunter2":                                    "line 1: the value has the wrong type",
		"version: 2\nfuture: true":                                 "version 2",
		"version: 1\n---\nnetwork: {deny: [a]}":                    "more than one YAML document",
		"providers: [{name: a, url: 'ws://b?token=hunter2'}]":      "provider a: its browsers are outside",
		"network: {proxies: {eu: 'http://${SEAWALL_TEST_UNSET}'}}": "proxy eu: the environment variable SEAWALL_TEST_UNSET is not set",
		strings.Repeat("# filler\n", 120_000):                      "1 MiB",
		"a: " + strings.Repeat("[", 500_000):                       "nested",
	} {
		f, err := parse(strings.NewReader(text))
		if err == nil {
			err = f.Apply(&protocol.Config{})
		}
		if assert.ErrorContains(t, err, want) {
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestPortsNeedNoQuotes(t *testing.T) {
	f, err := parse(strings.NewReader("network: {allow: [127.0.0.1:8080, localhost:81], deny: &d [a.example]}\n" +
		"secrets: {a: {origins: [http://localhost:8080/login]}, b: {origins: *d}}\nproviders: [{url: ws://localhost:9222/a, priority: 2}]"))
	require.NoError(t, err)
	assert.Equal(t, addresses{"127.0.0.1:8080", "localhost:81"}, f.Network.Allow)
	assert.Equal(t, addresses{"http://localhost:8080/login"}, f.Secrets["a"].Origins)
	assert.Equal(t, addresses{"a.example"}, f.Secrets["b"].Origins)
	assert.Equal(t, []provider{{URL: "ws://localhost:9222/a", Priority: 2}}, f.Providers)
}

func TestAVariableMayBeAWholeURL(t *testing.T) {
	t.Setenv("FLEET", "wss://browsers.example/a?token=b")
	t.Setenv("FLEET_HOST", "browsers.example:3000")
	t.Setenv("TOKEN", "a+b=")
	for address, want := range map[string]string{
		"${FLEET}":                          "wss://browsers.example/a?token=b",
		"ws://${FLEET_HOST}?token=${TOKEN}": "ws://browsers.example:3000?token=a%2Bb%3D",
	} {
		got, err := expand(address)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func FuzzParse(f *testing.F) {
	raw, err := os.ReadFile(fixture)
	require.NoError(f, err)
	for _, seed := range []string{string(raw), "a: &a [*a]", "secrets: {<<: {a: {env: !!str 1}}}", "network: {allow: !!null x, deny: [~]}", "providers: !!seq\n- ? a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := parse(bytes.NewReader(text))
		if err != nil {
			return
		}
		assert.Contains(t, []int{0, version}, file.Version)
		var config protocol.Config
		if file.Apply(&config) == nil {
			for _, s := range config.Secrets {
				assert.True(t, s.Source != nil || len(s.From) > 0 || s.Generate != nil)
			}
		}
	})
}
