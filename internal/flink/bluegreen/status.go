package bluegreen

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/status/conditions"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
)

// The values of status.blueGreenState, which are those of the previous operator. A color follows each prefix.
const (
	stateInitializing        = "INITIALIZING_BLUE"
	statePrefixActive        = "ACTIVE_"
	statePrefixSavepointing  = "SAVEPOINTING_"
	statePrefixTransitioning = "TRANSITIONING_TO_"
)

// deriveStatus derives from status.lifecycle the conditions, and the fields that the previous operator's API has.
func (d *decision) deriveStatus() {
	status := &d.Status
	status.ObservedGeneration = d.Object.Generation
	if d.Desired.Invalid == "" {
		spec := map[string]json.RawMessage{"spec": d.Desired.Spec}
		encoded, _ := json.Marshal(spec) //nolint:errchkjson // The spec has been parsed, so it is valid JSON.
		if status.LastReconciledSpec != string(encoded) {
			status.LastReconciledSpec = string(encoded)
			status.LastReconciledTimestamp = formatTime(d.Now)
		}
	}
	// Until there is a valid spec, only the previous operator's fields say which color serves, so they stay.
	if d.state.Phase != "" {
		d.setSwitchFields()
		d.setJobStatus()
	}

	status.Error = cmp.Or(d.Desired.Invalid, d.state.AbortMessage)
	if d.isStalled {
		status.Error = d.state.Message
	}
	d.setConditions()
}

func formatTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func (d *decision) setSwitchFields() {
	status, state := &d.Status, d.state
	status.AbortTimestamp = ""
	if d.plan != nil && (state.Phase == v1beta1.SwitchPreparing || state.Phase == v1beta1.SwitchStarting) {
		status.AbortTimestamp = formatTime(state.WaitingSince.Add(d.plan.AbortGracePeriod))
	}
	status.DeploymentReadyTimestamp = ""
	if state.ReadyTime != nil {
		status.DeploymentReadyTimestamp = formatTime(state.ReadyTime.Time)
	}

	active, other := strings.ToUpper(string(state.ActiveColor)), strings.ToUpper(string(state.ActiveColor.Other()))
	status.SavepointTriggerID = ""
	switch {
	case state.Phase == v1beta1.SwitchIdle:
		status.BlueGreenState = stateInitializing
	case state.Phase == v1beta1.SwitchActive:
		status.BlueGreenState = statePrefixActive + active
	case state.Phase == v1beta1.SwitchRetiring:
		status.BlueGreenState = statePrefixTransitioning + active
	case state.Restore.From == fromNewSavepoint.From:
		status.BlueGreenState = statePrefixSavepointing + active
		status.SavepointTriggerID = d.savepointName()
	default:
		status.BlueGreenState = statePrefixTransitioning + other
	}
}

func (d *decision) setJobStatus() {
	job := v1beta1.JobStatus{State: v1beta1.FlinkReconciling}
	if child := d.activeChild(); child != nil {
		childJob := &child.status.JobStatus
		job.JobID, job.JobName = childJob.JobID, childJob.JobName
		if d.state.Phase == v1beta1.SwitchActive && childJob.State != "" {
			job.State = childJob.State
		}
	}
	switch {
	case d.isStalled, d.state.AbortMessage != "":
		job.State = "FAILING"
	case d.state.Reason == reasons.Suspended:
		job.State = "SUSPENDED"
	}
	d.Status.JobStatus = job
}

func (d *decision) setConditions() {
	builder := conditions.Builder{Previous: d.Status.Conditions, Generation: d.Object.Generation, Now: d.Now}
	addTrue := func(conditionType, reason, message string) {
		builder.Add(conditionType, metav1.ConditionTrue, reason, messages.Shorten(message, maxMessageLength))
	}
	reason, message, trueTypes := d.state.Reason, d.state.Message, d.trueConditionTypes()

	if slices.Contains(trueTypes, commonv1.ConditionReady) {
		addTrue(commonv1.ConditionReady, reason, message)
	} else {
		builder.Add(commonv1.ConditionReady, metav1.ConditionFalse, reason, message)
	}
	for _, result := range []string{commonv1.ConditionComplete, commonv1.ConditionFailed, commonv1.ConditionFinished} {
		if slices.Contains(trueTypes, result) {
			addTrue(result, reason, message)
		}
	}

	switch {
	case d.isStalled, slices.Contains(trueTypes, commonv1.ConditionStalled):
		addTrue(commonv1.ConditionStalled, reason, message)
	case d.Desired.Invalid != "":
		addTrue(commonv1.ConditionStalled, reasons.InvalidEdit,
			"the edit is invalid, so the job keeps its previous spec: "+d.Desired.Invalid)
	case d.state.AbortMessage != "":
		addTrue(commonv1.ConditionStalled, reasons.SwitchAborted, d.state.AbortMessage)
	case slices.Contains(trueTypes, commonv1.ConditionReconciling):
		addTrue(commonv1.ConditionReconciling, reason, message)
	}
	if warnings := d.Desired.Findings.Summary(finding.Warning); warnings != "" {
		addTrue(commonv1.ConditionSpecWarnings, reasons.SpecWarnings, warnings)
	}
	d.Status.Conditions = builder.Items
}

// trueConditionTypes returns the conditions that are true. With nothing in progress, they are the active child's.
func (d *decision) trueConditionTypes() (trueTypes []string) {
	if d.state.Phase == v1beta1.SwitchIdle {
		return nil
	}
	child := d.activeChild()
	isAtRest := d.state.Phase == v1beta1.SwitchActive && d.state.WaitingSince == nil && child != nil &&
		child.isStatusCurrent()
	editsChild := func(edit Edit) bool { return edit.Before == child.Object }
	if !isAtRest || slices.ContainsFunc(d.actions.EditChildren, editsChild) {
		return []string{commonv1.ConditionReconciling}
	}
	for _, condition := range child.status.Conditions {
		if condition.Status == metav1.ConditionTrue {
			trueTypes = append(trueTypes, condition.Type)
		}
	}
	return trueTypes
}
