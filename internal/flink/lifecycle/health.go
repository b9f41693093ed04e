package lifecycle

import (
	"fmt"
	"time"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

// This file decides when a deployed job is degraded: it has not ended, and yet it does not do its work.

// minFailedCheckpoints is how many checkpoints in a row must fail for a job to be degraded.
const minFailedCheckpoints = 3

// NeedsCrashLog reports whether Facts.CrashLog has to be read, because a JobManager has newly crashed.
func (in *Input) NeedsCrashLog() bool { return in.hasNewCrash() && !in.Cluster.LastCrash.IsOOMKilled }

func (in *Input) hasNewCrash() bool {
	crash, state := in.Cluster.LastCrash, in.Status.Lifecycle
	return crash != nil && state != nil && state.Phase == v1beta1.PhaseDeployed && state.FinishTime == nil &&
		in.Deployed().SessionCluster == "" && state.Seen.CrashedJobManager != crash.Process
}

// observeCrash classifies the crash of a JobManager, and forgets the diagnosis once the job runs.
func (d *decision) observeCrash() {
	seen := &d.lifecycle.Seen
	if d.hasNewCrash() {
		crash, classifier := d.Cluster.LastCrash, d.Deployed().Classifier()
		seen.CrashedJobManager = crash.Process
		seen.CrashDiagnosis = new(classifier.ClassifyLog(d.CrashLog, crash.ExitCode).Diagnosis)
		if crash.IsOOMKilled {
			seen.CrashDiagnosis = classifier.ExplainOOMKill(diagnose.Main)
		}
	}
	if d.isRunning() {
		seen.CrashDiagnosis = nil
	}
}

// crashProblem returns the problem of a JobManager that has crashed since the job last ran, or the zero value.
func (d *decision) crashProblem() diagnose.Problem {
	diagnosis, crash := d.lifecycle.Seen.CrashDiagnosis, d.Cluster.LastCrash
	if diagnosis == nil || crash == nil {
		return diagnose.Problem{}
	}
	message := fmt.Sprintf("the JobManager exited with %d", crash.ExitCode)
	if diagnosis.Cause == reasons.ApplicationFailed && diagnosis.Exception == "" {
		return diagnose.Problem{Reason: reasons.JobManagerLost, Message: message + "; its log says why"}
	}
	return diagnose.Problem{
		Reason:  specificCause(diagnosis, reasons.JobManagerLost),
		Message: message + ": " + diagnose.Describe(diagnosis),
	}
}

// specificCause returns the cause of a diagnosis if that says more than that the job has failed, and else the fallback.
func specificCause(diagnosis *commonv1.Diagnosis, fallback string) string {
	if diagnosis == nil || diagnosis.Cause == reasons.ApplicationFailed {
		return fallback
	}
	return diagnosis.Cause
}

// exceptionSince returns the job's last exception if it belongs to the newest attempt and is later than a time.
func (d *decision) exceptionSince(since time.Time) *v1beta1.JobException {
	last := d.lifecycle.LastException
	if last == nil {
		return nil
	}
	thrownAt := time.UnixMilli(last.Timestamp)
	if thrownAt.Before(d.attempt().StartTime.Time) || !thrownAt.After(since) {
		return nil
	}
	return last
}

// restartLoopProblem returns the problem of a job for which isInRestartLoop holds.
func (d *decision) restartLoopProblem() diagnose.Problem {
	last := d.lifecycle.LastException
	return diagnose.Problem{
		Reason:  specificCause(last.Diagnosis, reasons.JobRestarting),
		Message: "the job keeps restarting; its last exception is: " + last.Message,
	}
}

// trackCheckpointFailures notes from where the current series of failed checkpoints counts. Flink reports only a total.
// The note changes once per series, so that a job whose checkpoints keep failing causes no further writes.
func (d *decision) trackCheckpointFailures() {
	seen := &d.lifecycle.Seen
	if d.JobManager == nil || d.JobManager.Checkpoints == nil {
		return
	}
	// Checkpoints fail as a matter of course while a job starts or restarts.
	if !d.isRunning() {
		seen.CheckpointFailures = nil
		return
	}

	statistics, series := d.JobManager.Checkpoints, seen.CheckpointFailures
	current := &v1beta1.CheckpointFailures{Total: statistics.Failed, AfterCheckpoint: statistics.NewestID()}
	switch {
	case statistics.Failed == 0:
		seen.CheckpointFailures = nil
	case series == nil, current.Total < series.Total,
		current.Total > series.Total && current.AfterCheckpoint != series.AfterCheckpoint:
		seen.CheckpointFailures = current
	}
}

func (d *decision) areCheckpointsFailing() bool {
	series := d.lifecycle.Seen.CheckpointFailures
	if series == nil || d.JobManager == nil || d.JobManager.Checkpoints == nil {
		return false
	}
	statistics := d.JobManager.Checkpoints
	// The series's total includes its first failure.
	return statistics.NewestID() == series.AfterCheckpoint && statistics.Failed-series.Total >= minFailedCheckpoints-1
}

// degradation returns the problem that the condition Degraded reports, or the zero value.
func (d *decision) degradation() diagnose.Problem {
	if d.lifecycle.Phase != v1beta1.PhaseDeployed || d.hasEnded() || d.IsDeleted() {
		return diagnose.Problem{}
	}
	if crash := d.crashProblem(); crash.Reason != "" {
		return crash
	}

	justNow := d.exceptionSince(d.Now.Add(-restartLoopQuietPeriod))
	// An exception explains the job's present state for as long as that lasts, if the state began soon after it.
	lately := d.exceptionSince(d.jobStateSince().Add(-maxExceptionEventAge))
	job := d.listedJob()
	isDown := job != nil && !d.isRunning() && !job.HasRunningTasks
	hasLostTaskManager := justNow != nil && specificCause(justNow.Diagnosis, "") == reasons.TaskManagerLost
	switch {
	// The job's end is recorded only once the JobManager has confirmed its last checkpoint.
	case lately != nil && d.job.State == v1beta1.FlinkFailed:
		return diagnose.Problem{
			Reason:  specificCause(lately.Diagnosis, reasons.ApplicationFailed),
			Message: "the job has failed: " + lately.Message,
		}
	case justNow != nil && d.isInRestartLoop():
		return d.restartLoopProblem()
	case lately != nil && isDown, hasLostTaskManager:
		return diagnose.Problem{
			Reason:  specificCause(lately.Diagnosis, reasons.JobRestarting),
			Message: "Flink has restarted the job after an exception: " + lately.Message,
		}
	case d.areCheckpointsFailing():
		message := fmt.Sprintf("%d or more checkpoints in a row have failed, so the job commits no output",
			minFailedCheckpoints)
		if words := d.JobManager.Checkpoints.LastFailure; words != "" {
			message += ": " + d.Deployed().Classifier().Quote(words)
		}
		return diagnose.Problem{Reason: reasons.CheckpointsFailing, Message: message}
	default:
		return diagnose.Problem{}
	}
}

// explainGivingUp stores in the newest attempt why it never got its job running, and returns that as the end of a
// message. The pods that would show the cause are about to be deleted.
func (d *decision) explainGivingUp() string {
	attempt := d.attempt()
	if attempt.Outcome != "" {
		return ""
	}
	diagnosis := d.lifecycle.Seen.CrashDiagnosis
	if last := d.exceptionSince(time.Time{}); last != nil && diagnosis == nil {
		diagnosis = last.Diagnosis
	}

	switch problem := d.Cluster.Problem; {
	case diagnosis != nil && (diagnosis.Exception != "" || !diagnosis.Uncertain):
		attempt.Diagnosis = diagnosis.DeepCopy()
		return ": " + diagnose.Describe(diagnosis)
	case problem.Reason != "":
		attempt.WaitReason = problem.Reason
		return ": " + problem.Message
	default:
		return ""
	}
}
