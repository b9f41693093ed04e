package stackable

import (
	"encoding/json"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
)

var (
	takenWhole = regexp.MustCompile(`^spec\.(s3connection|logFileDirectory|sparkImage|failurePolicy)$|\.config\.affinity\.\w+$`)
	joined     = regexp.MustCompile(`^spec\.(args|env|volumes|deps\.\w+)$|\.jvmArgumentOverrides\.\w+$`)
	isPod      = regexp.MustCompile(`\.podOverrides$`)
)

// merge lays one value of the field at a path over another. Maps are merged by key, and most lists are replaced.
func merge(path string, under, over json.RawMessage, findings *finding.List) json.RawMessage {
	var (
		lists [2][]json.RawMessage
		maps  [2]map[string]json.RawMessage
	)
	switch {
	case len(over) == 0 || string(over) == "null":
		return under
	case len(under) == 0 || string(under) == "null" || takenWhole.MatchString(path):
		return over
	case isPod.MatchString(path):
		return patch(path, under, over, corev1.PodTemplateSpec{}, findings)
	case joined.MatchString(path) && json.Unmarshal(under, &lists[0]) == nil && json.Unmarshal(over, &lists[1]) == nil:
		return encode(slices.Concat(lists[0], lists[1]))
	case json.Unmarshal(under, &maps[0]) != nil || json.Unmarshal(over, &maps[1]) != nil:
		return over
	}
	for key, value := range maps[1] {
		if merged := merge(dialect.Member(path, key), maps[0][key], value, findings); merged != nil {
			maps[0][key] = merged
		}
	}
	return encode(maps[0])
}

// patch merges as Kubernetes does, with the keys of lists that the Go type has.
func patch[T any](field string, under, over json.RawMessage, schema T, findings *finding.List) (merged json.RawMessage) {
	defer func() {
		// The library panics on a key that is a map, and its error may quote a whole item.
		if recover() != nil || merged == nil {
			findings.Refuse(field, "this cannot be merged", "give each container, variable and volume its name, each mount its mountPath, and each port its number")
			merged = under
		}
	}()
	if text, err := strategicpatch.StrategicMergePatch(under, over, schema); err == nil {
		merged = text
	}
	return merged
}

func encode[T any](value T) json.RawMessage {
	raw, _ := json.Marshal(value) //nolint:errchkjson // It has been read from JSON.
	return raw
}
