package lifecycle

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/status/messages"
	"stoker.dev/stoker/internal/status/reasons"
	"stoker.dev/stoker/internal/status/timers"
)

const (
	// minProductiveRun is long enough for a JobManager to start its TaskManagers, and for the job to commit output.
	minProductiveRun = 2 * time.Minute
	// maxExceptionEventAge keeps a job that Stoker has not watched for long from getting events about old exceptions.
	maxExceptionEventAge = 10 * time.Minute
	// restartLoopQuietPeriod is how long a job has to go without an exception for its restart loop to be over.
	// It is twice the longest delay of Flink's default restart strategy.
	restartLoopQuietPeriod = 2 * time.Minute
)

// listedJob returns the newest attempt's job from the JobManager's list, or nil.
func (d *decision) listedJob() *restapi.JobSummary { return d.JobManager.Job(d.job.JobID) }

// isRunning reports whether the job runs, or for a session cluster whether its JobManager responds.
func (d *decision) isRunning() bool {
	if d.isSessionCluster() {
		return d.JobManager != nil
	}
	return d.job.State == v1beta1.FlinkRunning
}

// isJobLost reports whether no JobManager will ever report on the newest attempt again.
func (d *decision) isJobLost() bool {
	isUnknownToSessionCluster := d.isSessionJob() && d.JobManager != nil && d.listedJob() == nil
	return !d.Cluster.Exists || d.isReplacedWithoutHA() || isUnknownToSessionCluster
}

// observe takes the observed facts into the status.
func (d *decision) observe() {
	d.resumeReappearedJob()
	job, state := d.listedJob(), d.lifecycle
	if job != nil && d.isSessionJob() {
		d.observeListedSessionJob(job)
	}
	if state.Phase != v1beta1.PhaseDeployed && state.Phase != v1beta1.PhaseStopping {
		d.distrustUnconfirmedAbsence()
		return
	}

	d.observeJobManager()
	d.distrustUnconfirmedAbsence()
	switch {
	case d.isSessionCluster(), d.hasEnded():
	// A replacement JobManager without HA has started the job anew, so its report is not the job's history.
	case job != nil && !d.isReplacedWithoutHA():
		d.observeJob(job)
	case !d.job.State.IsTerminal():
		d.setJobState(v1beta1.FlinkReconciling)
	}

	if d.isRunning() {
		d.setOnce(&d.attempt().RunningTime)
		state.Stable = true
		state.Restore.Initial = false
	}
	d.observeCrash()
	d.trackCheckpointFailures()
	if !state.Restore.Initial || state.Seen.CheckpointReported || state.Seen.MayHaveRunUnobserved {
		state.StateBeforeRestore = nil
	}
}

// observeListedSessionJob follows a session job in the phases in which an application has no JobManager to ask.
func (d *decision) observeListedSessionJob(job *restapi.JobSummary) {
	switch d.lifecycle.Phase {
	case v1beta1.PhaseClearing:
		d.setJobState(job.State)
	case v1beta1.PhaseLaunching:
		d.lifecycle.Phase = v1beta1.PhaseDeployed
		d.lifecycle.Submission = nil
		d.lifecycle.NextTryTime = nil
	default:
	}
}

// observeJobManager notes which JobManager runs the job, and records the loss of that JobManager.
func (d *decision) observeJobManager() {
	seen := &d.lifecycle.Seen
	hadStarted := seen.JobManagerStarted
	seen.JobManagerStarted = seen.JobManagerStarted || d.Cluster.HasStarted || d.JobManager != nil
	d.detectUnobservedRuns(hadStarted)

	if process := seen.JobManagerProcess; process != "" && !slices.Contains(d.Cluster.Processes, process) {
		problem, isKnown := d.Cluster.LostProcesses[process]
		if !isKnown {
			problem = diagnose.Problem{Reason: reasons.JobManagerLost, Message: "the JobManager's pod is gone"}
		}
		d.lifecycle.Disruption = &v1beta1.Disruption{
			Reason: problem.Reason, Message: problem.Message, JobManager: process, Time: *timers.Timestamp(d.Now),
		}
		d.addWarning(problem.Reason, problem.Message)
		seen.JobManagerReplaced = seen.JobManagerReplaced || seen.JobListed
		seen.JobManagerProcess = ""
	}
	if d.JobManager != nil && seen.JobManagerProcess == "" {
		seen.JobManagerProcess = d.Cluster.Process
	}
}

