// Package decode decodes the JSON of a manifest into Go types, and reports each unknown field and each invalid value as
// a finding with the field's path.
package decode

import (
	"encoding/json"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "sigs.k8s.io/json"

	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/limits"
	"stoker.dev/stoker/internal/manifest/suggest"
)

// JSON decodes the JSON found at a field of a manifest, and reports whether it succeeded. It adds a warning for each
// unknown field, and an error for a value of the wrong type.
func JSON[T any](raw json.RawMessage, field string, findings *finding.List) (T, bool) {
	var value T
	if len(raw) == 0 {
		return value, true
	}
	if limits.Depth(raw) > limits.MaxDepth {
		findings.AddError(field, limits.TooDeep, "flatten them")
		return value, false
	}

	// A huge quantity would take hours to parse, so the first decoding runs on a text in which such values are invalid.
	// If that succeeds, none of them is in a quantity field, and the original text is safe to decode.
	safe := limits.InvalidateHugeQuantities(raw)
	strictErrors, err := kjson.UnmarshalStrict(safe, &value, kjson.DisallowUnknownFields)
	if err == nil && len(safe) != len(raw) {
		value = *new(T)
		strictErrors, err = kjson.UnmarshalStrict(raw, &value, kjson.DisallowUnknownFields)
	}
	if err != nil {
		reportInvalidValue[T](raw, field, err, findings)
		return value, false
	}

	for _, strictError := range strictErrors {
		if unknown, isFieldError := errors.AsType[kjson.FieldError](strictError); isFieldError {
			findings.Add(unknownFieldWarning[T](field, unknown.FieldPath()))
		}
	}
	return value, true
}

// unknownFieldWarning returns the warning for a field that T lacks. pathInT is relative to the parent field.
func unknownFieldWarning[T any](parent, pathInT string) finding.Finding {
	name, knownNames := suggest.SiblingFields[T](pathInT)
	warning := finding.Finding{
		Severity: finding.Warning,
		Code:     finding.UnknownField,
		Field:    strings.TrimPrefix(parent+"."+pathInT, "."),
		Problem:  "there is no such field, so it is ignored",
		Remedy:   suggest.Remedy(name, knownNames, "check its spelling and its place"),
	}
	if suggest.Nearest(name, knownNames) != "" {
		warning.Code = finding.MisspelledField
	}
	return warning
}

// Optional decodes, as JSON does, an optional field that the API type leaves raw. An absent field gives the zero value.
func Optional[T any](raw *runtime.RawExtension, field string, findings *finding.List) T {
	var value T
	if raw != nil {
		value, _ = JSON[T](raw.Raw, field, findings)
	}
	return value
}

// PodTemplate decodes a pod template. It accepts apiVersion and kind, which a template has if it was copied from a pod.
func PodTemplate(raw json.RawMessage, field string, findings *finding.List) corev1.PodTemplateSpec {
	type templateWithTypeMeta struct {
		metav1.TypeMeta        `json:",inline"`
		corev1.PodTemplateSpec `json:",inline"`
	}
	template, _ := JSON[templateWithTypeMeta](raw, field, findings)
	return template.PodTemplateSpec
}

// Metadata decodes and validates the name, labels and annotations of an object that a spec describes. Any other
// metadata is dropped with a warning.
func Metadata(raw *runtime.RawExtension, field string, findings *finding.List) metav1.ObjectMeta {
	given := Optional[metav1.ObjectMeta](raw, field, findings)
	kept := metav1.ObjectMeta{Name: given.Name, Labels: given.Labels, Annotations: given.Annotations}
	if !equality.Semantic.DeepEqual(given, kept) {
		findings.AddWarning(field, "only its name, labels and annotations have an effect", "remove the rest")
	}
	objectmeta.CheckMetadata(findings, field, kept.Labels, kept.Annotations)
	return kept
}
