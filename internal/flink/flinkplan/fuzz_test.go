package flinkplan

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/jsonmerge"
	h "stoker.dev/stoker/test/harness"
)

// An option that is not refused reaches Flink as it was written, and brings no other with it.
func FuzzOption(f *testing.F) {
	f.Add("a.b", "c: #d\ne: f")
	f.Add("a", "on")
	f.Add("a", "b\u007f\u0085\u009f\ufffec")
	f.Fuzz(func(t *testing.T, key, value string) {
		if key = "my." + key; !utf8.ValidString(key) || !utf8.ValidString(value) || strings.TrimSpace(value) == "" {
			return
		}
		for _, version := range []string{"v1_18", "v2_1"} {
			object := deploymentWith("{flinkVersion: " + version + "}")
			plain := optionsIn(t, previewOf(object))
			object.Spec = jsonmerge.Merge(
				object.Spec,
				h.Must(json.Marshal(map[string]any{"flinkConfiguration": map[string]string{key: value}})),
				jsonmerge.ByPosition,
			)
			if built := previewOf(object); built.Objects != nil {
				if got := optionsIn(
					t,
					built,
				); len(got) != len(plain)+1 ||
					strings.TrimSpace(fmt.Sprint(got[key])) != strings.TrimSpace(value) {
					t.Fatalf("%s: %q with the value %q reads as %q", version, key, value, got)
				}
			}
		}
	})
}

func optionsIn(t *testing.T, c *cluster) map[string]any {
	files, read := c.ConfigMaps[0].Data, map[string]any{}
	h.Check(t, yaml.Unmarshal([]byte(files[flinkconfig.YAMLFile]), &read))
	for line := range strings.Lines(files[flinkconfig.FlatFile]) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ": ")
		read[key] = value
	}
	return read
}
