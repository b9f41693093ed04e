package upgrade

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/lifecycle"
)

// report derives the rest of the status from the record.
func (s *step) report() {
	status := &s.Status
	status.ObservedGeneration = s.Generation
	if s.Phase != v1beta1.PhaseNew {
		s.reportSpecs()
		s.job.UpgradeSavepointPath = s.restorePath()
		if !s.isSessionJob() {
			s.reportCluster()
			s.reportCleanup()
		}
	}
	s.reportStop()
	status.LifecycleState = s.lifecycleState()
	s.reportError()
	s.reportConditions()
}

func (s *step) isIdle() bool {
	return s.Phase == v1beta1.PhaseClearing || s.Phase == v1beta1.PhaseStopped
}

func (s *step) reportSpecs() {
	reconciled, isFirst := &s.Status.ReconciliationStatus, s.attempt().Number <= 1
	reconciled.LastReconciledSpec = s.Recorded.Record(s.isIdle() && s.FinishTime == nil, isFirst)
	if s.Lifecycle.Stable && !s.RolledBack {
		reconciled.LastStableSpec = s.Recorded.Record(false, isFirst)
	}
	isSettled := s.Phase == v1beta1.PhaseDeployed && s.pending == "" || s.Phase == v1beta1.PhaseStopped && s.Suspended || s.isIdle() && s.FinishTime != nil
	switch {
	case isSettled && s.RolledBack:
		reconciled.State = v1beta1.StateRolledBack
	case isSettled:
		reconciled.State = v1beta1.StateDeployed
	case s.pending == v1beta1.CauseRollback, s.pending == "" && s.Cause == v1beta1.CauseRollback:
		reconciled.State = v1beta1.StateRollingBack
	default:
		reconciled.State = v1beta1.StateUpgrading
	}
}

func (s *step) reportStop() {
	s.job.SavepointInfo.Trigger = v1beta1.Trigger{}
	if s.Stop != nil && s.Stop.TriggerID != "" {
		s.job.SavepointInfo.Trigger = v1beta1.Trigger{
			TriggerID: s.Stop.TriggerID, TriggerTimestamp: s.Stop.Time.UnixMilli(), TriggerType: v1beta1.TriggerUpgrade,
			FormatType: s.Wanted().Options.Snapshots.Format,
		}
	}
}

// isInTrouble reports whether the reason is more than a wait that is to be expected.
func (s *step) isInTrouble() bool {
	return !slices.Contains([]string{
		lifecycle.ReasonLaunching, lifecycle.ReasonSucceeded, lifecycle.ReasonSuspended, lifecycle.ReasonAPIUnavailable, lifecycle.ReasonUnschedulable,
		lifecycle.ReasonSchedulingGated, lifecycle.ReasonQuotaExceeded, string(v1beta1.CauseDeletion),
		ReasonRunning, ReasonJobManagerPending, ReasonJobManagerSilent, ReasonJobPending, ReasonSessionPending, ReasonSessionInUse,
		ReasonStopPending, ReasonSavepointing, ReasonCancelling, ReasonClearing,
	}, s.Reason)
}

func (s *step) reportCluster() {
	status, cluster := &s.Status, s.Deployed().Cluster
	hasCluster := s.Cluster.Exists && !s.isIdle()
	switch {
	case hasCluster && s.Answer != nil && s.Phase != v1beta1.PhaseLaunching:
		status.JobManagerDeploymentStatus = v1beta1.ManagerReady
	case (hasCluster || s.Phase == v1beta1.PhaseLaunching) && s.isInTrouble() && s.FinishTime == nil:
		status.JobManagerDeploymentStatus = v1beta1.ManagerError
	case hasCluster && s.Cluster.Address != "":
		status.JobManagerDeploymentStatus = v1beta1.ManagerNotReady
	// Airflow takes MISSING for a failure, so it is not shown on the way from one attempt to the next.
	case hasCluster, status.ReconciliationStatus.State != v1beta1.StateDeployed && s.Phase != v1beta1.PhaseDeployed && !s.stalled && !s.isDeleted():
		status.JobManagerDeploymentStatus = v1beta1.ManagerDeploying
	default:
		status.JobManagerDeploymentStatus = v1beta1.ManagerMissing
	}

	if status.TaskManager = (&v1beta1.TaskManagerInfo{}); s.isIdle() {
		status.ClusterInfo = nil
		return
	}
	status.TaskManager = &v1beta1.TaskManagerInfo{LabelSelector: "component=taskmanager,app=" + s.Name, Replicas: s.Deployed().TaskManagersFor(s.overrides())}
	if answer := s.Answer; status.JobManagerDeploymentStatus == v1beta1.ManagerReady {
		status.ClusterInfo = map[string]string{
			"flink-version": answer.Version, "flink-revision": answer.Revision,
			"total-cpu":    strconv.FormatFloat(cluster.ManagersCPU+float64(answer.TaskManagers)*cluster.TaskManagerCPU, 'f', -1, 32),
			"total-memory": fmt.Sprint(cluster.ManagersMemory + int64(answer.TaskManagers)*cluster.TaskManagerMemory),
		}
	}
}

func (s *step) reportCleanup() {
	if s.CleanupTime = nil; s.FinishTime == nil || s.Phase != v1beta1.PhaseDeployed {
		return
	}
	if keep := s.retention(); keep != nil && *keep != lifecycle.Never {
		s.CleanupTime = new(metav1.NewTime(s.FinishTime.Add(*keep).Truncate(time.Second)))
	}
}

