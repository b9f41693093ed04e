package schedule

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/dialect"
	h "stoker.dev/stoker/test/harness"
)

// Each file is a schedule as a release stored it. They are never edited.
func TestStoredSchedulesGoOnUntouched(t *testing.T) {
	files := h.Must(filepath.Glob("testdata/stored/*.yaml"))
	expect(t, "there are some", len(files) > 0, true)
	for _, file := range files {
		o := &dialect.Object{}
		h.Check(t, yaml.Unmarshal(h.Must(os.ReadFile(file)), o))
		stored := h.Must(Stored(o))
		decision := Decide(Read(dialect.DefaultSettings(), o), &stored, nil, stored.NextRun.Add(-time.Second))
		expect(t, file, h.JSON(string(h.Must(json.Marshal(decision.Status)))), h.JSON(string(o.Status)))
		expect(t, "a run is created", decision.Create != nil, false)
	}
}
