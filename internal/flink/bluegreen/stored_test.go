package bluegreen

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

// Each file is a resource and its green deployment as a release stored them. They are never edited.
func TestResourceThatAReleaseStoredStartsNoSwitch(t *testing.T) {
	files, settings := h.Must(filepath.Glob("testdata/stored/*.yaml")), kinds.DefaultSettings()
	h.Expect(t, "there are some", len(files) > 0, true)
	for _, file := range files {
		first, second, _ := strings.Cut(string(h.Must(os.ReadFile(file))), "\n---\n")
		var stored v1beta1.FlinkBlueGreenDeployment
		h.Check(t, yaml.UnmarshalStrict([]byte(first), &stored))
		parent := plans.ReadManifest(first)
		outcome := Decide(Input{
			Object:   parent,
			Desired:  flinkplan.ReadBlueGreen(settings, parent, parent.Spec),
			Status:   stored.Status,
			Now:      time.Now(),
			Children: map[v1beta1.Color]*Child{v1beta1.Green: DecodeChild(settings, v1beta1.Green, plans.ReadManifest(second))},
		})
		if diff := cmp.Diff(stored.Status, outcome.Status); diff != "" || describe(outcome.Actions) != "" {
			t.Errorf("%s: got %+v\n%s", file, outcome.Actions, diff)
		}
	}
}
