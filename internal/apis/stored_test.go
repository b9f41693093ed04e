package apis_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/apis"
	"stoker.dev/stoker/internal/dialect"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

// Invariant 9. Each file is a running resource of Apache's or Stackable's as a release stored it, and is never edited.
func TestStoredResourcesRunOnUntouched(t *testing.T) {
	files, settings := h.Must(filepath.Glob("testdata/stored/*.yaml")), dialect.DefaultSettings()
	h.Expect(t, "there are some", len(files) > 0, true)
	for _, file := range files {
		o := plans.Read(string(h.Must(os.ReadFile(file))))
		kind := apis.All()[slices.IndexFunc(apis.All(), func(k *dialect.Kind) bool { return k.GroupVersionKind == o.GroupVersionKind() })]
		if !kind.IsSpark() {
			h.Expect(t, file, kind.PlanFleet(settings, o, kind.OpenFleet(settings, o), dialect.Shelf{}).Fingerprint, o.Annotations[commonv1.AnnotationFingerprint])
			continue
		}
		stored, driver := plans.Parse(string(o.Status)), plans.Ready
		driver.UID = new(h.Must(kind.Open(settings, o).Stored()).Record).Newest().DriverUID
		r := &plans.Run{T: t, Kind: kind, Object: o, Now: time.Now()}
		r.Facts.Driver = &driver
		if diff := cmp.Diff(stored, plans.Parse(string(r.Settle().Object.Status))); diff != "" {
			t.Errorf("%s: the job would be disturbed (-stored +next):\n%s", file, diff)
		}
	}
}
