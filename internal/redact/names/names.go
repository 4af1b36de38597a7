// Package names says whether a key, a caption or a form field names a secret.
// Names match by words, in any case or spelling and in many languages.
package names

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/seawall/seawall/internal/redact/codec"
)

// Class says what kind of value a name announces.
type Class uint8

// The classes. Those from Token on are telling: the name alone is enough.
const (
	Harmless      Class = iota
	Personal            // personal data; Harmless unless the policy asks for it
	Contextual          // a secret in some company: code, state, key
	Weak                // a secret if the value looks like one: session, sig
	Token               // made by a machine
	Code                // mostly digits: a PIN, a one-time code, a card number
	Password            // chosen by a person, so it may be plain words
	Authorization       // a scheme and its credentials
	Cookie              // a list of cookies
	Custom              // named by the policy
)

// Telling reports whether the name alone marks its value as a secret.
func (c Class) Telling() bool { return c >= Token }

// Rules classifies names under one policy. It is safe for concurrent use.
type Rules struct {
	sensitive, harmless []string
	personal            bool

	// cache holds recent answers: a name's hash, with its class in the low byte.
	seed  maphash.Seed
	cache [1 << 13]atomic.Uint64
}

// New returns the built-in rules with a policy's additions.
func New(sensitive, harmless []string, personal bool) (*Rules, error) {
	r := &Rules{personal: personal, seed: maphash.MakeSeed()}
	var err error
	if r.sensitive, err = joinWords(sensitive); err != nil {
		return nil, fmt.Errorf("sensitive_keys: %w", err)
	}
	if r.harmless, err = joinWords(harmless); err != nil {
		return nil, fmt.Errorf("harmless_keys: %w", err)
	}
	for i, key := range r.harmless {
		if slices.Contains(r.sensitive, key) {
			return nil, fmt.Errorf("harmless_keys: %q is in sensitive_keys too; keep it in one", harmless[i])
		}
	}
	return r, nil
}

func joinWords(keys []string) ([]string, error) {
	joined := make([]string, len(keys))
	for i, key := range keys {
		var w words
		if w.splitName(key); w.count == 0 {
			return nil, fmt.Errorf("%q has no letter or digit", key)
		}
		joined[i] = string(w.span(0, w.count))
	}
	return joined, nil
}

// Of returns the class of a header, parameter, key, element or attribute name.
func (r *Rules) Of(name string) Class {
	hash := maphash.String(r.seed, name)
	slot := &r.cache[hash%uint64(len(r.cache))]
	if cached := slot.Load(); cached>>8 == hash>>8 {
		return Class(cached)
	}
	class := r.classify(name)
	slot.Store(hash&^0xff | uint64(class))
	return class
}

func (r *Rules) classify(name string) Class {
	if r.ignores(name) {
		return Harmless
	}
	var w words
	// The end of a long path says most: a.b.c.password.
	name = name[max(0, len(name)-2*maxWords):]
	if strings.ContainsAny(name, `%\`) {
		name = string(codec.Unescape(nil, name))
	}
	w.splitName(name)
	switch string(w.span(0, w.count)) {
	case "authorization", "proxyauthorization":
		return Authorization
	case "cookie", "setcookie", "setcookie2":
		return Cookie
	}
	if class, ok := r.byPolicy(&w); ok {
		return class
	}
	var p phrase
	p.parse(&w)
	head := p.head()
	if head < 0 {
		return Harmless
	}
	class, sure := p.terms[head].class, !p.has(action, 0, head)
	for _, t := range p.terms[head+1 : p.count] {
		sure = sure && t.roles&same != 0
	}
	switch last := p.terms[p.count-1]; {
	case class == Personal && !r.personal, head < p.count-1 && last.roles&about != 0:
		return Harmless
	case class == Contextual && p.count > 1 && !bytes.HasSuffix(w.span(0, w.count), []byte("key")):
		return Harmless // country_code
	case class == Weak && p.count == 1 && string(w.span(0, 1)) == "pass":
		return Password
	case sure:
		return class
	case class.Telling():
		return Weak
	}
	return Harmless
}

// ByPolicy returns Custom or Harmless for a caption that the policy lists, and whether it does.
func (r *Rules) ByPolicy(caption string) (class Class, listed bool) {
	if len(r.sensitive)+len(r.harmless) == 0 {
		return Harmless, false
	}
	var w words
	w.splitName(caption)
	return r.byPolicy(&w)
}

// byPolicy applies harmless_keys to a name's last words, and sensitive_keys to
// any run of its words.
func (r *Rules) byPolicy(w *words) (Class, bool) {
	listed := func(keys []string, from, to int) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return key == string(w.span(from, to)) })
	}
	for from := 0; from < w.count && len(r.harmless) > 0; from++ {
		if listed(r.sensitive, from, w.count) {
			return Custom, true
		}
		// A single word frees only itself: "token" does not free access_token.
		if (from == 0 || from < w.count-1) && listed(r.harmless, from, w.count) {
			return Harmless, true
		}
	}
	for from := 0; from < w.count && len(r.sensitive) > 0; from++ {
		for to := from + 1; to <= w.count; to++ {
			if listed(r.sensitive, from, to) {
				return Custom, true
			}
		}
	}
	return Harmless, false
}

// Describes reports whether a key, inside an object that stands under a
// sensitive name, holds a fact about the secret and not the secret.
func Describes(key string) bool {
	t := lastTerm(key)
	return t.roles&(about|owner) != 0 || t.class == Personal
}

// Repeats reports whether a key, inside such an object, holds the secret
// itself: value, old, new.
func Repeats(key string) bool { return lastTerm(key).roles&same != 0 }

func lastTerm(key string) term {
	key = key[max(0, len(key)-len("social_security_number")):]
	p := parse(key)
	return p.terms[max(p.count-1, 0)]
}

func parse(text string) (p phrase) {
	var w words
	w.split(text)
	p.parse(&w)
	return p
}
