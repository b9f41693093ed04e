package lifecycle

import (
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/snapshot"
)

// snapshotScheduler returns the scheduler that edits this decision's status.
func (d *decision) snapshotScheduler() *snapshot.Scheduler {
	kind := flinkkinds.Deployment
	if d.isSessionJob() {
		kind = flinkkinds.SessionJob
	}
	return &snapshot.Scheduler{
		Job:        v1beta1.JobReference{Kind: kind.Kind, Name: d.Name},
		JobCreated: d.Created,
		Options:    d.Effective().Options.Snapshots,
		Existing:   d.Snapshots,
		Lifecycle:  d.lifecycle,
		JobStatus:  d.job,
		Now:        d.Now,
		IsDue:      d.isDue,
	}
}

// scheduleSnapshots reports the job's FlinkStateSnapshots in the status, and schedules the manual and periodic ones.
func (d *decision) scheduleSnapshots() {
	scheduler := d.snapshotScheduler()
	scheduler.SyncStatus()
	if d.lifecycle.Phase == v1beta1.PhaseDeployed && d.job.State == v1beta1.FlinkRunning && !d.IsDeleted() {
		scheduler.Schedule(d.Effective().Nonces(), d.isStopPending())
	}
}

// expiredSnapshots returns the snapshots to delete. It returns none unless the job runs, because it takes a JobManager
// to dispose of a savepoint.
func (d *decision) expiredSnapshots() []snapshot.Summary {
	if d.lifecycle.Phase != v1beta1.PhaseDeployed || !d.isRunning() || d.IsDeleted() {
		return nil
	}
	plan := d.Effective()
	return snapshot.Expired(d.Snapshots, plan.Options.Snapshots, snapshot.NeededPaths(plan.Job, d.lifecycle), d.Now)
}
