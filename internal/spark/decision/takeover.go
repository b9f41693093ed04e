package decision

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
)

// MayNeedTakeover reports whether the job is so new to Stoker that the previous operator may have started it.
func (in *Input) MayNeedTakeover() bool {
	record := in.Record()
	return record.Phase == commonv1.PhaseNew ||
		record.Phase == commonv1.PhaseLaunching && record.LatestAttempt().Number <= 1
}

// MayHaveSubmitJob reports whether the previous operator may have a batch Job that submits this job.
func (in *Input) MayHaveSubmitJob() bool {
	previous := in.Stored.PreviousState
	return in.Kind.PreviousOperator.UsesSubmitJob && in.Record().Phase == commonv1.PhaseNew &&
		(previous == nil || previous.Outcome == "")
}

// PreviousState returns where the previous operator has left the job, or nil if nothing shows that operator's work.
// submitJob is the batch Job with the job's name, or nil. isSubmitting says that the Job may still create a driver.
func (in *Input) PreviousState(submitJob *batchv1.Job) (previous *lifecycle.PreviousState, isSubmitting bool) {
	previous = in.Stored.PreviousState
	if submitJob != nil && ownership.IsOwnedBy(submitJob, in.Job.UID) {
		if previous == nil {
			previous = &lifecycle.PreviousState{
				Phase: commonv1.PhaseStarting, Submissions: 1, Executions: 1, Started: submitJob.CreationTimestamp.Time,
			}
		}
		isSubmitting = !slices.ContainsFunc(submitJob.Status.Conditions, func(condition batchv1.JobCondition) bool {
			isFinal := condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed
			return isFinal && condition.Status == corev1.ConditionTrue
		})
	}
	// That operator may have stopped between creating a driver and storing its status, or its submission was late.
	hasPod := func(pod *corev1.Pod) bool { return ownership.IsFromPreviousOperator(pod, in.Job) }
	if previous == nil && slices.ContainsFunc(in.Pods, hasPod) {
		previous = &lifecycle.PreviousState{}
	}
	return previous, isSubmitting
}

// PreviousDriverNames returns the names that the previous operator's driver pod may have, the likeliest first.
func (in *Input) PreviousDriverNames(previous *lifecycle.PreviousState) (names []string) {
	expected := cmp.Or(previous.DriverPod, in.Record().LatestAttempt().DriverPod, in.Plan.Policy.DriverPod)
	if expected != "" {
		names = append(names, expected)
	}
	// The spec may no longer give the name, as after an edit that the previous operator has ignored.
	for _, pod := range in.Pods {
		isCandidate := IsDriver(pod) && ownership.IsFromPreviousOperator(pod, in.Job) && pod.DeletionTimestamp == nil
		if isCandidate && pod.Name != expected {
			names = append(names, pod.Name)
		}
	}
	return names
}

// IsPreviousDriver reports whether a pod with one of those names is the job's driver. A pod without an owner proves
// that by the random submission id in the previous operator's status.
func (in *Input) IsPreviousDriver(pod *corev1.Pod, previous *lifecycle.PreviousState) bool {
	hasSubmissionID := previous.SubmissionID != "" &&
		pod.Labels[in.Kind.PreviousOperator.AttemptLabel] == previous.SubmissionID
	return ownership.IsOwnedBy(pod, in.Job.UID) || hasSubmissionID && metav1.GetControllerOf(pod) == nil
}

// NewestPreviousDriver returns the newest pod that the kind's PreviousOperator.IsDriverOf recognises, or nil.
func (in *Input) NewestPreviousDriver(pods []corev1.Pod) (newest *corev1.Pod) {
	for i := range pods {
		pod := &pods[i]
		isAvailable := metav1.GetControllerOf(pod) == nil || ownership.IsOwnedBy(pod, in.Job.UID)
		isNewer := newest == nil || newest.CreationTimestamp.Before(&pod.CreationTimestamp)
		if isAvailable && isNewer && in.Kind.PreviousOperator.IsDriverOf(in.Job, pod) {
			newest = pod
		}
	}
	return newest
}

// TakeOver replaces the stored record, in memory, by one for the attempt that the previous operator started.
// The driver is nil if that attempt has no pod.
func (in *Input) TakeOver(previous *lifecycle.PreviousState, driver *corev1.Pod) {
	if driver == nil && previous.Phase == commonv1.PhaseNew {
		return
	}
	// A job that Stoker has run before may still have objects, whose attempt numbers must not be used again.
	number := int32(1)
	for _, object := range in.Dependents {
		if attempt := ownership.Attempt(object); attempt != ownership.NoAttempt {
			number = max(number, attempt+1)
		}
	}

	var previousDriver *lifecycle.PreviousDriver
	if driver != nil {
		previousDriver = &lifecycle.PreviousDriver{
			UID:           driver.UID,
			Name:          driver.Name,
			SubmissionID:  driver.Labels[in.Kind.PreviousOperator.AttemptLabel],
			ApplicationID: driver.Labels[resources.LabelAppID],
			Created:       driver.CreationTimestamp.Time,
			Deleted:       driver.DeletionTimestamp != nil,
		}
		if attempt := ownership.Attempt(driver); attempt != ownership.NoAttempt {
			number = attempt
		}
		in.Pods = slices.DeleteFunc(in.Pods, func(cached *corev1.Pod) bool { return cached.UID == driver.UID })
		in.Pods = append(in.Pods, driver)
	}

	in.Stored.Record = lifecycle.TakeOver(in.Plan.Policy, *previous, previousDriver, number, in.Now)
	in.Stored.PreviousState = previous
	in.IsTakingOver = true
	in.Replan()
}
