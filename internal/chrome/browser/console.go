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
	if t.logged++; t.logged%eventsPerKind == 0 {
		t.Send(proto.RuntimeReleaseObjectGroup{ObjectGroup: "console"}) // or the page keeps all that it ever logged
	}
	var words []string
	for i, word := range formatted(p.Get("args").Array()) {
		if i > 0 && (s.engine.SensitiveLabel(words[i-1]) || s.engine.SensitiveName(words[i-1])) {
			s.engine.Learner(t.origin).Value(word) // as in console.log("token", token)
		}
		words = append(words, word)
	}
	s.record(&Event{Kind: KindConsole, Type: strings.Clone(p.Get("type").Str), Text: strings.Clone(strings.Join(words, " "))}, t)
}

var specifier = regexp.MustCompile(`%[sdifoOc]`)

// formatted describes the arguments of a console call, with those that its first one asks for put in their
// places: "password=%s" names its value only then.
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
		if value, rest = rest[0], rest[1:]; kind == "%c" {
			return ""
		}
		return value
	})
	return append([]string{first}, rest...)
}

func (t *Target) onException(p gjson.Result) {
	t.session.record(&Event{Kind: KindError, Text: strings.Clone(thrownText(p.Get("exceptionDetails")))}, t)
}

func thrownText(details gjson.Result) string {
	return cmp.Or(describe(details.Get("exception")), details.Get("text").Str)
}

// excerpt is how JSON.parse quotes a part of its input, which may be a part of a secret. The start of markup is let be.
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
