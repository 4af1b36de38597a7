package edge

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/seawall/seawall/firewall"
	"github.com/seawall/seawall/internal/redact"
)

// EngineOf returns the engine of a public firewall, or nil.
func EngineOf(f *firewall.Firewall) *redact.Engine {
	if f == nil {
		return nil
	}
	return (*redact.Handle)(f).Engine()
}

// Convert copies a value between a public type and its internal twin, field by
// field and by name. The two differ only in named types, such as a11y.Ref for a
// string, which rule out a plain Go conversion. It panics if To lacks an
// exported field of from's type, so a field that is added to one twin alone
// fails the first test that converts it.
func Convert[To any](from any) (to To) {
	convert(reflect.ValueOf(&to).Elem(), reflect.ValueOf(from))
	return to
}

// ConvertAll is Convert for a slice. The result is never nil.
func ConvertAll[To, From any](from []From) []To {
	to := make([]To, len(from))
	convertElements(reflect.ValueOf(to), reflect.ValueOf(from))
	return to
}

func convert(to, from reflect.Value) {
	switch kind := from.Kind(); {
	case to.Type() == from.Type():
		to.Set(from)
	case kind == reflect.String:
		to.SetString(from.String())
	case kind == reflect.Struct:
		for _, pair := range fieldPairs(to.Type(), from.Type()) {
			convert(to.FieldByIndex(pair.to), from.FieldByIndex(pair.from))
		}
	case (kind == reflect.Pointer || kind == reflect.Slice) && from.IsNil():
	case kind == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
		convertElements(to, from)
	case kind == reflect.Pointer && to.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		convert(to.Elem(), from.Elem())
	case kind == reflect.Pointer:
		convert(to, from.Elem())
	default:
		to.Set(from) // panics unless it is assignable
	}
}

func convertElements(to, from reflect.Value) {
	for i := range from.Len() {
		convert(to.Index(i), from.Index(i))
	}
}

// fieldPair holds the index of a field in each twin.
type fieldPair struct{ to, from []int }

var knownPairs sync.Map // [2]reflect.Type to []fieldPair

func fieldPairs(to, from reflect.Type) []fieldPair {
	key := [2]reflect.Type{to, from}
	if known, ok := knownPairs.Load(key); ok {
		return known.([]fieldPair)
	}
	var pairs []fieldPair
	for _, field := range reflect.VisibleFields(from) {
		if !field.IsExported() || field.Anonymous {
			continue
		}
		twin, ok := to.FieldByName(field.Name)
		if !ok {
			panic(fmt.Sprintf("%v lacks the field %s of %v", to, field.Name, from))
		}
		pairs = append(pairs, fieldPair{twin.Index, field.Index})
	}
	knownPairs.Store(key, pairs)
	return pairs
}
