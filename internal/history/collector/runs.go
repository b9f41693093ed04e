package collector

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/registry"
)

// The functions in this file are called with the collector's mutex held.

// trackedRun is a run that can still change.
type trackedRun struct {
	*history.Run
	kind *kinds.Descriptor
	// sampler asks the REST API that the run's main pod serves.
	sampler sampler
	// isExpired is true for a resource that has outlasted the retention. Such a run is not saved.
	isExpired bool
	// lastSeen is when an earlier server last saved the run. It stands for the time of a deletion that no server saw.
	lastSeen time.Time
	// cancelCopy holds, for each log that is being copied, the function that stops the copy.
	cancelCopy map[*history.Log]context.CancelFunc
}

func (r *trackedRun) key() jobKey { return jobKey{r.Kind, r.Namespace, r.Name} }

// resumeRun tracks a run from the database. The watches then tell what has become of its resource and pods.
func (c *Collector) resumeRun(stored *history.Run) {
	run := &trackedRun{Run: stored, kind: registry.Find(stored.Kind), lastSeen: stored.Observed}
	c.runs[run.ID] = run
	for _, pod := range run.Pods {
		if !pod.IsGone {
			c.pods[pod.UID] = newTrackedPod(run, pod.UID)
		}
	}
	for _, log := range run.Logs {
		if !log.IsFinished {
			c.pods[log.PodUID] = newTrackedPod(run, log.PodUID)
		}
	}
	if !run.Deleted.IsZero() {
		return
	}

	c.runsByName[run.key()] = run
	if !slices.Contains(c.Kinds, run.kind) || !c.isWatched(run.Namespace) {
		c.observeJobDeletion(run.ID, true)
	}
}

func (c *Collector) observeJob(ctx context.Context, kind *kinds.Descriptor, object *kinds.Object) {
	job, now := jobview.NewJob(kind, object), c.Clock.Now()
	run := c.runs[object.UID]
	switch {
	case run == nil && (job.State == kinds.StateNotTakenOver || !c.isInScope(object)):
		return
	case run == nil:
		run = &trackedRun{Run: &history.Run{}, kind: kind}
		run.ObserveJob(job, now)
		run.isExpired = c.Retention.IsTooOld(&run.Summary, now)
		c.runs[run.ID] = run
	default:
		run.ObserveJob(job, now)
		run.isExpired = run.isExpired && !run.Ended.IsZero()
	}

	run.sampler, run.lastSeen = samplerOf(job), time.Time{}
	c.runsByName[run.key()] = run
	c.markChanged(run, job.HasEnded())
	c.adoptEarlyPods(ctx, run)
}

func (c *Collector) observeJobDeletion(uid types.UID, isLate bool) {
	run := c.runs[uid]
	if run == nil {
		return
	}
	if c.runsByName[run.key()] == run {
		delete(c.runsByName, run.key())
	}
	run.ObserveDeletion(c.deletionTime(run.lastSeen, isLate))
	c.markChanged(run, true)
}

// deletionTime returns the time to record for a deletion. If no server saw the deletion, that is when the object was
// last known to exist, so that nobody is charged for the time in which the server was down.
func (c *Collector) deletionTime(lastSeen time.Time, isLate bool) time.Time {
	if isLate && !lastSeen.IsZero() {
		return lastSeen
	}
	return c.Clock.Now()
}

// markChanged has a run saved. isUrgent is for a change that a user may ask about at once.
func (c *Collector) markChanged(run *trackedRun, isUrgent bool) {
	if run.isExpired {
		if run.IsSettled() {
			delete(c.runs, run.ID)
		}
		return
	}
	c.changedRuns.Insert(run)
	if isUrgent {
		select {
		case c.saveSoon <- struct{}{}:
		default:
		}
	}
}
