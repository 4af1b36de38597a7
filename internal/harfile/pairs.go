package harfile

import (
	"net/url"
	"strings"

	"github.com/seawall/seawall/internal/redact"
)

// A pairRule redacts a value by its name: a header, a cookie or a parameter.
type pairRule func(name, value string) string

func (w *walker) headers(v int) {
	w.lines(v, w.inspect.Header, w.inspect.Text)
}

func (w *walker) cookies(parent string, v int) {
	header := "Cookie"
	if parent == "response" {
		header = "Set-Cookie"
	}
	w.lines(v, w.inspect.Cookie, func(s string) string { return w.inspect.Header(header, s) })
}

func (w *walker) pairs(v int, rule pairRule) {
	w.lines(v, rule, w.inspect.Text)
}

// lines inspects a list of names and values in any of the shapes that
// exporters give it. A bare string in it, such as "Accept: */*", goes to line.
//
//	[{"name": "a", "value": "b"}]   {"name": "a", "value": "b"}   [["a", "b"]]
//	{"a": "b"}   {"a": ["b", "c"]}   {"a": {"value": "b"}}   ["a", "b"]   ["a: b"]
func (w *walker) lines(v int, rule pairRule, line func(string) string) {
	switch w.kind(v) {
	case '{':
		if w.isPair(v) && w.onlyPairKeys(v) {
			w.pair(v, rule)
		} else {
			w.eachMember(v, func(name string, value int) { w.named([]string{name}, value, rule) })
		}
	case '[':
		flat, name := w.isFlatList(v), absent
		w.eachElement(v, func(element int) {
			switch {
			case flat && name == absent:
				name = element
				w.replace(name, w.inspect.Text)
			case flat:
				w.named([]string{w.text(name)}, element, rule)
				name = absent
			case w.kind(element) == '{' && w.kind(w.nameOf(element)) != 0:
				w.pair(element, rule)
			default:
				w.lines(element, rule, line)
			}
		})
	case '"':
		w.replace(v, line)
	}
}

// isFlatList reports whether names and values take turns in the array.
func (w *walker) isFlatList(array int) bool {
	count := 0
	for n, v := range w.elements(array) {
		if n%2 == 0 && (w.kind(v) != '"' || strings.ContainsAny(strings.TrimPrefix(w.text(v), ":"), ":=")) {
			return false
		}
		count++
	}
	return count%2 == 0
}

// nameOf returns the position of a pair's name.
func (w *walker) nameOf(object int) int {
	if name := w.member(object, "name"); name != absent || w.member(object, "value") == absent {
		return name
	}
	return w.member(object, "key")
}

func (w *walker) isPair(object int) bool {
	return w.member(object, "value") != absent && w.kind(w.nameOf(object)) == '"'
}

// onlyPairKeys tells one cookie from a map in which two cookies happen to be
// called "name" and "value".
func (w *walker) onlyPairKeys(object int) bool {
	for key := range w.members(object) {
		if harKeys[key] == "" && key != "key" {
			return false
		}
	}
	return true
}

// pair inspects {"name": ..., "value": ...} and whatever else it holds.
func (w *walker) pair(object int, rule pairRule) {
	// Of duplicate keys, some parsers keep the first and some the last.
	last := w.nameOf(object)
	nameKey := w.key(last - 1)
	names := append(make([]string, 0, 2), w.text(last))
	for key, v := range w.members(object) {
		if key == nameKey {
			if v != last {
				names = append(names, w.text(v))
			}
			break
		}
	}
	file := w.member(object, "fileName")
	w.eachMember(object, func(key string, v int) {
		switch {
		case key == "value" && w.text(file) != "" && w.kind(v) == '"':
			w.upload(object, v, names[0], rule)
		case key == "value":
			w.named(names, v, rule)
		case key == nameKey && w.kind(v) == '"':
			w.replace(v, w.inspect.Text)
		default:
			w.field("", key, v)
		}
	})
}

// named inspects the value, or values, that stand under a name.
func (w *walker) named(names []string, v int, rule pairRule) {
	switch w.kind(v) {
	case '[':
		w.eachElement(v, func(element int) { w.named(names, element, rule) })
	case '{':
		hasValue := w.member(v, "value") != absent
		w.eachMember(v, func(key string, value int) {
			if key == "value" {
				w.named(names, value, rule)
			} else if hasValue { // an attribute
				w.field("", key, value)
			} else {
				w.named([]string{names[0], key}, value, rule)
			}
		})
	default:
		w.name = names[len(names)-1]
		defer func() { w.name = "" }()
		w.replace(v, func(s string) string {
			for _, name := range names {
				s = rule(name, s)
			}
			return s
		})
	}
}

// param redacts a query or form parameter. Some exporters decode names and
// values, and some do not.
func (w *walker) param(name, value string) string {
	name = unescape(name)
	if w.secretParams[name] && !redact.HasMarker(value) {
		w.rule = "sensitive-name"
		defer func() { w.rule = "" }()
		return w.inspect.Cookie(name, value) // always the marker
	}
	value = w.inspect.Pair(name, value)
	if decoded := unescape(value); decoded != value {
		if clean := w.inspect.Pair(name, decoded); clean != decoded {
			return url.QueryEscape(clean)
		}
	}
	return value
}

// noteSecretParams notes the parameters that a redacted URL or form has lost whole.
func (w *walker) noteSecretParams(clean string) {
	for param := range strings.FieldsFuncSeq(clean, func(r rune) bool { return r == '?' || r == '&' || r == '#' }) {
		if name, value, _ := strings.Cut(param, "="); isMarker(unescape(value)) {
			if w.secretParams == nil {
				w.secretParams = map[string]bool{}
			}
			w.secretParams[unescape(name)] = true
		}
	}
}

// askAbout shows the inspector a list of parameters as the query or form that
// they came from, which the exporter may have left out.
func (w *walker) askAbout(params int, inspect func(query string) string) {
	if w.kind(params) != '[' || w.next(params) == params+1 {
		return
	}
	var query []string
	for _, param := range w.elements(params) {
		if w.text(w.member(param, "fileName")) == "" {
			name, value := w.text(w.member(param, "name")), w.text(w.member(param, "value"))
			query = append(query, url.QueryEscape(unescape(name))+"="+url.QueryEscape(value))
		}
	}
	w.quiet = true
	w.noteSecretParams(inspect(strings.Join(query, "&")))
	w.quiet = false
}

func unescape(s string) string {
	if decoded, err := url.QueryUnescape(s); err == nil && strings.Contains(s, "%") {
		return decoded
	}
	return s
}

// isMarker reports whether s is a marker, plain or numbered, and no more.
func isMarker(s string) bool {
	rest, ok := strings.CutPrefix(s, markerStem)
	return ok && strings.TrimLeft(rest, ":0123456789") == "]"
}

// markerStem starts both the plain and the numbered marker.
var markerStem = strings.TrimSuffix(redact.Marker, "]")
