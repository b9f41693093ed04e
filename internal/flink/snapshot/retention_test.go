package snapshot

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/operatorconfig"
)

func TestExpired(t *testing.T) {
	now := time.Now()
	// A letter for each, an hour apart and the newest first: Periodic, Upgrade, Manual, Failed, In progress, Checkpoint.
	for _, c := range []struct {
		all, want string
		count     int32
		age       time.Duration
		needed    string
	}{
		{all: "PUPP", count: 2, age: 99, want: "2 3"},
		{all: "PUPP", count: 9, age: 2, want: "3"},
		{all: "MPMP", count: 1, age: 99, want: "3"},
		{all: "IFFPP", count: 1, age: 99, want: "2 4"},
		{all: "MMP", count: 1, age: 0, want: ""},
		{all: "PPP", count: 1, age: 99, needed: "s3a://bucket/2/_metadata", want: "1"},
		{all: "CPCC", count: 1, age: 0, want: "3"},
	} {
		var all []Summary
		for i, letter := range c.all {
			all = append(all, Summary{
				Name:         fmt.Sprint(i),
				Path:         fmt.Sprint("s3://bucket/", i),
				Ended:        now.Add(-time.Duration(i) * time.Hour),
				IsCheckpoint: letter == 'C',
				Trigger: cmp.Or(
					map[rune]v1beta1.TriggerType{'U': v1beta1.TriggerUpgrade, 'M': v1beta1.TriggerManual}[letter],
					v1beta1.TriggerPeriodic,
				),
				State: cmp.Or(
					map[rune]v1beta1.SnapshotState{'F': v1beta1.SnapshotFailed, 'I': v1beta1.SnapshotInProgress}[letter],
					v1beta1.SnapshotCompleted,
				),
			})
		}
		var names []string
		options := operatorconfig.SnapshotOptions{
			CleanUp:        true,
			MaxSavepoints:  c.count,
			MaxAge:         c.age * time.Hour,
			MaxCheckpoints: 2,
		}
		for _, expired := range Expired(all, options, []string{c.needed}, now) {
			names = append(names, expired.Name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
		if options.CleanUp = false; Expired(all, options, nil, now) != nil {
			t.Errorf("%+v: some expire with the cleanup off", c)
		}
	}
}

func TestPathsAreComparedByWhatTheyName(t *testing.T) {
	for other, want := range map[string]bool{
		"/data/sp-1": true, "file:///data/sp-1/": true, "file:/data//sp-1/_metadata": true,
		"/data/sp-10": false, "/data": false, "": false,
	} {
		if containsPath([]string{other}, "file:/data/sp-1") != want {
			t.Errorf("%q: want %t", other, want)
		}
	}
}

func TestStateOfAnEarlierJobIsNeeded(t *testing.T) {
	record := &v1beta1.Lifecycle{
		Phase:        v1beta1.PhaseDeployed,
		EarlierState: &v1beta1.RestorePoint{From: v1beta1.FromPath, Path: "s3://bucket/old"},
	}
	if needed := NeededPaths(nil, record); !containsPath(needed, "s3://bucket/old") {
		t.Errorf("got %q", needed)
	}
}
