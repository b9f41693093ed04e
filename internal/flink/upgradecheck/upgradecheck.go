// Package upgradecheck decides whether the pods of a new spec can start, while the old cluster still runs. The API
// server is asked in a dry run, and the new images are pulled by short-lived pull pods. The package does no I/O.
package upgradecheck

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/status/reasons"
)

// PullTimeout is how long an upgrade waits for pull pods that report no error, as when they find no node.
const PullTimeout = 5 * time.Minute

// Facts is what has been observed for an upgrade. The zero value lets the upgrade go ahead.
type Facts struct {
	// Refusal says why the API server would refuse a pod of the new spec, although it admits that of the deployed spec.
	Refusal string
	// Pods holds the pull pods for the new spec, and ObsoletePods those for another spec.
	Pods, ObsoletePods []*corev1.Pod
	// MissingPods holds the pull pods to create.
	MissingPods []*corev1.Pod
	// PullPodRefusal says why the API server admits no pull pod, so that the new images cannot be checked.
	PullPodRefusal string
}

// IsRefusal reports whether the error of a dry run means that the pod cannot be created as it is. A full quota does
// not, because the old pods will free their share.
func IsRefusal(err error) bool {
	if err == nil {
		return false
	}
	reason, _ := diagnose.ClassifyAPIError(err)
	return reason == reasons.AdmissionDenied || reason == reasons.InvalidSpec || reason == reasons.MissingReference
}

// Obstacle says why the new spec cannot start, or returns "". An image that some node has pulled is no obstacle.
func (f *Facts) Obstacle() string {
	if f.Refusal != "" {
		return f.Refusal
	}
	pulled := map[string]bool{}
	for _, pod := range f.Pods {
		for _, container := range pod.Spec.Containers {
			pulled[container.Image] = pulled[container.Image] || hasPulled(pod, container.Name)
		}
	}
	for _, pod := range f.Pods {
		if image := diagnose.UnpullableImage(pod); image != "" && !pulled[image] {
			_, message := diagnose.ExplainPending(pod, diagnose.PodContext{})
			return "the new spec " + message
		}
	}
	return ""
}

// IsPulling reports whether a pull pod has yet to be created, or has neither pulled its images nor failed to.
func (f *Facts) IsPulling() bool {
	for _, pod := range f.Pods {
		for _, container := range pod.Spec.Containers {
			if !hasPulled(pod, container.Name) && diagnose.UnpullableImage(pod) == "" && !diagnose.IsPodFinished(pod) {
				return true
			}
		}
	}
	return len(f.MissingPods) > 0
}

// hasPulled is also true for a container that cannot run, as when its image lacks the command.
func hasPulled(pod *corev1.Pod, container string) bool {
	for _, status := range pod.Status.ContainerStatuses {
		if state := status.State; status.Name == container {
			failsAfterPull := state.Waiting != nil &&
				(state.Waiting.Reason == "CreateContainerConfigError" || state.Waiting.Reason == "CreateContainerError")
			return status.ImageID != "" || state.Running != nil || failsAfterPull
		}
	}
	return false
}
