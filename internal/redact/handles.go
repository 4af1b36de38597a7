package redact

import (
	"crypto/sha256"
	"slices"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/redact/learned"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// The limits on one engine's handles. Past them a value is still hidden, but cannot be put back.
const (
	maxHandles     = 200_000  // after that, values read [REDACTED]
	maxValueSize   = 8 << 10  // of a value that is kept
	maxKeptBytes   = 16 << 20 // of all kept values and their origins
	maxValueOrigin = 32       // origins for each value
	maxFragments   = 250_000

	// minFragment is the length of the shortest piece of a value that stays
	// hidden after it was put back, when a page may cut it up.
	minFragment = learned.MinLen
)

// handles is the table behind [HIDDEN:n]. Values are numbered in the order in
// which they are met, so a number says nothing about its value.
type handles struct {
	fragments learned.Set // of the values that were put back

	mu            sync.Mutex
	last          int
	byDigest      map[digest]*handle
	byNumber      map[int]*handle // nil for a number that an input already used
	keptBytes     int
	fragmentCount int
}

type digest [16]byte

func digestOf(value string) digest {
	sum := sha256.Sum256([]byte(value))
	return digest(sum[:len(digest{})])
}

// handle is what is known of one opaque value.
type handle struct {
	number  int      // 0 until it is shown
	value   string   // "" unless it may be put back
	origins []string // where it was seen
	escaped bool     // it was seen with its slashes escaped
	secret  bool     // it was redacted somewhere
	putBack bool
}

// entryLocked returns a value's entry, or nil if it is new and the table is full.
func (t *handles) entryLocked(value string) *handle {
	key := digestOf(value)
	if t.byDigest[key] == nil && len(t.byDigest) < maxHandles {
		if t.byDigest == nil {
			t.byDigest = map[digest]*handle{}
		}
		t.byDigest[key] = &handle{}
	}
	return t.byDigest[key]
}

func (t *handles) setNumberLocked(number int, h *handle) {
	if t.byNumber == nil {
		t.byNumber = map[int]*handle{}
	}
	t.byNumber[number] = h
}

// mark returns the handle of a value, and notes that it was seen on the origin, if there is one.
func (t *handles) mark(spelling, origin string) string {
	value := plainValue(spelling)
	t.mu.Lock()
	defer t.mu.Unlock()
	h := t.entryLocked(value)
	if h == nil {
		return Marker
	}
	for h.number == 0 {
		t.last++
		if _, taken := t.byNumber[t.last]; !taken {
			h.number = t.last
			t.setNumberLocked(h.number, h)
		}
	}
	h.escaped = h.escaped || containsAny(spelling, "%2F", "%2f")
	if origin != "" && !h.secret && !slices.Contains(h.origins, origin) && len(h.origins) < maxValueOrigin {
		if cost := len(value) - len(h.value) + len(origin); len(value) <= maxValueSize && t.keptBytes+cost <= maxKeptBytes {
			t.keptBytes += cost
			h.value, h.origins = strings.Clone(value), append(h.origins, strings.Clone(origin))
		}
	}
	return handleText(h.number)
}

// has reports whether the value has been given a handle.
func (t *handles) has(value string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	h := t.byDigest[digestOf(value)]
	return h != nil && h.number > 0
}

// revoke notes that a secret, and each opaque value in it, must never be put
// back. Learning does not cover that, since a guess is not always learned.
func (t *handles) revoke(secret string) {
	if len(secret) < shapes.MinHidden || len(secret) > maxValueSize {
		return
	}
	secret = plainValue(secret)
	t.mu.Lock()
	defer t.mu.Unlock()
	shapes.FindGenerated(secret, func(v shapes.Value) {
		if h := t.entryLocked(secret[v.Start:v.End]); h != nil {
			h.secret, h.value, h.origins = true, "", nil
		}
	})
}

// ReserveHandles keeps the numbers of the handles in s, which an earlier
// redaction left there, from being given to other values.
func (e *Engine) ReserveHandles(s string) {
	t := &e.handles
	eachHandle(s, func(_, _, number int) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if _, taken := t.byNumber[number]; !taken && number > t.last && len(t.byNumber) < 2*maxHandles {
			t.setNumberLocked(number, nil)
		}
	})
}

// watchFragmentsLocked makes the pieces of a value known, since the page that is
// given it may echo it cut short or run together with other text. It reports whether there is room.
func (t *handles) watchFragmentsLocked(h *handle) bool {
	if h.putBack {
		return true
	}
	if t.fragmentCount+len(h.value) > maxFragments {
		return false
	}
	h.putBack, t.fragmentCount = true, t.fragmentCount+len(h.value)
	for from := range h.value {
		for _, size := range [...]int{minFragment, minFragment + 2} { // spaces do not count towards a key's length
			piece := upTo(h.value[from:], size)
			if key, ok := learned.KeyOf(piece); ok && !shapes.IsPlain(piece) {
				t.fragments.Add(key, learned.Kept)
				break
			}
		}
	}
	if key, ok := learned.KeyOf(h.value); ok {
		t.fragments.Add(key, learned.Kept)
	}
	return true
}

// findFragments returns the places of the values that were put back, and of their pieces.
func (t *handles) findFragments(s string) (values []shapes.Value) {
	var finder learned.Finder
	for _, m := range finder.Find(&t.fragments, s) {
		if !HasMarker(s[max(0, m.Start-1):m.End]) && !strings.ContainsAny(s[m.Start:m.End], "[]") {
			values = append(values, shapes.Value{Start: m.Start, End: m.End})
		}
	}
	return values
}

// Mark returns what replaces a span that Spans found in s: Marker, or the value's handle.
func (p Pass) Mark(s string, span Span) string {
	if span.Kind != KindHidden {
		return Marker
	}
	return p.handleOf(hit{Span: span, secret: s[span.Start:span.End]})
}

func (p Pass) handleOf(h hit) string {
	if h.Rule == ruleRest {
		return ""
	}
	return p.engine.handles.mark(h.secret, p.options.SeenOn)
}

// SeenOn returns the pass for text that comes from the origin, or was sent to
// it. See [Options.SeenOn]. With "" it is the pass for any other text.
func (p Pass) SeenOn(origin string) Pass {
	p.options.SeenOn, p.options.Unredacted = origin, false
	return p
}

// SecretsOnly returns the pass that the standard level would make, for asking
// whether a text holds a secret. What it returns must not leave the process.
func (p Pass) SecretsOnly() Pass {
	p.options.secretsOnly = true
	return p
}

// Strict reports whether the engine hides opaque values.
func (e *Engine) Strict() bool { return e.rules.policy.Strict }
