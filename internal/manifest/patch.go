package manifest

import (
	"encoding/json"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

// MergePatch is a JSON merge patch that is built one field at a time. The zero value changes nothing.
type MergePatch struct{ JSON json.RawMessage }

// SetField adds to the patch the value of the field at a path. A nil pointer removes the field.
func SetField[T string | int64 | *string | json.RawMessage](patch *MergePatch, value T, path ...string) {
	nested, err := json.Marshal(value)
	utilruntime.Must(err)
	for _, name := range slices.Backward(path) {
		nested, err = json.Marshal(map[string]json.RawMessage{name: nested})
		utilruntime.Must(err)
	}
	if patch.JSON != nil {
		nested, err = jsonpatch.MergeMergePatches(patch.JSON, nested)
		utilruntime.Must(err)
	}
	patch.JSON = nested
}
