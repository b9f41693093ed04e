package stopmethod

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stoker.dev/stoker/api/flink/v1beta1"
	_ "stoker.dev/stoker/test/seed"
)

// situationOf starts from a job that runs under HA, with retained checkpoints and a folder for savepoints.
func situationOf(mode, changes string) Situation {
	s := Situation{
		UpgradeMode:          mode,
		JobState:             v1beta1.FlinkRunning,
		HasJobList:           true,
		MayHaveRun:           true,
		HasReadableHA:        true,
		HasHAData:            true,
		TakesCheckpoints:     true,
		RetainsCheckpoints:   true,
		HasSavepointDir:      true,
		FallsBackToLastState: true,
	}
	for change := range strings.FieldsSeq(changes) {
		switch change {
		case "no-HA":
			s.HasReadableHA, s.HasHAData = false, false
		case "unreachable":
			s.HasJobList, s.JobState = false, ""
		case "gone":
			s.HasJobList, s.JobState, s.IsLost = false, "", true
		case "unlisted":
			s.JobState = ""
		case strings.ToUpper(change):
			s.JobState = v1beta1.JobState(change)
		default:
			name, isOff := strings.CutPrefix(change, "no-")
			*map[string]*bool{
				"ended":               &s.HasEnded,
				"run":                 &s.MayHaveRun,
				"data":                &s.HasHAData,
				"checkpoints":         &s.TakesCheckpoints,
				"retention":           &s.RetainsCheckpoints,
				"folder":              &s.HasSavepointDir,
				"fallback":            &s.FallsBackToLastState,
				"new-version":         &s.CannotReuseHAData,
				"recovering":          &s.IsRecovery,
				"briefly-unreachable": &s.IsBrieflyUnreachable,
				"too-old":             &s.IsCheckpointTooOld,
				"renewing":            &s.IsCheckpointInProgress,
				"pending":             &s.IsSavepointInProgress,
				"prefer-cancel":       &s.PrefersCancel,
				"crashes":             &s.IsCrashLooping,
				"session-job":         &s.IsSessionJob,
			}[name] = !isOff
		}
	}
	return s
}

func TestChoose(t *testing.T) {
	for _, c := range [][4]string{
		// The situation, and the choice under stateless, savepoint and last-state.
		{"", "Cancel", "Savepoint", "KeepHA"},
		{"no-HA", "Cancel", "Savepoint", "Cancel"},
		{"prefer-cancel", "Cancel", "Savepoint", "Cancel"},
		{"prefer-cancel no-retention", "Cancel", "Savepoint", "KeepHA"},
		{"no-HA no-retention", "Cancel", "Savepoint", "Savepoint"},
		{"no-HA no-retention no-folder", "Cancel", "wait", "wait"},
		{"no-checkpoints", "Cancel", "Savepoint", "Savepoint"},
		{"no-checkpoints no-folder", "Cancel", "wait", "wait"},
		{"too-old", "Cancel", "Savepoint", "Savepoint"},
		{"too-old renewing", "Cancel", "Savepoint", "wait"},
		{"pending", "Cancel", "wait", "wait"},
		{"new-version", "Cancel", "Savepoint", "Savepoint"},
		{"new-version no-folder", "Cancel", "Cancel", "Cancel"},
		{"new-version RESTARTING no-fallback", "Cancel", "Cancel", "Cancel"},
		{"new-version unreachable", "AtOnce Empty", "wait", "wait"},

		{"RESTARTING", "Cancel", "KeepHA", "KeepHA"},
		{"RESTARTING no-fallback", "Cancel", "wait", "KeepHA"},
		{"RESTARTING no-HA", "Cancel", "Cancel", "Cancel"},
		{"CANCELLING", "Cancel", "wait", "wait"},
		{"FINISHED", "AtOnce Empty", "wait", "wait"},
		{"FINISHED ended", "AtOnce Empty", "AtOnce", "AtOnce"},
		{"FAILED ended gone no-data", "AtOnce Empty", "AtOnce", "AtOnce"},

		{"unreachable", "AtOnce Empty", "KeepHA", "KeepHA"},
		{"unreachable briefly-unreachable", "AtOnce Empty", "wait", "KeepHA"},
		{"unreachable no-HA", "AtOnce Empty", "wait", "wait"},
		{"unreachable no-run", "AtOnce Empty", "KeepHA", "KeepHA"},
		{"unreachable no-run no-HA no-fallback", "AtOnce Empty", "AtOnce", "AtOnce"},
		{"unreachable crashes new-version", "AtOnce Empty", "KeepHA", "KeepHA"},
		{"unreachable crashes no-data", "AtOnce Empty", "AtOnce Unknown", "AtOnce Unknown"},
		{"session-job no-HA", "AtOnce Empty", "Savepoint", "Cancel"},
		{"unlisted no-data", "AtOnce Empty", "AtOnce Unknown", "AtOnce Unknown"},
		{"gone", "AtOnce Empty", "KeepHA", "KeepHA"},
		{"gone recovering", "KeepHA", "KeepHA", "KeepHA"},
		{"gone recovering no-data", "AtOnce Empty", "AtOnce Unknown", "AtOnce Unknown"},
		{"gone no-HA no-run", "AtOnce Empty", "AtOnce", "AtOnce"},
	} {
		for i, mode := range []string{v1beta1.UpgradeStateless, v1beta1.UpgradeSavepoint, v1beta1.UpgradeLastState} {
			choice := Choose(situationOf(mode, c[0]))
			got := strings.TrimSpace(string(choice.Method) + " " + string(choice.RestoreFrom))
			if choice.WaitFor != "" {
				got += "wait"
			}
			if got != c[i+1] {
				t.Errorf("%s, %s: got %s, want %s", c[0], mode, got, c[i+1])
			}
		}
	}
}

func TestNoChoiceDropsAStatefulJobsState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.Make[Situation]().Draw(t, "situation")
		s.UpgradeMode = rapid.SampledFrom([]string{v1beta1.UpgradeSavepoint, v1beta1.UpgradeLastState}).Draw(t, "mode")
		s.JobState = rapid.SampledFrom(
			[]v1beta1.JobState{"", "RUNNING", "RESTARTING", "CANCELLING", "FAILED"},
		).Draw(
			t,
			"state",
		)
		s.IsCrashLooping = s.IsCrashLooping && s.JobState == ""
		switch choice := Choose(s); {
		case (choice.Method == "") == (choice.WaitFor == ""):
			t.Fatalf("%+v neither stops nor waits, or does both", choice)
		case choice.RestoreFrom == v1beta1.FromEmpty:
			t.Fatal("the job would start empty")
		case choice == Choice{Method: v1beta1.StopAtOnce} && s.MayHaveRun && !s.HasEnded:
			t.Fatal("the job would go back to where it began")
		case s.JobState == "RUNNING" && !s.TakesCheckpoints && s.MayHaveRun && !s.HasEnded && !s.IsLost &&
			choice.WaitFor == "" && choice.Method != v1beta1.StopSavepoint:
			t.Fatal("the job would be stopped with its state written nowhere")
		case choice.Method == v1beta1.StopCancel && s.TakesCheckpoints && !s.RetainsCheckpoints:
			t.Fatal("the cancellation would delete its checkpoints")
		}
	})
}
