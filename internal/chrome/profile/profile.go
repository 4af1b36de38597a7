// Package profile keeps named browser profiles, in which a person has signed
// in. A profile is private to its owner and has one user at a time.
package profile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"

	"github.com/seawall/seawall/internal/atomicfile"
)

const (
	formatVersion = 1

	metadataFile = "profile.json"
	cookiesFile  = "cookies.json"
	lockFile     = "lock"
	browserDir   = "browser"
)

var (
	// ErrInUse means that another session or process holds the profile.
	ErrInUse = errors.New("it is in use; close the session or window that holds it")
	// ErrNotFound means that nobody has signed in to the profile yet.
	ErrNotFound = errors.New("it does not exist")

	safeName   = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)
	deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)`)
)

// Profile is an open profile, locked until Close.
type Profile struct {
	name, dir string
	lock      *flock.Flock
}

// document is the shape of both of a profile's files.
type document struct {
	Version int             `json:"version"`
	Cookies json.RawMessage `json:"cookies,omitempty"`
}

// DefaultRoot returns the directory that holds the user's profiles.
func DefaultRoot() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("find the directory for profiles: %w", err)
	}
	return filepath.Join(dir, "seawall", "profiles"), nil
}

// CheckName refuses a name that would not be a plain directory on every system.
func CheckName(name string) error {
	if !safeName.MatchString(name) || strings.HasSuffix(name, ".") || deviceName.MatchString(name) {
		return errors.New("a profile's name is up to 64 letters, digits, dots, dashes and underscores, such as work; it is not a path or a device name")
	}
	return nil
}

// Open locks an existing profile.
func Open(root, name string) (*Profile, error) { return open(root, name, false) }

// Check reports why a profile could not be opened once it is free.
func Check(root, name string) error {
	p, err := Open(root, name)
	if err == nil {
		return p.Close()
	}
	if errors.Is(err, ErrInUse) {
		return nil
	}
	return err
}

// Create locks a profile, and makes it first if there is none.
func Create(root, name string) (*Profile, error) { return open(root, name, true) }

func open(root, name string, create bool) (*Profile, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Join(root, name))
	if err != nil {
		return nil, err
	}
	p := &Profile{name: name, dir: dir, lock: flock.New(filepath.Join(dir, lockFile))}
	if err := p.acquire(create); err != nil {
		return nil, errors.Join(p.named(err), p.Close())
	}
	return p, nil
}

func (p *Profile) named(err error) error { return fmt.Errorf("profile %q: %w", p.name, err) }

func (p *Profile) acquire(create bool) error {
	_, err := p.read(metadataFile)
	isNew := errors.Is(err, fs.ErrNotExist)
	if isNew && !create {
		return fmt.Errorf("%w; run `seawall login --profile %s URL` and sign in", ErrNotFound, p.name)
	}
	if err != nil && !isNew {
		return err
	}
	if err := os.MkdirAll(p.BrowserDir(), 0o700); err != nil {
		return err
	}
	// A profile that was copied or restored may have lost its mode.
	if err := errors.Join(os.Chmod(p.dir, 0o700), os.Chmod(p.BrowserDir(), 0o700)); err != nil {
		return err
	}
	// The system drops this lock when its holder dies, so none is ever stale.
	locked, err := p.lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return ErrInUse
	}
	if isNew {
		if err := p.write(metadataFile, nil); err != nil {
			return err
		}
	}
	return clearSingleton(p.BrowserDir(), browserExitWait)
}

// BrowserDir returns the absolute path of Chromium's user data directory.
func (p *Profile) BrowserDir() string { return filepath.Join(p.dir, browserDir) }

// Close releases the profile. It may be called more than once.
func (p *Profile) Close() error { return p.lock.Close() }

// SaveCookies stores cookies, which may be any JSON value. It is for session
// cookies, which Chromium drops when it exits. Saving nothing clears them.
func (p *Profile) SaveCookies(cookies []byte) error {
	if !p.lock.Locked() {
		return p.named(fs.ErrClosed)
	}
	if len(cookies) > 0 && !json.Valid(cookies) {
		return p.named(errors.New("the cookies to save are not JSON"))
	}
	if err := p.write(cookiesFile, cookies); err != nil {
		return p.named(err)
	}
	return nil
}

// Cookies returns what SaveCookies stored last, or nil.
func (p *Profile) Cookies() ([]byte, error) {
	doc, err := p.read(cookiesFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, p.named(err)
	}
	return doc.Cookies, nil
}

func (p *Profile) write(file string, cookies []byte) error {
	return atomicfile.Write(filepath.Join(p.dir, file), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(document{formatVersion, cookies})
	})
}

func (p *Profile) read(file string) (document, error) {
	data, err := os.ReadFile(filepath.Join(p.dir, file))
	if err != nil {
		return document{}, err
	}
	var doc document
	// The decoder's error is dropped, since it can quote a cookie.
	if json.Unmarshal(data, &doc) != nil || doc.Version < 1 {
		return document{}, fmt.Errorf("its %s is damaged; delete that file and run `seawall login` again", file)
	}
	if doc.Version > formatVersion {
		return document{}, fmt.Errorf("its %s has format version %d, and this seawall reads version %d; upgrade seawall", file, doc.Version, formatVersion)
	}
	return doc, nil
}
