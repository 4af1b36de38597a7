// Package judge decides whether a value is a credential from what a person
// would read around it.
//
// A page or a text is first put in an [Outline]. [Outline.Judge] then finds the
// values that could be credentials (candidates.go, groups.go), gathers clues
// from each one's label (labels.go) and surroundings (surroundings.go), and adds
// up their weights (clues.go). A [Verdict] lists its clues, so it can explain itself.
package judge

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// Confidence says how sure it is that a value is a credential, and so how far
// its redaction spreads.
type Confidence uint8

// The confidences, from low to high.
const (
	Harmless Confidence = iota // shown
	Possible                   // redacted on its page, and not learned
	Likely                     // learned if it can mean nothing else: see [Verdict.Spreads]
	Certain                    // learned unless it reads as a name
)

func (c Confidence) String() string {
	return [...]string{"harmless", "possible", "likely", "certain"}[c]
}

// Opaque reports whether a value looks generated: hex, base64, base32, a UUID
// or a random mix, grouped or not. A word with a digit does not.
func Opaque(value string) bool { return shapes.Generated(value) }

// IsContext reports whether a text speaks of a credential, or warns as of one.
func IsContext(text string) bool { return meaningOf(text).has(anyTerm | warning) }

// History is what the session knows of a page besides its content.
type History struct {
	// Action is the name of the control that was just used, if any, and Section the heading above it.
	Action, Section string
	// WasShown reports whether an earlier page showed the value. It may be nil.
	WasShown func(value string) bool
	// WasTyped reports whether the agent typed the value. It may be nil.
	WasTyped func(value string) bool
	// WasRedacted reports whether the judge redacted a value in that source before. It may be nil.
	WasRedacted func(source int) bool
}

// A Verdict is the judgment of one value.
type Verdict struct {
	Value      string // with one space between its pieces
	Parts      []Part // where it stands, unless it is harmless
	Shape      Shape
	Clues      Clues
	Confidence Confidence
}

// Spreads reports whether the value should be redacted beyond its page. A wrong
// verdict costs more then, so what could also be a word or a name must be certain.
func (v Verdict) Spreads() bool {
	switch v.Shape {
	case OpaqueValue, URLPart, Phrase, ShortCode:
		return v.Confidence >= Likely
	case Word:
		return v.Confidence == Certain && len(v.Value) >= minLong
	case Chosen, Passphrase:
	}
	return v.Confidence == Certain && (v.Shape == Passphrase || !isName(v.Value))
}

// String explains the verdict, without its value:
// "opaque value, likely (5): heading +4, stands alone +1".
func (v Verdict) String() string {
	return fmt.Sprintf("%s, %s (%d): %s", v.Shape, v.Confidence, v.Clues.score(v.Shape), v.Clues.explain(v.Shape))
}

// reading is the state of one call of Judge.
type reading struct {
	*Outline
	History
	rules *names.Rules
	text  string

	candidates []candidate
	phraseLine int // no phrase starts on a line before this one

	textTable textTable // the last one that held a value

	facts   []lineFacts
	columns map[int][]meaning // what a table's headers name, by its box
	linked  map[string]bool   // the ids in the links' targets
	names   map[string]meaning
}

// Judge returns a verdict on each value in the outline that could be a
// credential, in reading order. It leaves out the harmless ones that are
// neither opaque nor set apart.
func (o *Outline) Judge(rules *names.Rules, history History) (verdicts []Verdict) {
	o.finish()
	// The text is not written to while it is read, and each verdict copies its value.
	r := reading{Outline: o, History: history, rules: rules, text: unsafe.String(unsafe.SliceData(o.text), len(o.text))}
	if r.findCandidates(); len(r.candidates) == 0 {
		return nil
	}
	r.completeLists()
	r.analyzeLayout()
	var previous Clues
	for i, c := range r.candidates {
		clues := r.cluesFor(i, previous)
		confidence := clues.confidence(c.shape)
		if previous = clues; confidence == Harmless && c.shape > URLPart && !clues.has(standsAlone) {
			continue
		}
		v := Verdict{Value: r.valueOf(c), Shape: c.shape, Clues: clues, Confidence: confidence}
		if confidence > Harmless {
			v.Parts = o.parts(c.start, c.end)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func (r *reading) valueOf(c candidate) string {
	value := r.text[c.start:c.end]
	if c.shape == Phrase {
		return strings.Join(strings.FieldsFunc(value, func(r rune) bool { return r < 'a' || r > 'z' }), " ")
	}
	return strings.Clone(strings.ReplaceAll(value, "\n", " "))
}

// cluesFor gathers the clues to a candidate, given those to the one before it.
func (r *reading) cluesFor(index int, previous Clues) Clues {
	c := r.candidates[index]
	value := r.text[c.start:c.end]
	var clues Clues
	if previous&^ofTheValue != 0 && r.continuesList(r.candidates[index-1], c) {
		clues = previous&^(ofTheValue|namedElement) | r.nameClues(c)
	} else {
		label := r.labelOf(index)
		if (c.shape > Chosen || len(value) < minCode) && !label.has(credential) {
			return 0 // words and small numbers are a credential only by their label
		}
		clues = r.weighLabel(c, label, r.surroundingsOf(c))
	}
	if clues == 0 && r.Action == "" && r.WasRedacted == nil {
		return 0
	}
	clues.set(standsAlone, r.standsAlone(c))
	clues.set(tooShort, c.shape <= URLPart && len(value) < minLong || c.shape == ShortCode && len(value) < minCode+2)
	clues.set(readsAsName, c.shape == Chosen && isName(value))
	clues.set(notACode, c.shape == ShortCode && r.isQuantity(c))
	clues.set(notAPassword, c.shape > Chosen && describesPassword(value))
	clues.set(linkedAsID, c.shape == OpaqueValue && r.isLinked(value))
	clues.set(publicValue, c.shape == OpaqueValue && r.isPublic(c))
	clues.set(typedByAgent, c.shape != ShortCode && r.WasTyped != nil && r.WasTyped(value))
	clues.set(redactedBefore, r.WasRedacted != nil && r.WasRedacted(r.pieces[r.pieceAt(c.start)].Source))
	if r.Action != "" && clues.has(standsAlone) && (r.WasShown == nil || !r.WasShown(value)) {
		clues |= r.actionClues(c.shape)
	}
	return clues
}

// actionClues says what the control that was just used tells of a value that is new on the page.
func (r *reading) actionClues(shape Shape) (clues Clues) {
	action, terms := r.meaningOfName(r.Action), termsFor[shape]|keyTerm
	if shape == ShortCode {
		terms = codeTerm
	}
	makes := action.has(createVerb | revealVerb)
	clues.set(madeByAction, makes && (action.has(terms) || r.meaningOfName(r.Section).has(terms)))
	clues.set(followsAction, makes && !clues.has(madeByAction))
	return clues
}
