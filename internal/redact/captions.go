package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
	"github.com/seawall/seawall/internal/redact/shapes"
)

// table is the scanner's place in an HTML table.
type table struct {
	column uint64 // the current cell's column, as a bit
	secret uint64 // the columns whose headers name a secret
}

// tableTag follows a tag that may be part of a table. Its name ends at s[end].
func (l *layer) tableTag(name string, end int) {
	switch t := &l.table; name {
	case "table":
		*t = table{}
	case "tr":
		t.column = 0
	case "td", "th":
		if t.column = max(t.column<<1, 1); name == "td" {
			return
		}
		s := upTo(l.s, end+maxCaptionGap)
		from := min(outsideTags.end(s, end)+1, len(s))
		if next := inlineTagEnd(s, spaces.end(s, from)); next > 0 {
			from = next
		}
		// A header in the first column heads its row.
		if t.secret &^= t.column; t.column > 1 && l.names.Label(s[from:beforeTag.end(s, from)]).Telling() {
			t.secret |= t.column
		}
	}
}

// loneText looks at the text that ends at the tag s[i]. If it is one token,
// its caption, its column's header or its element's id may mark it as a secret.
func (l *layer) loneText(i int) {
	s := l.s
	end := spaces.start(s, i, maxKey)
	start := textWord.start(s, end, 16*maxProbe)
	open := spaces.start(s, start, maxKey)
	text := s[start:end]
	if at(s, open-1) != '>' || start < l.taken || len(text) < 3 {
		return
	}
	if !digits.all(text) && (len(text) < minLearned || !mayBeOpaque(text) && !strings.ContainsAny(text, "!@#$") || !shapes.TokenLike(text)) {
		return
	}
	// In XML the element before is another field, not a caption.
	if tag := outsideTags.start(s, open-1, maxCaptionGap); !showsText(s[tag:tagName.end(s, tag)]) {
		return
	}
	label, _ := captionBefore(s, open)
	class := l.names.Label(label)
	if lead, ok := strings.CutSuffix(label, " is"); ok {
		class = l.names.Lead(lead, false)
	} else if strings.HasSuffix(label, " with") || strings.HasSuffix(label, " for") {
		class = names.Harmless // what follows is the account that the secret belongs to
	}
	switch {
	case class == names.Cookie || class == names.Authorization:
		class = names.Weak
	case class.Telling():
	case l.table.secret&l.table.column != 0, len(text) >= shapes.MinRun && l.hasTellingID(open):
		class, label = names.Weak, ""
	default:
		return
	}
	l.value(place{class: class, name: label, setting: prose, rule: ruleLabel, escape: '&'}, start, end)
}

// showsText reports whether an element is one that a page shows a value in. An
// end tag has no name here, and may be followed by one.
func showsText(element string) bool {
	return element == "" || strings.Contains(element, "-") || isAny(element, "td", "th", "dd", "li", "p", "div", "span", "code", "pre",
		"b", "i", "em", "strong", "small", "mark", "kbd", "samp", "tt", "var", "output", "font", "br", "label", "textarea", "h2", "h3", "h4")
}

// hasTellingID reports whether the tag that ends before s[end] is named after a secret.
func (l *layer) hasTellingID(end int) (telling bool) {
	if start := outsideTags.start(l.s, end-1, maxCaptionGap); at(l.s, start-1) == '<' {
		readTag(l.s[:end], start, func(name string, from, to int) {
			telling = telling || isAny(name, "id", "data-testid", "aria-label") && l.names.Of(l.s[from:to]).Telling()
		})
	}
	return telling
}

// captionBefore returns the nearest text before s[i], and how many tags lie
// between. There is none across the edge of a row, a link or another control.
func captionBefore(s string, i int) (text string, crossed int) {
	floor := max(0, i-maxCaptionGap)
	for ; crossed <= 8; crossed++ {
		start := outsideTags.start(s, i, i-floor)
		if text = strings.Trim(s[start:i], spaceChars+":*"); text != "" && text != "&nbsp;" {
			if crossed > 1 && followsItsField(s, start) {
				break
			}
			return text, crossed
		}
		if at(s, start-1) != '>' || start == floor {
			break
		}
		open := outsideTags.start(s, start-1, start-1-floor)
		if at(s, open-1) != '<' || open == floor && floor > 0 {
			break
		}
		name := strings.TrimPrefix(s[open:start], "/")
		if strings.Contains(name, `role="row"`) {
			break
		}
		switch name[:tagName.end(name, 0)] {
		case "tr", "li", "a", "button", "input", "select", "option", "textarea", "form", "table", "ul", "ol", "nav", "title", "script", "style":
			return "", crossed
		}
		i = open - 1
	}
	return "", crossed
}

// followsItsField reports whether the text at s[i] is a label that comes right after an input, as a floating label does.
func followsItsField(s string, i int) bool {
	for _, tag := range [...]string{"<label", "<input"} {
		if i = spaces.start(s, i, maxKey); at(s, i-1) != '>' {
			return false
		}
		if i = outsideTags.start(s, i-1, maxCaptionGap) - 1; i < 0 || !strings.HasPrefix(s[i:], tag) {
			return false
		}
	}
	return true
}
