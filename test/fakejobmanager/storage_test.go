package fakejobmanager_test

import (
	"strings"
	"testing"

	"stoker.dev/stoker/test/fakejobmanager"
	h "stoker.dev/stoker/test/harness"
)

// The fault tests rely on the history to show a job that loses state, repeats output or runs twice.
func TestHistoryShowsUnsafeStarts(t *testing.T) {
	for name, c := range map[string]struct {
		// endFirst ends the first job, or not, and returns the path that the second job starts from.
		endFirst   func(*fakejobmanager.JobManager) string
		wantStarts string
		wantFaults string
	}{
		"from the savepoint of a stop": {
			endFirst:   func(m *fakejobmanager.JobManager) string { return m.Stop("s3://savepoints") },
			wantStarts: "first empty, second",
		},
		"empty after a checkpoint": {
			endFirst: func(m *fakejobmanager.JobManager) string {
				m.Crash()
				return ""
			},
			wantStarts: "first empty, second empty",
			wantFaults: "second empty starts at 0, and 1 are committed",
		},
		"beside a running job": {
			endFirst:   func(*fakejobmanager.JobManager) string { return "" },
			wantStarts: "first empty, second empty",
			wantFaults: "second empty runs beside another job",
		},
	} {
		t.Run(name, func(t *testing.T) {
			storage := fakejobmanager.NewStorage()
			options := map[string]string{"execution.checkpointing.interval": "1 s"}
			first := fakejobmanager.NewJobManager(storage)
			first.Start(fakejobmanager.Job{ID: "a", Args: []string{"first"}, Options: options})
			second := fakejobmanager.Job{ID: "b", Args: []string{"second"}, RestorePath: c.endFirst(first)}
			fakejobmanager.NewJobManager(storage).Start(second)

			history := storage.History()
			h.Expect(t, "starts", strings.Join(history.Starts, ", "), c.wantStarts)
			h.Expect(t, "faults", strings.Join(history.Violations, ", "), c.wantFaults)
		})
	}
}
