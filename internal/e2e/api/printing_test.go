package api_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"log/slog"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/capture"
	"github.com/seawall/seawall/internal/e2e/agenttest"
	"github.com/seawall/seawall/protocol"
	"github.com/seawall/seawall/tabs"
)

// private holds a value as an embedder's struct might. fmt calls no method of an unexported field.
type private struct{ value any }

// printAll prints a value under every verb, and through slog.
func printAll(value any) string {
	var out bytes.Buffer
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d", "%t", "%c"} {
		fmt.Fprintf(&out, verb+"\n", value)
	}
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "value", value)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "value", value)
	return out.String()
}

func assertPrintsNone(t *testing.T, value any, secrets ...string) {
	t.Helper()
	text := printAll(value)
	for _, secret := range secrets {
		assert.NotContains(t, text, secret, "%T", value)
		assert.NotContains(t, text, hex.EncodeToString([]byte(secret)), "%T", value)
	}
}

func (p program) printing(t *testing.T) {
	ctx, token := t.Context(), agenttest.Token()
	tab := open(t, p.browser, "about:blank")
	recording := capture.Record(tab, capture.RecordOptions{ResponseBodies: true})
	require.NoError(t, tab.Navigate(ctx, p.site.Page("/print", `<input type=password value=`+token+`>`)+"?access_token="+token))
	archive := must(capture.Export(ctx, tab))
	har, _, err := archive.HAR("", 0, 100_000)
	require.NoError(t, err)
	image, server := must(capture.Take(ctx, tab, capture.Options{})), agenttest.New(t, protocol.Config{Proxy: "http://ada:" + token + "@proxy.invalid"}).Server

	for _, pointer := range []any{p.browser, tab, read(t, tab), &a11y.Actor{Tab: tab}, recording, archive, &har, p.firewall, server} {
		value := reflect.ValueOf(pointer).Elem().Interface()
		for _, form := range []any{pointer, value, private{pointer}, private{value}} {
			assertPrintsNone(t, form, token, p.password)
		}
	}
	assert.Equal(t, "capture.Image(1280x720)", fmt.Sprintf("%#v", image))
	assert.Contains(t, printAll(read(t, tab)), "/print?access_token=[REDACTED]")
}

func TestSettingsPrintNoCredential(t *testing.T) {
	token := agenttest.Token()
	address := "wss://ada:" + token + "@fleet.example/" + token + "?key=" + token
	providers := []tabs.Provider{{Name: "fleet", URL: address}}
	secrets := []tabs.Secret{{Name: "shop", Source: tabs.CommandSecret("echo", token)}}
	for _, settings := range []any{
		providers, secrets,
		tabs.Options{CDPEndpoint: address, Proxy: address, Providers: providers, Secrets: secrets},
		&protocol.Config{CDPEndpoint: address, Proxy: address, StartURL: address, Proxies: map[string]string{"eu": address}, Providers: providers, Secrets: secrets},
	} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
			text := fmt.Sprintf(verb, settings)
			assert.NotContains(t, text, token)
			assert.Regexp(t, "fleet.example|shop", text)
		}
	}
}
