package restore

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/cli/helperpod"
	"stoker.dev/stoker/internal/cli/statesearch"
	"stoker.dev/stoker/internal/flink/restorepoint"
	"stoker.dev/stoker/internal/jobview"
)

// Source is the state that a job is to be restored from.
type Source struct {
	// Path is empty for a start with no state.
	Path string
	// Warning says what the restore discards or repeats, if anything.
	Warning           string
	NeedsConfirmation bool
}

// String completes the phrase "start the job".
func (s *Source) String() string {
	if s.Path == "" {
		return "with no state"
	}
	return "from " + s.Path
}

// ChooseSource returns the state that the flags select.
func (r *Restorer) ChooseSource(ctx context.Context, target *Target) (*Source, error) {
	switch {
	case r.Latest:
		return r.chooseLatest(ctx, target)
	case r.Earlier:
		return r.chooseEarlier(ctx, target)
	default:
		return target.sourceForPath(r.Path), nil
	}
}

// chooseEarlier returns the newest state of a deleted job of the same name.
func (r *Restorer) chooseEarlier(ctx context.Context, target *Target) (*Source, error) {
	if target.earlierState != nil {
		found, err := r.findNewestState(ctx, target.Job, *target.earlierState)
		if err != nil {
			return nil, err
		}
		return target.sourceForPath(found.Path), nil
	}

	// If Stoker has not started the job since it was created again, the deleted job's state is still the job's own.
	hasNeverStarted := !target.mayBeRunning && len(target.Job.Attempts) == 0
	if hasNeverStarted && target.newestState.From == v1beta1.FromUnknown {
		return r.chooseLatest(ctx, target)
	}
	return nil, fmt.Errorf("--earlier: the status of %s names no state of a deleted job of the same name; "+
		"use --latest or --from PATH", target.Job.Name)
}

// chooseLatest returns the newest state of a job that has stopped.
func (r *Restorer) chooseLatest(ctx context.Context, target *Target) (*Source, error) {
	job := target.Job
	var earlierHint string
	if target.earlierState != nil {
		earlierHint = ". This job does not have the state of a deleted job of the same name; " +
			job.RestoreCommand("--earlier") + " goes back to that state"
	}

	if target.mayBeRunning {
		return nil, fmt.Errorf("nothing was changed: %s is running, starting or stopping (%s), "+
			"so there is no newer state to restore, and Flink may delete any checkpoint that a search finds. "+
			"To go back to older state, use --from PATH%s", job.Name, job.State, earlierHint)
	}
	if jobview.IsUnverifiedPath(target.newestState) {
		return nil, fmt.Errorf("nothing was changed: %s has never run from %s, which it is set to start from, "+
			"so its newest state is not known; use --from PATH%s", job.Name, target.newestState.Path, earlierHint)
	}

	found, err := r.findNewestState(ctx, job, target.newestState)
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, earlierHint)
	}

	source := &Source{Path: found.Path}
	allCheckpointsAreGone := found.IsLastStart &&
		statesearch.IsCheckpointIn(target.lastReportedCheckpoint, target.newestState.CheckpointDirectory)
	if allCheckpointsAreGone || statesearch.IsOlderCheckpoint(found.Path, target.lastReportedCheckpoint) {
		source.NeedsConfirmation = true
		source.Warning = "the job reported a later checkpoint, which is not in the storage, " +
			"so the job will repeat its output since " + found.Path
	}
	return source, nil
}

// findNewestState resolves a restore point to a path. Each error says how to continue without the search.
func (r *Restorer) findNewestState(
	ctx context.Context, job *jobview.Job, point v1beta1.RestorePoint,
) (statesearch.Result, error) {
	found, err := r.searchStorage(ctx, job, point)
	if errors.Is(err, statesearch.ErrNoState) {
		return found, fmt.Errorf("%w; %s starts the job with no state", err, job.RestoreCommand("--empty"))
	}
	if err != nil {
		// The cause is not wrapped, or Client.Explain would replace this message as it does for an API server's error.
		return found, fmt.Errorf("nothing was changed: %s. %s When you have the path, run %s",
			err.Error(), restorepoint.Describe(point), job.RestoreCommand("--from PATH"))
	}

	r.Stderr.Println(jobview.SanitizeLine("found " + found.Path + ": " + found.Explanation))
	return found, nil
}

// searchStorage runs the search, with access to the job's checkpoint storage if the restore point has no exact path.
func (r *Restorer) searchStorage(
	ctx context.Context, job *jobview.Job, point v1beta1.RestorePoint,
) (statesearch.Result, error) {
	if point.ExactPath() != "" || point.From == v1beta1.FromEmpty {
		return statesearch.Newest(ctx, statesearch.Storage{}, point)
	}

	jobPlan, clusterPlan, err := r.Cluster.FlinkPlans(ctx, job)
	if err != nil {
		return statesearch.Result{}, err
	}
	files := &statesearch.PodLister{
		Runner: helperpod.Runner{Pods: r.Cluster.Core.CoreV1().Pods(job.Namespace), Report: r.Stderr.PrintNote},
		Owner: metav1.OwnerReference{
			APIVersion: job.Descriptor.GroupVersion().String(),
			Kind:       job.Kind,
			Name:       job.Name,
			UID:        job.Object.UID,
		},
	}
	if clusterPlan != nil {
		files.Cluster = clusterPlan.Preview
	}

	s3 := &statesearch.S3Lister{Job: jobPlan.JarSource(job.Namespace).Store}
	return statesearch.Newest(ctx, statesearch.Storage{Files: files, S3: s3}, point)
}

// sourceForPath returns the source for a path that the user chose, which may be older than the job's newest state.
func (t *Target) sourceForPath(path string) *Source {
	return &Source{Path: path, Warning: t.warningForPath(path), NeedsConfirmation: t.mayBeRunning}
}

// warningForPath says what a restore from a path discards or repeats. It returns "" if the restore does neither.
func (t *Target) warningForPath(path string) string {
	if t.mayBeRunning {
		if path == "" {
			return t.Job.Name + " may be running. A restore discards all of the job's state, " +
				"and the job may repeat output or skip input."
		}
		return t.Job.Name + " may be running. A restore discards the job's progress, " +
			"and the job will repeat the output that it wrote after " + path + "."
	}

	hasNoStateToLose := t.newestState.From == v1beta1.FromEmpty || jobview.IsUnverifiedPath(t.newestState)
	if hasNoStateToLose || statesearch.IsSamePath(path, t.newestState.ExactPath()) {
		return ""
	}

	const repeatsOutput = "the job will repeat the output that it wrote after that state. "
	newestState := restorepoint.Describe(t.newestState)
	switch {
	case path == "":
		return t.Job.Name + " will not use its state, and may repeat output or skip input. " + newestState
	case t.hasStateNewerThan(path):
		return path + " is not the job's newest state, so " + repeatsOutput + newestState
	default:
		return "unless " + path + " is the job's newest state, " + repeatsOutput + newestState
	}
}

// hasStateNewerThan reports whether the job is known to have newer state than a path that is not its exact newest
// state.
func (t *Target) hasStateNewerThan(path string) bool {
	if t.newestState.ExactPath() != "" || statesearch.IsOlderCheckpoint(path, t.lastReportedCheckpoint) {
		return true
	}

	startedFromPath := statesearch.IsSamePath(path, t.newestState.Path)
	checkpointedSince := t.lastReportedCheckpoint != "" && !statesearch.IsSamePath(path, t.lastReportedCheckpoint)
	return startedFromPath && checkpointedSince
}
