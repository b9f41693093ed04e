// Package jobstatus derives the conditions of a FlinkDeployment or FlinkSessionJob, and the status fields that the
// previous operator's API has, from status.lifecycle. It only reports what package lifecycle has decided, and does no
// I/O.
package jobstatus

import (
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/clusterstate"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/poll"
	"stoker.dev/stoker/internal/kinds"
)

// EventValidationError is the reason of the event about an invalid spec.
const EventValidationError = "ValidationError"

const maxMessageLength = 2048

// Input is what the derived fields depend on, besides the status itself.
type Input struct {
	Name       string
	Generation int64
	// Desired is the resource's spec. Effective is the spec that is followed, which differs after an invalid edit.
	Desired, Effective *flinkplan.Plan
	// LastReconciled is the spec to record, and Deployed is that of the newest attempt. Both are nil in the phase New.
	LastReconciled, Deployed *flinkplan.Plan

	Cluster *clusterstate.Cluster
	// JobManager is nil if no JobManager has responded.
	JobManager         *poll.Result
	MissingPermissions string

	// Attempt is the newest attempt, or an empty one.
	Attempt *commonv1.Attempt
	// RestorePath is the path that Flink is given for the stored restore point.
	RestorePath string
	// Message is the message for the conditions and for status.error.
	Message string
	// Degradation is the problem of a deployed job that does not do its work, or the zero value.
	Degradation diagnose.Problem
	// PendingStop is the cause of a stop that has to wait, or empty.
	PendingStop v1beta1.StopCause

	IsSessionJob, IsSessionCluster bool
	IsDeleted                      bool
	// IsRunning says that the job runs, or for a session cluster that its JobManager responds.
	IsRunning bool
	// IsBetweenAttempts says that the newest attempt is over, and the next has not begun.
	IsBetweenAttempts bool
	// IsStalled says that a user has to intervene.
	IsStalled bool
	HasHA     bool

	Now time.Time
}

type deriver struct {
	Input
	status *v1beta1.FlinkDeploymentStatus
	// state and job point into status.
	state  *v1beta1.Lifecycle
	job    *v1beta1.JobStatus
	events []kinds.Event
}

// Derive sets the derived fields of a status, and returns the events to record once that status is stored.
func Derive(status *v1beta1.FlinkDeploymentStatus, in Input) []kinds.Event {
	d := &deriver{Input: in, status: status, state: status.Lifecycle, job: &status.JobStatus}
	status.ObservedGeneration = in.Generation
	if d.state.Phase != v1beta1.PhaseNew {
		d.setReconciliationStatus()
		// A path that the previous operator recorded stays until there is a newer one.
		if in.RestorePath != "" || !d.state.TakenOver {
			d.job.UpgradeSavepointPath = in.RestorePath
		}
		if !in.IsSessionJob {
			status.JobManagerDeploymentStatus = d.jobManagerStatus()
			d.setClusterInfo()
		}
	}
	d.setStopTrigger()
	status.LifecycleState = d.lifecycleState()
	d.setError()
	d.setConditions()
	d.markDegradedForArgoCD()
	return d.events
}

func (d *deriver) isSpecValid() bool   { return d.Desired.Invalid == "" }
func (d *deriver) isStopPending() bool { return d.PendingStop != "" }
func (d *deriver) hasEnded() bool      { return d.state.FinishTime != nil }
