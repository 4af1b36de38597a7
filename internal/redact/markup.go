package redact

import (
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
)

// maxCaptionGap is how much markup may lie between a caption and its value.
const maxCaptionGap = 768

var (
	tagName       = only(alnumChars + "_-:.")
	attributeName = allBut(spaceChars + "=<>/")
	bareAttribute = allBut(spaceChars + ">")
	textWord      = allBut(spaceChars + "<>")
)

// tag looks at the HTML or XML tag that may start at s[i], and at the text before it.
func (l *layer) tag(i int) {
	s := l.s
	c := at(s, i+1)
	if !isLetter(c) && c != '/' && c != '!' {
		return
	}
	if at(s, i-1) != '>' {
		l.loneText(i)
		l.joined(i)
	}
	if c == '/' {
		if at(s, i+2) == 't' && strings.HasPrefix(s[i:], "</table") {
			l.table = table{}
		}
		return
	}
	end := tagName.end(upTo(s, i+maxKey), i+1)
	if c == 't' {
		l.tableTag(s[i+1:end], end)
	}
	if end-i <= len("<td") || i < l.taken || !oneOf(at(s, end), "> \t\r\n/") {
		return
	}
	switch name := s[i+1 : end]; name {
	case "pre", "code":
		l.listing(name, end)
	case "div", "span", "img", "path", "link", "script", "option", "button", "label", "key", "state":
	case "input", "meta", "textarea", "INPUT", "META", "TEXTAREA":
		l.control(i)
		if name == "textarea" {
			l.listing(name, end)
		}
	case "value", "Value", "string":
		if label := nameElementBefore(s, i); label != "" && at(s, end) == '>' {
			l.content(place{class: l.names.Of(label), name: label, setting: datum}, name, end+1)
		}
	default:
		if class := l.names.Of(name); class != names.Harmless {
			p := place{class: class, name: name, setting: datum, escape: '&'}
			end = readTag(s, end, func(attribute string, from, to int) {
				if isAny(attribute, "value") {
					l.value(p, from, to)
				}
			})
			if at(s, end) == '>' && s[end-1] != '/' {
				l.content(p, name, end+1)
			}
		}
	}
}

// nameElementBefore returns the name that goes with the value element at s[i]:
// the text of a name or key element of the same parent, or of the element just before.
func nameElementBefore(s string, i int) string {
	before := s[max(0, i-maxCaptionGap):i]
	if description := strings.LastIndex(before, "<description>"); description >= 0 && strings.HasSuffix(strings.TrimSpace(before), "</description>") {
		i -= len(before) - description
	}
	if label, crossed := captionBefore(s, i); crossed == 1 {
		return label
	}
	return ""
}

// readTag calls visit for each attribute from s[i] on, with its value's range,
// and returns the offset of the tag's end.
func readTag(s string, i int, visit func(name string, start, end int)) int {
	for {
		i = spaces.end(s, i)
		end := attributeName.end(s, i)
		if end == i {
			if at(s, i) != '/' && at(s, i) != '=' {
				return i
			}
			i++
			continue
		}
		name := s[i:end]
		if i = spaces.end(s, end); at(s, i) != '=' {
			continue
		}
		start := spaces.end(s, i+1)
		if c := at(s, start); c == '"' || c == '\'' {
			value, _, _ := strings.Cut(s[start+1:], string(rune(c)))
			visit(name, start+1, start+1+len(value))
			i = min(start+len(value)+2, len(s))
		} else if c == '\\' {
			return start // the tag is inside a string, and belongs to the layer below
		} else {
			i = bareAttribute.end(s, start)
			visit(name, start, i)
		}
	}
}

