package decision

import (
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

// placeholderLifetime is the longest that placeholder pods hold room for the executors of a driver that does not start.
const placeholderLifetime = 10 * time.Minute

// placeholderTimeLeft returns for how much longer the newest attempt may have placeholder pods, or at most zero.
func (d *decider) placeholderTimeLeft() time.Duration {
	record, executors := d.after.Record(), &d.outcome.draft.status.Executors
	driver := d.after.DriverPod()
	switch {
	case !record.IsStartingOrRunning(), record.LatestAttempt().TakenOver:
		return 0
	case executors.Pending+executors.Running+executors.Completed+executors.Failed > 0:
		return 0
	// The scheduler preempts a placeholder for an executor, but a quota would refuse that executor.
	case record.Phase == commonv1.PhaseRunning && d.after.HasResourceQuota:
		return 0
	case driver == nil:
		// The driver has just been created, and is not in the cache yet.
		return placeholderLifetime
	}
	return driver.CreationTimestamp.Add(placeholderLifetime).Sub(d.after.Now)
}

// missingPlaceholders returns the Job to create for the executors of a driver that is starting, or nil.
func (d *decider) missingPlaceholders() *batchv1.Job {
	in := d.after
	roles := in.Plan.PlaceholderRoles(in.Settings)
	if len(roles) < 2 {
		return nil
	}
	executors, timeLeft := roles[1], d.placeholderTimeLeft()
	if executors.Count == 0 || timeLeft <= 0 {
		return nil
	}
	d.requeueAfter(timeLeft)

	attempt := in.Record().LatestAttempt().Number
	meta := in.Kind.ChildMeta(in.Job, attempt)
	meta.Name = fmt.Sprintf("%s-%.5s-%d", in.Job.Name, in.Job.UID, attempt)
	job := in.Plan.NewPlaceholders(in.Settings, meta, executors, timeLeft)
	if in.Record().Phase != commonv1.PhaseStarting || in.Dependent(job) != nil {
		return nil
	}
	return job
}
