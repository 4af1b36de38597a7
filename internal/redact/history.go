package redact

import (
	"strings"
	"sync"
	"time"

	"github.com/seawall/seawall/internal/redact/judge"
)

const (
	// actionLifetime is how long a value that appears counts as the result of an action.
	actionLifetime = 30 * time.Second
	// maxHistory is how many shown and how many typed values are remembered.
	// One that is not remembered is the more likely to be redacted.
	maxHistory = 50_000
)

// history is what the agent has done and seen, as far as the judge asks for it.
type history struct {
	mu           sync.Mutex
	last         action
	shown, typed map[digest]struct{}
	clean        map[uint64]struct{} // the hashes of bodies in which the judge found nothing
}

type action struct {
	origin, control, section string
	at                       time.Time
}

// Acted records that the agent is about to use a control, given its name and
// the heading above it. A value that then appears may be what it asked for.
func (e *Engine) Acted(origin, control, section string) {
	e.history.mu.Lock()
	defer e.history.mu.Unlock()
	e.history.last = action{origin, strings.Clone(control), strings.Clone(section), e.rules.now()}
}

// Typed records text that the agent typed into a field that is not sensitive.
// It knows that text already, so context alone does not make a credential of it.
func (e *Engine) Typed(text string) {
	h := &e.history
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.typed == nil {
		h.typed = map[digest]struct{}{}
	}
	add := func(word string) {
		if len(word) >= minCode && len(h.typed) < maxHistory {
			h.typed[digestOf(word)] = struct{}{}
		}
	}
	add(strings.TrimSpace(text))
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'(),;:=/?&<>[]{}`, r) }) {
		add(strings.TrimRight(word, "."))
	}
}

// of returns the history of a page of that origin.
func (h *history) of(origin string, now time.Time) judge.History {
	h.mu.Lock()
	defer h.mu.Unlock()
	past := judge.History{WasShown: h.wasShown, WasTyped: h.wasTyped}
	if h.last.origin == origin && now.Sub(h.last.at) < actionLifetime {
		past.Action, past.Section = h.last.control, h.last.section
	}
	return past
}

func (h *history) noteShown(value string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.shown == nil || len(h.shown) == maxHistory {
		h.shown = map[digest]struct{}{}
	}
	h.shown[digestOf(value)] = struct{}{}
}

func (h *history) wasShown(value string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, ok := h.shown[digestOf(value)]
	return ok
}

func (h *history) wasTyped(value string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, ok := h.typed[digestOf(value)]
	return ok
}

func (h *history) noteClean(body uint64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.clean == nil {
		h.clean = map[uint64]struct{}{}
	}
	if len(h.clean) < maxHistory {
		h.clean[body] = struct{}{}
	}
}

func (h *history) wasClean(body uint64) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, ok := h.clean[body]
	return ok
}
