// Package keyring keeps the keys with which agents reach the HTTP server. The
// key file holds only their hashes.
package keyring

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"
)

const (
	// TokenPrefix starts every token. 64 hexadecimal digits follow it.
	TokenPrefix = "seawall_"

	lockWait = 10 * time.Second
)

// Key says who a caller is and what they may use.
type Key struct {
	Name     string    `json:"name"`
	ReadOnly bool      `json:"read_only,omitempty"`
	Operator bool      `json:"operator,omitempty"` // it opens the console, and calls no tool
	Provider string    `json:"provider,omitempty"`
	Browser  string    `json:"browser,omitempty"` // the paired browser that is all it reaches
	Secrets  []string  `json:"secrets,omitempty"`
	Profiles []string  `json:"profiles,omitempty"`
	Created  time.Time `json:"created"`

	// IsBrowser marks the pairing of a browser, whose token calls no tool. Browsers and keys have separate names.
	IsBrowser bool `json:"is_browser,omitempty"`

	id string
}

// ID identifies one issued key with its grants, and tells nothing of its token.
// A name that is revoked and added again gets another ID, as does a key whose
// grants are edited. It is empty unless the key was read from a file.
func (k Key) ID() string { return k.id }

func (k Key) validate() error {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-@+ ", r)
	}
	switch {
	case looksLikeToken(k.Name):
		return errors.New("that is a key, not a key's name")
	case k.Name == "" || len(k.Name) > 64 || k.Name != strings.TrimSpace(k.Name) || strings.ContainsFunc(k.Name, odd):
		return errors.New("a key's name is 1 to 64 letters, digits and . _ - @ +, such as ci-runner")
	case k.IsBrowser && !browserName.MatchString(k.Name), k.Browser != "" && !browserName.MatchString(k.Browser):
		return errors.New("a browser's name is part of a URL: use letters, digits and . _ -, such as ada-laptop")
	case k.Browser != "" && (k.Provider != "" || len(k.Profiles) > 0):
		return errors.New("a key for a browser uses that browser's sign-ins, so it takes no provider or profile")
	case k.Operator && (k.ReadOnly || k.Provider+k.Browser != "" || len(k.Secrets)+len(k.Profiles) > 0):
		return errors.New("an operator's key calls no tool, so it takes no other option")
	case slices.Contains(k.Secrets, "") || slices.Contains(k.Profiles, ""):
		return errors.New("a granted secret or profile needs a name")
	case strings.ContainsFunc(k.Provider+strings.Join(slices.Concat(k.Secrets, k.Profiles), ""), unicode.IsControl):
		return errors.New("the name of a provider, secret or profile must be printable")
	}
	return nil
}

var browserName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

// kind names what the key is, for messages.
func (k Key) kind() string {
	if k.IsBrowser {
		return "browser"
	}
	return "key"
}

func looksLikeToken(text string) bool { return strings.Contains(text, TokenPrefix) && len(text) > 64 }

// hashToken needs no salt or stretching, since a token is 256 random bits.
func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// Add issues a key, creating the file if need be. The token is stored nowhere.
func Add(path string, key Key) (token string, err error) {
	if err := key.validate(); err != nil {
		return "", err
	}
	if key.Created.IsZero() {
		key.Created = time.Now().UTC().Truncate(time.Second)
	}
	random := make([]byte, 32)
	_, _ = rand.Read(random) // never fails
	token = TokenPrefix + hex.EncodeToString(random)
	err = update(path, func(keys []storedKey) ([]storedKey, error) {
		if indexOf(keys, key) >= 0 {
			return nil, fmt.Errorf("a %s named %q exists; revoke it first, or choose another name", key.kind(), key.Name)
		}
		if key.Browser != "" && indexOf(keys, Key{Name: key.Browser, IsBrowser: true}) < 0 {
			return nil, fmt.Errorf("no browser is named %q; `seawall browsers add` pairs one", key.Browser)
		}
		return append(keys, storedKey{key, hashToken(token)}), nil
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// List returns the keys and browsers in the order in which they were added.
func List(path string) ([]Key, error) {
	stored, err := load(path)
	if err != nil {
		return nil, err
	}
	keys := make([]Key, len(stored))
	for i, s := range stored {
		keys[i] = s.Key
	}
	return keys, nil
}

// Revoke removes the named key.
func Revoke(path, name string) error { return remove(path, Key{Name: name}) }

// RevokeBrowser removes the named browser's pairing. Its keys stay, and work again if it is paired anew.
func RevokeBrowser(path, name string) error { return remove(path, Key{Name: name, IsBrowser: true}) }

func remove(path string, key Key) error {
	if looksLikeToken(key.Name) {
		return errors.New("that is a key, not a key's name; `seawall keys list` shows the names")
	}
	if _, err := load(path); err != nil {
		return err
	}
	return update(path, func(keys []storedKey) ([]storedKey, error) {
		i := indexOf(keys, key)
		if i < 0 {
			return nil, fmt.Errorf("no %[1]s is named %[2]q; `seawall %[1]ss list` shows the names", key.kind(), key.Name)
		}
		return slices.Delete(keys, i, i+1), nil
	})
}

func indexOf(keys []storedKey, key Key) int {
	return slices.IndexFunc(keys, func(k storedKey) bool { return k.Name == key.Name && k.IsBrowser == key.IsBrowser })
}

// update rewrites the file under a lock, so that no concurrent change is lost.
func update(path string, change func([]storedKey) ([]storedKey, error)) error {
	// Replacing a link would leave a server that reads its target with the old keys.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(path + ".lock")
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock the key file %s: %w", path, err)
	}
	keys, err := load(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if keys, err = change(keys); err != nil {
		return err
	}
	return save(path, keys)
}
