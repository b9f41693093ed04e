package decision

import (
	"slices"
	"strings"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
)

// After a restore from a backup, or the loss of its status, a job has objects that its record does not know.
// A job that is merely stale looks the same, but then storing the recovered record fails with a conflict.

// MayNeedRecovery reports whether the cache shows objects that the record does not know. If so, Recover must be called.
func (in *Input) MayNeedRecovery() bool {
	record := in.Record()
	hasLiveDriver := record.IsAttemptLive(record.LatestAttempt().Number) && in.DriverPod() != nil
	if in.IsTakingOver || hasLiveDriver {
		return false
	}
	return in.highestUnrecordedAttempt() > 0 || in.UnrecordedDriver(in.Pods) != nil
}

// Recover brings the stored record, in memory, into line with the job's objects. liveDrivers must come from the API
// server, because the cache may lack a driver that has just been restored, or show one that has gone.
func (in *Input) Recover(liveDrivers []*corev1.Pod) {
	record := in.Record()
	driver, attempt := in.UnrecordedDriver(liveDrivers), in.highestUnrecordedAttempt()
	switch {
	case slices.ContainsFunc(liveDrivers, in.IsNewestDriver) && record.IsAttemptLive(record.LatestAttempt().Number):
		return
	case driver != nil:
		in.Pods = slices.DeleteFunc(in.Pods, func(cached *corev1.Pod) bool { return cached.Name == driver.Name })
		in.Pods = append(in.Pods, driver)
		*record = lifecycle.RecoverDriver(in.Plan.Policy, *record, describeUnrecordedDriver(driver), in.Now)
	case attempt > 0:
		*record = lifecycle.RecoverObjects(in.Plan.Policy, *record, attempt, in.Now)
	default:
		return
	}
	in.IsRecovering = true
	in.Replan()
}

// UnrecordedDriver returns the newest of the job's drivers whose attempt has no outcome in the record, and which the
// record does not know. It returns nil if there is none.
func (in *Input) UnrecordedDriver(pods []*corev1.Pod) (newest *corev1.Pod) {
	record := in.Record()
	for _, pod := range pods {
		attempt := ownership.Attempt(pod)
		hasNoOutcome := attempt > record.LatestAttempt().Number || record.IsAttemptLive(attempt)
		// A pod that is being deleted without the finalizer is about to vanish, and its outcome with it.
		isVanishing := pod.DeletionTimestamp != nil && !HasOutcomeFinalizer(pod)
		isNewer := newest == nil || attempt > ownership.Attempt(newest)
		if hasNoOutcome && !isVanishing && isNewer && in.isUnrecordedDriver(pod) {
			newest = pod
		}
	}
	return newest
}

// isUnrecordedDriver reports whether a pod is a driver of the job that no attempt in the record stands for.
func (in *Input) isUnrecordedDriver(pod *corev1.Pod) bool {
	hasDriverLabels := pod.Labels[resources.LabelRole] != "" && IsDriver(pod) &&
		ownership.Attempt(pod) != ownership.NoAttempt
	return hasDriverLabels && in.belongsToJob(pod) && !in.IsNewestDriver(pod) && !in.isRecordedDriver(pod.UID)
}

// isSurplusDriver reports whether a pod would run the job beside or after the recorded drivers, as a driver that is
// restored late would.
func (in *Input) isSurplusDriver(pod *corev1.Pod) bool {
	return in.isUnrecordedDriver(pod) && pod.DeletionTimestamp == nil && !HasEnded(pod, in.Now)
}

// highestUnrecordedAttempt returns the highest number of an attempt that already has objects, although the job would
// still launch that attempt. It returns 0 if there is none.
func (in *Input) highestUnrecordedAttempt() (highest int32) {
	record := in.Record()
	if record.IsStartingOrRunning() || record.IsFinished() || record.Phase == commonv1.PhaseSuspended {
		return 0
	}
	consider := func(object metav1.Object) {
		attempt := ownership.Attempt(object)
		isUnrecorded := attempt > record.LatestAttempt().Number ||
			record.IsAttemptLive(attempt) && ownership.IsOwnerless(object)
		if attempt != ownership.NoAttempt && isUnrecorded {
			highest = max(highest, attempt)
		}
	}
	for _, object := range in.Dependents {
		// The ServiceAccount lasts across attempts.
		if object.Kind != gvk.ServiceAccount.Kind {
			consider(object)
		}
	}
	for _, pod := range in.Pods {
		if in.isUnrecordedDriver(pod) {
			consider(pod)
		}
	}
	return highest
}

func describeUnrecordedDriver(pod *corev1.Pod) lifecycle.UnrecordedDriver {
	driver := lifecycle.UnrecordedDriver{
		UID:           pod.UID,
		Name:          pod.Name,
		Attempt:       ownership.Attempt(pod),
		Created:       pod.CreationTimestamp.Time,
		Fingerprint:   pod.Annotations[commonv1.AnnotationFingerprint],
		ApplicationID: pod.Labels[resources.LabelAppID],
	}
	// The names of the attempt's objects derive from this id, which derived from the UID that the job had before.
	if id, err := uuid.Parse(strings.TrimPrefix(driver.ApplicationID, "spark-")); err == nil {
		driver.SubmissionID, driver.ApplicationID = id.String(), ""
	}
	return driver
}
