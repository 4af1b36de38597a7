package vault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Kind says what a secret is, and so into which fields it may go.
type Kind string

// The kinds of secret.
const (
	Password Kind = "password"
	TOTP     Kind = "totp"
	Text     Kind = "text"
	Basic    Kind = "basic" // answers HTTP Basic and Digest challenges, and goes into no field
)

// Entry configures one secret. Package tabs documents the fields.
type Entry struct {
	Name     string
	Kind     Kind
	Origins  []string
	Source   Source
	From     []string
	Generate *Generate
	Store    Store
	Username string
	Ask      bool
}

// check says what is wrong with the entry, apart from its origins' spelling.
func (e *Entry) check() error {
	keeps := len(e.From) > 0
	switch {
	case strings.TrimSpace(e.Name) == "" || strings.ContainsFunc(e.Name, unicode.IsControl):
		return errors.New("it needs a printable name")
	case !slices.Contains([]Kind{Password, TOTP, Text, Basic}, e.Kind):
		return errors.New("its kind must be password, totp, text or basic")
	case e.Ask && (e.Source != nil || keeps || e.Generate != nil || e.Kind == Basic):
		return errors.New("ask cannot be combined with env, file, command, from, generate or kind basic")
	case e.Source == nil && !keeps && e.Generate == nil && !e.Ask:
		return errors.New("it needs a source: env, file, command, from, generate or ask")
	case len(e.Origins) == 0 && (!keeps || e.Store == nil):
		return errors.New("it needs at least one origin, such as https://shop.example.com")
	case e.Store != nil && !keeps && e.Generate == nil:
		return errors.New("store needs from or generate, or there is nothing to store")
	case e.Kind == Basic && e.Username == "":
		return errors.New("kind basic needs a username")
	case e.Kind != Basic && e.Username != "":
		return errors.New("username is only for kind basic")
	case strings.Contains(e.Username, ":") || strings.ContainsFunc(e.Username, unicode.IsControl):
		return errors.New("its username may hold no colon or control character; the password comes from its source")
	case e.Generate == nil:
		return nil
	case e.Source != nil || keeps:
		return errors.New("generate cannot be combined with env, file, command or from; give the current value an entry of its own")
	case e.Store == nil:
		return errors.New("generate needs a store, or the new value would be lost")
	case e.Kind != Password && e.Kind != Text:
		return errors.New("generate is only for the kinds password and text")
	}
	return e.Generate.check()
}

func newSecret(entry Entry) (*secret, error) {
	entry.Kind = cmp.Or(entry.Kind, Password) // the strictest
	err := entry.check()
	if err != nil {
		return nil, err
	}
	entry.Origins, entry.From = append([]string{}, entry.Origins...), slices.Clone(entry.From)
	s := &secret{Entry: entry, busy: make(lock, 1), known: map[string]bool{}}
	if s.scopes, err = parseScopes("origin", entry.Origins); err != nil {
		return nil, err
	}
	if s.fromScopes, err = parseScopes("from", entry.From); err != nil {
		return nil, err
	}
	return s, nil
}

func parseScopes(key string, texts []string) (scopes []scope, err error) {
	for i, text := range texts {
		sc, err := parseScope(text)
		if err != nil {
			return nil, fmt.Errorf("%s %d: %w", key, i+1, err)
		}
		scopes = append(scopes, sc)
	}
	return scopes, nil
}

// linkStoreFiles makes each store's file the source of its entry, if that has
// none. A generated value that replaces another entry's file is the exception:
// that file holds the password to be rotated, so it must not be taken as the new one.
func linkStoreFiles(secrets []*secret) error {
	for _, s := range secrets {
		store, ok := s.Store.(fileStore)
		if !ok {
			continue
		}
		if slices.ContainsFunc(secrets, func(other *secret) bool {
			otherStore, ok := other.Store.(fileStore)
			return ok && other != s && samePath(string(store), string(otherStore))
		}) {
			return named(s.Name, errors.New("another secret is stored in the same file"))
		}
		rotates := s.Generate != nil && slices.ContainsFunc(secrets, store.isSourceOf)
		if s.Source == nil && !rotates {
			s.Source = storedFile(store)
		}
	}
	return nil
}