func (s *step) hasFailed() bool {
	return s.FinishTime != nil && s.attempt().Outcome != commonv1.OutcomeSucceeded
}

func (s *step) lifecycleState() v1beta1.LifecycleState {
	switch state := s.Status.ReconciliationStatus.State; {
	case s.isDeleted():
		return v1beta1.StateDeleting
	case s.stalled, s.hasFailed() && s.pending == "":
		return v1beta1.StateFailed
	case state != v1beta1.StateDeployed:
		return state
	case s.Suspended:
		return v1beta1.StateSuspended
	case s.Lifecycle.Stable:
		return v1beta1.StateStable
	}
	return v1beta1.StateDeployed
}

// reportedError is the form that readers of status.error parse.
type reportedError struct {
	Type     string            `json:"type"`
	Message  string            `json:"message"`
	Metadata map[string]string `json:"additionalMetadata"`
	Causes   []reportedError   `json:"throwableList"`
}

func (s *step) reportError() {
	reported := reportedError{Metadata: map[string]string{}, Causes: []reportedError{}}
	switch {
	case !s.isValid():
		reported.Type, reported.Message = lifecycle.ReasonInvalidSpec, lifecycle.Shorten(s.Written.Invalid, maxMessage)
	case s.isInTrouble():
		reported.Type, reported.Message = s.Reason, s.Message
	case s.RolledBack:
		reported.Type, reported.Message = string(v1beta1.CauseRollback), s.whyRolledBack()
	default:
		s.Status.Error = ""
		return
	}
	text, _ := json.Marshal(reported) //nolint:errchkjson // It holds only text.
	if !s.isValid() && s.Status.Error != string(text) {
		s.warn(eventInvalid, reported.Message)
	}
	s.Status.Error = string(text)
}

func (s *step) whyRolledBack() string {
	const message = "the last stable spec runs in place of the written one, until that is edited"
	for _, attempt := range slices.Backward(s.Status.Attempts) {
		if attempt.Outcome == commonv1.OutcomeFailed && attempt.RunningTime == nil {
			return message + ": " + attempt.Message
		}
	}
	return message
}

// ConditionRunning is the Apache operator's only condition.
const ConditionRunning = "Running"

func (s *step) reportConditions() {
	previous := s.Status.Conditions
	s.Status.Conditions = nil
	add := func(kind string, isTrue bool, reason, message string) {
		condition := metav1.Condition{
			Type: kind, Status: map[bool]metav1.ConditionStatus{true: metav1.ConditionTrue, false: metav1.ConditionFalse}[isTrue],
			Reason: reason, Message: lifecycle.Shorten(message, maxMessage), ObservedGeneration: s.Generation, LastTransitionTime: *s.stamp(),
		}
		if before := meta.FindStatusCondition(previous, kind); before != nil && before.Status == condition.Status {
			condition.LastTransitionTime = before.LastTransitionTime
		}
		s.Status.Conditions = append(s.Status.Conditions, condition)
	}
	message := s.Message
	if s.NextTryTime != nil && s.isInTrouble() {
		message += "; the next try is due at " + s.NextTryTime.UTC().Format(time.RFC3339)
	}
	hold := func(kinds ...string) {
		for _, kind := range kinds {
			add(kind, true, s.Reason, message)
		}
	}

	isOver := s.FinishTime != nil && s.pending == ""
	isReady := isOver && !s.hasFailed() || s.Phase == v1beta1.PhaseDeployed && s.isUp() && s.pending == ""
	add(ConditionRunning, s.isUp() && !s.isIdle(), s.runningReason(), "")
	add(commonv1.ConditionReady, isReady, s.Reason, message)
	if isOver {
		hold(map[bool]string{true: commonv1.ConditionFailed, false: commonv1.ConditionComplete}[s.hasFailed()], commonv1.ConditionFinished)
	}
	switch {
	case s.stalled, isOver && s.hasFailed():
		hold(commonv1.ConditionStalled)
	case !s.isValid():
		add(commonv1.ConditionStalled, true, lifecycle.ReasonInvalidEdit, "the job goes by the spec that it had before this edit: "+s.Written.Invalid)
	case s.RolledBack && isReady:
		add(commonv1.ConditionStalled, true, string(v1beta1.CauseRollback), s.whyRolledBack())
	case !isReady && s.Status.LifecycleState != v1beta1.StateSuspended:
		hold(commonv1.ConditionReconciling)
	}
	if warnings := s.Written.Warnings(); warnings != "" {
		add(commonv1.ConditionSpecWarnings, true, lifecycle.ReasonSpecWarnings, warnings)
	}
	if s.MissingPermissions != "" {
		add(commonv1.ConditionPermissionsMissing, true, lifecycle.ReasonAccountLacksPermissions, s.MissingPermissions)
	}
}

func (s *step) runningReason() string {
	if state := string(s.job.State); state != "" {
		return state[:1] + strings.ToLower(state[1:])
	}
	return map[v1beta1.ManagerState]string{
		v1beta1.ManagerReady: "JobManagerReady", v1beta1.ManagerNotReady: "DeployedNotReady", v1beta1.ManagerDeploying: "JobManagerIsDeploying",
		v1beta1.ManagerError: "Error", v1beta1.ManagerMissing: "JobManagerDeploymentMissing", "": "JobManagerDeploymentMissing",
	}[s.Status.JobManagerDeploymentStatus]
}
