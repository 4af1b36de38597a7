package extension

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	mathrand "math/rand/v2"
	"os"
	"path/filepath"

	"github.com/seawall/seawall/internal/atomicfile"
)

// Ports is how many seawalls of one user can drive the browser at once. Each takes a port, from Pairing.Port up.
const Ports = 8

const formatVersion = 1

// Pairing is what this user's seawalls and the extension share.
type Pairing struct {
	Version int    `json:"version"`
	Port    int    `json:"port"`
	Token   string `json:"token"`
}

var errUnpaired = errors.New("no extension is paired yet; run `seawall extension unpack DIR`, and load that folder in your browser")

func orDefault(path string) (string, error) {
	if path != "" {
		return path, nil
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "seawall", "extension.json"), err
}

// Load reads a pairing file. "" is the one in the user's config folder.
func Load(path string) (p Pairing, err error) {
	if path, err = orDefault(path); err != nil {
		return p, err
	}
	text, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return p, errUnpaired
	case err != nil:
		return p, err
	case json.Unmarshal(text, &p) == nil && p.Version > formatVersion:
		return p, fmt.Errorf("%s has format version %d, and this seawall reads up to version %d; upgrade seawall", path, p.Version, formatVersion)
	case p.Version < 1 || p.Port < 1 || p.Port+Ports > 1<<16 || len(p.Token) < 32:
		return p, fmt.Errorf("%s is damaged; delete it, and run `seawall extension unpack DIR` again", path)
	}
	return p, nil
}

// Pair is Load, and makes the file if there is none.
func Pair(path string) (Pairing, error) {
	p, err := Load(path)
	if !errors.Is(err, errUnpaired) {
		return p, err
	}
	path, _ = orDefault(path) // Load has checked it
	// The ports lie below those that systems hand out by themselves, and differ from user to user.
	p = Pairing{formatVersion, 20000 + Ports*mathrand.IntN(1500), rand.Text() + rand.Text()}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return p, err
	}
	return p, atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(p) })
}
