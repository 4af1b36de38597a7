package seal

import (
	"encoding"
	"encoding/json"
	"reflect"
	"regexp"
	"sync"

	"github.com/seawall/seawall/a11y"
	"github.com/seawall/seawall/capture"
	"github.com/seawall/seawall/tabs"
)

var (
	codeForm = regexp.MustCompile(`^[a-z_]{1,24}$`)
	wordForm = regexp.MustCompile(`^[a-z-]{1,24}$`)
)

// exempt lists every type that a seal leaves as it is. They are values that seawall
// makes itself, and that must stay usable even if a password happens to be "checkbox".
// A string is exempt only while it has the form beside its type.
var exempt = map[reflect.Type]*regexp.Regexp{
	reflect.TypeFor[a11y.Ref]():        regexp.MustCompile(`^@ref_a[0-9]+$`),
	reflect.TypeFor[a11y.Role]():       wordForm,
	reflect.TypeFor[tabs.ID]():         regexp.MustCompile(`^t[0-9]+$`),
	reflect.TypeFor[tabs.Code]():       codeForm,
	reflect.TypeFor[tabs.EventKind]():  wordForm,
	reflect.TypeFor[tabs.SecretKind](): wordForm,
	reflect.TypeFor[Verbatim]():        nil,
	reflect.TypeFor[capture.HAR]():     nil, // only the HAR's own pass of the firewall can make one
}

func isExempt(v reflect.Value) bool {
	form, listed := exempt[v.Type()]
	return listed && (form == nil || form.MatchString(v.String()))
}

// Verbatim is text that a seal leaves as it is.
type Verbatim struct{ text string }

// Exempt makes a Verbatim. Call it only on a constant, or on an id or a cursor that seawall made.
func Exempt(text string) Verbatim { return Verbatim{text} }

// MarshalText returns the text.
func (v Verbatim) MarshalText() ([]byte, error) { return []byte(v.text), nil }

var opaqueTypes sync.Map // reflect.Type to bool

// isOpaque reports whether encoding/json would write something other than the strings that a walk can see.
func isOpaque(t reflect.Type) bool {
	opaque, known := opaqueTypes.Load(t)
	if !known {
		pointer := reflect.PointerTo(t)
		opaque = t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 ||
			pointer.Implements(reflect.TypeFor[json.Marshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]())
		opaqueTypes.Store(t, opaque)
	}
	return opaque.(bool)
}
