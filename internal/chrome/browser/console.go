package browser

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"
)

func (t *Target) onConsole(p gjson.Result) {
	s := t.session
	t.logged++
	if t.logged%eventsPerKind == 0 {
		t.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: "console"}) // otherwise the page keeps every object that it logged
	}
	var words []string
	for i, word := range formatted(p.Get("args").Array()) {
		if i > 0 && (s.engine.SensitiveLabel(words[i-1]) || s.engine.SensitiveName(words[i-1])) {
			s.engine.Learner(t.origin).Value(word) // as in console.log("token", token)
		}
		words = append(words, word)
	}
	s.events.record(&Event{Kind: KindConsole, Type: strings.Clone(p.Get("type").Str), Text: strings.Clone(strings.Join(words, " "))}, t)
}

var specifier = regexp.MustCompile(`%[sdifoOc]`)

// formatted describes the arguments of a console call, and applies its format string.
// Only then does "password=%s" put the name next to the value.
func formatted(args []gjson.Result) (words []string) {
	for _, arg := range args {
		words = append(words, describe(arg))
	}
	if len(args) < 2 || args[0].Get("type").Str != "string" {
		return words
	}
	rest := words[1:]
	first := specifier.ReplaceAllStringFunc(words[0], func(kind string) (value string) {
		if len(rest) == 0 {
			return kind
		}
		value, rest = rest[0], rest[1:]
		if kind == "%c" {
			return ""
		}
		return value
	})
	return append([]string{first}, rest...)
}

func (t *Target) onException(p gjson.Result) {
	t.session.events.record(&Event{Kind: KindError, Text: strings.Clone(thrownText(p.Get("exceptionDetails")))}, t)
}

func thrownText(details gjson.Result) string {
	return cmp.Or(describe(details.Get("exception")), details.Get("text").Str)
}

// excerpt matches the part of its input that JSON.parse quotes in an error, which may be part of
// a secret. It does not match the start of an HTML page, which is a useful hint.
var excerpt = regexp.MustCompile(`(?s)', (?:\.\.\.".{1,24}"(?:\.\.\.)?|"[^<].{0,23}"\.\.\.) is not valid JSON`)

// describe writes a logged value much as JSON, so that the firewall sees its keys.
func describe(object gjson.Result) string {
	return excerpt.ReplaceAllLiteralString(describeWhole(object), "', [withheld: an excerpt] is not valid JSON")
}

func describeWhole(object gjson.Result) string {
	if value := object.Get("value"); value.Exists() {
		return cmp.Or(value.String(), value.Raw)
	}
	if preview := object.Get("preview"); preview.Exists() && object.Get("subtype").Str != "error" {
		return describePreview(preview)
	}
	return cmp.Or(object.Get("description").Str, object.Get("type").Str)
}

func describePreview(preview gjson.Result) string {
	isArray := preview.Get("subtype").Str == "array"
	var parts []string
	for _, property := range preview.Get("properties").Array() {
		value := property.Get("value").Str
		switch {
		case property.Get("valuePreview").Exists():
			value = describePreview(property.Get("valuePreview"))
		case len(utf16.Encode([]rune(value))) >= 100:
			// The browser cuts the middle out of a long value, and the ends of a secret would pass unrecognised.
			value = `"[withheld: long text]"`
		case property.Get("type").Str == "string":
			value = strconv.Quote(value)
		}
		if !isArray {
			value = strconv.Quote(property.Get("name").Str) + ":" + value
		}
		parts = append(parts, value)
	}
	if preview.Get("overflow").Bool() {
		parts = append(parts, "…")
	}
	if isArray {
		return "[" + strings.Join(parts, ",") + "]"
	}
	return "{" + strings.Join(parts, ",") + "}"
}
