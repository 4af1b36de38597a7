package judge

import (
	"html"
	"slices"
	"strings"
)

// maxPartSize bounds the memory that an outline of a text takes: a longer one is judged in parts.
const maxPartSize = 200_000

func (o *Outline) isFull() bool { return len(o.boxes)+len(o.pieces) >= maxPartSize }

// ReadText fills an empty outline with the lines of a plain text, from an offset
// on. It returns where it stopped, which is before the end only in a very long text.
func (o *Outline) ReadText(text string, from int) (end int) {
	for row := range strings.Lines(text[from:]) {
		if o.Lines(row, 0, from); o.isFull() {
			return from + len(row)
		}
		from += len(row)
	}
	return from
}

// ReadHTML is ReadText for HTML source, which may be a fragment, broken or cut
// off. The verdicts' parts are ranges of the source.
func (o *Outline) ReadHTML(source string, from int) (end int) {
	h := htmlReader{Outline: o, source: source}
	tags := min(strings.Count(source[from:], "<")-strings.Count(source[from:], "</"), maxPartSize/2)
	o.Grow(tags, tags*3/4)
	o.Describe = h.describe
	for from < len(source) && !o.isFull() {
		text, _, _ := strings.Cut(source[from:], "<")
		if text == "" {
			from = h.markup(from)
		} else {
			h.addText(from, from+len(text), h.listings > 0)
			from += len(text)
		}
	}
	return from
}

type htmlReader struct {
	*Outline
	source   string
	open     []string // the tags of the open boxes
	listings int      // how many of them are pre
}

// maxNesting is the depth past which elements are not told apart.
const maxNesting = 256

var (
	voidTags = wordSet("area base br col embed hr img input link meta param source track wbr")
	rawTags  = wordSet("script style textarea title xmp")
	// endedBy lists the open elements that a start tag ends, as their end tags may be left out.
	endedBy = map[string][]string{
		"li": {"li", "p"}, "dt": {"dt", "dd", "p"}, "dd": {"dt", "dd", "p"}, "option": {"option"},
		"td": {"td", "th", "p"}, "th": {"td", "th", "p"}, "tr": {"td", "th", "tr", "p"}, "tbody": {"td", "th", "tr", "thead"},
	}
)

// addText adds source[start:end] with its character references decoded.
func (h *htmlReader) addText(start, end int, keepLines bool) {
	const maxReference = len("&DiacriticalGrave;")
	add := h.Text
	if keepLines {
		add = h.Lines
	}
	for from := start; ; {
		n := strings.IndexByte(h.source[from:end], '&')
		if n < 0 {
			add(h.source[start:end], 0, start)
			return
		}
		from += n
		reference := h.source[from : from+1+strings.IndexByte(h.source[from+1:min(end, from+maxReference)], ';')+1]
		if decoded := html.UnescapeString(reference); decoded != reference {
			add(h.source[start:from], 0, start)
			h.write(strings.ReplaceAll(decoded, "\u00a0", " "), Part{0, from, from + len(reference)})
			start = from + len(reference)
			from = start
		} else {
			from++
		}
	}
}

// markup reads what the < at source[i] starts, and returns its end.
func (h *htmlReader) markup(i int) int {
	s := h.source
	after := func(from int, end string) int {
		if n := strings.Index(s[from:], end); n >= 0 {
			return from + n + len(end)
		}
		return len(s)
	}
	switch c := at(s, i+1); {
	case strings.HasPrefix(s[i:], "<!--"):
		return after(i+len("<!"), "-->")
	case c == '!' || c == '?':
		return after(i, ">")
	case c == '/':
		h.endTag(tagNameAt(s, i+2))
		return after(i, ">")
	case isLetter(c):
		return h.startTag(i)
	}
	h.Text("<", 0, i)
	return i + 1
}

func tagNameAt(s string, start int) string {
	end := start
	for end < len(s) && s[end] > ' ' && s[end] != '>' && s[end] != '/' {
		end++
	}
	return strings.ToLower(s[min(start, end):end])
}

func (h *htmlReader) endTag(tag string) {
	for n := len(h.open) - 1; n >= 0; n-- {
		if h.open[n] == tag {
			for len(h.open) > n {
				h.closeLast()
			}
			return
		}
	}
}

