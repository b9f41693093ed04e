package suggest

import (
	"reflect"
	"regexp"
	"strings"
)

var listIndex = regexp.MustCompile(`\[\d+]`)

// SiblingFields takes the JSON path of a field that T lacks, such as a.b[0].c. It returns the name of that field, and
// the names of the fields that T does have at the same level.
func SiblingFields[T any](path string) (name string, siblings []string) {
	current := reflect.TypeFor[T]()
	steps := strings.Split(listIndex.ReplaceAllString(path, ""), ".")
	for i, step := range steps {
		for current.Kind() == reflect.Pointer || current.Kind() == reflect.Slice {
			current = current.Elem()
		}
		if current.Kind() == reflect.Map {
			current = current.Elem()
			continue
		}
		siblings, current = lookUpJSONField(current, step)
		if current == nil {
			return strings.Join(steps[i:], "."), siblings
		}
	}
	return "", nil
}

// lookUpJSONField returns the JSON names of all fields of a struct, and the type of the named field or nil.
func lookUpJSONField(structType reflect.Type, name string) (allNames []string, fieldType reflect.Type) {
	if structType.Kind() != reflect.Struct {
		return nil, nil
	}
	for _, field := range reflect.VisibleFields(structType) {
		fieldName := jsonName(field)
		if fieldName == "" || fieldName == "-" || !isAtTopLevelOfJSON(structType, field.Index) {
			continue
		}
		allNames = append(allNames, fieldName)
		if fieldName == name {
			fieldType = field.Type
		}
	}
	return allNames, fieldType
}

// isAtTopLevelOfJSON is false for a field that Go promotes from an embedded struct that has a JSON name of its own,
// such as the fields of ObjectMeta.
func isAtTopLevelOfJSON(structType reflect.Type, fieldIndex []int) bool {
	for depth := 1; depth < len(fieldIndex); depth++ {
		if jsonName(structType.FieldByIndex(fieldIndex[:depth])) != "" {
			return false
		}
	}
	return true
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}
