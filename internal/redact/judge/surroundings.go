package judge

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/shapes"
)

// How many lines of text around a value are read.
const (
	nearBefore = 3
	farBefore  = 8
	nearAfter  = 2
	maxPassed  = 48 // with the buttons, links and other values that are passed over
)

// surroundings is what the text around a value says.
type surroundings struct {
	shape   Shape
	clues   Clues
	meaning meaning // of all that is near
}

// note takes in a text that is the given clue if it speaks of the value's kind of credential.
func (s *surroundings) note(m meaning, clue Clues) {
	s.clues.set(clue, m.has(termsFor[s.shape]))
	if clue.has(inSentence | nearText | underHeading) {
		s.meaning |= m
		s.clues.set(nearWarning, m.has(warning))
		s.clues.set(weakContext, m.has(weakTermsFor[s.shape]) && !m.has(termsFor[s.shape]))
	}
}

func (r *reading) surroundingsOf(c candidate) surroundings {
	s := surroundings{shape: c.shape}
	if c.shape > Chosen {
		return s
	}
	r.readSentence(c, &s)
	r.readBefore(c, &s)
	// A heading that is an id names the page's record, and what is below it is about something else.
	own := r.boxes[r.lines[c.line].box]
	namesRecord := c.shape == OpaqueValue && own.inHeading != 0 && r.closest(r.lines[c.line].box, Dialog, Alert) < 0
	if !namesRecord {
		r.readAfter(c, &s)
	}
	r.readHeadings(c, &s)
	if !namesRecord && (c.shape != ShortCode || s.clues != 0) {
		r.readButtons(c, &s)
	}
	s.clues.set(aboutPurchase, s.meaning.has(purchaseTerm) && !s.meaning.has(signInVerb) && !s.meaning.has(warning))
	return s
}

// meaningOfLine returns what a line speaks of. A statement or a setting speaks
// only of its own value, and so of nothing here.
func (r *reading) meaningOfLine(line int) meaning {
	f := &r.facts[line]
	if !f.read && !f.isValue {
		if text := r.lineText(line); !isSourceCode(text) {
			f.meaning = meaningOf(text)
		}
	}
	f.read = true
	return f.meaning
}

func isSourceCode(text string) bool {
	if len(text) > 3*maxSentence {
		text = text[:maxSentence]
	}
	last := at(text, len(text)-1)
	return oneOf(last, ";{") || strings.Contains(text, `":`) || strings.Contains(text, "':") || strings.HasPrefix(text, "[[") || isSetting(text) || isCommand(text) ||
		strings.Contains(text, " := ") ||
		strings.Contains(text, "=") && strings.Count(text, " ") <= 2 || strings.Contains(text, " = ") && oneOf(last, `,)"'`)
}

// isSetting reports whether a line is a key in lower case with at most one word for a value, as in YAML.
func isSetting(text string) bool {
	text = strings.TrimLeft(text, "- ")
	key := shapes.URLSafe.End(text, 0)
	return isLower(at(text, 0)) && at(text, key) == ':' && oneOf(at(text, key+1), " \x00") && strings.Count(text, " ") <= 1
}

// isCommand reports whether a line starts in lower case and has a flag.
func isCommand(text string) bool {
	if text = strings.TrimLeft(text, "$> "); !isLower(at(text, 0)) {
		return false
	}
	_, flag, _ := strings.Cut(text, " -")
	return isLetter(at(strings.TrimPrefix(flag, "-"), 0))
}

// belongsToOtherField reports whether a line before a value is another field or its label, and so says nothing of the value.
func (r *reading) belongsToOtherField(line, valueLine int) bool {
	own, next := r.lines[valueLine].box, r.lines[line+1].box
	if box := r.lines[line].box; line > 0 && r.isField(line-1) && r.isCaption(line) && r.boxes[box].first == line-1 && !r.holds(box, own) {
		return true // a floating label follows its field
	}
	return next != own && r.lines[line].box != own && (r.isField(line) || r.isField(line+1) && r.isCaption(line) && r.headingLevel(line) == 0 && r.closest(r.lines[line].box, Legend) < 0)
}

