// Package spelling finds the word that was meant.
package spelling

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known word that a typing error would turn into this one, or none. Case counts for nothing.
func Nearest(word string, known []string) (nearest string) {
	// Two letters that change places are two edits. Two other edits make any short word of another.
	least, lower := 3, strings.ToLower(word)
	for _, candidate := range known {
		if candidate == word {
			return ""
		}
		if gap := len(candidate) - len(word); max(gap, -gap) >= least {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance < least && (distance < 2 || len(word) > 5 || isShuffled(lower, strings.ToLower(candidate))) {
			least, nearest = distance, candidate
		}
	}
	return nearest
}

func isShuffled(a, b string) bool {
	return len(a) == len(b) && !strings.ContainsFunc(a, func(r rune) bool { return strings.Count(a, string(r)) != strings.Count(b, string(r)) })
}

// Or returns the remedy that names the nearest word, or else the other one.
func Or(word string, known []string, remedy string) string {
	if nearest := Nearest(word, known); nearest != "" {
		return "write " + nearest + ifMeant
	}
	return remedy
}

const ifMeant = ", if that is meant"

// IsSuggestion reports whether a remedy from Or names a word.
func IsSuggestion(remedy string) bool { return strings.HasSuffix(remedy, ifMeant) }

var index = regexp.MustCompile(`\[\d+]`)

// Siblings takes the path of a field that T lacks, as in a.b[0].c. It returns that field's name, and those that T has in its place.
func Siblings[T any](path string) (name string, known []string) {
	at, names := reflect.TypeFor[T](), strings.Split(index.ReplaceAllString(path, ""), ".")
	for i, name := range names {
		for at.Kind() == reflect.Pointer || at.Kind() == reflect.Slice {
			at = at.Elem()
		}
		if at.Kind() == reflect.Map {
			at = at.Elem()
			continue
		}
		if known, at = member(at, name); at == nil {
			return strings.Join(names[i:], "."), known
		}
	}
	return "", nil
}

// member returns the names in a struct's JSON, and the type under one of them or nil.
func member(of reflect.Type, name string) (names []string, found reflect.Type) {
	if of.Kind() != reflect.Struct {
		return nil, nil
	}
	for _, field := range reflect.VisibleFields(of) {
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if tag == "" || tag == "-" || !isInlined(of, field.Index) {
			continue
		}
		if names = append(names, tag); tag == name {
			found = field.Type
		}
	}
	return names, found
}

// isInlined is false for a field that Go promotes and JSON does not, as those of an object's metadata are.
func isInlined(of reflect.Type, index []int) bool {
	for depth := 1; depth < len(index); depth++ {
		if tag, _, _ := strings.Cut(of.FieldByIndex(index[:depth]).Tag.Get("json"), ","); tag != "" {
			return false
		}
	}
	return true
}
