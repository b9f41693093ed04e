package poll

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/restapi"
)

func planFor(state *v1beta1.Lifecycle) Plan {
	return NewPlan(&v1beta1.Status{JobStatus: v1beta1.JobStatus{JobID: "job"}, Lifecycle: state}, state == nil)
}

func TestExpectedJobs(t *testing.T) {
	seen := v1beta1.AttemptObservations{JobListed: true}
	for name, c := range map[string]struct {
		state *v1beta1.Lifecycle
		want  string
	}{
		"never listed":             {&v1beta1.Lifecycle{Phase: v1beta1.PhaseDeployed}, "[]"},
		"listed before":            {&v1beta1.Lifecycle{Phase: v1beta1.PhaseDeployed, Seen: seen}, "[job]"},
		"ended":                    {&v1beta1.Lifecycle{Seen: seen, FinishTime: &metav1.Time{}}, "[]"},
		"stopped":                  {&v1beta1.Lifecycle{Phase: v1beta1.PhaseStopped, Seen: seen}, "[]"},
		"an unanswered submission": {&v1beta1.Lifecycle{Submission: &v1beta1.Submission{UnconfirmedRequests: 1}}, "[job]"},
		"an earlier resource's":    {&v1beta1.Lifecycle{LeftoverJobID: "earlier"}, "[earlier]"},
		"a takeover":               {nil, "[job]"},
	} {
		if got := fmt.Sprint(planFor(c.state).ExpectedJobs()); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestQuestionsAboutAListedJob(t *testing.T) {
	for name, c := range map[string]struct {
		phase                   v1beta1.Phase
		job                     v1beta1.JobState
		restarts                int64
		checkpoints, exceptions bool
	}{
		"running":          {v1beta1.PhaseDeployed, v1beta1.FlinkRunning, 0, true, false},
		"a known restart":  {v1beta1.PhaseDeployed, v1beta1.FlinkRunning, 1, true, false},
		"a new restart":    {v1beta1.PhaseDeployed, v1beta1.FlinkRunning, 2, true, true},
		"failed in a stop": {v1beta1.PhaseStopping, v1beta1.FlinkFailed, 0, true, true},
		"initializing":     {v1beta1.PhaseDeployed, v1beta1.FlinkInitializing, 0, false, false},
		"being cleared":    {v1beta1.PhaseClearing, v1beta1.FlinkRunning, 0, false, false},
	} {
		plan := planFor(&v1beta1.Lifecycle{Phase: c.phase, LastException: &v1beta1.JobException{Restarts: 1}})
		job := &restapi.JobSummary{State: c.job}
		checkpoints, exceptions := plan.NeedsCheckpoints(job), plan.NeedsExceptions(job, c.restarts)
		if checkpoints != c.checkpoints || exceptions != c.exceptions {
			t.Errorf("%s: asks for checkpoints: %t, and for exceptions: %t", name, checkpoints, exceptions)
		}
	}
}
