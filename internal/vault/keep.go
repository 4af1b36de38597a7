package vault

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/clip"
	"github.com/seawall/seawall/internal/fault"
	"github.com/seawall/seawall/internal/redact"
)

const (
	// maxUnconfigured is how many names with no entry a session may keep.
	maxUnconfigured = 100
	// minKept is the length of the shortest value that may be kept. A kept value is hidden wherever it
	// turns up, so an agent could find a shorter one by typing every guess and seeing which is redacted.
	minKept = 8
	// maxKnownBytes bounds the values that one entry remembers having typed.
	maxKnownBytes = 16 << 20
)

var plainName = regexp.MustCompile(`^[\w.-]{1,100}$`)

// CheckKeep says why no value may be kept under a name from the page at pageURL, or returns nil.
func (s *Session) CheckKeep(name, pageURL string) error {
	entry := s.entry(name)
	_, _, badURL := splitURL(pageURL)
	switch {
	case !s.Granted(name): // whether or not it exists, so that a key cannot find out
		return fault.New(fault.Blocked, "No secret of that name is granted to your key. browser_list_secrets shows those that are.")
	case badURL != nil:
		return fault.New(fault.Blocked, "A value can be kept only from a page or frame with an http or https origin.")
	case entry == nil && (!plainName.MatchString(name) || strings.HasSuffix(name, previousSuffix)):
		return fault.New(fault.InvalidArguments, "name must be one from browser_list_secrets, or a new one of letters, digits, _, - and . that does not end in %s.", previousSuffix)
	case entry == nil:
		return nil
	case len(entry.From) == 0:
		return fault.New(fault.Blocked, "That secret cannot be kept from a page. The operator can allow it by adding `from` to its entry in the config.")
	case bestScope(entry.fromScopes, pageURL) == nil:
		return fault.New(fault.Blocked, "That secret may be kept only from %s. The operator can add this site to `from` in its entry.", clip.Text(strings.Join(entry.From, ", "), 300))
	}
	return nil
}

// Keep makes a value from the page at pageURL the session's value for a name,
// and stores it if the entry has a store. After a failure nothing is kept.
func (s *Session) Keep(ctx context.Context, name, pageURL, value string) error {
	if err := s.CheckKeep(name, pageURL); err != nil {
		return err
	}
	entry, kind := s.entry(name), Text
	if entry != nil {
		kind = entry.Kind
	}
	if err := s.checkNotAnotherSecret(entry, value); err != nil {
		return err
	}
	if entry != nil && entry.knownBytes() > maxKnownBytes {
		return fault.New(fault.Limit, "That secret has had more values than can be remembered. The operator can restart seawall.")
	}
	// One message for every cause, so that it says as little as it can about the value.
	forms, err := formsOf(kind, value)
	if err != nil || len(value) > maxValueBytes || utf8.RuneCountInString(strings.TrimSpace(value)) < minKept {
		return fault.New(fault.NotActionable, "That value cannot be a secret of kind %s, or has under %d characters. Choose the element that holds the whole secret and nothing else.", kind, minKept)
	}
	if entry == nil && s.isFull(name) {
		return fault.New(fault.Limit, "The session keeps %d names that have no entry. Use one of them again.", maxUnconfigured)
	}
	for _, form := range forms {
		s.learnKept(form)
	}
	if entry != nil && entry.Store != nil {
		if err := s.storeKept(ctx, entry, value); err != nil {
			return fault.New(fault.Unavailable, "%v. Nothing was kept. Leave the page as it is, and ask the operator to fix the entry's store.", named(name, err))
		}
	}
	origin, _, _ := splitURL(pageURL) // CheckKeep has read it
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kept[name] = keptValue{value, origin.String()}
	return nil
}

func (s *Session) isFull(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := 0
	for other := range s.kept {
		if other != name && s.entry(other) == nil {
			count++
		}
	}
	return count >= maxUnconfigured
}

// storeKept stores a kept value without making it the value of other sessions.
func (v *Vault) storeKept(ctx context.Context, s *secret, value string) error {
	if _, ok := s.Source.(storedFile); ok {
		// While busy is held, nobody reads the file between the write and the note of it.
		if err := s.busy.acquire(ctx); err != nil {
			return err
		}
		defer s.busy.release()
	}
	if err := v.store(ctx, s, value); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastKept = value
	return nil
}

// checkNotAnotherSecret refuses a value that holds another entry's secret, plain,
// encoded, regrouped or in another case. A site may repeat what was typed into it, and keeping that would
// give the secret the origins of the target entry. Only whole secrets match: a
// match of parts would let an agent guess a secret piece by piece.
func (v *Vault) checkNotAnotherSecret(target *secret, value string) error {
	if target != nil && slices.Contains(target.knownValues(), value) {
		return nil // it may already go where the target may
	}
	others, err := redact.New(redact.Policy{})
	if err != nil {
		return err
	}
	for _, s := range v.secrets {
		if s != target {
			for _, known := range s.knownValues() {
				others.Know(known)
				others.Know(lettersAndDigits(known))
			}
		}
	}
	if others.HoldsLearned(value) || others.HoldsLearned(lettersAndDigits(value)) {
		return fault.New(fault.Blocked, "That value is, or holds, another named secret, which may go only where its own entry says. Use that secret by its name.")
	}
	return nil
}

func (s *secret) knownValues() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.AppendSeq(slices.Clone(s.codes), maps.Keys(s.known))
}

func (s *secret) knownBytes() (total int) {
	for _, value := range s.knownValues() {
		total += len(value)
	}
	return total
}

// lettersAndDigits drops what a site may change when it formats a value.
func lettersAndDigits(value string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, value)
}
