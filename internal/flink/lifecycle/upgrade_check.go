package lifecycle

import (
	"slices"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/upgradecheck"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

// A cluster that has run is stopped for an upgrade only once the pods of the new spec are known to be able to start.
// So a wrong image tag, or a pod that a policy refuses, leaves the job running.

// NeedsUpgradeCheck reports whether LiveFacts.UpgradeCheck must describe an upgrade from the deployed spec.
func (in *Input) NeedsUpgradeCheck() bool {
	state, next := in.Status.Lifecycle, in.Desired
	if state == nil || state.Phase != v1beta1.PhaseDeployed || len(in.Status.Attempts) == 0 || in.IsDeleted() {
		return false
	}
	isEdited := next.Invalid == "" && next.Fingerprint != state.Fingerprint && !next.IsSuspended()
	hasRun := in.Status.Attempts[len(in.Status.Attempts)-1].RunningTime != nil
	mayStillRun := in.Cluster.Exists && state.FinishTime == nil && !state.StoppingSessionJobs
	return isEdited && hasRun && mayStillRun && next.Options.ChecksUpgrade && next.SessionCluster == "" &&
		in.Deployed().Invalid == ""
}

// waitForUpgradeCheck reports whether a stop for that cause has to wait for the check of the new spec's pods.
func (d *decision) waitForUpgradeCheck(cause v1beta1.StopCause) bool {
	if cause != v1beta1.CauseUpgrade || !d.NeedsUpgradeCheck() || d.isJobLost() {
		return false
	}
	check := &d.live.require().UpgradeCheck
	d.keepsPullPods = true
	if len(check.MissingPods) > 0 && (d.lifecycle.PullTime == nil || d.Generation != d.Status.ObservedGeneration) {
		d.lifecycle.PullTime = timers.Timestamp(d.Now)
	}

	switch obstacle := check.Obstacle(); {
	case obstacle != "":
		d.blockUpgrade(obstacle, check.Refusal == "")
	case check.IsPulling() && !d.hasElapsed(d.lifecycle.PullTime, upgradecheck.PullTimeout):
		d.pullPodsToCreate = check.MissingPods
		d.isDue(d.Now.Add(d.quickPollInterval(d.lifecycle.PullTime)))
		d.setReason(reasons.PullingImage, "the spec has changed; pulling the new image before the job is stopped")
	default:
		if check.PullPodRefusal != "" && d.Generation != d.Status.ObservedGeneration {
			d.addWarning(eventError, "the new image is not pulled before the job is stopped: "+check.PullPodRefusal)
		}
		return false
	}
	d.pendingStop = cause
	return true
}

func (d *decision) blockUpgrade(obstacle string, isPullFailure bool) {
	isKnown := d.lifecycle.Reason == reasons.UpgradeBlocked && d.Generation == d.Status.ObservedGeneration
	// The kubelet alternates between two messages while a pull fails, and each change would cost a status write.
	if !isKnown || !isPullFailure {
		d.setReason(reasons.UpgradeBlocked, "the job keeps running and is not upgraded, because "+obstacle)
	}
	if !isKnown {
		d.addWarning(eventError, d.lifecycle.Message)
	}
}

// addPullPodActions creates and deletes pull pods. Lifecycle.PullTime is stored before the first is created, and is
// cleared only once none is left.
func (d *decision) addPullPodActions(actions *Actions) {
	if d.lifecycle.PullTime == nil {
		return
	}
	check := &d.live.require().UpgradeCheck
	actions.CreatePullPods, actions.DeletePullPods = d.pullPodsToCreate, check.ObsoletePods
	// After a savepoint that fails, the upgrade relies on the same pods again.
	if phase := d.lifecycle.Phase; d.keepsPullPods && phase == v1beta1.PhaseDeployed || phase == v1beta1.PhaseStopping {
		return
	}
	actions.DeletePullPods = slices.Concat(check.Pods, check.ObsoletePods)
	if len(actions.DeletePullPods) == 0 {
		d.lifecycle.PullTime = nil
	} else {
		d.requeueSoon()
	}
}