// content reads what the element of that name holds from s[start] on: its
// text, or the texts of its children.
func (l *layer) content(p place, element string, start int) {
	s := l.s
	if start < l.elementEnd || p.class == names.Harmless || p.class == names.Contextual {
		return
	}
	p.escape = '&'
	const maxElement = 64 << 10
	n := strings.Index(upTo(s[start:], maxElement), "</"+element)
	if n < 0 {
		// With no end tag it is a placeholder, as in "Bearer <token>", or is cut off.
		end := beforeTag.end(s, start)
		if end == len(s) && l.data && l.depth == 0 && strings.HasPrefix(s, "<") {
			p.partial = true
			l.value(p, start, end)
		}
		if !l.spend(min(len(s)-start, maxElement)/16, start, len(s)) {
			l.elementEnd = len(s)
		}
		return
	}
	s, child, taken := s[:start+n], "", l.taken
	for i := start; i < len(s); {
		from, to, escape := i, beforeTag.end(s, i), byte('&')
		switch {
		case strings.HasPrefix(s[i:], "<![CDATA["):
			text, _, _ := strings.Cut(s[i+len("<![CDATA["):], "]]>")
			from, escape = i+len("<![CDATA["), 0
			to = from + len(text)
			i = to + len("]]>")
		case s[i] == '<':
			if child = s[i+1 : tagName.end(s, i+1)]; child == "" {
				child = "name" // what follows an end tag is no value
			}
			i = readTag(s, i+1, func(string, int, int) {})
			if at(s, i) == '>' {
				i++
			}
			continue
		default:
			i = to
		}
		from, to = trimmed(s, from, to)
		if leaf, ok := l.leaf(p, child, s[from:to]); ok && from < to {
			leaf.escape = escape
			l.value(leaf, from, to)
		}
	}
	if child != "" {
		// Children with sensitive names of their own are still to be read.
		l.taken = taken
		if !l.spend(n, start, len(s)) {
			l.elementEnd = len(s)
		}
	}
}

// control reads the tag at s[i], whose attributes may name its value: an
// input, a meta, <add key="ApiKey" value="..."/> or <param name="password">.
func (l *layer) control(i int) {
	s := l.s
	if i < l.tagEnd {
		return
	}
	var f Field
	var start, end int
	var searches bool
	element := s[i+1 : tagName.end(s, i+1)]
	l.tagEnd = readTag(s, i+1+len(element), func(name string, from, to int) {
		switch value := s[from:to]; {
		case isAny(name, "value", "content"):
			start, end = from, to
		case isAny(name, "name", "key", "property", "http-equiv"):
			f.Name = value
		case isAny(name, "type"):
			f.Type = value
		case isAny(name, "id"):
			f.ID = value
		case isAny(name, "autocomplete"):
			f.Autocomplete = value
		case isAny(name, "role"):
			searches = value == "combobox"
		case isAny(name, "aria-label", "title"):
			f.Label = value
		case isAny(name, "placeholder"):
			f.Placeholder = value
		case isAny(name, "style") && strings.Contains(value, "text-security"):
			f.Autocomplete = "current-password"
		}
	})
	if searches && f.Autocomplete == "new-password" { // which only turns autofill off
		f.Autocomplete = ""
	}
	hasContent := !isAny(element, "input", "meta") && at(s, l.tagEnd) == '>' && s[l.tagEnd-1] != '/'
	if start == end && !hasContent {
		return
	}
	p := place{class: l.names.Of(f.Name), name: f.Name, setting: datum, escape: '&'}
	if isAny(element, "input", "textarea") {
		if f.Label == "" && !isAny(f.Type, "hidden") {
			if f.Label, _ = captionBefore(s, i); l.names.Label(f.Label) == names.Harmless {
				f.Label = ""
			}
		}
		if p.class, p.rule = l.names.Field(f), ruleField; p.class != names.Weak {
			p.setting = literal
		}
	}
	if p.class == names.Contextual {
		p.class = resolveAlone(f.Name, s[start:end])
	}
	l.value(p, start, end)
	if hasContent && !isAny(element, "a", "form", "button", "select", "iframe", "slot", "fieldset", "details", "label") {
		l.content(p, element, l.tagEnd+1)
	}
}

// nameAttribute looks at name="...", whose value starts at s[start]: in a tag,
// or in the header of a multipart part.
func (l *layer) nameAttribute(k key, start int) {
	s := l.s
	end := keyChars.end(upTo(s, start+maxKey), start)
	if isQuote(at(s, start)) {
		end, _ = stringEnd(upTo(s, start+maxKey), start)
		start++
	}
	if end <= start || k.start < l.tagEnd {
		return
	}
	name := s[start:end]
	class := l.names.Of(name)
	if class == names.Harmless {
		return
	}
	if before := s[max(0, k.start-len("form-data; ")):k.start]; strings.Contains(strings.ToLower(before), "form-data;") {
		l.part(place{class: class, name: name, setting: literal}, k.start)
	} else if open := outsideTags.start(s, k.start, maxCaptionGap) - 1; at(s, open) == '<' && class != names.Contextual {
		l.control(open)
	}
}
