// Package restore holds the logic of `stoker restore`: it reads what is known about a Flink job's state, chooses the
// state to start from, and patches the resource only while that choice is valid.
package restore

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/cli/jobwait"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/jobview"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/reasons"
)

// Restorer restores a job of one namespace.
type Restorer struct {
	*jobwait.Waiter
	Namespace string

	// At most one of these says what to restore from. With none, the job starts with no state.
	Path string
	// Latest is the job's newest state, and Earlier is that of a deleted job of the same name.
	Latest, Earlier bool
}

// maxPatchAttempts is how often the restore patch is sent if the resource's status keeps changing.
const maxPatchAttempts = 5

// PatchIfUnchanged patches the resource only if everything that the choice of the source was based on still holds.
// The operator's routine status updates also cause conflicts, so after a conflict it reads and compares again.
func (r *Restorer) PatchIfUnchanged(
	ctx context.Context, target *Target, patch jobview.RestorePatch,
) (*jobview.Job, error) {
	for range maxPatchAttempts {
		job, err := r.Cluster.Get(ctx, target.Job.Descriptor, target.Job.Namespace, target.Job.Name)
		if err != nil {
			return nil, err
		}
		current, err := r.readTarget(ctx, job)
		if err != nil {
			return nil, err
		}
		if !current.isUnchangedSince(target) {
			break
		}

		lockedPatch, err := patch.WithOptimisticLock(job)
		if err != nil {
			return nil, err
		}
		job, err = r.Cluster.Patch(ctx, job, lockedPatch)
		if !apierrors.IsConflict(err) {
			return job, err
		}
	}
	return nil, fmt.Errorf("%s changed while this command ran, so nothing was patched; "+
		"look at %s, and run the command again", target.Job.Name, target.Job.Command("status"))
}

// failedStartReasons are the reasons of a start that has gone wrong, as opposed to a start that is only slow.
var failedStartReasons = sets.New(
	reasons.JobManagerLost, reasons.JobRestarting, reasons.BackingOff, reasons.SubmissionFailed,
	reasons.JarUnavailable, reasons.ImagePullFailed, reasons.AdmissionDenied, reasons.UpgradeBlocked,
)

// HasFailedToStart reports whether it is pointless to wait any longer for a restored job to run.
func HasFailedToStart(job *jobview.Job) bool {
	// Stalled is also true for a job that keeps running because its spec is invalid, and so was not restored.
	if job.State == kinds.StateFailed || job.TrueCondition(commonv1.ConditionStalled) != nil {
		return true
	}
	// Another restore is possible only once Stoker has recorded the end of a job that has failed.
	if job.TrueCondition(commonv1.ConditionDegraded) != nil && job.Flink != nil {
		return !job.Flink.JobState.IsTerminal()
	}
	return slices.ContainsFunc(job.Problems(), func(problem diagnose.Problem) bool {
		return failedStartReasons.Has(problem.Reason)
	})
}
