package upgrade

import (
	"reflect"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink"
	"stoker.dev/stoker/internal/flink/autoscale"
	"stoker.dev/stoker/internal/flink/snapshot"
)

// Actions is what to do once a status is stored, in this order. Each can be repeated without harm.
type Actions struct {
	// Trace is to be written, if it is not nil.
	Trace *Trace
	// History is the autoscaler's, with one more sample.
	History *autoscale.History
	// Snapshots are to be created, and Expired to be deleted.
	Snapshots []*v1beta1.FlinkStateSnapshot
	Expired   []snapshot.Summary

	// Create holds the start whose missing objects are to be created. Its JobManager's Deployment is created paused, so
	// that nothing runs before the status says so; Unpause follows.
	Create  *flink.Start
	Unpause bool
	// Resize is how many TaskManagers a standalone cluster is to have, or zero.
	Resize int32
	Submit *flink.Run
	// Rescale is the parallelism to ask of the job's scheduler.
	Rescale map[string]int32

	Savepoint *flink.SavepointRequest
	Cancel    []string
	// Remove has the cluster removed, its JobManagers first: one that saw its TaskManagers go might fail the job.
	Remove bool
	// SpentHA names the HA data to delete.
	SpentHA []string

	// Farewell says what a deleted resource leaves behind. Once that is reported, the resource is let go.
	Farewell string
}

func (a *Actions) isIdle() bool { return reflect.ValueOf(*a).IsZero() }

// Sentinel stands for the path of a job that restores from HA data. Flink prefers that data, and without it fails on
// this path rather than starting empty.
const Sentinel = "KUBERNETES_OPERATOR_LAST_STATE"

func (s *step) restorePath() string {
	return map[v1beta1.Source]string{v1beta1.FromPath: s.Restore.Path, v1beta1.FromHA: Sentinel}[s.Restore.From]
}

func (s *step) start() *flink.Start {
	return &flink.Start{
		Attempt: s.attempt().Number, ID: s.AttemptID(s.attempt()), JobID: s.job.JobID, RestorePath: s.restorePath(),
		HAClusterID: s.HAClusterID, Overrides: s.overrides(),
	}
}

func (s *step) actions() (a Actions) {
	a.Snapshots, a.Expired, a.Cancel = s.owedSnapshots(), s.expiredSnapshots(), s.strays()
	job, plan := s.listed(), s.Wanted()
	switch s.Phase {
	case v1beta1.PhaseLaunching:
		switch {
		case s.submits:
			a.Submit = new(s.Deployed().Run(s.Name, *s.start()))
		case s.stalled:
		case s.isPredecessorRunning():
			a.Cancel = append(a.Cancel, s.Predecessor)
		case !s.isSessionJob():
			a.Create = s.start()
		}
	case v1beta1.PhaseDeployed:
		if a.Rescale = s.rescale; s.Cluster.Exists && !s.isSessionJob() && !s.isDeleted() {
			s.maintain(&a)
		}
	case v1beta1.PhaseStopping:
		switch {
		case job == nil || job.State.IsTerminal():
		case s.Stop.Method == v1beta1.StopCancel && job.State != v1beta1.FlinkCancelling:
			a.Cancel = append(a.Cancel, job.ID)
		case s.Stop.Method == v1beta1.StopSavepoint && s.Answer.Stop.State == flink.OperationUnknown:
			// Draining fires every window, after which the job can never go on.
			a.Savepoint = &flink.SavepointRequest{
				JobID: job.ID, TriggerID: s.Stop.TriggerID, Folder: plan.SavepointDir, Format: plan.Options.Snapshots.Format,
				Stop: true, Drain: plan.Options.Drain && s.Cause == v1beta1.CauseDeletion,
			}
		}
	case v1beta1.PhaseClearing:
		if a.Remove = !s.isSessionJob(); s.Cluster.Lingering == "" && s.Cluster.Leftover == "" {
			a.SpentHA = s.spentHA()
		}
	default:
		if s.isDeleted() {
			a.Farewell = s.farewell()
		}
	}
	return a
}

func (s *step) maintain(a *Actions) {
	a.Unpause = s.Cluster.Paused && !s.Seen.Start
	if s.Cluster.Incomplete && s.FinishTime == nil {
		a.Create = s.start()
	}
	if cluster := s.Deployed().Cluster; cluster.Resizes && !s.Cluster.Incomplete && s.Cluster.TaskManagers != cluster.TaskManagers {
		a.Resize = cluster.TaskManagers
	}
}

// strays returns the jobs of a session job's ended attempts that still run, as one does whose submission lands late.
func (s *step) strays() (ids []string) {
	for i := range s.Status.Attempts {
		attempt := &s.Status.Attempts[i]
		job := s.Answer.Job(s.AttemptID(attempt))
		if s.isSessionJob() && attempt.Outcome != "" && job != nil && !job.State.IsTerminal() && job.State != v1beta1.FlinkCancelling {
			ids = append(ids, job.ID)
		}
	}
	return ids
}

func (s *step) farewell() string {
	switch {
	case s.isSessionJob() && s.Seen.Job && s.Answer == nil && s.Cluster.Exists && s.isOverdue(0):
		return "the job's cluster did not answer, so the job " + s.job.JobID + " may still run. " + s.knownPaths()
	case s.Restore.Path != "" && s.Restore.From != v1beta1.FromUnknown:
		return "the job is gone; its newest state is at " + s.Restore.Path
	case s.Wanted().IsStateful():
		return "the job is gone. " + s.knownPaths()
	}
	return "all that ran is gone"
}
