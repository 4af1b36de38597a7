package profile

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"
)

// browserExitWait is how long a browser whose seawall has died gets to follow it.
const browserExitWait = 3 * time.Second

// clearSingleton removes the lock that a crashed Chromium left in dir. Chromium
// honours such a lock for good if the machine's name has changed, as a
// container's does. The lock of a browser that still runs is left alone.
func clearSingleton(dir string, wait time.Duration) error {
	for deadline := time.Now().Add(wait); browserRuns(dir); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return ErrInUse
		}
	}
	for _, name := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// browserRuns reports whether a Chromium listens on dir's singleton socket.
func browserRuns(dir string) bool {
	socket, err := os.Readlink(filepath.Join(dir, "SingletonSocket"))
	if err != nil {
		return false
	}
	conn, err := net.DialTimeout("unix", socket, time.Second)
	if err != nil {
		return false
	}
	conn.Close()
	return true
}
