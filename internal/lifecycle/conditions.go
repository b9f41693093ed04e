package lifecycle

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// Notes is what the conditions say besides the record.
type Notes struct {
	// Generation is that of the spec that the record was decided from, and Warnings are about that spec.
	Generation int64
	Warnings   string
	// MissingPermissions says what the account that the spec names lacks.
	MissingPermissions string
	Executors          Trouble
	// Unready says why a server that runs takes no connections.
	Unready string
}

// Conditions returns the conditions that describe a record. Ready is always there; the others only while true.
func Conditions(previous []metav1.Condition, policy Policy, record Record, notes Notes, now time.Time) []metav1.Condition {
	conditions := ConditionList{Previous: previous, Generation: notes.Generation, Now: now}
	add := conditions.Add
	if record.Phase == commonv1.PhaseRunning && notes.Unready != "" {
		if record.Phase = commonv1.PhaseStarting; record.Reason == ReasonDriverRunning {
			record.Reason, record.Message = ReasonServerNotReady, notes.Unready
		}
	}
	message := record.Message
	if record.NextAttemptTime != nil {
		message += "; the next attempt is due at " + record.NextAttemptTime.UTC().Format(time.RFC3339)
	}
	hold := func(kinds ...string) {
		for _, kind := range kinds {
			add(kind, metav1.ConditionTrue, record.Reason, message)
		}
	}

	if record.Phase == commonv1.PhaseRunning || record.Phase == commonv1.PhaseSucceeded {
		hold(commonv1.ConditionReady)
	} else {
		add(commonv1.ConditionReady, metav1.ConditionFalse, record.Reason, message)
	}
	if record.Phase == commonv1.PhaseSucceeded {
		hold(commonv1.ConditionComplete, commonv1.ConditionFinished)
	}
	switch {
	case record.Phase == commonv1.PhaseFailed:
		hold(commonv1.ConditionFailed, commonv1.ConditionFinished, commonv1.ConditionStalled)
	case record.Fingerprint != policy.Fingerprint && policy.Invalid != "":
		add(commonv1.ConditionStalled, metav1.ConditionTrue, ReasonInvalidEdit, "the job goes by the spec that it had before this edit: "+policy.Invalid)
	case record.Phase != commonv1.PhaseRunning && record.Phase != commonv1.PhaseSuspended && !record.IsFinished():
		hold(commonv1.ConditionReconciling)
	}
	if reason, message := pendingEdit(&policy, &record); reason != "" {
		add(commonv1.ConditionEditPending, metav1.ConditionTrue, reason, message)
	}
	if notes.Warnings != "" {
		add(commonv1.ConditionSpecWarnings, metav1.ConditionTrue, ReasonSpecWarnings, notes.Warnings)
	}
	if notes.MissingPermissions != "" {
		add(commonv1.ConditionPermissionsMissing, metav1.ConditionTrue, ReasonAccountLacksPermissions, notes.MissingPermissions)
	}
	if notes.Executors.Reason != "" {
		add(commonv1.ConditionExecutorsDegraded, metav1.ConditionTrue, notes.Executors.Reason, notes.Executors.Message)
	}
	return conditions.Items
}

// pendingEdit says why the job does not go by its spec. The reason is empty if it does.
func pendingEdit(policy *Policy, record *Record) (reason, message string) {
	isEdited, remedy := policy.Fingerprint != record.Fingerprint, "; annotate it with "+commonv1.AnnotationApplyEdits+"=now to "
	if policy.Serves {
		remedy = "; unpause it to "
	}
	switch {
	case !policy.Defers:
	case isEdited && record.IsFinished():
		return ReasonJobFinished, "the job had ended, so the edit runs nothing" + remedy + "run it again"
	case isEdited && record.HasDriver():
		return ReasonNextAttempt, "the driver goes by the spec that it began with, and the edit applies to the next attempt" + remedy + "replace the driver"
	case policy.Suspend && record.HasDriver():
		return ReasonNextAttempt, "the driver runs on, and the suspension holds back the next attempt" + remedy + "stop the driver"
	}
	return "", ""
}

// ConditionList builds conditions that keep their time for as long as they keep their status.
type ConditionList struct {
	Previous, Items []metav1.Condition
	Generation      int64
	Now             time.Time
}

// Add adds one.
func (l *ConditionList) Add(kind string, status metav1.ConditionStatus, reason, message string) {
	since := *stamp(l.Now)
	if before := meta.FindStatusCondition(l.Previous, kind); before != nil && before.Status == status {
		since = before.LastTransitionTime
	}
	l.Items = append(l.Items, metav1.Condition{
		Type: kind, Status: status, Reason: reason, Message: Shorten(message, maxMessage), ObservedGeneration: l.Generation, LastTransitionTime: since,
	})
}