// detectUnobservedRuns looks for signs that a stateful application without HA has run, although no JobManager was seen
// to list the job. A JobManager that crashes at once, each time while Stoker watches, has run nothing.
func (d *decision) detectUnobservedRuns(hadStarted bool) {
	seen, cluster := &d.lifecycle.Seen, &d.Cluster
	if seen.JobListed || d.isSessionJob() || d.hasHA() || !d.isStateful() {
		return
	}

	ranLong := cluster.Exits > seen.JobManagerExits && cluster.LastRun > minProductiveRun
	// A job that has never been stable has no earlier output to repeat.
	missedExits := cluster.Exits > seen.JobManagerExits+1 && d.LastStable != nil
	seen.JobManagerExits = cluster.Exits
	if seen.JobManagerStarted && (ranLong || missedExits) {
		seen.MayHaveRunUnobserved = true
	}
	// A whole JobManager came and went while Stoker was down, before Stoker could block the replay.
	if seen.JobManagerStarted && !hadStarted && (ranLong || cluster.HasReplacedPod) {
		seen.MayHaveRunUnobserved = true
		seen.JobManagerReplaced = true
	}
}

func (d *decision) observeJob(job *restapi.JobSummary) {
	state := d.lifecycle
	// A stateless job has begun anew under a replacement JobManager, and that run is its history from now on.
	if state.Seen.JobManagerReplaced && !d.hasHA() {
		state.Seen.JobManagerReplaced = false
		state.Seen.CheckpointReported = false
		state.Checkpoint = nil
	}

	state.Seen.JobListed = true
	d.job.JobName = job.Name
	d.job.StartTime = strconv.FormatInt(job.StartTimeMillis, 10)
	d.setJobState(job.State)
	d.observeExceptions()

	if d.JobManager.Checkpoints == nil || d.JobManager.Checkpoints.Newest == nil {
		return
	}
	newest, stored := d.JobManager.Checkpoints.Newest, state.Checkpoint
	if stored == nil || newest.ID > stored.ID || newest.ID == stored.ID && newest.Path != stored.Path {
		state.Checkpoint = newest
	}
	state.Seen.CheckpointReported = true
}

func (d *decision) setJobState(next v1beta1.JobState) {
	if d.job.State == next || d.isSessionCluster() {
		return
	}
	if d.job.State != "" && d.lifecycle.Phase != v1beta1.PhaseStopped {
		d.addEvent(eventJobStatusChanged, fmt.Sprintf("Job status changed from %s to %s", d.job.State, next))
	}
	d.job.State = next
	d.job.UpdateTime = strconv.FormatInt(d.Now.UnixMilli(), 10)
}

// jobStateSince returns when the job was first seen in its present state.
func (d *decision) jobStateSince() time.Time {
	milliseconds, _ := strconv.ParseInt(d.job.UpdateTime, 10, 64)
	return time.UnixMilli(milliseconds)
}

// observeExceptions adds a JobException event for each new entry of the job's exception history.
func (d *decision) observeExceptions() {
	exceptions := d.JobManager.Exceptions
	for index, exception := range slices.Backward(exceptions) {
		if exception.Timestamp <= ptr.Deref(d.lifecycle.LastException, v1beta1.JobException{}).Timestamp {
			continue
		}
		diagnosis := d.Deployed().Classifier().ClassifyStackTrace(exception.Stacktrace).Diagnosis
		message := messages.Shorten(diagnose.Describe(&diagnosis), maxMessageLength/2)
		d.lifecycle.LastException = &v1beta1.JobException{
			Timestamp: exception.Timestamp, Message: message, Diagnosis: &diagnosis,
		}

		// The exception that fails the job gets its event when the attempt ends.
		isFatal := index == 0 && d.job.State == v1beta1.FlinkFailed
		isRecent := d.Now.Sub(time.UnixMilli(exception.Timestamp)) < maxExceptionEventAge
		if !isFatal && isRecent && index < int(d.Effective().Options.Safety.MaxExceptionEvents) {
			d.addWarning(eventJobException, messages.WithCause("the job restarts after an exception: "+message, diagnosis.Cause))
		}
	}
	if d.lifecycle.LastException != nil && len(exceptions) > 0 {
		d.lifecycle.LastException.Restarts = d.JobManager.Restarts
	}
}

// isInRestartLoop reports whether Flink has restarted the job more than once, the last time just now.
func (d *decision) isInRestartLoop() bool {
	last := d.lifecycle.LastException
	return last != nil && last.Restarts > 1 && !d.hasEnded() &&
		!d.isDue(time.UnixMilli(last.Timestamp).Add(restartLoopQuietPeriod))
}
