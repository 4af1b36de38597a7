package tree

import (
	"math"
	"strings"
)

// ReadYAML reads the lines of YAML around s[i], and returns where they end. It
// looks no further back than floor. Besides "---", a key that a document
// already starts with begins a new one, as a page may show several in a row.
func (t *Tree) ReadYAML(s string, floor, i int) (end int) {
	t.reset(s[:min(len(s), math.MaxInt32)])
	if i >= len(t.text) {
		return i
	}
	s = t.text
	start := lineStart(s, floor, i)
	for start > floor {
		previous := lineStart(s, floor, start-1)
		if !continuesYAML(s[previous : start-1]) {
			break
		}
		start = previous
	}
	r := yamlReader{Tree: t, levels: make([]level, 0, 16)}
	for end = start; end < len(s) && len(t.nodes) < MaxNodes; {
		if end > i && !continuesYAML(s[end:lineEnd(s, end)]) {
			break
		}
		end = min(r.line(end)+1, len(s))
	}
	t.closeUpTo(-1)
	return max(end, i)
}

func lineStart(s string, floor, i int) int {
	return floor + strings.LastIndexByte(s[floor:i], '\n') + 1
}

func lineEnd(s string, i int) int {
	if n := strings.IndexByte(s[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(s)
}

// continuesYAML reports whether a line can be part of a document.
func continuesYAML(line string) bool {
	if line == "" || isSpace(line[0]) || line[0] == '#' || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "{{") {
		return true
	}
	_, _, ok := readKey(line, 0)
	return ok
}

// readKey reads the "key:" at line[i], and returns the offset after its colon.
func readKey(line string, i int) (key span, after int, ok bool) {
	key = span{i, i}
	if i < len(line) && isQuote(line[i]) {
		key = span{i + 1, closingQuote(line, i)}
		after = key.end + 1
	} else {
		for key.end < len(line) && (isWordChar(line[key.end]) || line[key.end] == '/' || line[key.end] >= 0x80) {
			key.end++
		}
		after = key.end
	}
	after = skipBlanks(line, after) + 1
	ok = key.end > key.start && after <= len(line) && line[after-1] == ':' && (after == len(line) || isSpace(line[after]))
	return key, after, ok
}

// level is an open container, with the column at which its entries start.
type level struct {
	column int
	kind   Kind
}

type yamlReader struct {
	*Tree
	levels []level
	// pending is the key whose value is on the lines to come.
	pending       span
	pendingColumn int
}

// line reads the line at s[start] and any that continue its value, and returns their end.
func (r *yamlReader) line(start int) int {
	end := lineEnd(r.text, start)
	s := strings.TrimRight(r.text[:end], " \t\r")
	i := skipBlanks(s, start)
	if i >= len(s) || s[i] == '#' || strings.HasPrefix(s[i:], "{{") {
		return end
	}
	column, isItem := r.pendingColumn, false
	for i < len(s) && s[i] == '-' && (i+1 == len(s) || s[i+1] == ' ') && len(r.nodes) < MaxNodes {
		column, isItem = i-start, true
		r.enter(Array, column)
		i = skipBlanks(s, i+1)
	}
	key, after, isMember := readKey(s, i)
	switch {
	case isMember:
		column = i - start
		r.startDocumentAt(s[key.start:key.end], column)
		r.enter(Object, column)
		i = skipBlanks(s, after)
	case isItem:
		key = span{}
	case r.pending != span{} && i-start > column:
		key, r.pending = r.pending, span{}
	default:
		return end
	}
	// An anchor or a tag may come before the value.
	if strings.HasPrefix(s[i:], "&") || strings.HasPrefix(s[i:], "!!") {
		_, rest, _ := strings.Cut(s[i:], " ")
		i = len(s) - len(rest)
	}
	if i == len(s) || s[i] == '#' {
		r.pending, r.pendingColumn = key, column
		return end
	}
	return max(end, r.value(key, s, i, column))
}

// startDocumentAt closes the document if the key repeats its first one.
func (r *yamlReader) startDocumentAt(key string, column int) {
	if len(r.levels) == 0 || r.levels[0] != (level{column, Object}) {
		return
	}
	for len(r.levels) > 1 {
		r.leave()
	}
	if first := int(r.open) + 1; first < len(r.nodes) && (Node{r.Tree, int32(first)}).Key() == key {
		r.leave()
	}
}

// enter makes the open container one of that kind at that column.
func (r *yamlReader) enter(kind Kind, column int) {
	key := r.pending
	// A list may stand at the column of its key.
	if column < r.pendingColumn || column == r.pendingColumn && kind == Object {
		key = span{}
	}
	r.pending = span{}
	for len(r.levels) > 0 {
		top := r.levels[len(r.levels)-1]
		if top == (level{column, kind}) {
			return
		}
		if top.column < column || top.column == column && kind == Array {
			break
		}
		r.leave()
	}
	r.levels = append(r.levels, level{column, kind})
	r.add(kind, key, span{})
}

func (r *yamlReader) leave() {
	r.levels = r.levels[:len(r.levels)-1]
	r.close()
}

// value reads the value at line[i] of the entry at that column. It returns the
// end of the last line that it took.
func (r *yamlReader) value(key span, line string, i, column int) int {
	rest := line[i:]
	switch c := rest[0]; {
	case isQuote(c):
		end := closingQuote(line, i)
		for c == '\'' && strings.HasPrefix(line[end:], "''") {
			end = closingQuote(line, end+1)
		}
		r.add(Quoted, key, span{i + 1, end})
	case c == '{' && !strings.HasPrefix(rest, "{{"), c == '[' && strings.ContainsAny(rest, `,"'`):
		text := r.text
		r.text = text[:Block(text, len(line), column)]
		r.readFlow(key, i, true)
		end := len(r.text)
		r.text = text
		return lineEnd(text, end)
	case IsBlockHeader(rest):
		end := Block(r.text, len(line), column)
		r.add(Plain, key, span{end - len(strings.TrimLeft(r.text[len(line):end], " \t\r\n")), end})
		return lineEnd(r.text, end)
	default:
		text, _, _ := strings.Cut(rest, " #")
		r.add(Plain, key, span{i, i + len(strings.TrimRight(text, " \t"))})
	}
	return len(line)
}

// IsBlockHeader reports whether the rest of a line, such as "|" or ">-", says
// that the value is the indented lines below.
func IsBlockHeader(rest string) bool {
	rest, _, _ = strings.Cut(rest, " #")
	return rest != "" && (rest[0] == '|' || rest[0] == '>') && strings.Trim(rest[1:], "+-123456789 \r") == ""
}

// Block returns the end of the lines after the one at s[i] that are indented
// past the column, or i if there are none.
func Block(s string, i, column int) (end int) {
	end = i
	for start := lineEnd(s, i) + 1; start < len(s); {
		stop := lineEnd(s, start)
		if line := strings.TrimRight(s[start:stop], " \t\r"); line != "" {
			if skipBlanks(line, 0) <= column {
				break
			}
			end = start + len(line)
		}
		start = stop + 1
	}
	return end
}
