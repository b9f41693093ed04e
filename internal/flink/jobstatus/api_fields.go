package jobstatus

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/scaling"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

// markDegradedForArgoCD makes a job that is stalled or has failed read as Degraded. Argo CD's built-in health check
// calls a FlinkDeployment Healthy whenever its reconciliation state is DEPLOYED, and otherwise Degraded if its
// JobManager is in ERROR.
func (d *deriver) markDegradedForArgoCD() {
	if d.IsSessionJob || !d.IsStalled && d.status.LifecycleState != v1beta1.StateFailed {
		return
	}
	d.status.JobManagerDeploymentStatus = v1beta1.JobManagerError
	reconciliation := &d.status.ReconciliationStatus
	if reconciliation.State == v1beta1.StateDeployed || reconciliation.State == "" {
		reconciliation.State = v1beta1.StateUpgrading
	}
}

func (d *deriver) setReconciliationStatus() {
	state, reconciliation := d.state, &d.status.ReconciliationStatus
	isFirstAttempt := d.Attempt.Number <= 1
	reconciliation.LastReconciledSpec = d.LastReconciled.EncodeRecordedSpec(
		d.IsBetweenAttempts && !d.hasEnded(),
		isFirstAttempt,
	)
	if state.Stable && !state.RolledBack {
		reconciliation.LastStableSpec = d.LastReconciled.EncodeRecordedSpec(false, isFirstAttempt)
	}

	isReconciled := state.Phase == v1beta1.PhaseDeployed && !d.isStopPending() ||
		state.Phase == v1beta1.PhaseStopped && state.Suspended ||
		d.IsBetweenAttempts && d.hasEnded()
	switch {
	case isReconciled && state.RolledBack:
		reconciliation.State = v1beta1.StateRolledBack
	case isReconciled:
		reconciliation.State = v1beta1.StateDeployed
	case d.PendingStop == v1beta1.CauseRollback, !d.isStopPending() && state.Cause == v1beta1.CauseRollback:
		reconciliation.State = v1beta1.StateRollingBack
	default:
		reconciliation.State = v1beta1.StateUpgrading
	}
}

// setStopTrigger shows the savepoint of a stop in jobStatus.savepointInfo while that savepoint is in progress.
func (d *deriver) setStopTrigger() {
	info := &d.job.SavepointInfo
	if info.TriggerType == v1beta1.TriggerUpgrade {
		info.Trigger = v1beta1.Trigger{}
	}
	if stop := d.state.Stop; stop != nil && stop.TriggerID != "" {
		info.Trigger = v1beta1.Trigger{
			TriggerID:        stop.TriggerID,
			TriggerTimestamp: stop.Time.UnixMilli(),
			TriggerType:      v1beta1.TriggerUpgrade,
			FormatType:       d.Effective.Options.Snapshots.Format,
		}
	}
}

// normalReasons describe a state or a wait that is to be expected. Every other reason is a problem.
var normalReasons = []string{
	reasons.Launching, reasons.Running, reasons.Succeeded, reasons.Suspended, string(v1beta1.CauseDeletion),
	reasons.APIUnavailable, reasons.Unschedulable, reasons.SchedulingGated, reasons.QuotaExceeded,
	reasons.JobManagerPending, reasons.JobManagerSilent, reasons.JobPending, reasons.SessionPending,
	reasons.UploadingJar, reasons.PullingImage, reasons.StoppingSessionJobs,
	reasons.StopPending, reasons.Savepointing, reasons.Cancelling, reasons.Clearing,
}

func (d *deriver) hasProblem() bool {
	// A crash must not vanish from the status because an edit is waiting.
	hidesCrash := d.state.Reason == reasons.StopPending && d.JobManager == nil && d.Cluster.HasCrashed
	return d.IsStalled || hidesCrash || !slices.Contains(normalReasons, d.state.Reason)
}

func (d *deriver) jobManagerStatus() v1beta1.JobManagerState {
	hasCluster := d.Cluster.Exists && !d.IsBetweenAttempts
	isLaunching := d.state.Phase == v1beta1.PhaseLaunching
	awaitsNextAttempt := d.status.ReconciliationStatus.State != v1beta1.StateDeployed &&
		d.state.Phase != v1beta1.PhaseDeployed && !d.IsStalled && !d.IsDeleted

	switch {
	case hasCluster && d.JobManager != nil && !isLaunching:
		return v1beta1.JobManagerReady
	case (hasCluster || isLaunching) && d.hasProblem() && !d.hasEnded():
		return v1beta1.JobManagerError
	case hasCluster && d.Cluster.Address != "":
		return v1beta1.JobManagerNotReady
	// Airflow takes MISSING for a failure, so that state is not shown on the way from one attempt to the next.
	case hasCluster, awaitsNextAttempt:
		return v1beta1.JobManagerDeploying
	}
	return v1beta1.JobManagerMissing
}

