// Package vault holds the operator's named secrets, and the origins to which
// each is bound. Its errors name an entry and never a value.
//
// A [Vault] is shared by all sessions. A [Session] adds what belongs to one of
// them: the caller's grants, and the values that it kept from pages.
package vault

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/fault"
)

var (
	// ErrUnknown means that no secret has the name asked for.
	ErrUnknown = errors.New("no secret has that name")
	// ErrNotKept means that a secret gets its value from a page, and has none yet.
	ErrNotKept = errors.New("it has no value yet")
)

// previousSuffix, after an entry's name, names the value that a generated one replaced.
const previousSuffix = ".previous"

// Info is what an agent may know about a secret.
type Info struct {
	Name    string   `json:"name"`
	Kind    Kind     `json:"kind"`
	Origins []string `json:"origins"`
	From    []string `json:"from,omitempty"`
	Note    string   `json:"note,omitempty"`
}

// Vault reads secrets on demand. It is safe for concurrent use.
type Vault struct {
	secrets []*secret // sorted by name
	now     func() time.Time
	storing lock // one value is stored at a time

	learnMu sync.Mutex
	learn   func(value string)
}

type secret struct {
	Entry
	scopes, fromScopes []scope

	busy     lock // held while the value is read or generated; guards the next two fields
	failedAt time.Time
	unstored string // a generated value whose store failed

	mu       sync.Mutex
	value    string          // empty until it is read
	previous string          // what a generated value replaced
	lastKept string          // what a session last stored
	known    map[string]bool // every value that was read, generated or typed
	codes    []string        // the latest one-time codes
}

// lock is a mutex that a context can stop waiting for.
type lock chan struct{}

func (l lock) acquire(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l lock) release() { <-l }

// New validates the entries without reading any secret. learn is told each value
// before anyone else gets it, one call at a time.
func New(entries []Entry, learn func(value string)) (*Vault, error) {
	if learn == nil {
		learn = func(string) {}
	}
	v := &Vault{learn: learn, now: time.Now, storing: make(lock, 1)}
	var errs []error
	for _, entry := range entries {
		s, err := newSecret(entry)
		if err == nil && v.entry(entry.Name) != nil {
			err = errors.New("the name is used twice")
		}
		if err != nil {
			errs = append(errs, named(entry.Name, err))
			continue
		}
		v.secrets = append(v.secrets, s)
	}
	if err := errors.Join(append(errs, linkStoreFiles(v.secrets))...); err != nil {
		return nil, err
	}
	slices.SortFunc(v.secrets, func(a, b *secret) int { return strings.Compare(a.Name, b.Name) })
	return v, nil
}

func named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("secret %q: %w", name, err)
}

// entry returns the secret with exactly that name, or nil.
func (v *Vault) entry(name string) *secret {
	if i := slices.IndexFunc(v.secrets, func(s *secret) bool { return s.Name == name }); i >= 0 {
		return v.secrets[i]
	}
	return nil
}

// find is entry, and also resolves the name of a previous value to its secret.
func (v *Vault) find(name string) *secret {
	if s := v.entry(name); s != nil {
		return s
	}
	if s := v.entry(strings.TrimSuffix(name, previousSuffix)); s != nil {
		if _, previous := s.values(); previous != "" {
			return s
		}
	}
	return nil
}

func (s *secret) values() (current, previous string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.value, s.previous
}

// Kind returns the named secret's kind, and whether the secret exists.
func (v *Vault) Kind(name string) (Kind, bool) {
	if s := v.find(name); s != nil {
		return s.Kind, true
	}
	return "", false
}

// Allows reports whether the named secret may be typed on the page at pageURL.
func (v *Vault) Allows(name, pageURL string) bool {
	s := v.find(name)
	return s != nil && bestScope(s.scopes, pageURL) != nil
}

// AllowsOrigin is Allows without the path prefix, for the target of a form.
func (v *Vault) AllowsOrigin(name, url string) bool {
	s := v.find(name)
	origin, _, err := splitURL(url)
	return s != nil && err == nil && s.hasOrigin(origin)
}

func (s *secret) hasOrigin(o origin) bool {
	return slices.ContainsFunc(s.scopes, func(sc scope) bool { return sc.origin == o })
}

// Load reads, side by side, every secret that has not been read yet. Its error
// joins one for each entry that failed; those are tried again at their next use.
// It generates nothing.
func (v *Vault) Load(ctx context.Context) error {
	errs := make([]error, len(v.secrets))
	var all fault.Tasks
	for i, s := range v.secrets {
		if value, _ := s.values(); value == "" {
			all.Go(func() { errs[i] = named(s.Name, v.refresh(ctx, s)) }, func(err error) { errs[i] = named(s.Name, err) })
		}
	}
	all.Wait()
	return errors.Join(errs...)
}

// Value returns what to type for the named secret, and generates and stores it
// first if need be. For TOTP that is the current code, which is not passed to
// learn: it is short and soon stale.
func (v *Vault) Value(ctx context.Context, name string) (string, error) {
	s := v.find(name)
	if s == nil {
		return "", ErrUnknown
	}
	if s.Name != name {
		_, previous := s.values()
		return v.toType(s, previous)
	}
	err := v.refresh(ctx, s)
	if err == nil && s.Generate != nil {
		err = v.generateOnce(ctx, s)
	}
	if err != nil {
		return "", named(name, err)
	}
	value, _ := s.values()
	if value == "" {
		return "", named(name, ErrNotKept)
	}
	return v.toType(s, value)
}

// toType returns the text to type for one of a secret's values, and records
// that the value has left the vault.
func (v *Vault) toType(s *secret, value string) (string, error) {
	const maxCodes = 4
	s.mu.Lock()
	defer s.mu.Unlock()
	s.known[value] = true
	if s.Kind != TOTP {
		return value, nil
	}
	seed, err := parseSeed(value)
	if err != nil {
		return "", named(s.Name, err)
	}
	code, err := seed.code(v.now())
	if err == nil && !slices.Contains(s.codes, code) {
		s.codes = append(s.codes[max(0, len(s.codes)+1-maxCodes):], code)
	}
	return code, err
}
