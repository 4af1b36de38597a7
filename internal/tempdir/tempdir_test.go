package tempdir

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASweepTakesOnlyFoldersThatNobodyHolds(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	remove := func(dir string) { _ = os.RemoveAll(dir) }
	held, release, err := New("test-", remove)
	require.NoError(t, err)
	left := filepath.Join(os.TempDir(), "test-left")
	require.NoError(t, os.Mkdir(left, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(left, lockFile), nil, 0o600))

	_, releaseNext, err := New("test-", remove)
	require.NoError(t, err)
	releaseNext()
	assert.NoDirExists(t, left)
	assert.DirExists(t, held)
	release()
	assert.NoDirExists(t, held)
}
