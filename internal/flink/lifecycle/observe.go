package lifecycle

import (
	"fmt"
	"strconv"
	"time"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/restapi"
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

	d.events = append(d.events, d.monitor().ObserveJobManager()...)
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
		d.recordStartup()
		d.setOnce(&d.attempt().RunningTime)
		state.Stable = true
		state.Restore.Initial = false
	}
	d.monitor().ObserveCrash(d.CrashLog)
	d.monitor().TrackCheckpointFailures()
	if !state.Restore.Initial || state.Seen.CheckpointReported || state.Seen.MayHaveRunUnobserved {
		state.StateBeforeRestore = nil
	}
}

// recordStartup stores the steps of an attempt's start, in the decision that first sees the attempt run.
func (d *decision) recordStartup() {
	attempt := d.attempt()
	if attempt.RunningTime != nil || d.lifecycle.TakenOver || d.isSessionJob() || d.Cluster.Startup.PodCreated == nil {
		return
	}
	attempt.Startup = d.Cluster.Startup.DeepCopy()
	if !d.isSessionCluster() {
		d.setOnce(&attempt.Startup.FirstTask)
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
	d.events = append(d.events, d.monitor().ObserveExceptions()...)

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
