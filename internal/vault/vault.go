// Package vault holds the operator's named secrets, and the origins to which
// each is bound. Its errors name an entry and never a value.
package vault

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/fault"
)

// Kind says what a secret is, and so into which fields it may go.
type Kind string

// The kinds of secret.
const (
	Password Kind = "password"
	TOTP     Kind = "totp"
	Text     Kind = "text"
)

// ErrUnknown means that no secret has the name asked for.
var ErrUnknown = errors.New("no secret has that name")

// Entry configures one secret.
type Entry struct {
	Name string
	Kind Kind
	// Origins are where the secret may be typed. Each may end in a path prefix.
	Origins []string
	Source  Source
}

// Info is what an agent may know about a secret.
type Info struct {
	Name    string   `json:"name"`
	Kind    Kind     `json:"kind"`
	Origins []string `json:"origins"`
}

// Vault resolves secrets on demand and keeps them. It is safe for concurrent use.
type Vault struct {
	secrets []*secret // sorted by name
	now     func() time.Time

	learnMu sync.Mutex
	learn   func(value string)
}

type secret struct {
	Entry
	scopes []scope

	busy  chan struct{} // a lock on the fields below that a context can give up on
	value string        // empty until resolved
	seed  seed
}

// New validates the entries without reading any secret. learn is told each value
// before anyone else gets it, one call at a time.
func New(entries []Entry, learn func(value string)) (*Vault, error) {
	if learn == nil {
		learn = func(string) {}
	}
	v := &Vault{learn: learn, now: time.Now}
	var errs []error
	for _, entry := range entries {
		s, err := newSecret(entry)
		if err == nil && v.find(entry.Name) != nil {
			err = errors.New("the name is used twice")
		}
		if err != nil {
			errs = append(errs, named(entry.Name, err))
			continue
		}
		v.secrets = append(v.secrets, s)
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	slices.SortFunc(v.secrets, func(a, b *secret) int { return strings.Compare(a.Name, b.Name) })
	return v, nil
}

func named(name string, err error) error { return fmt.Errorf("secret %q: %w", name, err) }

func newSecret(entry Entry) (*secret, error) {
	entry.Kind = cmp.Or(entry.Kind, Password) // the strictest
	switch {
	case strings.TrimSpace(entry.Name) == "" || strings.ContainsFunc(entry.Name, unicode.IsControl):
		return nil, errors.New("it needs a printable name")
	case !slices.Contains([]Kind{Password, TOTP, Text}, entry.Kind):
		return nil, errors.New("its kind must be password, totp or text")
	case entry.Source == nil:
		return nil, errors.New("it needs a source: env, file or command")
	case len(entry.Origins) == 0:
		return nil, errors.New("it needs at least one origin, such as https://shop.example.com")
	}
	entry.Origins = slices.Clone(entry.Origins)
	s := &secret{Entry: entry, busy: make(chan struct{}, 1)}
	for i, origin := range entry.Origins {
		sc, err := parseScope(origin)
		if err != nil {
			return nil, fmt.Errorf("origin %d: %w", i+1, err)
		}
		s.scopes = append(s.scopes, sc)
	}
	return s, nil
}

func (v *Vault) find(name string) *secret {
	if i := slices.IndexFunc(v.secrets, func(s *secret) bool { return s.Name == name }); i >= 0 {
		return v.secrets[i]
	}
	return nil
}

// List describes the secrets, sorted by name. It is never nil.
func (v *Vault) List() []Info {
	infos := make([]Info, len(v.secrets))
	for i, s := range v.secrets {
		infos[i] = Info{Name: s.Name, Kind: s.Kind, Origins: slices.Clone(s.Origins)}
	}
	return infos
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
	origin, path, err := splitURL(pageURL)
	return s != nil && err == nil &&
		slices.ContainsFunc(s.scopes, func(sc scope) bool { return sc.origin == origin && sc.covers(path) })
}

// AllowsOrigin is Allows without the path prefix, for the target of a form.
func (v *Vault) AllowsOrigin(name, url string) bool {
	s := v.find(name)
	origin, _, err := splitURL(url)
	return s != nil && err == nil && slices.ContainsFunc(s.scopes, func(sc scope) bool { return sc.origin == origin })
}

// Load resolves every secret that is not yet resolved, side by side. Its error
// joins one for each entry that failed; those are tried again at their next use.
func (v *Vault) Load(ctx context.Context) error {
	errs := make([]error, len(v.secrets))
	var all fault.Tasks
	for i, s := range v.secrets {
		all.Go(func() { errs[i] = v.resolve(ctx, s) }, func(err error) { errs[i] = named(s.Name, err) })
	}
	all.Wait()
	return errors.Join(errs...)
}

// Value returns what to type for the named secret. For TOTP that is the current
// code, which is not passed to learn: it is short and soon stale.
func (v *Vault) Value(ctx context.Context, name string) (string, error) {
	s := v.find(name)
	if s == nil {
		return "", ErrUnknown
	}
	if err := v.resolve(ctx, s); err != nil {
		return "", err
	}
	if s.Kind == TOTP {
		return s.seed.code(v.now())
	}
	return s.value, nil
}

func (v *Vault) resolve(ctx context.Context, s *secret) error {
	select {
	case s.busy <- struct{}{}:
		defer func() { <-s.busy }()
	case <-ctx.Done():
		return named(s.Name, ctx.Err())
	}
	if s.value != "" {
		return nil
	}
	value, err := s.Source.Secret(ctx)
	if err == nil {
		err = v.accept(s, value)
	}
	if err != nil {
		return named(s.Name, err)
	}
	return nil
}

// accept teaches a freshly read value, and keeps it if it suits the secret's kind.
func (v *Vault) accept(s *secret, value string) error {
	if _, ok := s.Source.(command); ok && s.Kind != Text {
		// pass and its kin print the secret first, and notes below it.
		value, _, _ = strings.Cut(value, "\n")
	}
	if strings.TrimSpace(value) == "" {
		return errors.New("its value is empty")
	}
	v.teach(value)
	switch {
	case !utf8.ValidString(value) || strings.ContainsRune(value, 0):
		return errors.New("its value is not UTF-8 text")
	case s.Kind == Password && strings.ContainsAny(value, "\r\n"):
		return errors.New("its value has several lines, and a password has one")
	case s.Kind == TOTP:
		parsed, err := parseSeed(value)
		if err != nil {
			return err
		}
		s.seed = parsed
		v.teach(parsed.base32, strings.ToLower(parsed.base32))
	}
	s.value = value
	return nil
}

func (v *Vault) teach(values ...string) {
	v.learnMu.Lock()
	defer v.learnMu.Unlock()
	for _, value := range values {
		v.learn(value)
	}
}
