package firewall

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"

	"github.com/seawall/seawall/internal/redact/names"
)

// printed stands in for an arbitrary value in a log record. It holds the two
// forms that handlers ask for.
type printed struct {
	text string
	json string // "" if the value has no JSON form
}

func (p printed) String() string { return p.text }

func (p printed) MarshalJSON() ([]byte, error) {
	if p.json == "" {
		return marshal(p.text)
	}
	return []byte(p.json), nil
}

// captureValue turns a resolved value of kind Any into an error, a []byte or a
// printed that shares nothing with it. With onlyJSON it reads no more of the
// value than slog's JSON handler would: unexported fields may need a lock.
func captureValue(value slog.Value, onlyJSON bool) (captured slog.Value) {
	if value.Kind() != slog.KindAny || value.Any() == nil {
		return value
	}
	v := value.Any()
	defer func() {
		// As in slog's own handlers, a method that panics costs only its attribute.
		if r := recover(); r != nil {
			captured = slog.StringValue(fmt.Sprintf("!PANIC: %v", r))
			if rv := reflect.ValueOf(v); rv.Kind() == reflect.Pointer && rv.IsNil() {
				captured = slog.StringValue("<nil>")
			}
		}
	}()
	_, marshals := v.(json.Marshaler)
	switch v := v.(type) {
	case []byte:
		return slog.AnyValue(bytes.Clone(v))
	case error:
		if !marshals {
			return slog.AnyValue(errors.New(v.Error()))
		}
	}
	encoded, err := marshal(v)
	switch {
	case err != nil && (onlyJSON || isCycle(err)):
		return slog.StringValue("!ERROR:" + err.Error())
	case onlyJSON:
		return slog.AnyValue(printed{json: string(encoded)})
	}
	return slog.AnyValue(printed{textOf(v), string(encoded)})
}

// isCycle reports whether a value failed to marshal because it contains itself,
// which would overflow the stack in fmt.
func isCycle(err error) bool {
	unsupported, ok := errors.AsType[*json.UnsupportedValueError](err)
	return ok && !unsupported.Value.CanFloat()
}

// textOf prints a value as slog's text handler does.
func textOf(v any) string {
	switch v := v.(type) {
	case json.RawMessage:
		return string(v)
	case encoding.TextMarshaler:
		text, err := v.MarshalText()
		if err != nil {
			return "!ERROR:" + err.Error()
		}
		return string(text)
	case fmt.Stringer, error:
	default:
		// As a list of numbers, a secret in these bytes would not be recognised.
		if rv := reflect.ValueOf(v); rv.Kind() == reflect.Slice && rv.Type().Elem().Kind() == reflect.Uint8 {
			return string(rv.Bytes())
		}
	}
	return fmt.Sprintf("%+v", v)
}

// marshal encodes a value as slog's JSON handler does.
func marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// logField is the place of a value in a log record.
type logField struct {
	firewall   *Firewall
	group, key string
}

// names returns the names to judge the value by. The key may be enough, or say
// little without its group, as in password.old, unless it only describes a
// secret, as in credentials.user.
func (f logField) names() []string {
	if f.group == "" || names.Describes(f.key) {
		return []string{f.key}
	}
	return []string{f.key, f.group + "." + f.key}
}

// member returns the start of a JSON object that has one member of that name.
func member(name string) string {
	quoted, _ := marshal(strings.Map(func(r rune) rune {
		if r == '"' || r == '\\' || r == ':' {
			return '_'
		}
		return r
	}, name))
	return "{" + string(quoted) + ":"
}

// learn learns from a captured value.
func (f logField) learn(value slog.Value) {
	learner := f.firewall.learner()
	for _, name := range f.names() {
		switch v := value.Any().(type) {
		case string:
			learner.Pair(name, v)
		case error:
			learner.Text(v.Error())
		case []byte:
			learner.Pair(name, string(v))
		case printed:
			learner.Text(v.text)
			learner.ResponseBody("application/json", member(name)+v.json+"}")
		}
	}
}

// redact returns a captured value, redacted.
func (f logField) redact(value slog.Value) slog.Value {
	switch v := value.Any().(type) {
	case string:
		return slog.StringValue(f.redactText(v))
	case int64, uint64, float64:
		if number := value.String(); f.redactJSON(number) != number {
			return slog.StringValue(Marker)
		}
	case error:
		return slog.AnyValue(errors.New(f.redactText(v.Error())))
	case []byte:
		return slog.AnyValue([]byte(f.redactText(string(v))))
	case printed:
		return slog.AnyValue(printed{f.redactText(v.text), f.redactJSON(v.json)})
	}
	return value
}

func (f logField) redactText(text string) string {
	for _, name := range f.names() {
		text = f.firewall.pass().Pair(name, text)
	}
	return text
}

// redactJSON redacts a JSON value. One that cannot be inspected is replaced whole.
func (f logField) redactJSON(value string) string {
	if value == "" {
		return ""
	}
	var text string
	if value[0] == '"' && json.Unmarshal([]byte(value), &text) == nil {
		quoted, _ := marshal(f.redactText(text))
		return string(quoted)
	}
	for _, name := range f.names() {
		object, withheld := f.firewall.pass().Body("application/json", member(name)+value+"}")
		// The name may have been redacted too, but it holds no quote.
		_, rest, ok := strings.Cut(object, `":`)
		if withheld != "" || !ok {
			return `"` + Marker + `"`
		}
		value = strings.TrimSuffix(rest, "}")
	}
	return value
}
