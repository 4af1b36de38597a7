package configfile

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/protocol"
	"github.com/seawall/seawall/tabs"
)

func TestSecretsThatAreKeptGeneratedOrSentOverHTTP(t *testing.T) {
	f, err := parse(strings.NewReader(`version: 1
secrets:
  a: {from: [http://localhost:3000], origins: &o ["https://ci.example.com"], kind: text, store: {file: token.txt}}
  b: {generate: {length: 30, symbols: ""}, origins: *o, store: {command: [pass, insert, -m, shop]}}
  c: {generate: {}, origins: *o, store: {file: c.txt}}
  d: {env: WIKI, kind: basic, username: ada, origins: *o}
`))
	require.NoError(t, err)
	f.dir = "conf"
	var config protocol.Config
	require.NoError(t, f.Apply(&config))
	ci := []string{"https://ci.example.com"}
	assert.Equal(t, []tabs.Secret{
		{Name: "a", Kind: tabs.SecretText, Origins: ci, From: []string{"http://localhost:3000"}, Store: tabs.FileStore(filepath.Join("conf", "token.txt"))},
		{Name: "b", Origins: ci, Generate: &tabs.SecretGenerator{Length: 30, Symbols: new("")}, Store: tabs.CommandStore("pass", "insert", "-m", "shop")},
		{Name: "c", Origins: ci, Generate: &tabs.SecretGenerator{}, Store: tabs.FileStore(filepath.Join("conf", "c.txt"))},
		{Name: "d", Kind: tabs.SecretBasic, Origins: ci, Source: tabs.EnvSecret("WIKI"), Username: "ada"},
	}, config.Secrets)

	for _, store := range []string{"{}", "{file: a, command: [b]}"} {
		f, err := parse(strings.NewReader("secrets: {a: {generate: {}, store: " + store + "}}"))
		require.NoError(t, err)
		assert.ErrorContains(t, f.Apply(&config), "secret a: its store needs exactly one of file and command")
	}
}
