package redact

import (
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
)

// This file has what a person's review needs. It hands out secrets, so it is for package harfile alone.

// Secret is a finding with its text.
type Secret struct {
	Finding
	// Text is as it stands in the input, and Value is that decoded.
	Text, Value string
}

// Review lets a person see and overrule what a Pass replaces.
type Review struct {
	// Keep, if set, reports whether a finding is a false alarm. Its Name is unredacted.
	Keep func(Secret) bool
	// OnSecret is called once for each replacement, and for each that Keep has prevented.
	OnSecret func(secret Secret, kept bool)
}

// overrule drops the hits that the review keeps.
func (p Pass) overrule(sc *scanner, s string) {
	review := p.options.Review
	if review == nil || review.Keep == nil || len(sc.hits) == 0 {
		return
	}
	sc.sort()
	var kept []hit
	sc.hits = slices.DeleteFunc(sc.hits, func(h hit) bool {
		keep := review.Keep(Secret{h.Finding, s[h.Start:h.End], h.secret})
		if keep && (len(kept) == 0 || h.Start >= kept[len(kept)-1].End) {
			kept = append(kept, h)
		}
		return keep
	})
	rest := sc.hits
	for _, h := range kept {
		for len(rest) > 0 && rest[0].End < h.End {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].Start > h.Start { // no other rule takes it all the same
			review.OnSecret(Secret{p.finding(h), s[h.Start:h.End], h.secret}, true)
		}
	}
}

// Except returns a learner that takes nothing from under the names that are kept.
func (l Learner) Except(kept func(name string) bool) Learner {
	l.except = kept
	return l
}

// Decoded returns the value that a spelling with escapes stands for.
func Decoded(spelling string) string { return plainValue(spelling) }

// IsBinary reports whether a Pass withholds a body as binary.
func IsBinary(body string) bool { return isBinary(body) }

// OpaqueValues returns the values in s that the strict level would hide, each with the key before it, if any.
func OpaqueValues(s string) (spans []Span) {
	for _, v := range new(handles).findDecoded(s, 0) {
		span := Span{Start: v.Start, End: v.End}
		if i := len(strings.TrimRight(s[:v.Start], " \"'[")) - 1; oneOf(at(s, i), ":=") {
			span.Name = keyBefore(s, i).name
		}
		spans = append(spans, span)
	}
	return spans
}

// HintsAtSecret reports whether a name is that of a secret in some company, as key, code and session are.
func (e *Engine) HintsAtSecret(name string) bool { return e.rules.names.Of(name) >= names.Contextual }

// WithSensitiveKeys is Child under a policy that has more sensitive keys.
func (e *Engine) WithSensitiveKeys(keys []string) (*Engine, error) {
	if len(keys) == 0 {
		return e.Child(), nil
	}
	policy := e.Policy()
	policy.SensitiveKeys = append(policy.SensitiveKeys, keys...)
	child, err := New(policy)
	if err == nil {
		child.parent = e
	}
	return child, err
}

// PairSpans returns what Pair would replace.
func (p Pass) PairSpans(name, value string) []Span {
	return p.spans(input{kind: pairInput, name: name, text: value})
}

// NextMarker returns the range of the first marker from s[i] on, or len(s) twice.
func NextMarker(s string, i int) (start, end int) { return nextMarker(s, i) }
