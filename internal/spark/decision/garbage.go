package decision

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
	"stoker.dev/stoker/internal/spark/gang"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
)

// Garbage is the garbage collection and adoption that a stored record calls for, in the order of the fields.
type Garbage struct {
	// RemoveFinalizer holds the pods whose outcome is stored, or never will be.
	RemoveFinalizer []*corev1.Pod
	// Delete holds the obsolete objects.
	Delete []Deletion
	// Adopt holds the ownerless objects that the job still needs.
	Adopt []resources.Object
}

// Deletion is an object to delete.
type Deletion struct {
	Object resources.Object
	// GracePeriodSeconds, unless it is nil, shortens a pod's own grace period.
	GracePeriodSeconds *int64
}

func (g *Garbage) removeFinalizer(pod *corev1.Pod) {
	if HasOutcomeFinalizer(pod) {
		g.RemoveFinalizer = append(g.RemoveFinalizer, pod)
	}
}

func (g *Garbage) adoptIfOwnerless(object resources.Object) {
	if ownership.NeedsAdoption(object) {
		g.Adopt = append(g.Adopt, object)
	}
}

func (d *decider) garbage(requested lifecycle.Actions) (garbage Garbage) {
	for _, pod := range d.after.Pods {
		d.collectPod(&garbage, pod, requested.KeepFinalizer)
	}
	for _, object := range d.after.Dependents {
		if d.isObsolete(object) {
			garbage.Delete = append(garbage.Delete, Deletion{Object: object})
		} else {
			garbage.adoptIfOwnerless(object)
		}
	}
	return garbage
}

func (d *decider) collectPod(garbage *Garbage, pod *corev1.Pod, newestDriverKeepsFinalizer bool) {
	in := d.after
	record, attempt := in.Record(), in.attemptOf(pod)
	isOwned, isNewestDriver := in.owns(pod), in.IsNewestDriver(pod)
	hasLostLabels := isNewestDriver && in.IsDriverUncached && LacksJobLabels(pod)

	switch {
	case in.isSurplusDriver(pod) && !record.IsAttemptObsolete(attempt):
		garbage.removeFinalizer(pod)
		garbage.Delete = append(garbage.Delete, Deletion{Object: pod})
		return
	case isNewestDriver && record.IsAttemptLive(attempt):
		// Maintenance.DriverMetadata adopts the live driver.
		if hasLostLabels {
			garbage.removeFinalizer(pod)
		}
		return
	case isOwned && (record.IsAttemptLive(attempt) || attempt > record.LatestAttempt().Number):
		if hasLostLabels {
			garbage.removeFinalizer(pod)
		}
		garbage.adoptIfOwnerless(pod)
		return
	}

	if !isNewestDriver || !newestDriverKeepsFinalizer || hasLostLabels {
		garbage.removeFinalizer(pod)
	}
	switch {
	case isOwned && record.IsAttemptObsolete(attempt):
		garbage.Delete = append(garbage.Delete, Deletion{Object: pod, GracePeriodSeconds: in.shortenedGracePeriod(pod)})
	case isOwned:
		garbage.adoptIfOwnerless(pod)
	}
}

// shortenedGracePeriod returns the policy's longest grace period if the pod asks for more, or nil.
func (in *Input) shortenedGracePeriod(pod *corev1.Pod) *int64 {
	maxSeconds := int64(in.Plan.Policy.MaxGracePeriod / time.Second)
	if maxSeconds == 0 || ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, 0) <= maxSeconds {
		return nil
	}
	return &maxSeconds
}

// isObsolete reports whether the job has no more use for one of its dependents.
func (d *decider) isObsolete(object *metav1.PartialObjectMetadata) bool {
	in := d.after
	record, attempt := in.Record(), ownership.Attempt(object)
	hasAttemptEnded := attempt <= record.LatestAttempt().Number && !record.IsAttemptLive(attempt)

	switch {
	case object.Labels[commonv1.LabelLogTail] != "":
		return !record.KeepsSavedLog(attempt)
	case object.Labels[commonv1.LabelPersistentService] != "":
		return in.isServerServiceObsolete(object.Name)
	case object.Kind == kueue.WorkloadKind.Kind:
		return attempt <= record.LatestAttempt().Number && attempt != record.CurrentWorkload() && !d.usesQuota(attempt)
	case object.Labels[commonv1.LabelUI] != "",
		object.Kind == gvk.PodDisruptionBudget.Kind,
		object.Kind == gang.PodGroupKind:
		return hasAttemptEnded
	case object.Kind == gvk.Job.Kind:
		// A Job that has lost its owner is not worth adopting.
		return hasAttemptEnded || ownership.IsOwnerless(object) ||
			attempt == record.LatestAttempt().Number && d.placeholderTimeLeft() <= 0
	case object.Kind == gvk.ServiceAccount.Kind:
		return in.isServiceAccountObsolete(object)
	case object.Kind == gvk.RoleBinding.Kind:
		// A driver that has been told to stop still needs its permissions, to delete its executors.
		return hasAttemptEnded && !in.runsSpark(attempt)
	}
	return record.IsAttemptObsolete(attempt)
}

// isServerServiceObsolete reports whether a server's Service is no longer planned, and the stored status already names
// the Service that replaces it.
func (in *Input) isServerServiceObsolete(name string) bool {
	planned := in.Plan.PersistentServices
	return len(planned) > 0 && in.Stored.Server.Service == planned[0].Name &&
		!slices.ContainsFunc(planned, func(service *corev1.Service) bool { return service.Name == name })
}

// runsSpark reports whether Spark still runs in the driver of an attempt.
func (in *Input) runsSpark(attempt int32) bool {
	return slices.ContainsFunc(in.Pods, func(pod *corev1.Pod) bool {
		return IsDriver(pod) && in.owns(pod) && in.attemptOf(pod) == attempt && lifecycle.RunsSpark(pod)
	})
}