// readSentence reads the line that the value is in.
func (r *reading) readSentence(c candidate, s *surroundings) {
	before, after := r.around(c)
	if !hasLetter(before) && !hasLetter(after) {
		return
	}
	// Most lines speak of nothing, and one look at a short line tells.
	const anything = anyTerm | warning | signInVerb | exampleTerm
	if c.line == c.lastLine && len(r.lineText(c.line)) <= 3*maxSentence && !r.facts[c.line].isValue && c.shape != URLPart && !r.meaningOfLine(c.line).has(anything) {
		return
	}
	lead, rest := lastSentence(before), after[:sentenceEnd(after)]
	if isSourceCode(lead + rest) {
		return
	}
	sentence := meaningOf(lead + " " + rest)
	// "Use 482193 to sign in" names no code.
	if value := r.text[c.start:c.end]; c.shape == ShortCode && sentence.has(signInVerb) && count(value, isDigit) >= 6 && count(value, isDigit) <= 8 && sentence.has(useVerb) {
		sentence |= codeTerm
		s.clues |= weaklyLabelled
	}
	s.note(sentence, inSentence)
	s.note(meaningOf(before[:len(before)-len(lead)])|meaningOf(after[len(rest):]), nearText)
	s.clues.set(inExample, meaningOf(lead[max(0, len(lead)-len("for example, your token ")):]).has(exampleTerm))
}

// readBefore reads the lines above the value, as far as its heading.
func (r *reading) readBefore(c candidate, s *surroundings) {
	own := r.lines[c.line].box
	region := r.boxes[r.boxes[own].region]
	near := nearBefore
	if region.role == Dialog || r.closest(own, Alert) >= 0 {
		near = farBefore
	}
	item, isFirst := r.closest(own, Item), r.fillsLine(c)
	for line, read := c.line-1, 0; line >= max(region.first, c.line-maxPassed) && read < farBefore; line-- {
		if r.isControl(line) || r.lines[line].linksOnly || r.boxes[r.lines[line].box].region != r.boxes[own].region {
			continue
		}
		if r.facts[line].isValue || r.belongsToOtherField(line, c.line) {
			isFirst = false
			continue
		}
		m, clue := r.meaningOfLine(line), farText
		if !r.isAbout(line, own) {
			// A banner may have a heading or a form of its own, and still be about what follows.
			if isFirst && c.line-line <= nearBefore && m.has(warning) {
				s.note(m, nearText)
			}
			read += farBefore / 4
			continue
		}
		// An earlier step of a list of steps is near. An earlier entry of any other list is not.
		if other := r.closest(r.lines[line].box, Item); read < near && (other < 0 || other == item || m.has(useVerb|copyVerb|warning|entryWord)) {
			clue = nearText
		}
		s.note(m, clue)
		if read == 0 && isFirst && clue == nearText && r.headingLevel(line) == 0 && !r.isCaption(line) {
			s.clues.set(announced, m.has(termsFor[c.shape]) || m.has(warning) && c.shape != Chosen)
			s.clues.set(inExample, m.has(exampleTerm) && endsInColon(r.lineText(line)))
		}
		if read++; line == int(r.facts[c.line].heading) {
			return
		}
	}
}

// readAfter reads the lines below the value, up to the next heading.
func (r *reading) readAfter(c candidate, s *surroundings) {
	own := r.lines[c.line].box
	region, item := r.boxes[r.boxes[own].region], r.closest(own, Item)
	near := nearAfter
	if region.role == Dialog {
		near = farBefore
	}
	for line, read := c.lastLine+1, 0; line < min(region.end, c.lastLine+maxPassed) && read < near && r.headingLevel(line) == 0; line++ {
		if r.isControl(line) || r.lines[line].linksOnly || r.facts[line].isValue || r.boxes[r.lines[line].box].region != r.boxes[own].region {
			continue
		}
		read++
		m := r.meaningOfLine(line)
		// A short line is more often the label of the next value.
		if other := r.closest(r.lines[line].box, Item); r.isAbout(line, own) && (other < 0 || other == item) && (!r.isCaption(line) || m.has(warning)) {
			s.note(m, nearText)
		}
	}
}

