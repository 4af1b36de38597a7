package judge

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/seawall/seawall/internal/redact/shapes"
)

// Role is what a box is to a reader.
type Role uint8

// The roles. Every one but Inline and Link starts and ends a line.
const (
	Inline Role = iota
	Link
	Block
	Section  // what it says is about its own content alone: a form, an article
	Landmark // and what is said outside is not about it: a menu, a footer
	Dialog
	Alert // a banner, which may also be about what follows it
	Table
	Row
	Cell
	HeaderCell
	Item
	Button
	Field
	Heading // of level 1. Heading+1 is of level 2, and so on.

	// Legend is the heading of a group, a table or a figure.
	Legend = Heading + 6
)

var (
	rolesByTag = rolesOf(map[Role]string{
		Link: "a", Dialog: "dialog", Alert: "output", Table: "table", Row: "tr", Cell: "td", HeaderCell: "th", Item: "li",
		Block:   "address blockquote body br center dd div dl dt header hr html main ol option p pre tbody tfoot thead ul",
		Section: "article aside details fieldset figure form section", Landmark: "footer iframe menu nav select datalist",
		Button: "button clipboard-copy", Field: "input textarea", Legend: "caption figcaption legend summary",
		Heading: "h1", Heading + 1: "h2", Heading + 2: "h3", Heading + 3: "h4", Heading + 4: "h5", Heading + 5: "h6",
	})
	rolesByARIA = rolesOf(map[Role]string{
		Link: "link", Dialog: "dialog alertdialog", Alert: "alert status", Table: "table grid treegrid", Row: "row",
		Cell: "cell gridcell rowheader", HeaderCell: "columnheader", Item: "listitem", Button: "button tab menuitem", Heading + 1: "heading",
		Section: "article complementary form region", Landmark: "contentinfo listbox menu menubar navigation tablist",
	})
)

func rolesOf(lists map[Role]string) map[string]Role {
	roles := map[string]Role{}
	for role, list := range lists {
		for name := range strings.FieldsSeq(list) {
			roles[name] = role
		}
	}
	return roles
}

// RoleOf returns the role of an HTML element, from its tag in lower case and its role attribute.
func RoleOf(tag, ariaRole string) Role {
	if ariaRole != "" {
		if role, ok := rolesByARIA[ariaRole]; ok {
			return role
		}
	}
	return rolesByTag[tag]
}

// CopyAttribute reports whether an attribute holds what a click on its element copies.
func CopyAttribute(role Role, name string) bool {
	switch name {
	case "data-clipboard-text", "data-clipboard", "data-copy", "data-copy-text", "data-copy-value":
		return true
	case "data-value", "data-text", "data-key":
		return role == Button
	}
	return false
}

// Element is what a box's attributes say. The judge asks only for those near a value.
type Element struct {
	// ExtraColumns is how many columns a table cell covers besides its own.
	ExtraColumns int
	Label        string   // its label, aria-label or title
	Names        []string // its id, name, classes and the like
}

// Add takes in an attribute.
func (e *Element) Add(name, value string) {
	switch name {
	case "aria-label", "data-label":
		e.Label = value
	case "title", "alt", "label", "data-tooltip", "data-tooltip-content", "data-original-title":
		e.Label = cmp.Or(e.Label, value)
	case "id", "name", "data-testid", "data-test", "formcontrolname":
		e.Names = append(e.Names, value)
	case "colspan":
		span, _ := strconv.Atoi(value)
		e.ExtraColumns = min(max(span-1, 0), maxColumns)
	case "class":
		for class := range strings.FieldsSeq(value) {
			// Syntax highlighters give every word the class "token".
			if class != "token" && len(e.Names) < 16 {
				e.Names = append(e.Names, class)
			}
		}
	}
}

// ShowsValue reports whether an input of that type shows its value as text.
func ShowsValue(inputType string) bool {
	return !slices.Contains([]string{"hidden", "checkbox", "radio", "submit", "button", "reset", "image", "file", "range", "color"}, inputType)
}

