package decision

import (
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// IsDriver reports whether a pod with a job's label is a driver. It tests that the pod is no executor, because the
// driver of a Connect server has a role label of its own.
func IsDriver(pod *corev1.Pod) bool {
	return pod.Labels[resources.LabelRole] != string(sparkconf.Executor)
}

// HasOutcomeFinalizer reports whether a pod has the finalizer that keeps a driver until its outcome is stored.
func HasOutcomeFinalizer(pod metav1.Object) bool {
	return slices.Contains(pod.GetFinalizers(), commonv1.FinalizerOutcome)
}

// HasEnded reports whether Spark has succeeded or failed in a driver pod.
func HasEnded(driver *corev1.Pod, now time.Time) bool {
	state := lifecycle.ObserveDriver(driver, diagnose.PodContext{Now: now}).State
	return state == lifecycle.DriverSucceeded || state == lifecycle.DriverFailed
}

// LacksJobLabels reports whether a pod has lost a label by which Stoker finds it. Once its job is gone, nothing would
// remove the finalizer of such a pod, so the pod has to lose the finalizer at once.
func LacksJobLabels(pod metav1.Object) bool {
	return !ownership.HasKindLabel(pod) || ownership.JobName(pod) == ""
}

// IsNewestDriver reports whether a pod is the driver of the newest stored attempt.
func (in *Input) IsNewestDriver(pod *corev1.Pod) bool {
	newest := in.Record().LatestAttempt()
	if newest.DriverUID != "" {
		return pod.UID == newest.DriverUID
	}
	if pod.Name != newest.DriverPod || !metav1.IsControlledBy(pod, in.Job) {
		return false
	}
	// A webhook may have removed the labels, and left the annotation that Stoker puts on each driver.
	hasLostLabels := ownership.Attempt(pod) == ownership.NoAttempt &&
		pod.Annotations[commonv1.AnnotationFingerprint] != "" && !in.isRecordedDriver(pod.UID)
	return ownership.Attempt(pod) == newest.Number || hasLostLabels
}

// DriverPod returns the driver of the newest stored attempt, or nil.
func (in *Input) DriverPod() *corev1.Pod {
	if index := slices.IndexFunc(in.Pods, in.IsNewestDriver); index >= 0 {
		return in.Pods[index]
	}
	return nil
}

// MissingDriver returns the name of a driver pod that the cache lacks and that a live read must look for, or "".
// A driver that is wrongly taken for gone would fail a healthy job, or get a second driver beside it.
func (in *Input) MissingDriver() string {
	record := in.Record()
	isSettled := record.IsFinished() || record.Phase == commonv1.PhaseSuspended && in.Plan.Policy.Suspend
	if isSettled || in.DriverPod() != nil {
		return ""
	}
	return record.LatestAttempt().DriverPod
}

// owns reports whether a pod is the job's. It consults the record too, because a driver that was taken over may have
// no owner reference.
func (in *Input) owns(pod *corev1.Pod) bool {
	return in.belongsToJob(pod) || in.isRecordedDriver(pod.UID)
}

func (in *Input) belongsToJob(object metav1.Object) bool {
	// An executor's owner is its driver. Returning early spares building the kind's label for each executor.
	if !ownership.IsOwnerless(object) {
		return metav1.IsControlledBy(object, in.Job)
	}
	return ownership.BelongsTo(object, in.Job, in.Kind.Label())
}

func (in *Input) isRecordedDriver(pod types.UID) bool {
	return slices.ContainsFunc(in.Record().Attempts, func(attempt commonv1.Attempt) bool {
		return attempt.DriverUID == pod
	})
}

// attemptOf returns the number of a pod's attempt. For a recorded driver it trusts the record and not the label,
// because anyone may edit a pod's labels.
func (in *Input) attemptOf(pod *corev1.Pod) int32 {
	for _, attempt := range in.Record().Attempts {
		if attempt.DriverUID == pod.UID {
			return attempt.Number
		}
	}
	return ownership.Attempt(pod)
}

// executorPods returns the existing executors of the newest stored attempt.
func (in *Input) executorPods() []*corev1.Pod { return in.keepExecutors(slices.Clone(in.Pods)) }

// keepExecutors removes from pods, in place, those that the newest stored attempt's driver did not start.
func (in *Input) keepExecutors(pods []*corev1.Pod) []*corev1.Pod {
	driver, appID := in.Record().LatestAttempt().DriverUID, in.Attempt().AppID()
	leadsToDriver := func(owner metav1.OwnerReference) bool {
		// Spark's other allocators put a StatefulSet or a Deployment in between, named after the application's id.
		isAllocator := (owner.Kind == "StatefulSet" || owner.Kind == "ReplicaSet") && strings.Contains(owner.Name, appID)
		return isAllocator || driver != "" && owner.UID == driver
	}
	return slices.DeleteFunc(pods, func(pod *corev1.Pod) bool {
		return !slices.ContainsFunc(pod.OwnerReferences, leadsToDriver)
	})
}

// trackExecutors returns what the status says about the executors of the newest stored attempt.
func (in *Input) trackExecutors() lifecycle.Executors {
	if !in.Record().ShowsLatestAttempt() {
		return lifecycle.Executors{}
	}
	// A failed executor hides the pod of the same name, which a StatefulSet may have created since.
	pods := slices.DeleteFunc(slices.Clone(in.Pods), func(pod *corev1.Pod) bool {
		return in.FailedExecutors[pod.Name] != nil
	})
	pods = slices.AppendSeq(pods, maps.Values(in.FailedExecutors))
	return lifecycle.TrackExecutors(in.Plan.Policy, in.Stored.Executors, in.keepExecutors(pods), in.Now)
}
