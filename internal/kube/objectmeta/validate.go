package objectmeta

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"stoker.dev/stoker/internal/manifest/finding"
)

// CheckMetadata adds an error for each label and annotation that the API server would reject.
func CheckMetadata(findings *finding.List, field string, labels, annotations map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		CheckLabel(findings, field, key, labels[key])
	}
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		// The API server ignores case when it validates the key of an annotation.
		CheckKey(findings, field, strings.ToLower(key))
	}
}

// CheckLabel adds an error if a label's key is invalid, and another if its value is.
func CheckLabel(findings *finding.List, field, key, value string) {
	CheckKey(findings, field, key)
	if len(validation.IsValidLabelValue(value)) > 0 {
		findings.AddError(field, fmt.Sprintf("%q is not a valid value for the label %s", value, key),
			"use at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end")
	}
}

// CheckKey adds an error if the key of a label or an annotation is invalid.
func CheckKey(findings *finding.List, field, key string) {
	if len(validation.IsQualifiedName(key)) > 0 {
		findings.AddError(field, fmt.Sprintf("%q is not a valid key for a label or annotation", key),
			"write it like team or example.com/team")
	}
}
