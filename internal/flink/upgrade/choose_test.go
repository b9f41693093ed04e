package upgrade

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
		Mode: mode, State: v1beta1.FlinkRunning, Answers: true, MayHaveRun: true, KeepsHA: true, HasHAData: true,
		Checkpointing: true, Retained: true, CanSavepoint: true, Fallback: true,
	}
	for change := range strings.FieldsSeq(changes) {
		switch change {
		case "no-HA":
			s.KeepsHA, s.HasHAData = false, false
		case "silent":
			s.Answers, s.State = false, ""
		case "gone":
			s.Answers, s.State, s.Gone = false, "", true
		case "unlisted":
			s.State = ""
		case strings.ToUpper(change):
			s.State = v1beta1.JobState(change)
		default:
			name, isOff := strings.CutPrefix(change, "no-")
			*map[string]*bool{
				"ended": &s.Ended, "run": &s.MayHaveRun, "data": &s.HasHAData, "checkpoints": &s.Checkpointing, "retention": &s.Retained,
				"folder": &s.CanSavepoint, "fallback": &s.Fallback, "new-version": &s.NewVersion, "recovering": &s.Recovering, "hiccup": &s.Hiccup,
				"too-old": &s.TooOld, "renewing": &s.Renewing, "pending": &s.SavepointPending, "prefer-cancel": &s.PreferCancel,
			}[name] = !isOff
		}
	}
	return s
}

func TestChoose(t *testing.T) {
	for _, c := range [][4]string{
		// The situation, and the choice under stateless, savepoint and last-state.
		{"", "AtOnce Empty", "Savepoint", "KeepHA"},
		{"no-HA", "AtOnce Empty", "Savepoint", "Cancel"},
		{"prefer-cancel", "AtOnce Empty", "Savepoint", "Cancel"},
		{"prefer-cancel no-retention", "AtOnce Empty", "Savepoint", "KeepHA"},
		{"no-HA no-retention", "AtOnce Empty", "Savepoint", "Savepoint"},
		{"no-HA no-retention no-folder", "AtOnce Empty", "wait", "wait"},
		{"no-checkpoints", "AtOnce Empty", "Savepoint", "Savepoint"},
		{"no-checkpoints no-folder", "AtOnce Empty", "wait", "wait"},
		{"too-old", "AtOnce Empty", "Savepoint", "Savepoint"},
		{"too-old renewing", "AtOnce Empty", "Savepoint", "wait"},
		{"pending", "AtOnce Empty", "wait", "wait"},
		{"new-version", "AtOnce Empty", "Savepoint", "Savepoint"},
		{"new-version no-folder", "AtOnce Empty", "Cancel", "Cancel"},
		{"new-version RESTARTING no-fallback", "AtOnce Empty", "Cancel", "Cancel"},
		{"new-version silent", "AtOnce Empty", "wait", "wait"},

		{"RESTARTING", "AtOnce Empty", "KeepHA", "KeepHA"},
		{"RESTARTING no-fallback", "AtOnce Empty", "wait", "KeepHA"},
		{"RESTARTING no-HA", "AtOnce Empty", "Cancel", "Cancel"},
		{"CANCELLING", "AtOnce Empty", "wait", "wait"},
		{"FINISHED", "AtOnce Empty", "wait", "wait"},
		{"FINISHED ended", "AtOnce Empty", "AtOnce", "AtOnce"},
		{"FAILED ended gone no-data", "AtOnce Empty", "AtOnce", "AtOnce"},

		{"silent", "AtOnce Empty", "KeepHA", "KeepHA"},
		{"silent hiccup", "AtOnce Empty", "wait", "KeepHA"},
		{"silent no-HA", "AtOnce Empty", "wait", "wait"},
		{"silent no-run", "AtOnce Empty", "KeepHA", "KeepHA"},
		{"silent no-run no-HA no-fallback", "AtOnce Empty", "AtOnce", "AtOnce"},
		{"unlisted no-data", "AtOnce Empty", "AtOnce Unknown", "AtOnce Unknown"},
		{"gone", "AtOnce Empty", "KeepHA", "KeepHA"},
		{"gone recovering", "KeepHA", "KeepHA", "KeepHA"},
		{"gone recovering no-data", "AtOnce Empty", "AtOnce Unknown", "AtOnce Unknown"},
		{"gone no-HA no-run", "AtOnce Empty", "AtOnce", "AtOnce"},
	} {
		for i, mode := range []string{v1beta1.UpgradeStateless, v1beta1.UpgradeSavepoint, v1beta1.UpgradeLastState} {
			choice := Choose(situationOf(mode, c[0]))
			got := strings.TrimSpace(string(choice.Method) + " " + string(choice.Restore))
			if choice.Wait != "" {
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
		s.Mode = rapid.SampledFrom([]string{v1beta1.UpgradeSavepoint, v1beta1.UpgradeLastState}).Draw(t, "mode")
		s.State = rapid.SampledFrom([]v1beta1.JobState{"", "RUNNING", "RESTARTING", "CANCELLING", "FAILED"}).Draw(t, "state")
		switch choice := Choose(s); {
		case (choice.Method == "") == (choice.Wait == ""):
			t.Fatalf("%+v neither stops nor waits, or does both", choice)
		case choice.Restore == v1beta1.FromEmpty:
			t.Fatal("the job would start empty")
		case choice == Choice{Method: v1beta1.StopAtOnce} && s.MayHaveRun && !s.Ended:
			t.Fatal("the job would go back to where it began")
		case s.State == "RUNNING" && !s.Checkpointing && s.MayHaveRun && !s.Ended && !s.Gone && choice.Wait == "" && choice.Method != v1beta1.StopSavepoint:
			t.Fatal("the job would be stopped with its state written nowhere")
		case choice.Method == v1beta1.StopCancel && s.Checkpointing && !s.Retained:
			t.Fatal("the cancellation would delete its checkpoints")
		}
	})
}
