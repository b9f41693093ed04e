package stackable

import (
	"encoding/json"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
)

// These match the paths of the fields that mergeJSON does not merge in the default way.
var (
	replacedFields = regexp.MustCompile(
		`^spec\.(s3connection|logFileDirectory|sparkImage|failurePolicy)$|\.config\.affinity\.\w+$`)
	concatenatedLists = regexp.MustCompile(`^spec\.(args|env|volumes|deps\.\w+)$|\.jvmArgumentOverrides\.\w+$`)
	podTemplateFields = regexp.MustCompile(`\.podOverrides$`)
)

// mergeJSON merges two values of the field at a path. By default objects are merged key by key, and any other value in
// override replaces the value in base.
func mergeJSON(path string, base, override json.RawMessage, findings *finding.List) json.RawMessage {
	switch {
	case isUnset(override):
		return base
	case isUnset(base) || replacedFields.MatchString(path):
		return override
	case podTemplateFields.MatchString(path):
		return strategicMerge(path, base, override, corev1.PodTemplateSpec{}, findings)
	}

	if concatenatedLists.MatchString(path) {
		if baseItems, overrideItems, areLists := decodeBoth[[]json.RawMessage](base, override); areLists {
			return encode(slices.Concat(baseItems, overrideItems))
		}
	}

	members, overrideMembers, areObjects := decodeBoth[map[string]json.RawMessage](base, override)
	if !areObjects {
		return override
	}
	for key, value := range overrideMembers {
		if merged := mergeJSON(fieldpath.Child(path, key), members[key], value, findings); merged != nil {
			members[key] = merged
		}
	}
	return encode(members)
}

func isUnset(value json.RawMessage) bool {
	return len(value) == 0 || string(value) == "null"
}

// decodeBoth decodes two JSON values as the same type, and reports whether both have that type.
func decodeBoth[T any](a, b json.RawMessage) (first, second T, ok bool) {
	ok = json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil
	return first, second, ok
}

// strategicMerge applies a strategic merge patch, with the merge keys of goType. If the patch cannot be applied,
// strategicMerge adds an error and returns base.
func strategicMerge[T any](
	field string, base, patch json.RawMessage, goType T, findings *finding.List,
) (merged json.RawMessage) {
	defer func() {
		// The library panics if the value of a merge key is an object.
		if recover() != nil || merged == nil {
			findings.AddError(field, "this cannot be merged",
				"give each container, variable and volume its name, each mount its mountPath, and each port its number")
			merged = base
		}
	}()

	// The library's error is not reported, because it may quote a whole list item with its confidential values.
	if result, err := strategicpatch.StrategicMergePatch(base, patch, goType); err == nil {
		merged = result
	}
	return merged
}

// encode returns the JSON of a value that cannot fail to be encoded.
func encode[T any](value T) json.RawMessage {
	raw, _ := json.Marshal(value) //nolint:errchkjson // The value was decoded from JSON, or is a Kubernetes object.
	return raw
}
