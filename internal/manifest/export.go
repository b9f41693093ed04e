package manifest

import (
	"encoding/json"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

const removeServerFieldsPatch = `{
	"status": null,
	"metadata": {
		"uid": null, "resourceVersion": null, "generation": null, "creationTimestamp": null,
		"deletionTimestamp": null, "deletionGracePeriodSeconds": null, "managedFields": null, "selfLink": null
	}
}`

// WithoutServerFields returns an exported object without its status and without the metadata that the API server
// added, so that the object can be created again.
func WithoutServerFields(exported json.RawMessage) (json.RawMessage, error) {
	return jsonpatch.MergePatch(exported, []byte(removeServerFieldsPatch))
}
