package protocol_test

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
	"github.com/seawall/seawall/internal/server/keyring"
	"github.com/seawall/seawall/protocol"
)

// auditLines verifies a log, and returns a gjson path of each of its lines.
func auditLines(t *testing.T, file, path string) (lines []string) {
	raw, err := os.ReadFile(file)
	require.NoError(t, err)
	_, err = audit.Verify(bytes.NewReader(raw))
	require.NoError(t, err)
	for line := range strings.Lines(string(raw)) {
		lines = append(lines, gjson.Get(line, path).Raw)
	}
	return lines
}

func TestRefusalsAreAuditedOnEveryTransport(t *testing.T) {
	log, keys, value := filepath.Join(t.TempDir(), "audit.jsonl"), filepath.Join(t.TempDir(), "keys.json"), agenttest.Token()
	token, err := keyring.Add(keys, keyring.Key{Name: "viewer", ReadOnly: true})
	require.NoError(t, err)
	server := agenttest.New(t, protocol.Config{AuditLog: log}).Server

	_, err = server.Call(t.Context(), "browser_pay", nil)
	require.ErrorIs(t, err, protocol.ErrUnknownTool)
	pipeThrough(t, server, callLine(1, value, "{}"))
	client := httpClient{url: serveHTTP(t, server, protocol.HTTPOptions{KeyFile: keys}), version: "2025-11-25"}
	client.call(t.Context(), 1, "browser_tab_list", "{}")
	client.call(t.Context(), 2, "browser_tab_list", "{}", "Authorization", "Bearer "+value)
	client.call(t.Context(), 3, "browser_click", `{"ref":"@ref_a1"}`, "Authorization", "Bearer "+token)
	client.call(t.Context(), 4, "browser_pay", "{}", "Authorization", "Bearer "+token)
	client.call(t.Context(), 5, "browser_tab_list", `{"pin":"`+value+`"}`, "Authorization", "Bearer "+token)

	assert.Equal(t, []string{
		`["browser_pay","unknown_tool"]`, `["[not logged]","unknown_tool"]`, `["","bad_key"]`, `["","bad_key"]`,
		`["browser_click","blocked","viewer"]`, `["browser_pay","unknown_tool","viewer"]`, `["browser_tab_list","invalid_arguments","viewer"]`,
	}, auditLines(t, log, "[tool,outcome,key]"))
	whole := strings.Join(auditLines(t, log, "@this"), "")
	assert.NotContains(t, whole, value)
	assert.NotContains(t, whole, token)
}

func TestAFloodOfBadKeysIsCountedInFewLines(t *testing.T) {
	log, keys := filepath.Join(t.TempDir(), "audit.jsonl"), filepath.Join(t.TempDir(), "keys.json")
	_, err := keyring.Add(keys, keyring.Key{Name: "ci"})
	require.NoError(t, err)
	server := agenttest.New(t, protocol.Config{AuditLog: log}).Server
	client := httpClient{url: serveHTTP(t, server, protocol.HTTPOptions{KeyFile: keys}), version: "2025-11-25"}
	for id := range 100 {
		client.call(t.Context(), id, "browser_tab_list", "{}")
	}
	require.NoError(t, server.Close())
	counts := auditLines(t, log, "arguments.requests")
	require.Len(t, counts, 61)
	assert.Equal(t, []string{"1", "40"}, counts[59:])
}
