package judge

import "strings"

// lineFacts is what the judge has worked out about one line.
type lineFacts struct {
	heading  int32 // the line of the heading that governs it, or -1
	meaning  meaning
	read     bool // meaning is set
	hasValue bool // it holds a value, other than a word
	isValue  bool // and little else
}

// analyzeLayout works out which text is about which part of the outline.
func (r *reading) analyzeLayout() {
	for _, c := range r.candidates {
		for line := c.line; line <= c.lastLine && c.shape <= Chosen; line++ {
			f := &r.facts[line]
			f.hasValue, f.isValue = true, f.isValue || r.fillsLine(c)
		}
	}
	r.findHeadings()
	for i := 1; i < len(r.boxes); i++ {
		b := &r.boxes[i]
		outer := r.boxes[b.parent]
		b.scope, b.region = outer.scope, outer.region
		if b.headed || b.role == Section || b.role == Landmark || b.role == Dialog || b.role == Row && r.filledCells(i) > 1 {
			b.scope = i
		}
		if b.role == Landmark || b.role == Dialog {
			b.region = i
		}
	}
}

// findHeadings links each line to its heading, and each heading to the one above it.
func (r *reading) findHeadings() {
	type heading struct {
		line, end int
		level     Role
	}
	var open []heading
	for i := range r.lines {
		level := r.headingLevel(i)
		for n := len(open) - 1; n >= 0 && (open[n].end <= i || level != 0 && open[n].level >= level); n-- {
			open = open[:n]
		}
		if r.facts[i].heading = -1; len(open) > 0 {
			r.facts[i].heading = int32(open[len(open)-1].line) //nolint:gosec // An outline has fewer lines.
		}
		if level != 0 {
			extent := r.extentOf(i)
			if b := &r.boxes[extent]; b.role != Alert && i-b.first <= 1 {
				b.headed = true
			}
			if n := len(open) - 1; n >= 0 && r.boxes[extent].end > open[n].end {
				open = open[:n]
			}
			open = append(open, heading{i, r.boxes[extent].end, level})
		}
	}
}

// headingLevel returns the role of a line that is a heading, in HTML or in Markdown, or else 0.
func (r *reading) headingLevel(line int) Role {
	if r.facts[line].isValue || r.lines[line].start == r.lines[line].end {
		return 0
	}
	if level := r.boxes[r.lines[line].box].inHeading; level != 0 {
		return level
	}
	text := r.lineText(line)
	if marks := len(text) - len(strings.TrimLeft(text, "#")); marks > 0 && marks <= 6 && at(text, marks) == ' ' && len(text) <= maxCaption {
		return Legend + 1
	}
	return 0
}

// extentOf returns the box that a heading is the heading of: the nearest that
// holds more than it, a line under it and buttons.
func (r *reading) extentOf(heading int) int {
	const maxHeaderLines = 8
	for i, level := r.lines[heading].box, 0; ; i, level = r.boxes[i].parent, level+1 {
		b := r.boxes[i]
		if i == 0 || level > maxLevels || b.end-b.first > maxHeaderLines || b.role == Section || b.role == Landmark || b.role == Dialog || b.role == Item {
			return i
		}
		texts := 0
		for line := heading + 1; line < b.end; line++ {
			if r.facts[line].hasValue {
				return i
			}
			if !r.isControl(line) && !r.lines[line].linksOnly {
				texts++
			}
		}
		if texts > 1 {
			return i
		}
	}
}

// maxLevels is how many boxes around a value are looked at.
const maxLevels = 12

func (r *reading) lineText(line int) string { return r.text[r.lines[line].start:r.lines[line].end] }

// isControl reports whether a line is a button, or an empty field.
func (r *reading) isControl(line int) bool {
	return r.boxes[r.lines[line].box].inButton || r.lines[line].start == r.lines[line].end
}

// isAbout reports whether a line may be about what is in a box. One in another section, card or row is not.
func (r *reading) isAbout(line, box int) bool { return r.holds(r.boxes[r.lines[line].box].scope, box) }

// closest returns the box, or the nearest around it, that has one of the roles, or -1.
func (r *reading) closest(box int, roles ...Role) int {
	for level := 0; box > 0 && level < 2*maxLevels; box, level = r.boxes[box].parent, level+1 {
		for _, role := range roles {
			if r.boxes[box].role == role {
				return box
			}
		}
	}
	return -1
}

// maxColumns is how many cells of a row are told apart.
const maxColumns = 64

// cells appends the first boxes in a box that are not inline, passing through those that are.
func (r *reading) cells(cells []int, row int) []int {
	for i := row + 1; i <= r.boxes[row].last && len(cells) < maxColumns && i-row < 64*maxColumns; i++ {
		if r.boxes[i].role >= Block {
			cells, i = append(cells, i), r.boxes[i].last
		}
	}
	return cells
}

func (r *reading) filledCells(row int) (filled int) {
	for _, cell := range r.cells(make([]int, 0, maxColumns), row) {
		if r.boxes[cell].end > r.boxes[cell].first {
			filled++
		}
	}
	return filled
}

// around returns the text of a candidate's lines on each side of it, up to the length of a sentence.
func (r *reading) around(c candidate) (before, after string) {
	start, end := r.lines[c.line].start, r.lines[c.lastLine].end
	return r.text[max(start, c.outer.start-maxSentence):c.outer.start], r.text[min(end, c.outer.end):min(end, c.outer.end+maxSentence)]
}

// fillsLine reports whether a candidate's line holds no word before it, and at most a few after it.
func (r *reading) fillsLine(c candidate) bool {
	before, after := r.around(c)
	return len(before) <= len("10. \"") && !hasLetter(before) && len(after) <= len(" (copy to clipboard)") && strings.Count(after, " ") <= 3
}

// standsAlone reports whether a value is set apart from running text: by its line, a colon or an element of its own.
func (r *reading) standsAlone(c candidate) bool {
	if r.fillsLine(c) {
		return true
	}
	before, after := r.around(c)
	if after = strings.Trim(after, " .,;\"'`"); endsInColon(before) && (after == "" || sentenceEnd(r.text[c.outer.end:c.outer.end+len(after)]) <= 1) {
		return true
	}
	p := r.pieces[r.pieceAt(c.outer.start)]
	return p.at == c.outer.start && p.at+p.size <= c.outer.end+1 && r.boxes[p.box].role == Inline
}

func hasLetter(s string) bool {
	for i := range len(s) {
		if isLetter(s[i]) || s[i] >= 0xc3 && s[i] != 0xe2 && s[i] != 0xef { // not the lead byte of a bullet, a dash or a wide sign
			return true
		}
	}
	return false
}

// endsInColon reports whether a sign that joins a name to its value ends the text.
func endsInColon(text string) bool {
	text = strings.TrimRight(text, " \"'`*[(")
	return oneOf(at(text, len(text)-1), ":=|>") || strings.HasSuffix(text, "：")
}
