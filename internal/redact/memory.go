package redact

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact/codec"
	"github.com/seawall/seawall/internal/redact/learned"
	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

const (
	// minLearned is the length of the shortest value that is redacted anywhere,
	// and minCode of the shortest that is redacted as a whole word.
	minLearned = 8
	minCode    = 4
	// codeLifetime is how long a short entered value is remembered.
	codeLifetime = 5 * time.Minute

	// originQuota is how many values one origin may teach a session. Once the
	// session holds sessionQuota, each origin still has reserveQuota, so that
	// floods from some origins never withhold another.
	originQuota  = 50_000
	sessionQuota = 400_000
	reserveQuota = 1_000
	// enteredQuota and codeQuota bound an origin's field values, long and short.
	enteredQuota = 10_000
	codeQuota    = 500
	// maxTyped is the length of the longest value whose prefixes count as half typed.
	maxTyped = 128
)

// memory is what one engine has learned.
type memory struct {
	secrets     learned.Set
	codes       atomic.Pointer[[]code] // replaced on change, so that passes read it without a lock
	codeChanges atomic.Uint64

	mu       sync.Mutex
	total    int
	origins  map[string]*account
	fields   map[fieldKey]string // each field's latest value
	holders  map[string]int      // how many fields have or had a value
	prefixes map[learned.Key]struct{}
}

// account is what an origin has used of its quotas.
type account struct {
	learned, entered int
	overflowed       bool
	withheld         int // calls of Withhold that are not released
}

type fieldKey struct{ origin, id string }

// code is a short secret, which is redacted only as a whole word.
type code struct {
	origin, value string
	expires       time.Time // zero for a configured secret
}

func (c code) isLive(now time.Time) bool { return c.expires.IsZero() || now.Before(c.expires) }

// account needs m.mu.
func (m *memory) account(origin string) *account {
	if m.origins == nil {
		m.origins = map[string]*account{}
	}
	if m.origins[origin] == nil {
		m.origins[strings.Clone(origin)] = &account{}
	}
	return m.origins[origin]
}

// keysOf returns the keys under which a secret is found, or none if it is too
// short or too long. The scanner decodes what it meets, so one key is enough
// for most.
func keysOf(keys []learned.Key, secret string) []learned.Key {
	add := func(form string) bool {
		key, ok := learned.KeyOf(form)
		if ok {
			keys = append(keys, key)
		}
		return ok
	}
	if utf8.RuneCountInString(secret) < minLearned || !add(secret) {
		return keys
	}
	// A secret may hold what reads as an escape, and be decoded with its surroundings.
	if strings.ContainsAny(secret, `%\&`) {
		if plain := string(codec.Unescape(nil, secret)); plain != secret {
			add(plain)
		}
	}
	// The scanner notices base64 and hex by the ASCII in them.
	if len(secret) <= maxTyped && !isASCII(secret) {
		add(hex.EncodeToString([]byte(secret)))
		for shift := range 3 {
			padded := append(make([]byte, shift), secret...)
			for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
				add(encoding.EncodeToString(padded)[(shift*8+5)/6 : len(padded)*8/6])
			}
		}
	}
	return keys
}

// Know pins a configured secret, outside every quota. One of 4 to 7 characters
// is redacted as a whole word, and a shorter one is ignored.
func (e *Engine) Know(value string) {
	m := &e.memory
	value = strings.TrimSpace(value)
	// A secret too long for one key is known in parts, the last of which overlaps.
	if len(value) > learned.MaxLen {
		for from := 0; from < len(value); from += learned.MaxLen {
			e.Know(value[min(from, len(value)-learned.MaxLen):][:learned.MaxLen])
		}
		return
	}
	keys := keysOf(nil, value)
	// A log may give each line of a key file an entry of its own.
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) < len(value) && shapes.Blob(line, true) {
			keys = keysOf(keys, line)
		}
	}
	for _, key := range keys {
		m.secrets.Add(key, learned.Kept)
	}
	if len(keys) == 0 && isCodeSized(value) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.replaceCodes(e.rules.now(), func(c code) bool { return c == code{value: value} }, code{value: value})
	}
}

func isCodeSized(value string) bool {
	return utf8.RuneCountInString(value) >= minCode && len(value) <= maxTyped
}

// Entered records the value of a sensitive field, token-like or not. One of 8
// characters or more is learned, in a quota that other values cannot touch. One
// of 4 to 7 is redacted as a whole word, on that origin, for five minutes. A
// value that extends the field's previous one replaces it, so that a half-typed
// password is not kept. A repeat is cheap.
func (e *Engine) Entered(origin, fieldID, value string) {
	value = strings.TrimSpace(value)
	m, field, now := &e.memory, fieldKey{origin, fieldID}, e.rules.now()
	m.mu.Lock()
	defer m.mu.Unlock()
	previous := m.fields[field]
	if value == previous && len(value) > maxTyped {
		return
	}
	if value != previous && !m.track(field, previous, value, now) {
		return
	}
	if isMarker(value) || isBullets(value) {
		return
	}
	keys := keysOf(make([]learned.Key, 0, 2), value)
	switch {
	case len(keys) == 0 && isCodeSized(value):
		m.rememberCode(code{origin, value, now.Add(codeLifetime)}, now)
	// A password that is the word "password" would take every label with it.
	case value != previous && !names.IsTerm(value):
		for _, key := range keys {
			m.secrets.Add(key, learned.Entered)
		}
		m.forgetPrefixes(value)
	}
}

