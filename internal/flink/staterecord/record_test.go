package staterecord

import (
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/restorepoint"
)

func TestRecordOfFormatVersion1OffersNoCheckpointThatMayBeDeleted(t *testing.T) {
	const directory = "file:/checkpoints/0123456789abcdef0123456789abcdef"
	record := FromAnnotations(map[string]string{
		"stoker.dev/restore-point":           directory + "/chk-3",
		"stoker.dev/initial-savepoint-paths": "0123456789ab",
		"stoker.dev/session-job":             "id",
		"stoker.dev/reported":                "false",
		"stoker.dev/deleted":                 "",
	})
	want := Record{
		State:        v1beta1.RestorePoint{From: v1beta1.FromUnknown, CheckpointDirectory: directory},
		InitialPaths: "0123456789ab",
		SessionJob:   "id",
	}
	if *record != want {
		t.Errorf("got %+v", record)
	}
}

func TestInitialPathKeepsItsStoredDigest(t *testing.T) {
	var record Record
	for _, path := range []string{"s3://s/1", "", "s3://s/1"} {
		record.AddInitialPath(path)
	}
	if record.InitialPaths != "77a04c6f539b" || record.HasUsedInitialPath("s3://s/2") {
		t.Errorf("got %q", record.InitialPaths)
	}
}

func TestDecideCleanup(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	longAgo, state := now.Add(-Retention), restorepoint.FromPath("s3://s/1")
	for name, c := range map[string]struct {
		record *Record
		want   Cleanup
	}{
		"no record":              {nil, Cleanup{}},
		"an unreported deletion": {&Record{State: state}, Cleanup{}},
		"first seen gone": {
			&Record{Reported: true}, Cleanup{Update: &Record{Reported: true, Deleted: now}, RequeueAfter: Retention},
		},
		"not yet expired": {
			&Record{Reported: true, Deleted: longAgo.Add(time.Hour)}, Cleanup{RequeueAfter: time.Hour},
		},
		"expired": {&Record{Reported: true, Deleted: longAgo, State: state}, Cleanup{Delete: true}},
		"protected": {
			&Record{Reported: true, Deleted: longAgo, State: state, AskOnRecreate: true}, Cleanup{},
		},
		"protected, with no state": {&Record{Reported: true, Deleted: longAgo, AskOnRecreate: true}, Cleanup{Delete: true}},
	} {
		if diff := gocmp.Diff(c.want, DecideCleanup(c.record, now)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
