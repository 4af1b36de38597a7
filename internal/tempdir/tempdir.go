// Package tempdir makes private temporary folders that do not outlive a crash for long.
package tempdir

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/seawall/seawall/internal/fault"
)

const lockFile = "seawall.lock"

// New makes a folder of mode 0700, locked until release is called or the process ends. Meanwhile
// it sweeps the folders with that prefix which killed processes left. remove deletes one folder.
func New(prefix string, remove func(dir string)) (dir string, release func(), err error) {
	if dir, err = os.MkdirTemp("", prefix); err != nil {
		return "", nil, err
	}
	// The lock gets its name only once it is held, so that no sweep can take it.
	lock := flock.New(filepath.Join(dir, "starting"))
	if err = lock.Lock(); err != nil {
		_ = os.RemoveAll(dir)
		return "", nil, err
	}
	_ = os.Link(lock.Path(), filepath.Join(dir, lockFile)) // without it the folder is merely never swept
	var sweeping fault.Tasks
	sweeping.Go(func() { sweep(prefix, remove) }, nil) // the next call sweeps again
	return dir, func() {
		sweeping.Wait()
		_ = lock.Close()
		remove(dir)
	}, nil
}

func sweep(prefix string, remove func(dir string)) {
	locks, _ := filepath.Glob(filepath.Join(os.TempDir(), prefix+"*", lockFile))
	for _, path := range locks {
		lock := flock.New(path, flock.SetFlag(os.O_RDWR))
		if free, _ := lock.TryLock(); free {
			_ = lock.Close()
			remove(filepath.Dir(path))
		}
	}
}
