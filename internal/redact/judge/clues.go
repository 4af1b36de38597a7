package judge

import (
	"fmt"
	"math/bits"
	"strings"
)

// Clues is a set of observations about a value.
type Clues uint32

// The clues, in the order of the table of weights.
const (
	labelled Clues = 1 << iota
	weaklyLabelled
	namedElement

	inSentence
	nearText
	farText
	nearWarning
	underHeading
	underOuterHeading
	weakContext
	inTitle

	announced
	copyButton
	revealButton

	labelledAsID
	labelledAsThing
	inExample
	aboutPurchase

	standsAlone
	madeByAction
	followsAction
	redactedBefore
	tooShort
	readsAsName
	notACode
	notAPassword
	linkedAsID
	publicValue
	typedByAgent

	// context are the clues that say the same thing in different places, and so count only up to maxContext.
	context = inSentence | nearText | farText | nearWarning | underHeading | underOuterHeading | weakContext | inTitle
	// ofTheValue are the clues that the entries of a list do not share.
	ofTheValue = ^(standsAlone - 1)
)

// The scores that a value needs.
const (
	possibleScore = 4
	likelyScore   = 5
	certainScore  = 12

	maxContext = 7
)

// weights is the one place where a value is scored.
var weights = [...]struct {
	name   string
	weight [Word + 1]int8
}{
	//                       opaque, URL part, short code, phrase, chosen, passphrase, word
	{"credential label", [...]int8{12, 12, 12, 12, 12, 12, 12}},
	{"label that may name a credential", [...]int8{4, 2, 2, 4, 1, 0, 0}},
	{"element named as a credential", [...]int8{5, 4, 4, 4, 3, 0, 0}},

	{"credentials in its sentence", [...]int8{4, 4, 4, 4, 0, 0, 0}},
	{"credentials in nearby text", [...]int8{4, 4, 3, 4, 0, 0, 0}},
	{"credentials in text further off", [...]int8{2, 2, 1, 3, 0, 0, 0}},
	{"warning to copy or keep it", [...]int8{5, 5, 2, 4, 2, 0, 0}},
	{"credential heading", [...]int8{4, 4, 3, 4, 0, 0, 0}},
	{"credential heading further up", [...]int8{2, 2, 1, 3, 0, 0, 0}},
	{"text that may be about credentials", [...]int8{2, 2, 1, 2, 0, 0, 0}},
	{"credential title", [...]int8{2, 2, 2, 3, 0, 0, 0}},

	{"announced by the text before it", [...]int8{3, 1, 1, 1, 3, 0, 0}},
	{"Copy button", [...]int8{1, 1, 0, 1, 0, 0, 0}},
	{"Reveal button", [...]int8{3, 3, 1, 3, 1, 0, 0}},

	{"labelled as an id", [...]int8{-20, -20, -20, 0, -20, -20, -20}},
	{"labelled as something else", [...]int8{-10, -6, -10, 0, -10, -10, -10}},
	{"an example", [...]int8{-3, -3, -9, 0, -9, -9, -9}},
	{"about a purchase", [...]int8{0, 0, -5, 0, 0, 0, 0}},

	{"stands alone", [...]int8{1, 1, 1, 0, 1, 0, 0}},
	{"appeared when a credential was asked for", [...]int8{4, 4, 4, 4, 2, 0, 0}},
	{"appeared when something was made or revealed", [...]int8{2, 1, 0, 2, 0, 0, 0}},
	{"redacted here before", [...]int8{4, 4, 3, 4, 3, 0, 0}},
	{"short", [...]int8{-2, -2, -2, 0, 0, 0, 0}},
	{"reads as a name", [...]int8{0, 0, 0, 0, -3, 0, 0}},
	{"a year, an amount or a phone number", [...]int8{0, 0, -9, 0, 0, 0, 0}},
	{"describes a password", [...]int8{0, 0, 0, 0, 0, -20, -20}},
	{"linked as an id", [...]int8{-7, 0, 0, 0, 0, 0, 0}},
	{"a public key or a checksum", [...]int8{-30, 0, 0, 0, 0, 0, 0}},
	{"typed by the agent", [...]int8{-12, -12, 0, 0, -9, 0, 0}},
}

// termsFor is what a text must speak of to make a value of each shape a credential.
var termsFor = [...]meaning{
	OpaqueValue: credential,
	URLPart:     linkTerm,
	ShortCode:   codeTerm,
	Phrase:      phraseTerm,
	Chosen:      passwordTerm,
	Passphrase:  passwordTerm | phraseTerm,
	Word:        passwordTerm,
}

// weakTermsFor is what points to a credential of each shape, without being enough.
var weakTermsFor = [Word + 1]meaning{
	OpaqueValue: keyTerm | linkTerm,
	URLPart:     credential,
	ShortCode:   signInVerb,
	Phrase:      credential | keyTerm,
	Chosen:      secretTerm | codeTerm | phraseTerm,
}

func (c Clues) has(other Clues) bool { return c&other != 0 }

func (c *Clues) set(clue Clues, holds bool) {
	if holds {
		*c |= clue
	}
}

func (c Clues) sum(shape Shape) (sum int) {
	for ; c != 0; c &= c - 1 {
		sum += int(weights[bits.TrailingZeros32(uint32(c))].weight[shape])
	}
	return sum
}

func (c Clues) score(shape Shape) int {
	return min((c&context).sum(shape), maxContext) + (c &^ context).sum(shape)
}

func (c Clues) confidence(shape Shape) Confidence {
	switch score := c.score(shape); {
	case score >= certainScore && c.has(labelled):
		return Certain
	// Context alone says least about a value in the middle of a text.
	case score >= likelyScore && c.has(standsAlone|labelled|weaklyLabelled|nearWarning):
		return Likely
	case score >= possibleScore:
		return Possible
	}
	return Harmless
}

func (c Clues) explain(shape Shape) string {
	var reasons []string
	for ; c != 0; c &= c - 1 {
		if w := weights[bits.TrailingZeros32(uint32(c))]; w.weight[shape] != 0 {
			reasons = append(reasons, fmt.Sprintf("%s %+d", w.name, w.weight[shape]))
		}
	}
	if reasons == nil {
		return "no clue"
	}
	return strings.Join(reasons, ", ")
}
