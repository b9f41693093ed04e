package lifecycle

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/flink/snapshot"
	"stoker.dev/stoker/internal/flink/staterecord"
)

// Actions is what to do once a status is stored, in this order. Each action can be repeated without harm.
type Actions struct {
	Bookkeeping

	CreateSnapshots []*v1beta1.FlinkStateSnapshot
	DeleteSnapshots []snapshot.Summary

	// CreatePullPods and DeletePullPods hold pods that pull the images for an upgrade.
	CreatePullPods, DeletePullPods []*corev1.Pod

	// AdoptDeployments makes the resource the owner of the ownerless Deployments from the previous operator.
	AdoptDeployments bool
	// AddDeletionGuard makes the deletion guard a second owner of the cluster's objects.
	AddDeletionGuard bool
	// Create is the start whose missing objects are to be created. The JobManagers' Deployment is created paused, so
	// that nothing runs before the status says so. Unpause follows in a later reconciliation.
	Create *resources.Start

	// Cancel holds the IDs of the jobs to cancel.
	Cancel []string
	// StopWithSavepoint is the request to stop the job with a savepoint.
	StopWithSavepoint *restapi.SnapshotRequest
	// Rescale is the parallelism to ask of the job's scheduler.
	Rescale map[string]int32
	// UploadJar is the spec of a session job whose jar is to be uploaded.
	UploadJar *flinkplan.Plan
	// Submit runs a session job from the uploaded jar SubmitJarID. Without an ID, the jar is uploaded first.
	Submit      *restapi.RunJarRequest
	SubmitJarID string

	// BlockReplay changes the cluster's configuration so that a replacement JobManager cannot run the job again.
	BlockReplay bool
	Unpause     bool
	// ResizeTaskManagers is how many TaskManagers a standalone cluster is to have, or zero.
	ResizeTaskManagers int32
	Teardown           Teardown
	// DeleteHAData holds the names of the obsolete entries of HA data.
	DeleteHAData []string
	// FinalReport says what a deleted resource leaves behind. Once that is reported, the finalizer is removed.
	FinalReport string
}

// Bookkeeping holds the actions that start and stop nothing, and so may also follow from cached facts.
type Bookkeeping struct {
	// StateRecord is the state record to write, or nil.
	StateRecord *staterecord.Record
	// AutoscalerHistory is the history to write, with one more sample, or nil.
	AutoscalerHistory *autoscaler.History
	// DeleteAutoscalerHistory says that the autoscaler is off, so that any stored history is obsolete.
	DeleteAutoscalerHistory bool
	// DeleteObjects holds the UIDs of the objects of earlier attempts.
	DeleteObjects []types.UID
}

// Teardown is a step in the removal of a cluster.
type Teardown int

// The steps, in order. The JobManagers go first, because one that saw its TaskManagers go might fail the job.
const (
	NoTeardown Teardown = iota
	ScaleJobManagersToZero
	DeleteAllObjects
)

func (d *decision) bookkeeping(record *staterecord.Record) Bookkeeping {
	return Bookkeeping{
		StateRecord:             record,
		AutoscalerHistory:       d.autoscalerHistory,
		DeleteAutoscalerHistory: d.autoscalerHistory == nil && d.Status.Autoscaler == nil,
		DeleteObjects:           d.Cluster.ObjectsBefore(d.AttemptNumber()),
	}
}

// actions returns what the next status calls for, apart from the bookkeeping.
func (d *decision) actions() Actions {
	actions := Actions{
		CreateSnapshots: d.snapshotScheduler().PendingResources(),
		DeleteSnapshots: d.expiredSnapshots(),
		Cancel:          d.jobsOfEndedAttempts(),
	}
	d.addPullPodActions(&actions)
	switch d.lifecycle.Phase {
	case v1beta1.PhaseLaunching:
		d.addLaunchingActions(&actions)
	case v1beta1.PhaseDeployed:
		d.addDeployedActions(&actions)
	case v1beta1.PhaseStopping:
		d.addStoppingActions(&actions)
	case v1beta1.PhaseClearing:
		d.addClearingActions(&actions)
	default:
		if d.IsDeleted() {
			actions.FinalReport = d.finalReport()
		}
	}
	return actions
}

// jobsOfEndedAttempts returns the IDs of the jobs that still run although their attempt of a session job is over.
// That is so after a submission that took effect late, and after a stop that did not ask Flink.
func (d *decision) jobsOfEndedAttempts() (ids []string) {
	if !d.isSessionJob() {
		return nil
	}
	for i := range d.Status.Attempts {
		attempt := &d.Status.Attempts[i]
		if job := d.JobManager.Job(d.attemptID(attempt)); attempt.Outcome != "" && isActive(job) {
			ids = append(ids, job.ID)
		}
	}
	return ids
}

// isActive reports whether a job exists, has not ended and is not being cancelled.
func isActive(job *restapi.JobSummary) bool {
	return job != nil && !job.State.IsTerminal() && job.State != v1beta1.FlinkCancelling
}
