package flinksnapshot

import (
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/snapshot"
)

func TestEndOfASnapshotIsCountedOnceItIsStored(t *testing.T) {
	run := &reconciliation{
		input:   snapshot.Input{Snapshot: &v1beta1.FlinkStateSnapshot{}},
		outcome: snapshot.Outcome{Status: v1beta1.FlinkStateSnapshotStatus{State: v1beta1.SnapshotCompleted}},
	}
	completed := endedSnapshots.WithLabelValues(string(v1beta1.SnapshotCompleted))
	before := testutil.ToFloat64(completed)

	update, err := run.Status()
	if err != nil || testutil.ToFloat64(completed) != before {
		t.Fatalf("before the write: got %v and a count of %v", err, testutil.ToFloat64(completed))
	}
	update.OnStored(t.Context())
	if again, _ := run.Status(); again != nil || testutil.ToFloat64(completed) != before+1 {
		t.Errorf("after the write: got %+v and a count of %v", again, testutil.ToFloat64(completed))
	}
}
