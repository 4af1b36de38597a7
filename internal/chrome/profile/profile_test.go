//go:build unix

package profile

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestMain lets the test binary hold a profile until it is killed.
func TestMain(m *testing.M) {
	root := os.Getenv("PROFILE_TEST_HOLD")
	if root == "" {
		os.Exit(m.Run())
	}
	p, err := Create(root, "work")
	fmt.Println(err)
	_, _ = io.Copy(io.Discard, os.Stdin)
	p.Close()
}

func mustCreate(t *testing.T, root string) *Profile {
	p, err := Create(root, "work")
	require.NoError(t, err)
	t.Cleanup(func() { p.Close() })
	return p
}

func mode(t *testing.T, path string) os.FileMode {
	info, err := os.Stat(path)
	require.NoError(t, err)
	return info.Mode().Perm()
}

func TestLifecycle(t *testing.T) {
	root := filepath.Join(t.TempDir(), "profiles")
	_, err := Open(root, "work")
	assert.ErrorIs(t, err, ErrNotFound)
	assert.ErrorContains(t, err, "seawall login --profile work")
	assert.NoDirExists(t, root)

	p := mustCreate(t, root)
	cookies, err := p.Cookies()
	require.NoError(t, err)
	assert.Nil(t, cookies)
	require.NoError(t, p.SaveCookies([]byte(`[{"value":"a&b"}]`)))
	assert.ErrorContains(t, p.SaveCookies([]byte(`[{`)), "not JSON")
	for _, dir := range []string{root, p.dir, p.BrowserDir()} {
		assert.Equal(t, os.FileMode(0o700), mode(t, dir))
	}
	assert.Equal(t, os.FileMode(0o600), mode(t, filepath.Join(p.dir, cookiesFile)))

	_, err = Open(root, "work")
	assert.ErrorIs(t, err, ErrInUse)
	require.NoError(t, p.Close())
	assert.ErrorIs(t, p.SaveCookies(nil), os.ErrClosed)

	cookies, err = mustCreate(t, root).Cookies()
	require.NoError(t, err)
	assert.Equal(t, `[{"value":"a&b"}]`, string(cookies))
}

func TestNames(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"", ".", "..", "../x", "a/b", `a\b`, "/x", ".x", "-x", "x.", "a b", "x\n", "NUL", "com1.txt", strings.Repeat("x", 65)} {
		_, err := Create(root, name)
		assert.ErrorContains(t, err, "a profile's name is", name)
	}
	for _, name := range []string{"work", "Shop_2.eu-west", "console"} {
		assert.NoError(t, CheckName(name))
	}
}

func TestVersions(t *testing.T) {
	root := t.TempDir()
	dir := filepath.Join(root, "v1")
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
	p, err := Open(root, "v1")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), mode(t, dir))
	cookies, err := p.Cookies()
	require.NoError(t, err)
	assert.JSONEq(t, `[{"name":"theme","value":"dark"}]`, string(cookies))
	require.NoError(t, p.Close())

	for content, want := range map[string]string{`{"version":2}`: "upgrade seawall", `{"vers`: "damaged", `{}`: "damaged"} {
		for _, file := range []string{metadataFile, cookiesFile} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600))
		}
		_, err = p.Cookies()
		assert.ErrorContains(t, err, want)
		_, err = Create(root, "v1")
		assert.ErrorContains(t, err, want)
	}
}

func TestRecoversFromAKilledHolder(t *testing.T) {
	root := t.TempDir()
	holder := exec.CommandContext(t.Context(), os.Args[0])
	holder.Env = append(os.Environ(), "PROFILE_TEST_HOLD="+root)
	_, err := holder.StdinPipe()
	require.NoError(t, err)
	stdout, err := holder.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, holder.Start())
	said, _ := bufio.NewReader(stdout).ReadString('\n')
	require.Equal(t, "<nil>\n", said)

	stale := filepath.Join(root, "work", browserDir, "SingletonLock")
	require.NoError(t, os.Symlink("old-container-42", stale))
	_, err = Open(root, "work")
	require.ErrorIs(t, err, ErrInUse)
	_, err = os.Lstat(stale)
	require.NoError(t, err, "a held profile is left alone")

	require.NoError(t, holder.Process.Kill())
	require.Error(t, holder.Wait())
	mustCreate(t, root)
	_, err = os.Lstat(stale)
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestARunningBrowserKeepsItsLock(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir) // a socket's path must be short
	browser, err := net.Listen("unix", "socket")
	require.NoError(t, err)
	require.NoError(t, os.Symlink("socket", "SingletonSocket"))
	assert.ErrorIs(t, clearSingleton(dir, 0), ErrInUse)
	require.NoError(t, browser.Close())
	require.NoError(t, clearSingleton(dir, 0))
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestDefaultRoot(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	root, err := DefaultRoot()
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(root, home) && strings.HasSuffix(root, "/seawall/profiles"), root)
}
