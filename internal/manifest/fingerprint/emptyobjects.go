package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// OfEmptyObjects hashes the paths of the optional objects in a spec that are present but empty. OfJSON ignores such
// objects although they can matter: webPki: {} turns TLS on, and securityContext: {} replaces a template's.
//
// Running jobs carry the result, so it depends only on JSON paths and never on Go names.
func OfEmptyObjects[T any](spec *T) string {
	paths, _ := findEmptyObjects(reflect.ValueOf(spec).Elem())
	if len(paths) == 0 {
		return "none"
	}
	slices.Sort(paths)
	sum := sha256.Sum256([]byte(strings.Join(paths, "\n")))
	return hex.EncodeToString(sum[:8])
}

var marshalerType = reflect.TypeFor[json.Marshaler]()

// findEmptyObjects returns the JSON paths, relative to a value, of the pointers to empty structs within the value.
// It also reports whether the value itself is empty. A type with its own MarshalJSON counts as a scalar.
func findEmptyObjects(value reflect.Value) (paths []string, isEmpty bool) {
	if value.IsZero() {
		return nil, true
	}
	kind := value.Kind()
	switch {
	case kind == reflect.Struct && !value.Type().Implements(marshalerType):
		return findEmptyObjectsInStruct(value)
	case kind == reflect.Pointer && value.Elem().Kind() == reflect.Struct && !value.Type().Implements(marshalerType):
		inner, pointsToEmpty := findEmptyObjects(value.Elem())
		if pointsToEmpty {
			return []string{""}, false
		}
		return inner, false
	case kind == reflect.Slice && value.Type().Elem().Kind() == reflect.Struct:
		for i := range value.Len() {
			inner, _ := findEmptyObjects(value.Index(i))
			for _, path := range inner {
				paths = append(paths, "."+strconv.Itoa(i)+path)
			}
		}
		return paths, value.Len() == 0
	case kind == reflect.Slice, kind == reflect.Map:
		return nil, value.Len() == 0
	}
	return nil, false
}

func findEmptyObjectsInStruct(value reflect.Value) (paths []string, isEmpty bool) {
	isEmpty = true
	for i := range value.NumField() {
		inner, isFieldEmpty := findEmptyObjects(value.Field(i))
		for _, path := range inner {
			paths = append(paths, jsonPathStep(value.Type().Field(i))+path)
		}
		isEmpty = isEmpty && isFieldEmpty
	}
	return paths, isEmpty
}

// jsonPathStep returns a dot and the field's JSON name, or "" for an inlined struct.
func jsonPathStep(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return strings.TrimSuffix("."+name, ".")
}
