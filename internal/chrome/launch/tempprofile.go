package launch

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/seawall/seawall/internal/fault"
)

const (
	profilePrefix = "seawall-browser-"
	ownerFile     = "seawall.lock"
)

// tempProfile makes a 0700 profile, locked for as long as this process lives,
// and meanwhile sweeps those that killed servers left.
func tempProfile() (dir string, remove func(), err error) {
	if dir, err = os.MkdirTemp("", profilePrefix); err != nil {
		return "", nil, err
	}
	// The lock gets its name only once it is held, so that no sweep can take it.
	lock := flock.New(filepath.Join(dir, "starting"))
	if err = lock.Lock(); err != nil {
		_ = os.RemoveAll(dir)
		return "", nil, err
	}
	_ = os.Link(lock.Path(), filepath.Join(dir, ownerFile)) // without it the profile is merely never swept
	var sweeping fault.Tasks
	sweeping.Go(sweep, nil) // the next launch sweeps again
	return dir, func() {
		sweeping.Wait()
		_ = lock.Close()
		removeProfile(dir)
	}, nil
}

func sweep() {
	locks, _ := filepath.Glob(filepath.Join(os.TempDir(), profilePrefix+"*", ownerFile))
	for _, path := range locks {
		lock := flock.New(path, flock.SetFlag(os.O_RDWR))
		if free, _ := lock.TryLock(); free {
			_ = lock.Close()
			removeProfile(filepath.Dir(path))
		}
	}
}

// removeProfile also removes the folder in which Chromium keeps the profile's socket.
func removeProfile(dir string) {
	if socket, err := os.Readlink(filepath.Join(dir, "SingletonSocket")); err == nil {
		folder := filepath.Dir(socket)
		for _, path := range []string{filepath.Join(folder, "SingletonSocket"), filepath.Join(folder, "SingletonCookie"), folder} {
			_ = os.Remove(path)
		}
	}
	_ = os.RemoveAll(dir)
}
