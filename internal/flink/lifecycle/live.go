package lifecycle

import (
	"reflect"

	"k8s.io/apimachinery/pkg/api/equality"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/hadata"
	"stoker.dev/stoker/internal/flink/upgradecheck"
)

// On the evidence of a cache nothing is started or stopped, and only the objects of earlier attempts and obsolete
// autoscaler history are deleted. DecideFromCache returns a decision only if that decision is routine in this sense.
// For any other, the caller must read everything from the API server, and call Decide.

// LiveFacts is what only a live observation reads.
type LiveFacts struct {
	HAData []hadata.Entry
	// ZooKeeper names the ZooKeeper that holds the HA data, or is empty. ZooKeeperError says why it has not responded.
	ZooKeeper, ZooKeeperError string
	// DefaultHADenials says, by a spec's fingerprint, why the spec's ServiceAccounts cannot use Kubernetes HA.
	DefaultHADenials map[string]string
	// SessionJobs are the FlinkSessionJobs of a session cluster.
	SessionJobs []SessionJob
	// UpgradeCheck has the pull pods if Lifecycle.PullTime is set, and its other facts if Input.NeedsUpgradeCheck.
	UpgradeCheck upgradecheck.Facts
}

// liveFactsAccess is the only way for a decision to get at the LiveFacts, which are empty in DecideFromCache.
type liveFactsAccess struct {
	facts       LiveFacts
	wasRequired bool
}

// require returns the facts, and notes that the decision is wrong without them.
func (a *liveFactsAccess) require() *LiveFacts {
	a.wasRequired = true
	return &a.facts
}

// ifObserved returns facts that may be empty. It is for checks that a settled resource goes through too, and that may
// miss something without harm: whatever the check would prevent is not routine, and so is decided again live.
func (a *liveFactsAccess) ifObserved() *LiveFacts { return &a.facts }

// DecideFromCache decides from facts that may be stale. It returns false, and no outcome, unless the decision is
// routine.
func DecideFromCache(in Input) (Outcome, bool) {
	outcome := Decide(in, LiveFacts{})
	if !outcome.IsRoutine {
		return Outcome{}, false
	}
	return outcome, true
}

// isRoutine reports whether the decision only keeps the status of a resource at rest up to date.
func (d *decision) isRoutine(stored *v1beta1.FlinkDeploymentStatus, actions Actions) bool {
	// A cluster that the cache lacks may exist all the same.
	isDeployed := d.lifecycle.Phase == v1beta1.PhaseDeployed && (d.Cluster.Exists || d.hasEnded())
	isAtRest := (isDeployed || d.lifecycle.Phase == v1beta1.PhaseStopped) && !d.isStopPending()

	actions.Bookkeeping = Bookkeeping{}
	hasActions := !reflect.ValueOf(actions).IsZero()

	return isAtRest && !hasActions && !d.live.wasRequired &&
		equality.Semantic.DeepEqual(withoutRoutineFields(stored), withoutRoutineFields(&d.Status))
}

// withoutRoutineFields returns a copy of a status without the fields that a routine decision may change. Those fields
// repeat what the JobManager has reported, or describe a wait. A change to any other field needs a live read.
func withoutRoutineFields(original *v1beta1.FlinkDeploymentStatus) *v1beta1.FlinkDeploymentStatus {
	status := original.DeepCopy()
	status.JobStatus = v1beta1.JobStatus{JobID: status.JobStatus.JobID}
	for i := range status.Attempts {
		status.Attempts[i].RunningTime, status.Attempts[i].Startup = nil, nil
	}
	if status.Autoscaler != nil {
		status.Autoscaler.Reason, status.Autoscaler.Message = "", ""
	}

	state := status.Lifecycle
	if state == nil {
		return status
	}
	state.Reason, state.Message = "", ""
	state.NextTryTime = nil
	state.Checkpoint = nil
	state.LastException = nil
	// These only drop the snapshots that have been created. A new snapshot is an action.
	state.PendingSnapshots = nil
	// These follow from the job's having been seen to run.
	state.Stable = false
	state.Restore.Initial = false
	state.StateBeforeRestore = nil

	seen := &state.Seen
	seen.JobManagerStarted, seen.JobListed, seen.CheckpointReported = false, false, false
	seen.JobManagerProcess, seen.JobManagerExits = "", 0
	seen.Restarts, seen.RestartsTime = 0, nil
	seen.AbsentSince = nil
	return status
}
