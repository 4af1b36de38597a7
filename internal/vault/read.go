package vault

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// rereadTimeout bounds a read of a source whose last value can stand in.
	rereadTimeout = 5 * time.Second
	// rereadPause is how long a command is left alone after such a read failed.
	// A locked password manager would otherwise hold up every step.
	rereadPause = time.Minute
)

var otpauthLine = regexp.MustCompile(`(?im)^\s*otpauth://.*$`)

// refresh reads a secret's source if it has not been read, or if it is a file or
// a command, which may have changed. If that fails, the last value stays in use.
func (v *Vault) refresh(ctx context.Context, s *secret) error {
	if err := s.busy.acquire(ctx); err != nil {
		return err
	}
	defer s.busy.release()
	if value, _ := s.values(); value == "" {
		return v.read(ctx, s)
	}
	switch s.Source.(type) {
	case file, storedFile:
	case command:
		if v.now().Sub(s.failedAt) < rereadPause {
			return nil
		}
	default:
		return nil
	}
	brief, cancel := context.WithTimeout(ctx, rereadTimeout)
	defer cancel()
	if v.read(brief, s) != nil && ctx.Err() == nil {
		s.failedAt = v.now()
	}
	return ctx.Err()
}

// reread reads a secret's source whatever its type, and returns the value that is then in use.
func (v *Vault) reread(ctx context.Context, s *secret) (string, error) {
	err := s.busy.acquire(ctx)
	if err == nil {
		defer s.busy.release()
		err = v.read(ctx, s)
	}
	value, _ := s.values()
	return value, err
}

// read takes the value from the secret's source. The caller holds s.busy.
func (v *Vault) read(ctx context.Context, s *secret) error {
	if s.Source == nil {
		return nil
	}
	value, err := s.Source.Secret(ctx)
	if err != nil {
		return err
	}
	if _, isStore := s.Source.(storedFile); isStore {
		s.mu.Lock()
		isKept := value == s.lastKept
		s.mu.Unlock()
		if value == "" || isKept { // a kept value belongs to its session until the next start
			return nil
		}
	}
	if uri := otpauthLine.FindString(value); uri != "" && s.Kind == TOTP {
		value = strings.TrimSpace(uri) // pass-otp keeps it below the password
	} else if _, ok := s.Source.(command); ok && s.Kind != Text {
		// pass and programs like it print the secret first, and notes below it.
		value, _, _ = strings.Cut(value, "\n")
	}
	return v.accept(s, value)
}

// accept teaches a new value, and makes it the secret's value if it suits the secret's kind.
func (v *Vault) accept(s *secret, value string) error {
	if current, _ := s.values(); value != "" && value == current {
		return nil
	}
	forms, err := formsOf(s.Kind, value)
	v.teach(forms...)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, form := range forms {
		s.known[form] = true
	}
	if err == nil {
		s.value = value
	}
	return err
}

func (v *Vault) teach(values ...string) {
	v.learnMu.Lock()
	defer v.learnMu.Unlock()
	for _, value := range values {
		v.learn(value)
	}
}

// formsOf returns the texts that the firewall must know for a value. They are
// secret even if the error says that the value does not suit its kind.
func formsOf(kind Kind, value string) ([]string, error) {
	forms := []string{value}
	switch {
	case strings.TrimSpace(value) == "":
		return nil, errors.New("its value is empty")
	case !utf8.ValidString(value) || strings.ContainsRune(value, 0):
		return forms, errors.New("its value is not UTF-8 text")
	case (kind == Password || kind == Basic) && strings.ContainsAny(value, "\r\n"):
		return forms, errors.New("its value has several lines, and a password has one")
	case kind == TOTP:
		seed, err := parseSeed(value)
		if err != nil {
			return forms, err
		}
		forms = append(forms, seed.base32, strings.ToLower(seed.base32))
	}
	return forms, nil
}
