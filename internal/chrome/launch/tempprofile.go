package launch

import (
	"os"
	"path/filepath"

	"github.com/seawall/seawall/internal/tempdir"
)

const profilePrefix = "seawall-browser-"

func tempProfile() (dir string, remove func(), err error) {
	return tempdir.New(profilePrefix, removeProfile)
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