// IsEntered reports whether value is what that sensitive field last held. A page that
// shows a password by making its field anew gives the new one the same name and value.
func (e *Engine) IsEntered(origin, fieldID, value string) bool {
	e.memory.mu.Lock()
	defer e.memory.mu.Unlock()
	return isCodeSized(value) && e.memory.fields[fieldKey{origin, fieldID}] == value
}

// track notes a field's new value, and lets go of the previous one if it was
// only the start of it. It reports whether the origin has room.
func (m *memory) track(field fieldKey, previous, value string, now time.Time) bool {
	if m.fields == nil {
		m.fields, m.holders, m.prefixes = map[fieldKey]string{}, map[string]int{}, map[learned.Key]struct{}{}
	}
	extends := previous != "" && strings.HasPrefix(value, previous)
	if value == "" {
		delete(m.fields, field)
		return false
	}
	if account := m.account(field.origin); m.holders[value] == 0 && (!extends || len(value) > maxTyped) {
		if account.entered >= enteredQuota && field.origin != "" {
			account.overflowed = true
			return false
		}
		account.entered++
	}
	m.fields[field] = value
	m.holders[value]++
	if !extends {
		return true
	}
	if m.holders[previous]--; m.holders[previous] == 0 {
		delete(m.holders, previous)
		for _, key := range keysOf(nil, previous) {
			m.secrets.Release(key, learned.Entered)
		}
		m.replaceCodes(now, func(c code) bool { return c.value == previous && !c.expires.IsZero() })
	}
	return true
}

// forgetPrefixes drops the starts of an entered value that a page sent to a
// password-strength check, and keeps them from being learned later.
func (m *memory) forgetPrefixes(value string) {
	whole, _ := learned.KeyOf(value)
	for n := minLearned; n < len(value) && len(value) <= maxTyped; n++ {
		for _, key := range keysOf(nil, value[:n]) {
			if key != whole && len(m.prefixes) < sessionQuota {
				m.prefixes[key] = struct{}{}
				m.secrets.Release(key, learned.Provisional)
			}
		}
	}
}

// rememberCode adds a short code, or renews it while it stays in its field.
func (m *memory) rememberCode(fresh code, now time.Time) {
	same := func(c code) bool { return c.origin == fresh.origin && c.value == fresh.value && !c.expires.IsZero() }
	live := 0
	for _, c := range m.currentCodes() {
		if same(c) && fresh.expires.Sub(c.expires) < time.Second {
			return
		}
		if c.origin == fresh.origin && c.isLive(now) && !same(c) {
			live++
		}
	}
	if live >= codeQuota && fresh.origin != "" {
		m.account(fresh.origin).overflowed = true
		return
	}
	m.replaceCodes(now, same, fresh)
}

func (m *memory) currentCodes() []code {
	if codes := m.codes.Load(); codes != nil {
		return *codes
	}
	return nil
}

// replaceCodes drops the expired codes and those that drop picks, and adds
// others. It needs m.mu.
func (m *memory) replaceCodes(now time.Time, drop func(code) bool, add ...code) {
	codes := slices.DeleteFunc(slices.Clone(m.currentCodes()), func(c code) bool { return !c.isLive(now) || drop(c) })
	codes = append(codes, add...)
	m.codes.Store(&codes)
	m.codeChanges.Add(1)
}

// learn adds a value that an origin showed to be a secret, within its quota.
func (m *memory) learn(origin, value string, hold learned.Hold) {
	if len(value) > learned.MaxLen { // too long for one key, so it is learned in parts, as in Know
		for from := 0; from < len(value); from += learned.MaxLen {
			m.learn(origin, value[min(from, len(value)-learned.MaxLen):][:learned.MaxLen], hold)
		}
		return
	}
	for _, key := range keysOf(make([]learned.Key, 0, 2), value) {
		holds := m.secrets.Holds(key)
		if holds&(hold|learned.Kept) == 0 && m.admit(origin, key, hold, holds == 0) {
			m.secrets.Add(key, hold)
		}
	}
}

func (m *memory) admit(origin string, key learned.Key, hold learned.Hold, isNew bool) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, halfTyped := m.prefixes[key]; halfTyped && hold == learned.Provisional {
		return false
	}
	if origin == "" || !isNew {
		return true
	}
	account := m.account(origin)
	if account.learned >= originQuota || m.total >= sessionQuota && account.learned >= reserveQuota {
		account.overflowed = true
		return false
	}
	account.learned++
	m.total++
	return true
}

// Revision grows whenever the engine learns a secret. Text that was redacted at an older one may show that secret.
func (e *Engine) Revision() (revision uint64) {
	for ; e != nil; e = e.parent {
		revision += e.memory.secrets.Changes() + e.memory.codeChanges.Load()
	}
	return revision
}

// Overflowed reports whether an origin's quota ran out, so that one of its
// secrets went unlearned. The caller then withholds that origin's content.
// Origin "" has no quota. It is also true during [Engine.Withhold].
func (e *Engine) Overflowed(origin string) bool {
	e.memory.mu.Lock()
	defer e.memory.mu.Unlock()
	account := e.memory.origins[origin]
	return account != nil && (account.overflowed || account.withheld > 0)
}
