package flinkjob

import (
	"testing"

	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/kinds"
)

func TestSnapshotQueuesOnlyTheKindOfItsJob(t *testing.T) {
	object := &kinds.Object{Spec: []byte(`{"jobReference": {"kind": "FlinkSessionJob", "name": "count"}}`)}
	for kind, want := range map[*kinds.Type]string{flinkkinds.SessionJob: "count", flinkkinds.Deployment: ""} {
		if got := jobOfSnapshot(kind)(object); got != want {
			t.Errorf("%s: got %q, want %q", kind.Kind, got, want)
		}
	}
}

func TestThreeKindsShareOneRegistration(t *testing.T) {
	served := []*kinds.Descriptor{
		{
			Type: flinkkinds.BlueGreen,
		},
		{Type: flinkkinds.Snapshot},
		{Type: flinkkinds.SessionJob},
		{Type: flinkkinds.Deployment},
	}
	got := Registrations(served, nil)
	if len(got) != 1 || len(got[0].Kinds) != 3 || got[0].Kinds[0].Type != flinkkinds.Deployment {
		t.Errorf("got %+v", got)
	}
	if got := Registrations(served[:1], nil); len(got) > 0 {
		t.Errorf("without those kinds: got %+v", got)
	}
}
