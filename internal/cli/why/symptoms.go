package why

import (
	"cmp"
	"fmt"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

// The roles of worker pods that diagnoses name.
const (
	roleExecutor    = "executor"
	roleTaskManager = "taskmanager"
)

// symptom is a problem that was observed in the job's status, in a pod, or in the log.
type symptom struct {
	diagnose.Problem
	// source says where the problem was observed. It becomes the source of the evidence.
	source string
	// podRole is the role of the pod that has the problem. It is empty for a problem of the job as a whole.
	podRole string
}

func newSymptom(source, reason, message string) symptom {
	return symptom{Problem: diagnose.Problem{Reason: reason, Message: message}, source: source}
}

// currentSymptoms returns the job's current problems, most severe first.
func (f *Facts) currentSymptoms() []symptom {
	var symptoms []symptom

	// The API server's refusal of a TaskManager pod appears only in the JobManager's log.
	if refusal := diagnose.FindQuotaExceeded(f.Log); refusal != "" && f.Flink != nil && !f.HasEnded() {
		quota := newSymptom("log", reasons.QuotaExceeded, refusal)
		quota.podRole = roleTaskManager
		symptoms = append(symptoms, quota)
	}

	symptoms = append(symptoms, f.statusSymptoms()...)
	if problem, isBlocked := f.BlockedDeletion(f.Now); isBlocked {
		symptoms = append(symptoms, newSymptom("status", problem.Reason, problem.Message))
	}
	symptoms = append(symptoms, f.podSymptoms()...)
	if f.isSlowToStop() {
		symptoms = append(symptoms, newSymptom("status", UpgradeStuck, f.Message))
	}
	return symptoms
}

// statusSymptoms returns the problems that the job's status reports.
func (f *Facts) statusSymptoms() []symptom {
	degraded := f.TrueCondition(commonv1.ConditionExecutorsDegraded)
	newest := f.Newest()

	var symptoms []symptom
	for _, problem := range f.Problems() {
		s := newSymptom("status", problem.Reason, f.unredactRestorePath(problem.Message))
		if degraded != nil && degraded.Reason == problem.Reason && degraded.Message == problem.Message {
			s.podRole = roleExecutor
		}
		// While a Flink job backs off, the cause is in its failed attempt.
		if s.Reason == reasons.BackingOff && newest.Outcome == commonv1.OutcomeFailed {
			s.Reason = newest.Reason
		}
		// currentSymptoms reports a slow stop as UpgradeStuck instead.
		if s.Reason == f.Reason && f.isSlowToStop() {
			continue
		}
		symptoms = append(symptoms, s)
	}
	return symptoms
}

// podSymptoms returns the problems of pending pods, which the status may not report yet, and the problems of
// TaskManagers, which the status never reports.
func (f *Facts) podSymptoms() []symptom {
	if f.HasEnded() {
		return nil
	}

	var symptoms []symptom
	for i := range f.Pods {
		pod := &f.Pods[i]
		if pod.Reason != "" && (pod.IsPending() || pod.Role == roleTaskManager) {
			s := newSymptom("pod", pod.Reason, pod.Name+" "+cmp.Or(pod.Message, "has ended"))
			s.podRole = pod.Role
			symptoms = append(symptoms, s)
		}
	}
	return symptoms
}

// pastSymptoms returns the problems that the job has recovered from.
func (f *Facts) pastSymptoms() []symptom {
	var symptoms []symptom
	if f.Executors != nil && f.Executors.LastFailure != "" && len(f.Problems()) == 0 {
		symptoms = append(symptoms, newSymptom("status", reasons.ExecutorsFailing, f.Executors.LastFailure))
	}
	if f.Flink != nil && f.Flink.Disruption != nil {
		symptoms = append(symptoms, newSymptom("status", f.Flink.Disruption.Reason, f.Flink.Disruption.Message))
	}
	if failed := f.earlierFailedAttempt(); failed != nil {
		symptoms = append(symptoms, newSymptom(fmt.Sprint("attempt ", failed.Number), failed.Reason, failed.Message))
	}
	return symptoms
}

// earlierFailedAttempt returns the last failed attempt, provided that a newer attempt has followed it.
func (f *Facts) earlierFailedAttempt() *commonv1.Attempt {
	if failed := f.LastFailedAttempt(); failed != nil && failed.Number != f.Newest().Number {
		return failed
	}
	return nil
}

// isApplicationFailure reports whether the symptom says that the job's own main process failed.
func (s symptom) isApplicationFailure() bool {
	switch s.Reason {
	case reasons.ApplicationFailed, reasons.SubmissionFailed, reasons.JobManagerLost, reasons.JobRestarting:
		return s.podRole == ""
	default:
		return false
	}
}

// subject returns the words that begin a sentence about the pod that has the symptom.
func (f *Facts) subject(s symptom) string {
	switch {
	case s.podRole == roleTaskManager:
		return "A TaskManager"
	case s.podRole == roleExecutor:
		return "An executor"
	case f.PodSet.MainPodTitle == "":
		return "A pod"
	default:
		return "The " + f.PodSet.MainPodTitle
	}
}