func (h *htmlReader) closeLast() {
	if h.open[len(h.open)-1] == "pre" {
		h.listings--
	}
	h.open = h.open[:len(h.open)-1]
	h.Close()
}

func (h *htmlReader) startTag(start int) (end int) {
	s, tag := h.source, tagNameAt(h.source, start+1)
	var ariaRole, kind, name string
	var value, copied span
	end = eachAttribute(s, start, func(attribute string, v span) {
		switch text := s[v.start:v.end]; attribute {
		case "role":
			ariaRole = text
		case "type":
			kind = strings.ToLower(text)
		case "name":
			name = text
		case "value":
			value = v
		case "href", "action":
			h.Target(strings.ReplaceAll(text, "&amp;", "&"))
		default:
			if CopyAttribute(rolesByTag[tag], attribute) {
				copied = v
			}
		}
	})
	role := RoleOf(tag, ariaRole)
	for n := len(h.open) - 1; n >= 0 && (slices.Contains(endedBy[tag], h.open[n]) || h.open[n] == "p" && role >= Block && role != Button && role != Field); n-- {
		h.closeLast()
	}
	if copied.end > copied.start {
		h.field(start, copied)
	}
	switch {
	case tag == "input" && kind == "hidden":
		h.Target("?" + name + "=" + s[value.start:value.end])
	case tag == "input" && !ShowsValue(kind):
	case tag == "input" && kind == "password":
		h.field(start, span{}) // its value is redacted for its place, and says nothing of others
	case tag == "input":
		h.field(start, value)
	case rawTags[tag]:
		content := span{end, end + indexEndTag(s[end:], tag)}
		if tag == "title" && h.Title == "" {
			h.Title = html.UnescapeString(s[content.start:content.end])
			h.Open(Landmark, -1)
			h.addText(content.start, content.end, false)
			h.Close()
		} else if tag == "textarea" || tag == "xmp" {
			h.field(start, content)
		}
		return content.end
	case voidTags[tag] || len(h.open) == maxNesting || strings.HasSuffix(s[:end], "/>") && role == Inline:
		h.Open(role, start)
		h.Close()
	default:
		if h.open = append(h.open, tag); tag == "pre" {
			h.listings++
		}
		h.Open(role, start)
	}
	return end
}

func (h *htmlReader) field(tag int, value span) {
	h.Open(Field, tag)
	h.addText(value.start, value.end, true)
	h.Close()
}

// indexEndTag returns where an element of raw text ends, or len(s).
func indexEndTag(s, tag string) int {
	for i := 0; ; i += len("</") {
		n := strings.Index(s[i:], "</")
		if n < 0 {
			return len(s)
		}
		if i += n; strings.EqualFold(s[i+2:min(len(s), i+2+len(tag))], tag) {
			return i
		}
	}
}

// eachAttribute visits the attributes of the tag that starts at s[i], and returns the tag's end.
func eachAttribute(s string, i int, visit func(name string, value span)) int {
	skip := func(while func(byte) bool) {
		for i < len(s) && while(s[i]) {
			i++
		}
	}
	isSpace := func(c byte) bool { return c <= ' ' }
	inValue := func(c byte) bool { return c > ' ' && c != '>' }
	for skip(inValue); ; {
		if skip(isSpace); i == len(s) || s[i] == '>' {
			return min(i+1, len(s))
		}
		start := i
		skip(func(c byte) bool { return inValue(c) && c != '=' })
		name := s[start:i]
		if skip(isSpace); at(s, i) != '=' {
			continue
		}
		i++
		skip(isSpace)
		value := span{i, i}
		if quote := at(s, i); quote == '"' || quote == '\'' {
			text, _, _ := strings.Cut(s[i+1:], s[i:i+1])
			value = span{i + 1, i + 1 + len(text)}
			i = min(value.end+1, len(s))
		} else {
			skip(inValue)
			value.end = i
		}
		visit(name, value)
	}
}

func (h *htmlReader) describe(tag int) (e Element) {
	const maxTag = 4096
	s := h.source[:min(len(h.source), tag+maxTag)]
	eachAttribute(s, tag, func(name string, v span) { e.Add(name, html.UnescapeString(s[v.start:v.end])) })
	return e
}
