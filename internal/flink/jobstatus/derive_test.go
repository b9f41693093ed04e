package jobstatus

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/clusterstate"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/poll"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/reasons"
	h "stoker.dev/stoker/test/harness"
)

func TestDerive(t *testing.T) {
	const spec = `{image: flink, flinkVersion: v2_1, job: {jarURI: "local:///a.jar"},
  jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}}}`
	object := &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "count"}}
	plan := flinkplan.ReadDeployment(kinds.DefaultSettings(), object, h.Merge(spec))
	end := func(outcome commonv1.Outcome) func(*Input, *v1beta1.Lifecycle) {
		return func(in *Input, state *v1beta1.Lifecycle) {
			in.IsRunning = false
			in.Attempt.Outcome = outcome
			state.FinishTime = &metav1.Time{}
		}
	}

	for name, c := range map[string]struct {
		change func(*Input, *v1beta1.Lifecycle)
		// want holds the lifecycle state, the reconciliation state, the JobManager's state and the true conditions.
		want string
	}{
		"running": {func(*Input, *v1beta1.Lifecycle) {}, "STABLE DEPLOYED READY Running Ready"},
		"an upgrade waits": {
			func(in *Input, _ *v1beta1.Lifecycle) { in.PendingStop = v1beta1.CauseUpgrade },
			"UPGRADING UPGRADING READY Running Reconciling",
		},
		"stalled": {
			func(in *Input, _ *v1beta1.Lifecycle) { in.IsStalled = true }, "FAILED UPGRADING ERROR Running Stalled",
		},
		"finished": {end(commonv1.OutcomeSucceeded), "STABLE DEPLOYED READY Ready Complete Finished"},
		"failed":   {end(commonv1.OutcomeFailed), "FAILED UPGRADING ERROR Failed Finished Stalled"},
	} {
		in := Input{
			Desired: plan, Effective: plan, LastReconciled: plan, Deployed: plan, IsRunning: true,
			Cluster: &clusterstate.Cluster{Exists: true}, JobManager: &poll.Result{}, Attempt: &commonv1.Attempt{},
		}
		var status v1beta1.FlinkDeploymentStatus
		status.Lifecycle = &v1beta1.Lifecycle{Phase: v1beta1.PhaseDeployed, Reason: reasons.Running, Stable: true}
		c.change(&in, status.Lifecycle)
		Derive(&status, in)

		got := []string{fmt.Sprintf("%s %s %s",
			status.LifecycleState, status.ReconciliationStatus.State, status.JobManagerDeploymentStatus)}
		for _, condition := range status.Conditions {
			if condition.Status == metav1.ConditionTrue {
				got = append(got, condition.Type)
			}
		}
		h.Expect(t, name, strings.Join(got, " "), c.want)
	}
}
