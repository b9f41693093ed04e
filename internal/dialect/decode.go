package dialect

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	"stoker.dev/stoker/internal/bounds"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
	"stoker.dev/stoker/internal/spelling"
)

// NoSuchField is the problem of a field that its kind does not have.
const NoSuchField = "there is no such field, so it is ignored"

// Decode reads the JSON at a field of a manifest. It warns of each unknown field, and refuses a value of the
// wrong form by its own path.
func Decode[T any](raw json.RawMessage, field string, findings *finding.List) (T, bool) {
	var value T
	if len(raw) == 0 {
		return value, true
	}
	if bounds.Depth(raw) > bounds.MostDepth {
		findings.Refuse(field, bounds.TooDeep, "flatten them")
		return value, false
	}
	defused := bounds.Defuse(raw)
	unknown, err := kjson.UnmarshalStrict(defused, &value, kjson.DisallowUnknownFields)
	if err == nil && len(defused) != len(raw) {
		value = *new(T)
		unknown, err = kjson.UnmarshalStrict(raw, &value, kjson.DisallowUnknownFields)
	}
	if err != nil {
		fails := func(part json.RawMessage) bool {
			return kjson.UnmarshalCaseSensitivePreserveInts(bounds.Defuse(part), new(T)) != nil
		}
		path, culprit := narrow(field, raw, fails)
		findings.Refuse(path, describe(path, culprit)+" is not what this field takes", remedyFor(err))
		return value, false
	}
	for _, problem := range unknown {
		var located kjson.FieldError
		if errors.As(problem, &located) {
			name, known := spelling.Siblings[T](located.FieldPath())
			findings.Warn(strings.TrimPrefix(field+"."+located.FieldPath(), "."), NoSuchField, spelling.Or(name, known, "check its spelling and its place"))
		}
	}
	return value, true
}

// DecodeField is Decode for a field that the Go type leaves raw, and that may be absent.
func DecodeField[T any](raw *runtime.RawExtension, field string, findings *finding.List) (value T) {
	if raw != nil {
		value, _ = Decode[T](raw.Raw, field, findings)
	}
	return value
}

// DecodeTemplate admits the apiVersion and kind of a template that was copied from a pod.
func DecodeTemplate(raw json.RawMessage, field string, findings *finding.List) corev1.PodTemplateSpec {
	template, _ := Decode[struct {
		metav1.TypeMeta        `json:",inline"`
		corev1.PodTemplateSpec `json:",inline"`
	}](raw, field, findings)
	return template.PodTemplateSpec
}

// DecodeMetadata reads the name, the labels and the annotations of an object that a spec describes.
func DecodeMetadata(raw *runtime.RawExtension, field string, findings *finding.List) metav1.ObjectMeta {
	given := DecodeField[metav1.ObjectMeta](raw, field, findings)
	kept := metav1.ObjectMeta{Name: given.Name, Labels: given.Labels, Annotations: given.Annotations}
	if !equality.Semantic.DeepEqual(given, kept) {
		findings.Warn(field, "only its name, labels and annotations have an effect", "remove the rest")
	}
	spark.CheckMetadata(findings, field, kept.Labels, kept.Annotations)
	return kept
}

// narrow finds the smallest part of raw that still fails, by trying each member alone.
// The decoder cannot be asked: for a bad quantity or time it does not say where it was.
func narrow(path string, raw json.RawMessage, fails func(json.RawMessage) bool) (string, json.RawMessage) {
	within := func(before, after string) func(json.RawMessage) bool {
		return func(part json.RawMessage) bool { return fails(json.RawMessage(before + string(part) + after)) }
	}
	var members map[string]json.RawMessage
	if json.Unmarshal(raw, &members) == nil && !fails(json.RawMessage("{}")) {
		for _, key := range slices.Sorted(maps.Keys(members)) {
			if alone := within("{"+quote(key)+":", "}"); alone(members[key]) {
				return narrow(Member(path, key), members[key], alone)
			}
		}
	}
	var items []json.RawMessage
	if json.Unmarshal(raw, &items) == nil && !fails(json.RawMessage("[]")) {
		for i, item := range items {
			if alone := within("[", "]"); alone(item) {
				return narrow(Index(path, i), item, alone)
			}
		}
	}
	return path, raw
}

var mayBeSecret = regexp.MustCompile(`Conf(iguration)?\b|\.env|\.arg|Args|\.command|Options$|Overrides`)

func describe(path string, value json.RawMessage) string {
	switch {
	case strings.HasPrefix(string(value), "{"):
		return "a map"
	case strings.HasPrefix(string(value), "["):
		return "a list"
	case mayBeSecret.MatchString(path):
		return "the value"
	}
	return lifecycle.Shorten(string(value), 80)
}

func remedyFor(err error) string {
	// The decoder's error type is internal to its package, so its text is all that there is to go by.
	_, goType, mismatch := strings.Cut(err.Error(), " of type ")
	switch {
	case !mismatch && strings.Contains(err.Error(), "quantit"):
		return "write a quantity, such as 500m or 2Gi"
	case goType == "string":
		return "write text, in quotes if it looks like a number or a boolean"
	case goType == "bool":
		return "write true or false"
	case strings.HasPrefix(goType, "int"):
		return "write a whole number that fits an " + goType
	case strings.HasPrefix(goType, "[]"):
		return "write a list"
	case mismatch:
		return "write a map"
	}
	return "see `kubectl explain` for its form"
}

var plainKey = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)

// Member returns the path of a key within the field at path.
func Member(path, key string) string {
	if plainKey.MatchString(key) {
		return strings.TrimPrefix(path+"."+key, ".")
	}
	return path + "[" + quote(key) + "]"
}

// Index returns the path of an item of the list at path.
func Index(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }

func quote(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // A string always marshals.
	return string(quoted)
}
