package judge

import (
	"slices"
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// maxCaption is the length in bytes of the longest text that can be a label.
const maxCaption = names.MaxLabel

// labelOf returns what a value is called, by the nearest label that says.
func (r *reading) labelOf(index int) meaning {
	c := r.candidates[index]
	before, after := r.around(c)
	if c.shape == URLPart {
		if label := r.labelInURL(c); label != 0 {
			return label
		}
	}
	if label, found := r.labelOfTextColumn(c); found && label != 0 {
		return label
	}
	// "A token for …" names its owner, and so does "the password to use with … is", if the credential follows.
	if strings.HasSuffix(before, " for ") || hasLetter(before) && r.isSubjectOfValue(index, after) {
		return thingTerm
	}
	if r.isShortHash(c) {
		return idTerm
	}
	if index > 0 && r.candidates[index-1].outer.end <= c.outer.start && r.candidates[index-1].shape <= URLPart {
		before = before[max(0, len(before)-(c.outer.start-r.candidates[index-1].outer.end)):]
	}
	if hasLetter(before) && !r.lines[c.line].linksOnly { // in a menu, one link does not name the next
		if label := r.subject(lastClause(before), endsInColon(before)); label != 0 || c.shape > Chosen {
			return label
		}
	}
	if label := labelAfter(after); label != 0 {
		return label
	}
	if label := r.labelOfElement(c); label != 0 {
		return label
	}
	if before, _ = r.around(c); hasLetter(before) {
		return r.labelOfRecord(c)
	}
	cell, header := r.cellOf(c)
	if label := header &^ valueWord; label != 0 {
		return label
	}
	if label := r.labelOfRow(c, cell, header); label != 0 {
		return label
	}
	if label := r.labelOfRecord(c); label != 0 {
		return label
	}
	return r.labelOfBox(c)
}

// isSubjectOfValue reports whether "is" and another value follow a candidate.
func (r *reading) isSubjectOfValue(index int, after string) bool {
	next := r.candidates[index].end + len(" is ")
	return strings.HasPrefix(after, " is ") && (isMarker(r.text, next+1) || index+1 < len(r.candidates) && r.candidates[index+1].start == next)
}

// lastClause returns the end of a text that can name what follows: a sentence, or the last key of data or code.
func lastClause(text string) string {
	if isSourceCode(text) {
		key := strings.TrimRight(text, " \"'`:=[(,>")
		if oneOf(at(key, len(key)-1), "]}") && strings.Contains(text[len(key):], ",") {
			return "" // the next row of data
		}
		return text[strings.LastIndexAny(key, ",;{[&")+1:]
	}
	return lastSentence(text)
}

// subject is subjectOf, unless the policy lists the text.
func (r *reading) subject(text string, closed bool) meaning {
	switch class, listed := r.rules.ByPolicy(text[max(0, len(text)-maxCaption):]); {
	case !listed:
		return subjectOf(text, closed)
	case class == names.Harmless:
		return idTerm
	}
	return credential | linkTerm
}

// labelInURL returns what the segment or parameter before a part of a URL calls it.
func (r *reading) labelInURL(c candidate) meaning {
	url := r.text[max(c.outer.start, c.start-maxCaption):max(c.outer.start, c.start-1)]
	name := url[strings.LastIndexAny(url, "/?&#;")+1:]
	if strings.Contains(name, ".") {
		return 0
	}
	label := subjectOf(name, true)
	if label == 0 {
		label = subjectOf(strings.TrimSuffix(name, "s"), true)
	}
	// /api/tokens/… is the address of a token's record.
	isRecord := strings.HasSuffix(name, "s") || isUUID(r.text[c.start:c.end]) && (strings.Contains(url, "/api/") || strings.Contains(url, "/v1/")) && r.text[c.start-1] == '/'
	if isRecord && label.has(credential|keyTerm) {
		return thingTerm
	}
	if label.has(linkTerm) {
		return keyTerm
	}
	return label
}

// labelAfter returns what the words after a value call it: "… is your sign-in code", "… as the password".
func labelAfter(after string) meaning {
	const maxWords = 6
	if len(after) < len(" is a key") || oneOf(at(strings.TrimLeft(after, `"'`), 0), ",;") {
		return 0
	}
	terms := termsOf(make([]term, 0, 48), after[:sentenceEnd(after)])
	if len(terms) < 2 || !terms[0].has(isWord|asWord) {
		return 0
	}
	terms = terms[:min(len(terms), 1+maxWords)]
	for i, t := range terms {
		if t.has(anyTerm|idTerm) && (i+1 == len(terms) || !terms[i+1].has(anyTerm|idTerm)) {
			return t&(anyTerm|idTerm) | terms[i-min(i, 1)]&credential
		}
	}
	return 0
}

// labelOfElement returns what the label of the value's field or element calls it.
func (r *reading) labelOfElement(c candidate) (label meaning) {
	r.eachOwnElement(c, func(e Element) {
		if label == 0 && e.Label != "" && len(e.Label) <= maxSentence {
			label = r.subject(strings.Replace(e.Label, r.text[c.start:c.end], "", 1), true)
		}
	})
	return label
}

// eachOwnElement visits the elements that hold a value and little else, from the inside out.
func (r *reading) eachOwnElement(c candidate, visit func(Element)) {
	const maxOwn = 3
	p := r.pieces[r.pieceAt(c.outer.start)]
	fills := r.fillsLine(c)
	if r.Describe == nil || !fills && (p.at != c.outer.start || p.at+p.size > c.outer.end+1) {
		return
	}
	for i, level := p.box, 0; i > 0 && level < maxOwn; i, level = r.boxes[i].parent, level+1 {
		b := r.boxes[i]
		if !fills && (level > 0 || b.role >= Block) || b.first < c.line || b.end > c.lastLine+1 && !r.isControl(c.lastLine+1) {
			return
		}
		if b.source >= 0 {
			visit(r.Describe(b.source))
		}
	}
}

// labelOfBox returns what the line before a value calls it, or the first line of their small box.
func (r *reading) labelOfBox(c candidate) meaning {
	const maxBoxLines = 6
	own := r.lines[c.line].box
	previous := c.line - 1
	for previous >= 0 && c.line-previous < maxBoxLines && (r.isControl(previous) || !hasLetter(r.lineText(previous)) && !r.facts[previous].hasValue) {
		previous--
	}
	if previous >= 0 && !r.isField(previous) && r.belongsToOtherField(previous, c.line) {
		return 0
	}
	if label := r.caption(previous, own); label != 0 {
		return label
	}
	// A line of help may stand between the two, and the label may follow the value.
	for i, level := own, 0; i > 0 && level < maxLevels; i, level = r.boxes[i].parent, level+1 {
		b := r.boxes[i]
		switch {
		case b.end-b.first > maxBoxLines+c.lastLine-c.line:
			return 0
		case b.first < previous:
			if slices.ContainsFunc(r.facts[b.first:c.line], func(f lineFacts) bool { return f.isValue }) || r.isField(previous) || r.isCaption(previous) && b.role != Row {
				return 0
			}
			return r.caption(b.first, own)
		case b.first == previous:
			return 0
		case b.end == c.lastLine+2 && !r.isControl(c.lastLine+1):
			if r.headingLevel(c.lastLine+1) == Legend { // a figure's caption
				return r.subject(r.lineText(c.lastLine+1), true) & anyTerm
			}
			return r.caption(c.lastLine+1, own) & anyTerm
		}
	}
	return 0
}

func (r *reading) isField(line int) bool { return r.boxes[r.lines[line].box].role == Field }

// isCaption reports whether a line is too short to be a sentence of help.
func (r *reading) isCaption(line int) bool {
	text := r.lineText(line)
	return strings.Count(text, " ") < 3 && len(text) < maxCaption/3
}

// caption returns what a line calls the value in a box, if it can be its label.
func (r *reading) caption(line, box int) meaning {
	if line < 0 || r.facts[line].isValue || r.isControl(line) || !r.isAbout(line, box) {
		return 0
	}
	if item := r.closest(r.lines[line].box, Item); item >= 0 && !r.holds(item, box) {
		return 0
	}
	text := r.lineText(line)
	if endsInColon(text) {
		return r.subject(lastSentence(text[max(0, len(text)-maxSentence):]), true)
	}
	inCell := r.closest(r.lines[line].box, Cell, HeaderCell) >= 0
	if len(text) > maxCaption || isSourceCode(text) || r.facts[line].hasValue && len(text) > maxCaption/2 || r.lines[line].linksOnly && !inCell ||
		strings.HasSuffix(text, "?") || strings.Count(text, " ") > 2 && strings.HasSuffix(text, ".") {
		return 0
	}
	label := r.subject(text, true)
	switch terms := termsOf(make([]term, 0, 48), text); {
	case label == thingTerm && (r.isField(line) || slices.Contains(terms, 0)):
		return 0 // "Nightly build" is the name that someone gave a token
	case label.has(anyTerm) && r.headingLevel(line) != 0 && !label.has(passwordTerm|phraseTerm|codeTerm):
		return 0 // a heading is context, and what follows it may be an id
	}
	return label
}

// weighLabel returns the clues to a value that has the label and the surroundings.
func (r *reading) weighLabel(c candidate, label meaning, s surroundings) Clues {
	clues, value := s.clues, r.text[c.start:c.end]
	inContext := clues.has(inSentence | nearText | nearWarning | underHeading)
	switch {
	case label.has(termsFor[c.shape]), c.shape == URLPart && label.has(credential), c.shape == Phrase && label.has(credential):
		clues |= labelled
	case label.has(idTerm):
		clues |= labelledAsID
	case label.has(thingTerm):
		clues |= labelledAsThing
	case c.shape == ShortCode && label.has(passwordTerm), c.shape == ShortCode && label.has(secretTerm) && !all(value, isDigit) && len(value) >= minOpaque:
		clues |= labelled
	case c.shape == ShortCode && label.has(anyCodeTerm):
		if clues |= weaklyLabelled; s.meaning.has(codeTerm|signInVerb|entryWord|warning) && !clues.has(aboutPurchase) {
			clues |= inSentence
		}
	case c.shape == OpaqueValue && label.has(keyTerm|anyCodeTerm|linkTerm):
		// Many a key is an id, and so is many a code.
		clues.set(labelled, inContext && label.has(keyTerm))
		clues.set(weaklyLabelled, inContext || label.has(keyTerm) && len(value) >= 20 && !isUUID(value) || clues.has(weakContext))
		clues.set(weakContext, label.has(keyTerm) || s.meaning.has(signInVerb))
		clues.set(inSentence, label.has(anyCodeTerm) && s.meaning.has(signInVerb|entryWord) && !s.meaning.has(purchaseTerm))
	case c.shape == Chosen && label.has(credential) && !isName(value) && (r.fillsLine(c) || len(value) >= 10 && c.end == r.lines[c.line].end):
		clues |= weaklyLabelled | announced
	case label.has(anyTerm):
		clues |= weaklyLabelled
		clues.set(weakContext, c.shape == URLPart && strings.Contains(r.text[c.outer.start:c.start], "://"))
	}
	if !clues.has(labelled) {
		clues |= r.nameClues(c)
	}
	return clues
}

// nameClues says what the id and classes of a value's elements make of it.
func (r *reading) nameClues(c candidate) (clues Clues) {
	r.eachOwnElement(c, func(e Element) {
		for _, name := range e.Names {
			label := r.labelOfName(name)
			clues.set(namedElement, label.has(termsFor[c.shape]))
			clues.set(weakContext, label.has(weakTermsFor[c.shape]))
			clues.set(labelledAsThing, label.has(idTerm) && c.shape == OpaqueValue && !clues.has(namedElement))
		}
	})
	return clues
}

// labelOfName returns what an id or a class calls its element.
func (r *reading) labelOfName(name string) meaning {
	if len(name) > maxCaption {
		return 0
	}
	if r.rules.Of(name).Telling() {
		return r.meaningOfName(name)&anyTerm | secretTerm
	}
	return subjectOf(name, true) &^ credential
}

// meaningOfName is meaningOf for the short texts that a page repeats.
func (r *reading) meaningOfName(name string) meaning {
	m, known := r.names[name]
	if !known {
		if r.names == nil {
			r.names = map[string]meaning{}
		}
		m = meaningOf(name)
		r.names[name] = m
	}
	return m
}

func isUUID(s string) bool {
	return len(s) == 36 && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' && shapes.Alnum.End(s, 24) == len(s)
}
