package registry_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/internal/spark/dialect"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

// Upgrading Stoker restarts no job. Each file is a running resource of Apache's or Stackable's API, as a release stored
// it. The files are never edited.
func TestStoredResourcesKeepRunningUnchanged(t *testing.T) {
	files := h.Must(filepath.Glob("testdata/stored/*.yaml"))
	h.Expect(t, "there are stored resources", len(files) > 0, true)
	settings := kinds.DefaultSettings()
	descriptors := registry.All()

	for _, file := range files {
		object := plans.ReadManifest(string(h.Must(os.ReadFile(file))))
		descriptor := descriptors[slices.IndexFunc(descriptors, func(kind *kinds.Descriptor) bool {
			return kind.GroupVersionKind == object.GroupVersionKind()
		})]

		if kind := dialect.StatefulKindOf(descriptor); kind != nil {
			plan := kind.Plan(settings, object, kind.Open(settings, object), kinds.StaticResolver{})
			h.Expect(t, file, plan.Fingerprint, object.Annotations[commonv1.AnnotationFingerprint])
			continue
		}

		kind := dialect.JobKindOf(descriptor)
		stored := plans.ParseYAML(string(object.Status))
		status := h.Must(kind.Open(settings, object).ReadStatus())
		driver := plans.Ready
		driver.UID = status.Record.LatestAttempt().DriverUID
		run := &plans.Simulation{T: t, Kind: kind, Object: object, Now: time.Now()}
		run.Facts.Driver = &driver

		// A status from before the field emptyObjects gets that field once.
		ignoreAdded := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return key == "emptyObjects" })
		if diff := cmp.Diff(stored, plans.ParseYAML(string(run.Settle().Object.Status)), ignoreAdded); diff != "" {
			t.Errorf("%s: the job would be disturbed (-stored +next):\n%s", file, diff)
		}
	}
}
