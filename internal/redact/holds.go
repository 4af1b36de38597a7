package redact

import "slices"

// HoldsLearned reports whether a text holds a secret that the engine has learned,
// plain or encoded. A text that is nested too deeply to tell counts as one that does.
func (e *Engine) HoldsLearned(text string) bool {
	sc := newScanner(e)
	defer sc.release()
	sc.read(input{kind: textInput, text: text})
	return sc.tooDeep || slices.ContainsFunc(sc.hits, func(h hit) bool { return h.Kind == KindLearned })
}
