// Package background keeps a server running between the calls that a shell makes, on a socket that only this user can open.
package background

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/seawall/seawall/internal/version"
)

// protocolVersion is that of a request, its response and the saved flags.
const protocolVersion = 1

// Flags are a session's settings: each flag's name, and its value as JSON.
type Flags map[string]json.RawMessage

// conflicts lists the given flags that a session with these does not have.
func (f Flags) conflicts(given Flags) (names []string) {
	for name, value := range given {
		if !bytes.Equal(f[name], value) {
			names = append(names, "--"+name)
		}
	}
	slices.Sort(names)
	return names
}

type request struct {
	Version   int             `json:"version"`
	Binary    string          `json:"binary"`
	Stop      bool            `json:"stop,omitempty"`
	Flags     Flags           `json:"flags,omitempty"`
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// Result is a tool's answer.
type Result struct {
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
}

type response struct {
	Result
	// Error says why the call was not made.
	Error string `json:"error,omitempty"`
	// Ending means that the server has not made the call, and is about to end.
	Ending bool `json:"ending,omitempty"`
}

// Session names a background server, which may or may not run.
type Session struct{ dir, name string }

var nameShape = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

// Open returns the session of a name, and makes the private folder for its files.
func Open(name string) (Session, error) {
	if len(name) > 24 || !nameShape.MatchString(name) {
		return Session{}, errors.New("--session takes up to 24 letters, digits, - and _")
	}
	dir := filepath.Join(cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), os.TempDir()), "seawall-call-"+strconv.Itoa(os.Getuid()))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Session{}, err
	}
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !isPrivate(info) {
		return Session{}, fmt.Errorf("%s must be a folder that only you can open; remove it, or set XDG_RUNTIME_DIR", dir)
	}
	s := Session{dir, name}
	if len(s.path(".sock")) > 100 {
		return s, fmt.Errorf("%s is too long a path for a socket; set XDG_RUNTIME_DIR to a shorter one", dir)
	}
	return s, nil
}

func (s Session) path(suffix string) string { return filepath.Join(s.dir, s.name+suffix) }

// ImageDir is a private folder for the session's screenshots.
func (s Session) ImageDir() string { return s.path(".images") }

// binaryID changes when the program is replaced.
var binaryID = sync.OnceValue(func() string {
	path, _ := os.Executable() // without it the version will do
	if info, err := os.Stat(path); err == nil {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return version.String()
})
