package redact

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/seawall/seawall/internal/redact/names"
)

// The bounds of PlainBodies.
const (
	minPlainBody   = 512
	maxPlainBodies = 200_000
	maxLayerBytes  = 32 << 20
)

// PlainBodies remembers the bodies in which a Learner found nothing. A HAR's bodies are read twice or more, and
// most are such. All that a Pass can find in one is what the engine knows, which is a far quicker search.
// It is safe for concurrent use by engines with one policy.
type PlainBodies struct {
	mu         sync.RWMutex
	layers     map[uint64][]string // the texts that a body's encoded stretches decode to, by its hash
	layerBytes int
}

// UsePlainBodies must be called before the engine is used. Its policy may have the sensitive keys in added besides:
// a body that mentions one, in lower or upper case or with a capital, is then read anew.
func (e *Engine) UsePlainBodies(plain *PlainBodies, added []string) {
	e.plain = plain
	for _, key := range added {
		word := names.LongestWord(key) // every text holds an empty one
		e.addedWords = append(e.addedWords, word[min(1, len(word)):], strings.ToUpper(word))
	}
}

// plainKey returns 0 for an input that is not remembered.
func (e *Engine) plainKey(in input) uint64 {
	if e.plain == nil || in.kind != bodyInput || in.request || in.title != "" || len(in.text) < minPlainBody {
		return 0
	}
	return maphash.Comparable(bodySeed, [2]string{in.name, in.text})
}

// isPlain reports whether a body is remembered, and returns its decoded layers.
func (e *Engine) isPlain(key uint64, body string) (layers []string, found bool) {
	if key == 0 {
		return nil, false
	}
	e.plain.mu.RLock()
	layers, found = e.plain.layers[key]
	e.plain.mu.RUnlock()
	mentions := func(text string) bool {
		return slices.ContainsFunc(e.addedWords, func(word string) bool { return strings.Contains(text, word) })
	}
	return layers, found && !mentions(body) && !slices.ContainsFunc(layers, mentions)
}

func (p *PlainBodies) add(key uint64, layers []string) {
	size := 0
	for _, text := range layers {
		size += len(text) + 16
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, known := p.layers[key]; known || len(p.layers) == maxPlainBodies || p.layerBytes+size > maxLayerBytes {
		return
	}
	if p.layers == nil {
		p.layers = map[uint64][]string{}
	}
	p.layers[key], p.layerBytes = layers, p.layerBytes+size
}

// readPlain is read for a body that is remembered. It reports false if the whole scan is needed after all.
func (sc *scanner) readPlain(in input) bool {
	layers, found := sc.engine.isPlain(sc.engine.plainKey(in), in.text)
	if !found {
		return false
	}
	search := func(text string) {
		l := layer{scanner: sc, s: text}
		l.blockArt()
		l.known()
	}
	for _, text := range layers {
		if search(text); len(sc.hits) > 0 { // only the scan knows where that is in the body
			sc.hits = sc.hits[:0]
			return false
		}
	}
	search(in.text)
	return true
}