// An Outline is a page or a text as a reader meets it: lines of text in nested
// boxes. Fill it in reading order with Open, Text and Close, and then call Judge.
type Outline struct {
	// Title is the title of the page, or the name of the file.
	Title string
	// Describe returns the element whose source was given to Open. It may be nil.
	Describe func(source int) Element

	text    []byte // the lines, each with a newline after it
	lines   []line
	pieces  []piece
	boxes   []box
	targets []string // of the links
	current int      // the innermost open box
	inLine  bool     // the last line has not ended
	atEdge  bool     // an inline element has started or ended since the last text
}

type box struct {
	parent, source   int
	first, end       int // its lines
	last             int // the last box in it
	block            int // itself, or the nearest box around it that is not inline
	scope            int // the nearest box that its text says nothing outside of
	region           int // the nearest dialog or landmark
	role, inHeading  Role
	inLink, inButton bool
	headed           bool // it starts with a heading of its own
}

type line struct {
	start, end int // in the text
	box        int // the innermost that is not inline
	linksOnly  bool
}

// piece says where a stretch of the text came from.
type piece struct {
	at, size, box int
	Part
}

// Part is a range of bytes in one of the sources given to Text.
type Part struct{ Source, Start, End int }

// Reset empties the outline, and keeps its memory.
func (o *Outline) Reset() {
	clear(o.targets)
	*o = Outline{text: o.text[:0], lines: o.lines[:0], pieces: o.pieces[:0], boxes: o.boxes[:0], targets: o.targets[:0]}
}

// Grow makes room for so many elements and texts, which saves a large page from being copied as it grows.
func (o *Outline) Grow(elements, texts int) {
	o.boxes, o.pieces, o.lines = slices.Grow(o.boxes, elements+8), slices.Grow(o.pieces, texts+8), slices.Grow(o.lines, texts+8)
}

func (o *Outline) begin() {
	if len(o.boxes) == 0 {
		o.boxes = append(o.boxes, box{role: Block, parent: -1, source: -1})
	}
}

// Open starts a box. source is the caller's number for its element, or -1.
func (o *Outline) Open(role Role, source int) {
	o.begin()
	outer := o.boxes[o.current]
	b := box{
		role: role, parent: o.current, source: source, block: outer.block,
		inLink: outer.inLink || role == Link, inButton: outer.inButton || role == Button, inHeading: outer.inHeading,
	}
	if o.atEdge = true; role >= Block {
		o.Break()
		b.block = len(o.boxes)
	}
	if role >= Heading {
		b.inHeading = role
	}
	if b.first = len(o.lines); o.inLine {
		b.first--
	}
	o.current = len(o.boxes)
	o.boxes = append(o.boxes, b)
}

// Close ends the innermost box.
func (o *Outline) Close() {
	if o.current == 0 {
		return
	}
	b := &o.boxes[o.current]
	if (b.role == Button || b.role == Field) && b.first == len(o.lines) {
		o.startLine() // an icon or an empty field has a place in the reading order too
	}
	if o.atEdge = true; b.role >= Block {
		o.Break()
	}
	b.end, b.last, o.current = len(o.lines), len(o.boxes)-1, b.parent
}

// Break ends the line.
func (o *Outline) Break() {
	if !o.inLine {
		return
	}
	last := &o.lines[len(o.lines)-1]
	for last.end = len(o.text); last.end > last.start && o.text[last.end-1] == ' '; {
		last.end--
	}
	o.text, o.inLine = append(o.text, '\n'), false
}

func (o *Outline) startLine() {
	o.lines = append(o.lines, line{start: len(o.text), box: o.boxes[o.current].block, linksOnly: true})
	o.inLine, o.atEdge = true, false
}

// Target notes where a link or a form leads. What is in its path may be an id.
func (o *Outline) Target(address string) {
	if len(address) > minOpaque {
		o.targets = append(o.targets, address)
	}
}

// Lines adds text whose newlines are shown. It starts at that offset of the source.
func (o *Outline) Lines(text string, source, offset int) {
	for text != "" {
		end := strings.IndexAny(text, "\r\n")
		if end < 0 {
			o.Text(text, source, offset)
			return
		}
		o.Text(text[:end], source, offset)
		o.Break()
		text, offset = text[end+1:], offset+end+1
	}
}

