// Package plans holds the helpers that the tests of all Spark dialects share. They build resources, inspect the objects
// of a plan, simulate a job's lifecycle, and check that every field of a CRD has an effect.
package plans

import (
	"encoding/json"
	"time"

	"github.com/magiconair/properties"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
)

// creationTime is the creation time of every test resource, and the time at which a simulation starts.
var creationTime = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// NewObject returns a valid resource jobs/tally, as the API server would have stored it. The kind must be one that
// harness.Raw knows. Each patch is a merge patch of the spec, in YAML.
func NewObject(kind *kinds.Descriptor, patches ...string) *kinds.Object {
	manifest := h.Must(h.Raw(kind, "jobs", "tally", patches...).MarshalJSON())
	object := ReadManifest(string(manifest))
	object.Generation = 1
	object.CreationTimestamp.Time = creationTime
	return object
}

// ReadManifest decodes a manifest in YAML, and gives the object the UID "uid-of-<name>".
func ReadManifest(manifest string) *kinds.Object {
	object := &kinds.Object{}
	if err := json.Unmarshal([]byte(h.JSON(manifest)), object); err != nil {
		panic(err)
	}
	object.UID = types.UID("uid-of-" + object.Name)
	return object
}

// ParseYAML decodes YAML into the generic values of encoding/json.
func ParseYAML(text string) any {
	var value any
	if err := json.Unmarshal([]byte(h.JSON(text)), &value); err != nil {
		panic(err)
	}
	return value
}

// ToJSON encodes a value as JSON.
func ToJSON[T any](value T) string {
	return string(h.Must(json.Marshal(value)))
}

// ParseProperties parses the text of a Java properties file.
func ParseProperties(text string) map[string]string {
	loader := &properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	return h.Must(loader.LoadBytes([]byte(text))).Map()
}
