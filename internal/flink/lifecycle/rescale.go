package lifecycle

import (
	"maps"
	"slices"
	"strings"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/scaling"
)

// An edit of only pipeline.jobvertex-parallelism-overrides is applied in place, by a request to the adaptive scheduler.
// Once that request may have been sent, the job matches neither the old spec nor the new one, so the status holds one
// of these values in place of a fingerprint. If the rescale is given up, every spec differs and so is an upgrade.
const (
	rescalingFingerprintPrefix = "rescaling-"
	rescaleFailedFingerprint   = "rescale-failed"
)

// rescaleTimeout is how long a JobManager that responds to other requests may fail to accept the new parallelism.
const rescaleTimeout = 5 * time.Minute

func (d *decision) applyAutoscalerSpec() {
	isJobActive := !d.isBetweenAttempts() && !d.hasEnded()
	d.Status.Autoscaler = scaling.ApplySpec(d.Status.Autoscaler, d.Effective(), isJobActive)
}

// scale applies an edit of the parallelism in place, or else runs the autoscaler.
func (d *decision) scale() {
	if d.isRescalingInPlace() {
		d.rescaleInPlace()
		return
	}
	status := d.Status.Autoscaler
	if exception := d.lifecycle.LastException; exception != nil && d.lifecycle.Phase == v1beta1.PhaseDeployed &&
		!d.hasEnded() {
		d.events = append(d.events, scaling.UndoFailedTuning(status, exception.Diagnosis)...)
	}
	if status == nil || status.AwaitsRestart || d.Effective().Invalid != "" {
		return
	}

	isObserved := d.JobManager != nil && d.JobManager.Scaling != nil
	if d.lifecycle.Phase != v1beta1.PhaseDeployed || !d.isRunning() || !isObserved || d.stopCause() != "" {
		d.events = append(d.events, scaling.ReportNotRunning(status, d.lifecycle.Suspended || d.hasEnded())...)
		return
	}
	outcome := scaling.Decide(status, scaling.Input{
		Plan:         d.Effective(),
		Observed:     d.JobManager.Scaling,
		Checkpoints:  d.JobManager.Checkpoints,
		Confidential: d.Deployed().Confidential,
		Now:          d.Now,
	})
	d.parallelismToRequest = outcome.Request
	d.autoscalerHistory = outcome.History
	d.events = append(d.events, outcome.Events...)
}

// rescalingFingerprint identifies the vertices that are being rescaled. A second edit can continue in place only if it
// names the same vertices.
func rescalingFingerprint(parallelism map[string]int32) string {
	return rescalingFingerprintPrefix + digest(strings.Join(slices.Sorted(maps.Keys(parallelism)), ","), 0, 0)
}

// EditedParallelism returns the parallelism of each overridden vertex if the spec has an edit that can be applied in
// place, and otherwise nil.
func (in *Input) EditedParallelism() map[string]int32 {
	state := in.Status.Lifecycle
	if state == nil || state.Phase != v1beta1.PhaseDeployed || in.Desired.Fingerprint == state.Fingerprint {
		return nil
	}
	// Tuned TaskManagers have network memory for only their present parallelism.
	if scaling.TunedMemory(in.Status.Autoscaler) != nil {
		return nil
	}
	// The last stable spec is the one that runs, unless the job has never run under its present spec.
	if in.LastStable == nil || !state.Stable || state.RolledBack || state.FinishTime != nil {
		return nil
	}
	if in.IsDeleted() || in.Desired.IsSuspended() || flinkplan.IsNewNonce(in.Desired.RestartNonce, state.Nonces.Restart) {
		return nil
	}
	parallelism := in.Desired.InPlaceParallelism(in.LastStable)
	if state.Fingerprint != in.LastStable.Fingerprint && state.Fingerprint != rescalingFingerprint(parallelism) {
		return nil
	}
	return parallelism
}

// isRescalingInPlace reports whether the job's scheduler is to apply an edit, without an upgrade. A JobManager that
// merely does not respond is waited for. One that is gone or cannot start is not, because the edit may be the remedy.
func (d *decision) isRescalingInPlace() bool {
	cannotStart := d.JobManager == nil && d.Cluster.Problem.Reason != ""
	return d.EditedParallelism() != nil && !d.isJobLost() && !cannotStart && !d.job.State.IsTerminal()
}

// rescaleInPlace asks Flink for the edited parallelism, and accepts the edit once Flink reports that request back.
func (d *decision) rescaleInPlace() {
	// The desired spec is not recorded until Flink accepts it, so that no rollback returns to a spec that Flink refuses.
	d.LastReconciled = d.LastStable
	d.requeueSoon()
	if d.JobManager == nil || d.JobManager.Scaling == nil || d.JobManager.Checkpoints == nil {
		return
	}

	wanted := d.EditedParallelism()
	if fingerprint := rescalingFingerprint(wanted); d.lifecycle.Fingerprint != fingerprint {
		d.lifecycle.Fingerprint = fingerprint
		d.Status.ReconciliationStatus.ReconciliationTimestamp = d.Now.UnixMilli()
		d.addEvent(eventSpecChanged, "the spec gives some vertices another parallelism")
	}
	// The autoscaler's parallelism wins over the spec's, as it does at a start.
	maps.Copy(wanted, scaling.Overrides(d.Status.Autoscaler))

	observed, checkpoints := d.JobManager.Scaling, d.JobManager.Checkpoints
	isObserved := observed.Error == ""
	switch {
	case isObserved && observed.Requested == nil:
		d.giveUpRescale("the job does not run under the adaptive scheduler")
	case isObserved && !scaling.Differs(wanted, observed.Requested):
		d.lifecycle.Fingerprint = d.Desired.Fingerprint
		d.LastReconciled = d.Desired
		d.addEvent(scaling.EventScaling, "Flink's adaptive scheduler has accepted the new parallelism")
	// Flink rescales by restarting the job from its newest checkpoint.
	case d.isStateful() && (!checkpoints.Enabled || checkpoints.Newest == nil):
		d.giveUpRescale("the job has no periodic checkpoint to continue from")
	case d.hasRescaleTimedOut():
		d.giveUpRescale("Flink has not accepted the request within " + rescaleTimeout.String())
	case isObserved:
		d.parallelismToRequest = wanted
	}
}

// hasRescaleTimedOut counts from the request or from the job's last change of state, whichever is later. So the time
// in which the JobManager did not respond does not count.
func (d *decision) hasRescaleTimedOut() bool {
	start := max(d.Status.ReconciliationStatus.ReconciliationTimestamp, d.jobStateSince().UnixMilli())
	return d.isDue(time.UnixMilli(start).Add(rescaleTimeout))
}

func (d *decision) giveUpRescale(why string) {
	d.lifecycle.Fingerprint = rescaleFailedFingerprint
	d.addEvent(eventSpecChanged, "the new parallelism needs a restart of the job, because "+why)
}

// failRescale handles Flink's refusal of a new parallelism, whether an edit or the autoscaler has asked for it.
func (d *decision) failRescale(why string) {
	switch {
	case strings.HasPrefix(d.lifecycle.Fingerprint, rescalingFingerprintPrefix):
		d.giveUpRescale("Flink has refused it: " + why)
		d.requeueSoon()
	case d.JobManager != nil:
		d.events = append(d.events, scaling.ReportRefusal(d.Status.Autoscaler, d.JobManager.Scaling, why)...)
	}
}
