package vault

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

const (
	defaultLength, minLength, maxLength = 24, 8, 256
	defaultSymbols                      = "!#%+-_"
)

// Generate says how to make a new password. Package tabs documents the fields.
type Generate struct {
	Length  int
	Symbols *string
}

func (g *Generate) length() int { return cmp.Or(g.Length, defaultLength) }

func (g *Generate) check() error {
	const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	switch {
	case g.length() < minLength || g.length() > maxLength:
		return fmt.Errorf("generate's length must be from %d to %d", minLength, maxLength)
	case g.Symbols != nil && strings.Trim(*g.Symbols, punctuation) != "":
		return fmt.Errorf("generate's symbols must be ASCII punctuation, such as %q", defaultSymbols)
	}
	return nil
}

// password draws a random password that has each class of character, as sites demand.
func (g *Generate) password() (string, error) {
	classes := []string{"abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"}
	if symbols := *cmp.Or(g.Symbols, new(defaultSymbols)); symbols != "" {
		classes = append(classes, symbols)
	}
	alphabet, drawn := strings.Join(classes, ""), make([]byte, g.length())
	for {
		for i := range drawn {
			n, err := rand.Int(rand.Reader, big.NewInt(int64(len(alphabet))))
			if err != nil {
				return "", err
			}
			drawn[i] = alphabet[n.Int64()]
		}
		password := string(drawn)
		if !slices.ContainsFunc(classes, func(class string) bool { return !strings.ContainsAny(password, class) }) {
			return password, nil
		}
	}
}

// generateOnce gives a secret a new value, unless it has one. The value is in
// use only once it is stored.
func (v *Vault) generateOnce(ctx context.Context, s *secret) (err error) {
	if err := s.busy.acquire(ctx); err != nil {
		return err
	}
	defer s.busy.release()
	if value, _ := s.values(); value != "" {
		return nil
	}
	// A store that reports a failure may have written the value all the same, so a retry offers the same one.
	if s.unstored == "" {
		if s.unstored, err = s.Generate.password(); err != nil {
			return err
		}
		v.teach(s.unstored)
	}
	if err := v.store(ctx, s, s.unstored); err != nil {
		return err
	}
	return v.accept(s, s.unstored)
}

// GeneratedLength returns the length of the named secret if seawall generates it, or else 0.
func (v *Vault) GeneratedLength(name string) int {
	s := v.entry(name)
	if s == nil || s.Generate == nil {
		return 0
	}
	value, _ := s.values()
	return cmp.Or(len(value), s.Generate.length())
}
