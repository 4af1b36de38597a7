package keyring

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var fixtureToken = TokenPrefix + strings.Repeat("0", 64)

func read(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func fileWith(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "keys.json")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func add(t *testing.T, path, name string) string {
	token, err := Add(path, Key{Name: name})
	require.NoError(t, err)
	return token
}

func watch(t *testing.T, path string) (*Ring, <-chan string) {
	revoked := make(chan string, 10)
	r, err := Watch(path, func(id string) { revoked <- id })
	require.NoError(t, err)
	t.Cleanup(r.Close)
	return r, revoked
}

func accepts(r *Ring, token string) bool {
	_, ok := r.Authenticate(token)
	return ok
}

func TestVersion1(t *testing.T) {
	fixture := read(t, "testdata/v1.json")
	for _, content := range []string{fixture, "\ufeff" + strings.ReplaceAll(fixture, "\n", "\r\n")} {
		r, _ := watch(t, fileWith(t, content))
		key, ok := r.Authenticate(fixtureToken)
		require.True(t, ok)
		assert.Equal(t, Key{
			Name: "ci", ReadOnly: true, Provider: "primary", Secrets: []string{"shop_password"}, Profiles: []string{"work"},
			Created: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), id: key.ID(),
		}, key)
		for _, bad := range []string{"", fixtureToken + "0", fixtureToken[:71], hashToken(fixtureToken), key.ID()} {
			assert.False(t, accepts(r, bad), bad)
		}
	}
}

func TestAddAndRevokeWithoutARestart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys.json")
	_, err := Watch(path, nil)
	require.ErrorContains(t, err, "seawall keys add")

	first := add(t, path, "ada")
	assert.Regexp(t, "^seawall_[0-9a-f]{64}$", first)
	assert.NotContains(t, read(t, path), first[len(TokenPrefix):])
	if info, err := os.Stat(path); assert.NoError(t, err) && runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode().Perm())
	}

	r, revoked := watch(t, path)
	other := add(t, path, "other")
	assert.True(t, accepts(r, other))
	old, _ := r.Authenticate(first)
	require.NoError(t, Revoke(path, "ada"))
	assert.False(t, accepts(r, first))
	again, ok := r.Authenticate(add(t, path, "ada"))
	assert.True(t, ok)
	assert.NotEqual(t, old.ID(), again.ID())
	assert.Equal(t, old.ID(), <-revoked)
	assert.True(t, accepts(r, other))

	r.Close()
	assert.Empty(t, revoked)
	assert.False(t, accepts(r, other))
}

func TestEditedGrantsCountAsARevocation(t *testing.T) {
	path := fileWith(t, read(t, "testdata/v1.json"))
	r, revoked := watch(t, path)
	before, _ := r.Authenticate(fixtureToken)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(read(t, path), "work", "home", 1)), 0o600))
	assert.Equal(t, before.ID(), <-revoked)
	after, _ := r.Authenticate(fixtureToken)
	assert.Equal(t, []string{"home"}, after.Profiles)
}

func TestABrokenFileFailsClosed(t *testing.T) {
	good := read(t, "testdata/v1.json")
	for want, content := range map[string]string{
		"damaged":               good[:40],
		"not the JSON":          fixtureToken,
		"upgrade seawall":       `{"version": 3, "keys": {}}`,
		"unknown or ill-typed":  strings.Replace(good, "read_only", "readonly", 1),
		"key 1: its sha256":     strings.Replace(good, hashToken(fixtureToken), fixtureToken, 1),
		"key 2: it repeats the": strings.Replace(good, `"keys": [`, `"keys": [{"name":"ci","sha256":"`+hashToken("")+`"},`, 1),
	} {
		path := fileWith(t, good)
		r, revoked := watch(t, path)
		require.NoError(t, os.Rename(fileWith(t, content), path))
		assert.False(t, accepts(r, fixtureToken), want)
		require.ErrorContains(t, r.Err(), want)
		assert.NotContains(t, r.Err().Error(), fixtureToken)
		_, err := Add(path, Key{Name: "new"})
		assert.ErrorContains(t, err, want)
		assert.Equal(t, content, read(t, path))

		require.NoError(t, os.Remove(path))
		assert.False(t, accepts(r, fixtureToken))
		require.NoError(t, os.Rename(fileWith(t, good), path))
		assert.True(t, accepts(r, fixtureToken))
		r.Close()
		assert.Empty(t, append(r.revoked, drain(revoked)...))
	}
}

func drain(ids <-chan string) (all []string) {
	for len(ids) > 0 {
		all = append(all, <-ids)
	}
	return all
}

func TestBadInput(t *testing.T) {
	path := fileWith(t, "")
	token := add(t, path, "ada@example.com")
	for _, key := range []Key{{}, {Name: "ada@example.com"}, {Name: "a\x1b[2J"}, {Name: token}, {Name: "a", Secrets: []string{""}}, {Name: "a", Provider: "\n"}} {
		_, err := Add(path, key)
		require.Error(t, err)
		assert.NotContains(t, err.Error(), token)
	}
	assert.ErrorContains(t, Revoke(path, "bob"), `no key is named "bob"`)
	assert.EqualError(t, Revoke(path, token), "that is a key, not a key's name; `seawall keys list` shows the names")
	assert.ErrorIs(t, Revoke(path+"x", "bob"), os.ErrNotExist)
}

func TestConcurrentAddsAreAllKept(t *testing.T) {
	path := fileWith(t, "")
	var all sync.WaitGroup
	for i := range 10 {
		all.Go(func() { add(t, path, fmt.Sprint("key", i)) })
	}
	all.Wait()
	keys, err := List(path)
	require.NoError(t, err)
	assert.Len(t, keys, 10)
}

func TestRevokingThroughALink(t *testing.T) {
	path := fileWith(t, read(t, "testdata/v1.json"))
	require.NoError(t, os.Symlink(path, path+".link"))
	require.NoError(t, Revoke(path+".link", "ci"))
	keys, err := List(path)
	require.NoError(t, err)
	assert.Empty(t, keys)
}

func FuzzParse(f *testing.F) {
	f.Add(read(f, "testdata/v1.json"))
	f.Fuzz(func(t *testing.T, content string) {
		keys, _ := parse([]byte(content))
		for _, k := range keys {
			assert.NoError(t, k.validate())
			assert.Len(t, k.Hash, 64)
			assert.NotEmpty(t, k.ID())
		}
	})
}

func TestOnlyAnOperatorKeyNeedsVersion2(t *testing.T) {
	path := fileWith(t, `{"version": 1, "keys": [{"name": "ci", "sha256": "`+hashToken(fixtureToken)+`"}]}`)
	token, err := Add(path, Key{Name: "ops", Operator: true})
	require.NoError(t, err)
	saved, _ := os.ReadFile(path)
	assert.Contains(t, string(saved), `"version": 2`)
	r, _ := watch(t, path)
	key, ok := r.Authenticate(token)
	assert.True(t, ok && key.Operator)
	assert.True(t, accepts(r, fixtureToken), "the key from version 1")

	require.NoError(t, Revoke(path, "ops"))
	saved, _ = os.ReadFile(path)
	assert.Contains(t, string(saved), `"version": 1`)
	_, err = Add(path, Key{Name: "ops", Operator: true, Secrets: []string{"a"}})
	assert.ErrorContains(t, err, "calls no tool")
}