// setClusterInfo sets status.taskManager and status.clusterInfo.
func (d *deriver) setClusterInfo() {
	const keyStateSize = "state-size"
	status := d.status
	if d.IsBetweenAttempts {
		status.TaskManager = &v1beta1.TaskManagerInfo{}
		status.ClusterInfo = nil
		return
	}
	status.TaskManager = &v1beta1.TaskManagerInfo{
		LabelSelector: "component=taskmanager,app=" + d.Name,
		Replicas:      d.Deployed.TaskManagersFor(scaling.Overrides(status.Autoscaler)),
	}
	if status.JobManagerDeploymentStatus != v1beta1.JobManagerReady {
		return
	}

	// The size changes with each checkpoint, so it is renewed only together with the stored checkpoint.
	stateSize := status.ClusterInfo[keyStateSize]
	polled, stored := d.JobManager.Checkpoints, d.state.Checkpoint
	if polled != nil && polled.StateSize > 0 && polled.Newest != nil && stored != nil && polled.Newest.ID == stored.ID {
		stateSize = fmt.Sprint(polled.StateSize)
	}

	cluster, taskManagers := d.Deployed.Cluster, d.JobManager.TaskManagers
	if tuned := scaling.TunedMemory(status.Autoscaler); tuned != nil {
		// The limit is a multiple of the process memory.
		ofSpec := d.Deployed.Options.Autoscaler.Memory.TaskManager.Memory.TotalMiB()
		cluster.TaskManagerMemory = cluster.TaskManagerMemory / max(ofSpec, 1) * tuned.TotalMiB()
	}
	totalCPU := cluster.JobManagersCPU + float64(taskManagers)*cluster.TaskManagerCPU
	status.ClusterInfo = map[string]string{
		"flink-version":  d.JobManager.Version,
		"flink-revision": d.JobManager.Revision,
		"total-cpu":      strconv.FormatFloat(totalCPU, 'f', -1, 32),
		"total-memory":   fmt.Sprint(cluster.JobManagersMemory + int64(taskManagers)*cluster.TaskManagerMemory),
	}
	if stateSize != "" {
		status.ClusterInfo[keyStateSize] = stateSize
	}
}

func (d *deriver) hasFailed() bool {
	return d.hasEnded() && d.Attempt.Outcome != commonv1.OutcomeSucceeded
}

func (d *deriver) lifecycleState() v1beta1.LifecycleState {
	switch reconciliation := d.status.ReconciliationStatus.State; {
	case d.IsDeleted:
		return v1beta1.StateDeleting
	case d.IsStalled, d.hasFailed() && !d.isStopPending():
		return v1beta1.StateFailed
	case reconciliation != v1beta1.StateDeployed:
		return reconciliation
	case d.state.Suspended:
		return v1beta1.StateSuspended
	case d.state.Stable:
		return v1beta1.StateStable
	}
	return v1beta1.StateDeployed
}

// statusError is the JSON form that readers of status.error parse.
type statusError struct {
	Type     string            `json:"type"`
	Message  string            `json:"message"`
	Metadata map[string]string `json:"additionalMetadata"`
	Causes   []statusError     `json:"throwableList"`
}

func (d *deriver) setError() {
	reported := statusError{Metadata: map[string]string{}, Causes: []statusError{}}
	switch {
	case !d.isSpecValid():
		reported.Type, reported.Message = reasons.InvalidSpec, messages.Shorten(d.Desired.Invalid, maxMessageLength)
	case d.hasProblem():
		reported.Type, reported.Message = d.state.Reason, d.Message
	case d.state.RolledBack:
		reported.Type, reported.Message = string(v1beta1.CauseRollback), d.describeRollback()
	default:
		d.status.Error = ""
		return
	}

	encoded, _ := json.Marshal(reported) //nolint:errchkjson // The value holds only text.
	if !d.isSpecValid() && d.status.Error != string(encoded) {
		d.events = append(d.events, kinds.Event{Warning: true, Reason: EventValidationError, Message: reported.Message})
	}
	d.status.Error = string(encoded)
}

func (d *deriver) describeRollback() string {
	const message = "the job was rolled back, and runs with its last stable spec until you edit the spec"
	for _, attempt := range slices.Backward(d.status.Attempts) {
		if attempt.Outcome == commonv1.OutcomeFailed && attempt.RunningTime == nil {
			return message + ": " + attempt.Message
		}
	}
	return message
}