// Text adds text to the line. It starts at that offset of the source.
func (o *Outline) Text(text string, source, offset int) {
	from := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; c != 0xc2 && c != 0xe2 {
			continue
		}
		switch r, size := utf8.DecodeRuneInString(text[i:]); r {
		case '\u00a0', '\u2009', '\u202f', '\u00ad', '\u200b', '\u2060':
			o.write(text[from:i], Part{source, offset + from, offset + i})
			if from = i + size; r == '\u00a0' || r == '\u2009' || r == '\u202f' {
				o.write(" ", Part{source, offset + i, offset + from})
			}
		}
	}
	o.write(text[from:], Part{source, offset + from, offset + len(text)})
}

// write adds text that stands for a part of the source, byte for byte or as a whole.
func (o *Outline) write(text string, from Part) {
	o.begin()
	blank := 0
	for blank < len(text) && text[blank] <= ' ' {
		blank++
	}
	if blank > 0 && o.inLine && len(o.text) > 0 && o.text[len(o.text)-1] != ' ' {
		o.text = append(o.text, ' ')
	}
	if text, from.Start = text[blank:], from.Start+blank; text == "" {
		return
	}
	if !o.inLine {
		o.startLine()
	} else if o.atEdge && o.startsNewWord(text) {
		o.text = append(o.text, ' ')
	}
	if last := &o.lines[len(o.lines)-1]; last.linksOnly && !o.boxes[o.current].inLink && strings.Trim(text, " \r\n\t|·•/,›>-") != "" {
		last.linksOnly = false
	}
	at := len(o.text)
	o.pieces, o.text, o.atEdge = append(o.pieces, piece{at, len(text), o.current, from}), append(o.text, text...), false
	for i, c := range o.text[at:] {
		if c < ' ' {
			o.text[at+i] = ' '
		}
	}
}

// startsNewWord reports whether text that touches the previous element's is a
// word of its own, as a value is after its label. If not, tags cut one value up.
func (o *Outline) startsNewWord(text string) bool {
	start := len(o.text)
	for start > 0 && len(o.text)-start < minLong && isAlnum(o.text[start-1]) {
		start--
	}
	before, after := string(o.text[start:]), text[:shapes.Alnum.End(text[:min(len(text), minLong)], 0)]
	if before == "" || after == "" {
		return false
	}
	previous := o.pieces[len(o.pieces)-1]
	return isPlainWord(before) && previous.size != len(after) || isPlainWord(after) && previous.size != len(text) ||
		isPlainWord(before) && isPlainWord(after) || before == "ID" || len(before) == minLong && len(after) == minLong ||
		o.boxes[previous.box].inLink != o.boxes[o.current].inLink
}

// finish closes what is still open.
func (o *Outline) finish() {
	o.begin()
	for o.current != 0 {
		o.Close()
	}
	o.Break()
	o.boxes[0].end, o.boxes[0].last = len(o.lines), len(o.boxes)-1
}

// holds reports whether box inner is box outer or lies in it.
func (o *Outline) holds(outer, inner int) bool { return outer <= inner && inner <= o.boxes[outer].last }

// pieceAt returns the index of the first piece that ends after an offset in the text.
func (o *Outline) pieceAt(offset int) int {
	return sort.Search(len(o.pieces)-1, func(i int) bool { return o.pieces[i].at+o.pieces[i].size > offset })
}

// parts returns where a range of the text came from.
func (o *Outline) parts(start, end int) (parts []Part) {
	for _, p := range o.pieces[o.pieceAt(start):] {
		if p.at >= end {
			break
		}
		part := p.Part
		if p.size == p.End-p.Start {
			part.Start, part.End = p.Start+max(0, start-p.at), p.Start+min(p.size, end-p.at)
		}
		if n := len(parts) - 1; n >= 0 && parts[n].Source == part.Source && part.Start-parts[n].End <= maxGap {
			parts[n].End = part.End
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

// maxGap is how many bytes of a source may lie within one part and not be in
// the text. It is less than the shortest tag.
const maxGap = len("<b>") - 1