// readHeadings reads the headings above the value, the titles of its boxes and that of the page.
func (r *reading) readHeadings(c candidate, s *surroundings) {
	own := r.lines[c.line].box
	region := r.boxes[r.boxes[own].region]
	clue, heading := underHeading, int(r.facts[c.line].heading)
	// A card's first line is its heading, whatever its tag.
	for i, level, seen := own, 0, c.line; i >= 0 && level < maxLevels; i, level = r.boxes[i].parent, level+1 {
		first := r.boxes[i].first
		if first <= heading || first < region.first {
			break
		}
		if first < seen && len(r.lineText(first)) <= maxCaption/2 && !r.lines[first].linksOnly && !r.isControl(first) && r.isAbout(first, own) && r.isTitle(first, own) && !r.belongsToOtherField(first, c.line) {
			s.note(r.meaningOfLine(first), underHeading)
		}
		seen = first
	}
	for ; heading >= region.first; heading = int(r.facts[heading].heading) {
		s.note(r.meaningOfLine(heading), clue)
		clue = underOuterHeading
	}
	if region.role == Dialog && region.source >= 0 && r.Describe != nil {
		s.note(r.meaningOfName(r.Describe(region.source).Label), underHeading)
	}
	if region.role != Landmark {
		// A text with no headings has only its title or its file's name.
		if clue = inTitle; r.facts[c.line].heading < 0 && len(r.lines) <= maxPassed {
			if clue = underHeading; r.Describe == nil {
				clue |= inTitle
			}
		}
		s.note(r.meaningOfName(r.Title), clue)
	}
}

// isTitle reports whether the first line of a box around a value is the box's title, and not the first of its entries.
func (r *reading) isTitle(line, box int) bool {
	item := r.closest(r.lines[line].box, Item)
	return (item < 0 || r.holds(item, box)) && !r.facts[line].hasValue
}

// readButtons looks for a Copy or Reveal button just after the value.
func (r *reading) readButtons(c candidate, s *surroundings) {
	const maxBoxes, maxLines = 16, 3
	if !r.standsAlone(c) {
		return
	}
	var buttons meaning
	if _, after := r.around(c); len(after) <= maxCaption/3 {
		buttons = meaningOf(after)
	}
	end := c.lastLine + 1
	for ; end < min(len(r.lines), c.lastLine+1+maxLines) && (r.isControl(end) || r.isCaption(end) && r.meaningOfLine(end).has(copyVerb|revealVerb)); end++ {
		buttons |= r.meaningOfLine(end)
	}
	own := r.pieces[r.pieceAt(c.end-1)].box
	for i := own; i < min(len(r.boxes), own+maxBoxes) && r.boxes[i].first <= end && r.Describe != nil; i++ {
		// An icon is a box with no text.
		if b := r.boxes[i]; b.source >= 0 && (b.first < end && b.first >= c.line || b.first == b.end) {
			e := r.Describe(b.source)
			if m := r.meaningOfName(e.Label); m.has(copyVerb | revealVerb) {
				buttons |= m
			}
			for _, name := range e.Names {
				if m := r.meaningOfName(name); m.has(copyVerb) || strings.Contains(name, "eye") || strings.Contains(name, "reveal") {
					buttons |= m & (copyVerb | revealVerb)
				}
			}
		}
	}
	s.clues.set(copyButton, buttons.has(copyVerb))
	s.clues.set(revealButton, buttons.has(revealVerb) && !buttons.has(harmless))
	switch {
	case !buttons.has(copyVerb | revealVerb):
	case buttons.has(idTerm):
		s.clues.set(labelledAsThing, buttons.has(copyVerb) && !buttons.has(anyTerm)) // "Copy commit SHA"
	default:
		s.note(buttons&^warning, nearText) // "Copy token"
	}
}
