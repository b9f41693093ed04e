package statesearch

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
)

func expectText(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s: got %q, want it to contain %q", what, got, want)
	}
}

// fakeStorage holds snapshots by directory. Its List fails for a directory that it does not hold.
type fakeStorage map[string][]Snapshot

func (d fakeStorage) List(_ context.Context, directory, _ string) ([]Snapshot, error) {
	if found, exists := d[directory]; exists {
		return found, nil
	}
	return nil, errors.New("no such directory")
}

func TestNewestStateIsFoundOrTheSearchFails(t *testing.T) {
	const checkpoints, savepoints = "file:/c/job", "file:/s/"
	at := func(name string, second int64) Snapshot { return Snapshot{name, time.Unix(second, 0)} }
	unknown := v1beta1.RestorePoint{From: v1beta1.FromUnknown, Path: "/start", CheckpointDirectory: checkpoints}
	stopping, neverRestored := unknown, unknown
	stopping.SavepointPrefix, neverRestored.Path = savepoints+"savepoint-ab-", ""
	someCheckpoints := []Snapshot{at("chk-9", 30), at("chk-10", 20), at("chk-99.copy", 40), at("chk-+99", 40)}
	for name, c := range map[string]struct {
		point   v1beta1.RestorePoint
		storage fakeStorage
		want    string
	}{
		"an exact path": {
			v1beta1.RestorePoint{From: v1beta1.FromPath, Path: "/exact", CheckpointDirectory: checkpoints},
			nil,
			"found /exact",
		},
		"no state": {v1beta1.RestorePoint{From: v1beta1.FromEmpty}, nil, ErrNoState.Error()},
		"HA without a path": {
			v1beta1.RestorePoint{From: v1beta1.FromHA, CheckpointDirectory: checkpoints},
			fakeStorage{checkpoints: someCheckpoints},
			"chk-10",
		},
		"the highest number": {unknown, fakeStorage{checkpoints: someCheckpoints}, "found file:/c/job/chk-10"},
		"no checkpoint":      {unknown, fakeStorage{checkpoints: nil}, "found /start"},
		"nothing at all":     {neverRestored, fakeStorage{checkpoints: nil}, ErrNoState.Error()},
		"a failed listing":   {unknown, nil, "listing file:/c/job failed"},
		"an unknown location": {
			v1beta1.RestorePoint{From: v1beta1.FromUnknown, Path: "/start"}, nil, "directory is not known",
		},
		"a newer savepoint": {
			stopping,
			fakeStorage{checkpoints: someCheckpoints, savepoints: {at("savepoint-ab-1", 5), at("savepoint-ab-2", 21)}},
			"found file:/s/savepoint-ab-2",
		},
		"an older savepoint": {
			stopping,
			fakeStorage{checkpoints: someCheckpoints, savepoints: {at("savepoint-ab-1", 19)}},
			"found file:/c/job/chk-10",
		},
		"only a savepoint": {
			stopping,
			fakeStorage{checkpoints: nil, savepoints: {at("savepoint-ab-1", 1)}},
			"found file:/s/savepoint-ab-1",
		},
		"equal times": {
			stopping,
			fakeStorage{checkpoints: someCheckpoints, savepoints: {at("savepoint-ab-1", 20)}},
			"either may be the newer one",
		},
		"unlistable savepoints": {stopping, fakeStorage{checkpoints: someCheckpoints}, "listing file:/s/ failed"},
	} {
		found, err := Newest(t.Context(), c.storage, c.point)
		got := "found " + found.Path
		if err != nil {
			got = err.Error()
		}
		expectText(t, name, got, c.want)
	}
}

func TestOtherStoresGetTheirOwnListingCommand(t *testing.T) {
	for directory, want := range map[string]string{
		"gs://bucket/c/job/":                          "gcloud storage ls --long 'gs://bucket/c/job/chk-*/_metadata'",
		"abfss://data@lake.dfs.core.windows.net/c/id": "--account-name 'lake' --container-name 'data' --prefix 'c/id/chk-'",
		"hdfs:///it's":                                `hadoop fs -ls 'hdfs:///it'\''s/chk-*/_metadata'`,
		"oss://bucket/c":                              "ossutil ls 'oss://bucket/c/chk-'",
	} {
		_, err := Storage{}.List(t.Context(), directory, checkpointPrefix)
		expectText(t, directory, fmt.Sprint(err), want)
	}
}

func TestPastedPathsAreCleanedOrRefused(t *testing.T) {
	for pasted, want := range map[string]string{
		"s3://b/c/chk-7/":              "s3://b/c/chk-7",
		"  's3://b/c/chk-7/_metadata'": "s3://b/c/chk-7",
		"“file:/my data/chk-7”\n":      "file:/my data/chk-7",
		"file:///d/savepoint-1a-2b.":   "file:///d/savepoint-1a-2b",
		"/d/chk-7//_metadata/":         "/d/chk-7",
		"/d/100%_metadata":             "/d/100%_metadata",
	} {
		if got, err := CleanPath(pasted); got != want || err != nil {
			t.Errorf("%q became %q (%v), want %q", pasted, got, err, want)
		}
	}
	for _, pasted := range []string{
		"", " '' ", "/", "chk-7", "./c/chk-7", "~/chk-7", "bucket/c/chk-7", "s3://", "file:c/chk-7",
		"/a\n/b", "s3://b/chk-N",
	} {
		if got, err := CleanPath(pasted); err == nil {
			t.Errorf("%q was accepted as %q", pasted, got)
		}
	}
}

func TestPathsAreComparedByWhatTheyName(t *testing.T) {
	if !IsSamePath("file:/d/chk-7", "/d/chk-7/") || !IsSamePath("file:///d/chk-7/_metadata", "/d/chk-7") ||
		!IsSamePath("s3a://b/c", "s3://b/c") {
		t.Error("two spellings of one path differ")
	}
	if IsSamePath("s3://a/c", "s3://b/c") || IsSamePath("gs://a/c", "s3://a/c") || IsSamePath("", "") {
		t.Error("two paths are taken for one")
	}
	if !IsOlderCheckpoint("/d/chk-9", "file:/d/chk-10") || IsOlderCheckpoint("/d/chk-10", "/d/chk-10") ||
		IsOlderCheckpoint("/e/chk-9", "/d/chk-10") {
		t.Error("checkpoints are not ordered by their numbers within one directory")
	}
}
