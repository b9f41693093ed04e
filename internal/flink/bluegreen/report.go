package bluegreen

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
)

// report derives the rest of the status from the record.
func (s *step) report() {
	status := &s.Status
	status.ObservedGeneration = s.Object.Generation
	if s.Written.Invalid == "" {
		text, _ := json.Marshal(map[string]json.RawMessage{"spec": s.Written.Spec}) //nolint:errchkjson // It has been parsed.
		if status.LastReconciledSpec != string(text) {
			status.LastReconciledSpec, status.LastReconciledTimestamp = string(text), clock(s.Now)
		}
	}
	// Until a spec can work, what another operator has written is all that says which colour serves.
	if s.Phase != "" {
		s.reportSwitch()
	}
	if status.Error = cmp.Or(s.Written.Invalid, s.GivenUp); s.stalled {
		status.Error = s.Message
	}
	s.reportConditions()
}

func clock(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func (s *step) reportSwitch() {
	status, active, incoming := &s.Status, strings.ToUpper(string(s.Active)), strings.ToUpper(string(s.Active.Other()))
	status.AbortTimestamp, status.DeploymentReadyTimestamp, status.SavepointTriggerID = "", "", ""
	if s.pair != nil && (s.Phase == v1beta1.SwitchPreparing || s.Phase == v1beta1.SwitchStarting) {
		status.AbortTimestamp = clock(s.Since.Add(s.pair.Grace))
	}
	if s.ReadyTime != nil {
		status.DeploymentReadyTimestamp = clock(s.ReadyTime.Time)
	}
	switch {
	case s.Phase == v1beta1.SwitchIdle:
		status.BlueGreenState = "INITIALIZING_BLUE"
	case s.Phase == v1beta1.SwitchActive:
		status.BlueGreenState = "ACTIVE_" + active
	case s.Phase == v1beta1.SwitchRetiring:
		status.BlueGreenState = "TRANSITIONING_TO_" + active
	case s.Restore.From == "":
		status.BlueGreenState, status.SavepointTriggerID = "SAVEPOINTING_"+active, snapshotName(s.Object.Name, s.Switchover)
	default:
		status.BlueGreenState = "TRANSITIONING_TO_" + incoming
	}

	status.JobStatus = v1beta1.JobStatus{State: v1beta1.FlinkReconciling}
	if child := s.Children[s.Active]; child != nil {
		job := &child.State.JobStatus
		if status.JobStatus.JobID, status.JobStatus.JobName = job.JobID, job.JobName; s.Phase == v1beta1.SwitchActive {
			status.JobStatus.State = cmp.Or(job.State, v1beta1.FlinkReconciling)
		}
	}
	if s.stalled || s.GivenUp != "" {
		status.JobStatus.State = "FAILING"
	} else if s.Reason == lifecycle.ReasonSuspended {
		status.JobStatus.State = "SUSPENDED"
	}
}

func (s *step) reportConditions() {
	previous := s.Status.Conditions
	s.Status.Conditions = nil
	set := func(kind string, isTrue bool, reason, message string) {
		condition := metav1.Condition{
			Type: kind, Status: map[bool]metav1.ConditionStatus{true: metav1.ConditionTrue, false: metav1.ConditionFalse}[isTrue],
			Reason: reason, Message: lifecycle.Shorten(message, 2048), ObservedGeneration: s.Object.Generation, LastTransitionTime: *s.stamp(),
		}
		if before := meta.FindStatusCondition(previous, kind); before != nil && before.Status == condition.Status {
			condition.LastTransitionTime = before.LastTransitionTime
		}
		s.Status.Conditions = append(s.Status.Conditions, condition)
	}
	holding := s.holding()
	set(commonv1.ConditionReady, slices.Contains(holding, commonv1.ConditionReady), s.Reason, s.Message)
	for _, kind := range []string{commonv1.ConditionComplete, commonv1.ConditionFailed, commonv1.ConditionFinished} {
		if slices.Contains(holding, kind) {
			set(kind, true, s.Reason, s.Message)
		}
	}
	switch {
	case s.stalled, slices.Contains(holding, commonv1.ConditionStalled):
		set(commonv1.ConditionStalled, true, s.Reason, s.Message)
	case s.Written.Invalid != "":
		set(commonv1.ConditionStalled, true, lifecycle.ReasonInvalidEdit, "the job goes by the spec that it had before this edit: "+s.Written.Invalid)
	case s.GivenUp != "":
		set(commonv1.ConditionStalled, true, ReasonAborted, s.GivenUp)
	case slices.Contains(holding, commonv1.ConditionReconciling):
		set(commonv1.ConditionReconciling, true, s.Reason, s.Message)
	}
	if warnings := s.Written.Findings.Summary(finding.Warning); warnings != "" {
		set(commonv1.ConditionSpecWarnings, true, lifecycle.ReasonSpecWarnings, warnings)
	}
}

// holding returns the conditions that are true: at rest, those of the colour that serves.
func (s *step) holding() (kinds []string) {
	child := s.Children[s.Active]
	isEdited := slices.ContainsFunc(s.actions.Edits, func(e Edit) bool { return child != nil && e.Before == child.Object })
	switch {
	case s.Phase == v1beta1.SwitchIdle:
		return nil
	case s.Phase != v1beta1.SwitchActive, s.Since != nil, child == nil, !child.isCurrent(), isEdited:
		return []string{commonv1.ConditionReconciling}
	}
	for _, condition := range child.State.Conditions {
		if condition.Status == metav1.ConditionTrue {
			kinds = append(kinds, condition.Type)
		}
	}
	return kinds
}
