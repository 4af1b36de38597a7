// Package scrub rewrites every string that a Go value exports, in place.
package scrub

import "reflect"

// Walker says what happens to the parts of a value.
type Walker struct {
	// Clean returns the replacement for a string. It is applied to map keys too.
	Clean func(string) string
	// Skip is asked first about each value of a named type, and each slice of bytes. If it
	// returns true, the walker leaves that value alone. The walker never changes bytes.
	Skip func(reflect.Value) bool
}

// Walk cleans the strings that can be reached from pointer through exported
// fields, pointers, interfaces, slices and maps. The value must have no cycle.
func (w Walker) Walk(pointer any) { w.walk(reflect.ValueOf(pointer).Elem()) }

func (w Walker) walk(v reflect.Value) {
	if v.Kind() <= reflect.Complex128 {
		return // booleans and numbers
	}
	isBytes := v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
	if w.Skip != nil && (isBytes || v.Type().PkgPath() != "") && w.Skip(v) || isBytes {
		return
	}
	switch v.Kind() {
	case reflect.String:
		w.walkString(v)
	case reflect.Pointer:
		if !v.IsNil() {
			w.walk(v.Elem())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(w.cleanCopy(v.Elem()))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			w.walk(v.Index(i))
		}
	case reflect.Map:
		w.walkMap(v)
	case reflect.Struct:
		for i := range v.NumField() {
			// An embedded struct's exported fields are promoted, even if its type is unexported.
			if field := v.Field(i); field.CanSet() || v.Type().Field(i).Anonymous {
				w.walk(field)
			}
		}
	}
}

// walkString writes only what has changed, since others may be reading the same memory.
func (w Walker) walkString(v reflect.Value) {
	text := v.String()
	if text == "" {
		return
	}
	if clean := w.Clean(text); clean != text {
		v.SetString(clean)
	}
}

func (w Walker) walkMap(v reflect.Value) {
	if v.Len() == 0 {
		return
	}
	clean := reflect.MakeMapWithSize(v.Type(), v.Len())
	for key, value := range v.Seq2() {
		clean.SetMapIndex(w.cleanCopy(key), w.cleanCopy(value))
	}
	v.Set(clean)
}

// cleanCopy is for values that cannot be set where they are: those in an interface or a map.
func (w Walker) cleanCopy(v reflect.Value) reflect.Value {
	clean := reflect.New(v.Type()).Elem()
	clean.Set(v)
	w.walk(clean)
	return clean
}
