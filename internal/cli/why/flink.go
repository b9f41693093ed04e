package why

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/jobstatus"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/status/reasons"
)

// ExplainDeleted says where a deleted Flink job left its state.
func ExplainDeleted(job *jobview.DeletedJob) Diagnosis {
	return Diagnosis{
		Cause:   JobDeleted,
		Summary: fmt.Sprintf("The %s %s has been deleted.", job.Kind, job.Name),
		Evidence: []Evidence{
			{"record", "the ConfigMap " + job.StateRecord},
			{"state", jobview.SanitizeLine(restorepoint.Describe(job.State))},
		},
		Next: jobview.SanitizeLine(job.RecreateInstructions()),
	}
}

// AddStateRecord adds to the diagnosis of a deleted Flink job where the job's state is.
func (d *Diagnosis) AddStateRecord(job *jobview.DeletedJob) {
	state := ExplainDeleted(job)
	d.Evidence = append(d.Evidence, state.Evidence...)
	if d.Cause == JobDeleted {
		d.Next = state.Next
	}
}

// diagnoseUpgrade recognizes an upgrade of a Flink job that is stuck or was rolled back, and a job whose state is
// unknown.
func (f *Facts) diagnoseUpgrade(s symptom) *Diagnosis {
	const stateIsKept = "The job keeps its state meanwhile. "

	diagnosis := &Diagnosis{}
	switch s.Reason {
	case reasons.SavepointFailed:
		diagnosis.Summary = "The upgrade is stuck, since the job's savepoint fails."
		diagnosis.Next = stateIsKept + "Fix the cause, such as the savepoint directory. Stoker then tries again. " +
			"With upgradeMode last-state it needs no savepoint."
	case reasons.UpgradeBlocked:
		diagnosis.Summary = "The upgrade has not begun, since the pods of the new spec cannot start."
		diagnosis.Next = "The job keeps running with its previous spec. Correct the spec, or make the image available. " +
			"Stoker tries again by itself."
	// The last two reasons are a problem only once the job is stalled.
	case reasons.StopPending, reasons.Savepointing, reasons.Cancelling:
		diagnosis.Summary = "The upgrade is stuck, since the job cannot be stopped yet."
		diagnosis.Next = stateIsKept +
			"`stoker logs {job}` may say why the job does not stop. Undoing the edit ends the wait."
	case string(v1beta1.CauseRollback):
		diagnosis.Summary = "The upgrade has failed, and the job is rolled back to its last stable spec."
		diagnosis.Next = "Correct the spec, and apply it again."
		if s.diagnosis != nil {
			diagnosis.Summary += " " + s.diagnosis.Summary
			diagnosis.Next = s.diagnosis.Remedy + " Then apply the spec again."
		}
	case reasons.StateUnknown:
		diagnosis.Summary = "The job is not started, since Stoker cannot tell where its newest state is."
		diagnosis.Next = f.RestoreCommand("--latest") + " finds the newest state and starts the job from that state. " +
			"The command sets the job's initialSavepointPath and a new savepointRedeployNonce, " +
			"and also takes --from PATH or --empty."
	default:
		return nil
	}

	if f.Flink != nil && f.Flink.Checkpoint != nil && f.Flink.MayBeRunning() {
		age := f.since(f.Flink.Checkpoint.Time.Time)
		diagnosis.Evidence = []Evidence{{"state", "the last checkpoint was seen " + age.String() + " ago"}}
	}
	return diagnosis
}

// blueGreenNextStep points to the FlinkDeployment that runs the job of a FlinkBlueGreenDeployment. It returns "" if
// there is none.
func (f *Facts) blueGreenNextStep() string {
	if f.BlueGreen == nil {
		return ""
	}
	deployment := cmp.Or(f.BlueGreen.Incoming, f.BlueGreen.Serving)
	if deployment == "" {
		return ""
	}
	return f.whyCommand("flinkdeployment/"+deployment) + " explains its job."
}

// flinkEvidence returns the evidence that every diagnosis of a Flink job shows.
func (f *Facts) flinkEvidence() []Evidence {
	var evidence []Evidence
	add := func(source, text string) {
		if text != "" {
			evidence = append(evidence, Evidence{source, jobview.SanitizeLine(text)})
		}
	}

	if f.isLastExceptionRelevant() {
		add("last exception", f.DescribeLastException(f.Now))
	}

	if condition := f.TrueCondition(jobstatus.ConditionHighAvailabilityOff); condition != nil {
		add(condition.Type, condition.Message)
	}
	if state := f.DescribeNewestState(); !strings.Contains(f.Message, state) {
		add("state", state)
	}
	add("before the restore", f.DescribeStateBeforeRestore())
	add("earlier state", f.DescribeEarlierState())
	return evidence
}

// isLastExceptionRelevant reports whether a Flink job has a last exception that is recent, or that may explain a
// problem.
func (f *Facts) isLastExceptionRelevant() bool {
	if f.Flink == nil || f.Flink.LastException == nil {
		return false
	}
	return len(f.Problems()) > 0 || f.Now.Sub(time.UnixMilli(f.Flink.LastException.Timestamp)) < noteLifetime
}

// flinkEvictionAdvice says how a Flink job survives the eviction of a pod. It does not suggest a PodDisruptionBudget,
// which would only block the drain.
func (f *Facts) flinkEvictionAdvice(s symptom) string {
	switch {
	case s.role == diagnose.Worker:
		return "Flink replaces the TaskManager and restarts the job from its last checkpoint."
	case f.Flink != nil && f.Flink.Lifecycle.HighAvailability != "":
		return "The cluster has high availability, so a new JobManager recovers the job."
	default:
		return "With high availability, a new JobManager recovers the job by itself."
	}
}
