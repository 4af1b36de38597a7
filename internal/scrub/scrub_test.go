package scrub

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

type id string

type promoted struct{ Inner string }

type everything struct {
	promoted
	Text    string
	Pointer *string
	Array   [1]string
	Map     map[string][]string
	Boxed   any
	ID      id
	Bytes   []byte
	hidden  string
}

func TestWalkReachesEveryExportedString(t *testing.T) {
	value := everything{promoted{"a"}, "b", new("c"), [1]string{"d"}, map[string][]string{"e": {"f"}}, promoted{"g"}, "h", []byte("i"), "j"}
	Walker{Clean: strings.ToUpper, Skip: func(v reflect.Value) bool { return v.Type() == reflect.TypeFor[id]() }}.Walk(&value)
	assert.Equal(t, everything{promoted{"A"}, "B", new("C"), [1]string{"D"}, map[string][]string{"E": {"F"}}, promoted{"G"}, "h", []byte("i"), "j"}, value)
}
