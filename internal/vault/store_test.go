package vault

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seawall/seawall/internal/fault"
)

func newVault(t *testing.T, entries ...Entry) *Vault {
	t.Helper()
	v, err := New(entries, nil)
	require.NoError(t, err)
	_ = v.Load(t.Context()) // some tests start with a broken source
	return v
}

func valueOf(t *testing.T, v *Vault, name string) string {
	t.Helper()
	value, err := v.Value(t.Context(), name)
	require.NoError(t, err)
	return value
}

func fileWith(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "secret")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func assertFile(t *testing.T, want string, path ...string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	assert.Equal(t, want, string(text))
}

func generating(store Store) Entry {
	return Entry{Name: "new", Generate: &Generate{}, Store: store, Origins: []string{shop}}
}

func TestEntriesThatContradictThemselves(t *testing.T) {
	site, store := []string{shop}, FileStore("pw")
	for want, entry := range map[string]Entry{
		"generate needs a store":       {Generate: &Generate{}, Origins: site},
		"cannot be combined":           {Generate: &Generate{}, Store: store, Origins: site, From: site},
		"only for the kinds":           {Generate: &Generate{}, Store: store, Origins: site, Kind: TOTP},
		"from 8 to 256":                {Generate: &Generate{Length: 7}, Store: store, Origins: site},
		"ASCII punctuation":            {Generate: &Generate{Symbols: new("! ?")}, Store: store, Origins: site},
		"store needs from or generate": {Source: fixed("x"), Store: store, Origins: site},
		"from 1: plain http":           {From: []string{"http://git.example.com"}, Origins: site},
		"at least one origin":          {From: site},
		"needs a username":             {Source: fixed("x"), Origins: site, Kind: Basic},
		"only for kind basic":          {Source: fixed("x"), Origins: site, Username: "ada"},
		"no colon":                     {Source: fixed("x"), Origins: site, Kind: Basic, Username: "ada:x"},
		"stored in the same file":      {From: site, Store: FileStore("./other")},
	} {
		entry.Name = "bad"
		_, err := New([]Entry{entry, generating(FileStore("other"))}, nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestAGeneratedPasswordHasEveryClass(t *testing.T) {
	seen := map[string]bool{}
	for range 200 {
		password, err := (&Generate{Length: 8}).password()
		require.NoError(t, err)
		for _, pattern := range []string{`^.{8}$`, `[a-z]`, `[A-Z]`, `\d`, `[!#%+_-]`} {
			assert.Regexp(t, pattern, password)
		}
		seen[password] = true
	}
	assert.Len(t, seen, 200)
	password, err := (&Generate{Symbols: new("")}).password()
	require.NoError(t, err)
	assert.Regexp(t, `^[a-zA-Z0-9]{24}$`, password)
}

func TestAStoredFileIsTheSourceAtTheNextStart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pw")
	v := newVault(t, generating(FileStore(path)))
	assert.NoFileExists(t, path, "nothing is made before its first use")
	first := valueOf(t, v, "new")
	assertFile(t, first, path)
	assert.Equal(t, first, valueOf(t, newVault(t, generating(FileStore(path))), "new"))
}

func TestEveryReplacedFileIsBackedUp(t *testing.T) {
	path, values := fileWith(t, "first password"), []string{"first password"}
	for range 2 {
		v := newVault(t, sourced("old", Password, []string{shop}, File(path)), generating(FileStore(path)))
		values = append(values, valueOf(t, v, "new"))
		assert.Equal(t, values[len(values)-2], valueOf(t, v, "old.previous"))
	}
	assertFile(t, values[0], path+".old-1")
	assertFile(t, values[1], path+".old-2")
	assertFile(t, values[2], path)
}

func TestWhatACommandOverwritesIsBackedUp(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	backups, err := backupFolder()
	require.NoError(t, err)
	path := fileWith(t, "first password\n")
	entries := []Entry{sourced("old", Password, []string{shop}, Command([]string{"cat", path})), generating(CommandStore([]string{"tee", path}))}

	// With nowhere to put the backup, the store gets its old value again and the step fails.
	require.NoError(t, os.MkdirAll(filepath.Dir(backups), 0o700))
	require.NoError(t, os.WriteFile(backups, nil, 0o600))
	v := newVault(t, entries...)
	_, err = v.Value(t.Context(), "new")
	require.ErrorContains(t, err, "could not be stored")
	assertFile(t, "first password", path)

	require.NoError(t, os.Remove(backups))
	assertFile(t, valueOf(t, v, "new"), path)
	assertFile(t, "first password", backups, "old.old-1")
	assert.Equal(t, "first password", valueOf(t, v, "old.previous"))

	// A password that cannot be read cannot be backed up, so it is left alone.
	entries[0].Source = Command([]string{"false"})
	_, err = newVault(t, entries...).Value(t.Context(), "new")
	assert.ErrorContains(t, err, "nothing was stored")
	assertFile(t, valueOf(t, v, "new"), path)
}

func TestACommandIsRunAgainAndItsLastValueOutlastsAFailure(t *testing.T) {
	path, now := fileWith(t, "first password"), time.Now()
	v := newVault(t, sourced("it", Password, []string{shop}, Command([]string{"cat", path})))
	v.now = func() time.Time { return now }
	require.NoError(t, os.WriteFile(path, []byte("second password"), 0o600))
	assert.Equal(t, "second password", valueOf(t, v, "it"))
	require.NoError(t, os.Remove(path))
	assert.Equal(t, "second password", valueOf(t, v, "it"))
	require.NoError(t, os.WriteFile(path, []byte("third password"), 0o600))
	now = now.Add(rereadPause)
	assert.Equal(t, "third password", valueOf(t, v, "it"))
}

func TestASeedIsFoundBelowAPassword(t *testing.T) {
	key := strings.Repeat("JBSWY3DP", 2)
	path := fileWith(t, "correcthorsestap\notpauth://totp/Shop:ada?secret="+key+"&issuer=Shop\n")
	v := newVault(t, sourced("pass", TOTP, []string{shop}, Command([]string{"cat", path})), sourced("plain", TOTP, []string{shop}, fixed(key)))
	v.now = func() time.Time { return time.Unix(1e9, 0) }
	assert.Equal(t, valueOf(t, v, "plain"), valueOf(t, v, "pass"))
}

func TestCheckStoresWritesNothing(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, newVault(t, generating(FileStore(filepath.Join(dir, "pw")))).CheckStores())
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
	assert.ErrorContains(t, newVault(t, generating(FileStore(filepath.Join(dir, "absent", "pw")))).CheckStores(), "cannot write")
	assert.ErrorContains(t, newVault(t, generating(CommandStore([]string{"pass insert"}))).CheckStores(), "not found")
}

func TestGrantsCoverKeepingAndHTTPSignIn(t *testing.T) {
	site, path := []string{shop}, fileWith(t, "first password")
	v := newVault(t, Entry{Name: "token", From: site, Origins: site}, sourced("old", Password, site, File(path)), generating(FileStore(path)),
		Entry{Name: "wiki", Kind: Basic, Username: "ada", Origins: site, Source: fixed("x")})
	valueOf(t, v, "new")
	s := v.NewSession(func(string) {})
	s.Grant(func(name string) bool { return name == "new" })

	refusal := s.Keep(t.Context(), "token", shop, "a kept value")
	assert.True(t, fault.Is(refusal, fault.Blocked))
	assert.Equal(t, refusal, s.Keep(t.Context(), "absent", shop, "a kept value"), "a key cannot tell which names exist")
	name, _ := s.BasicFor(shop)
	assert.Empty(t, name)
	assert.False(t, s.Granted("old.previous"))
	assert.Len(t, s.List(), 1)
}

func TestASessionKeepsABoundedNumberOfNames(t *testing.T) {
	s := newVault(t).NewSession(func(string) {})
	for i := range maxUnconfigured {
		require.NoError(t, s.Keep(t.Context(), strings.Repeat("n", i+1), shop, "a kept value"))
	}
	assert.True(t, fault.Is(s.Keep(t.Context(), "more", shop, "a kept value"), fault.Limit))
	assert.NoError(t, s.Keep(t.Context(), "n", shop, "another value"))
}
