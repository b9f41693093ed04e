package snapshot

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/operatorconfig"
	"stoker.dev/stoker/internal/flink/restapi"
	h "stoker.dev/stoker/test/harness"
)

// Each file is a finished snapshot as a release stored it. They are never edited.
func TestSnapshotThatAnEarlierReleaseStoredIsLeftAsItIs(t *testing.T) {
	files := h.Must(filepath.Glob("testdata/stored/*.yaml"))
	if len(files) == 0 {
		t.Fatal("there is no stored snapshot")
	}
	for _, file := range files {
		var stored v1beta1.FlinkStateSnapshot
		h.Check(t, yaml.UnmarshalStrict(h.Must(os.ReadFile(file)), &stored))
		outcome := Decide(Input{Snapshot: stored.DeepCopy(), Now: stored.CreationTimestamp.Add(time.Hour)})
		if diff := cmp.Diff(Outcome{Status: stored.Status}, outcome) + cmp.Diff(stored.Labels, Labels(&stored)); diff != "" {
			t.Errorf("%s:\n%s", file, diff)
		}
	}
}

// The controller looks for the jobs that need a savepoint only if MayRequestDisposal holds.
func TestNoDisposalIsAskedForUnlessItsNeedHasBeenLookedFor(t *testing.T) {
	now := time.Now()
	for name, c := range map[string]struct {
		id        string
		operation *restapi.Operation
		asks      bool
	}{
		"not asked yet":     {"", nil, true},
		"no answer":         {"id", nil, false},
		"under way":         {"id", &restapi.Operation{State: restapi.OperationPending}, false},
		"done":              {"id", &restapi.Operation{State: restapi.OperationDone}, false},
		"Flink has lost it": {"id", &restapi.Operation{State: restapi.OperationUnknown}, true},
	} {
		in := Input{
			Job:       &Job{HasCluster: true},
			Operation: c.operation,
			Config:    operatorconfig.InstallOptions{CleanupTimeout: time.Hour},
			Now:       now,
		}
		in.Snapshot = &v1beta1.FlinkStateSnapshot{
			ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: new(metav1.NewTime(now))},
			Status: v1beta1.FlinkStateSnapshotStatus{
				State:      v1beta1.SnapshotCompleted,
				Path:       "s3://savepoints/1",
				DisposalID: c.id,
			},
		}
		h.Check(t, yaml.Unmarshal([]byte("{savepoint: {disposeOnDelete: true}}"), &in.Snapshot.Spec))
		if may, does := in.MayRequestDisposal(), Decide(in).Dispose; may != c.asks || does != c.asks {
			t.Errorf("%s: it may ask: %t, and asks: %t; want %t", name, may, does, c.asks)
		}
	}
}
