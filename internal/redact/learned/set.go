// Package learned holds a set of secrets and finds them in text, at a speed
// that does not depend on how many there are.
//
// A secret is matched in its normal form: ASCII letters in lower case, and
// without spaces, invisible characters, pluses and backslashes. So it is found
// when it is grouped, wrapped, upper-cased by a style sheet, form-encoded or
// backslash-quoted.
//
// The set keeps no secret whole. The last eight bytes of each (its anchor: JWTs
// share their beginnings, not their ends) go into a bit filter that the text
// is tested against, and a hit is confirmed by a hash of the whole value.
package learned

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// The limits on the length of a secret's normal form, in bytes.
const (
	MinLen = 8
	MaxLen = 16 << 10
)

// A Hold is a reason to keep a secret in the set. It stays while it has one.
type Hold uint8

// The holds.
const (
	Kept        Hold = 1 << iota // for good
	Provisional                  // may turn out to be half typed
	Entered                      // is or was a sensitive field's value
)

// A Key identifies a secret without holding it.
type Key struct {
	hash, anchor uint64
	length       int
	head, tail   uint8
}

// base is the multiplier of the polynomial hash. It is random, so that a page
// cannot make harmless text collide with a secret.
var base = rand.Uint64()<<3 | 5

// KeyOf returns the key of a secret, and whether its length is within the limits.
func KeyOf(secret string) (Key, bool) {
	var k Key
	for i := 0; i < len(secret) && k.length <= MaxLen; i++ {
		if n := ignored(secret, i); n > 0 {
			i += n - 1
			continue
		}
		c := uint64(folded[secret[i]])
		k.hash, k.anchor, k.length = k.hash*base+c, k.anchor>>8|c<<56|caseBits, k.length+1
	}
	k.head = uint8(min(len(secret)-len(strings.TrimLeft(secret, `+\`)), 255))
	k.tail = uint8(min(len(secret)-len(strings.TrimRight(secret, `+\`)), 255))
	return k, k.length >= MinLen && k.length <= MaxLen
}

type entry struct {
	holds      Hold
	head, tail uint8 // pluses and backslashes at the ends, which the normal form drops
}

// Set is a set of secrets. The zero Set is empty, and it is safe for
// concurrent use.
type Set struct {
	filter  atomic.Pointer[filter]
	changes atomic.Uint64

	mu      sync.RWMutex
	lengths map[uint64]uint16   // by anchor: that of its first secret
	shared  map[uint64][]uint16 // all of them, longest first, for the few anchors that have several
	entries map[uint64]entry    // by hash
	longest int
}

// Changes counts the calls of Add that have added something.
func (s *Set) Changes() uint64 { return s.changes.Load() }

// Holds returns the holds that the set has on a secret; none if it lacks it.
func (s *Set) Holds(k Key) Hold {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.entries[k.hash].holds
}

// Add puts a hold on a secret.
func (s *Set) Add(k Key, hold Hold) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.entries == nil {
		s.lengths, s.shared, s.entries = map[uint64]uint16{}, map[uint64][]uint16{}, map[uint64]entry{}
	}
	old := s.entries[k.hash]
	s.entries[k.hash] = entry{old.holds | hold, max(old.head, k.head), max(old.tail, k.tail)}
	if s.entries[k.hash] != old {
		s.changes.Add(1)
	}
	s.longest = max(s.longest, k.length)

	if lengths := s.lengthsOf(k.anchor, new([1]uint16)); len(lengths) > 0 {
		at, found := slices.BinarySearchFunc(lengths, k.length, func(have uint16, want int) int { return want - int(have) })
		if !found {
			s.shared[k.anchor] = slices.Insert(lengths, at, uint16(k.length))
		}
		return
	}
	s.lengths[k.anchor] = uint16(k.length)
	if f := s.filter.Load(); f != nil && len(s.lengths) <= f.room {
		f.set(k.anchor)
		return
	}
	f := newFilter(len(s.lengths))
	for anchor := range s.lengths {
		f.set(anchor)
	}
	s.filter.Store(f)
}

// lengthsOf returns the lengths of an anchor's secrets, longest first. A single one is put in room. It needs s.mu.
func (s *Set) lengthsOf(anchor uint64, room *[1]uint16) []uint16 {
	if room[0] = s.lengths[anchor]; room[0] == 0 {
		return nil
	}
	if several := s.shared[anchor]; several != nil {
		return several
	}
	return room[:]
}

// Release takes a hold off a secret.
func (s *Set) Release(k Key, hold Hold) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.entries[k.hash]
	if e.holds &^= hold; e.holds == 0 {
		delete(s.entries, k.hash)
	} else {
		s.entries[k.hash] = e
	}
}
