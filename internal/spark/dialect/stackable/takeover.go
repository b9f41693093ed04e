package stackable

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// previousStates maps each value of status.phase that Stackable's operator writes to the phase and outcome from which
// Stoker takes the job over.
var previousStates = map[corev1.PodPhase]lifecycle.PreviousState{
	corev1.PodUnknown:   {Phase: commonv1.PhaseStarting},
	corev1.PodPending:   {Phase: commonv1.PhaseStarting},
	corev1.PodRunning:   {Phase: commonv1.PhaseRunning},
	corev1.PodSucceeded: {Phase: commonv1.PhaseSucceeded, Outcome: commonv1.OutcomeSucceeded},
	corev1.PodFailed:    {Phase: commonv1.PhaseFailed, Outcome: commonv1.OutcomeFailed},
}

// previousState converts a status that Stackable's operator wrote.
func (a *application) previousState() (*lifecycle.PreviousState, error) {
	previous, isKnown := previousStates[a.status.Phase]
	if !isKnown {
		return nil, fmt.Errorf("another operator wrote the phase %.40q, which is not known; "+
			"delete the job and apply it again to run it here", a.status.Phase)
	}

	previous.Submissions = 1
	previous.Executions = 1
	previous.Started = a.object.CreationTimestamp.Time
	return &previous, nil
}

// isPreviousDriver reports whether a pod is the driver that Stackable's operator started for a job.
// Such a pod mounts a ConfigMap that is named after the job. A pod that is older than the job belongs to an earlier job
// of the same name.
func isPreviousDriver(job *kinds.Object, pod *corev1.Pod) bool {
	if pod.Labels[resources.LabelRole] != string(sparkconf.Driver) ||
		pod.CreationTimestamp.Before(&job.CreationTimestamp) {
		return false
	}
	return slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
		return volume.ConfigMap != nil && volume.ConfigMap.Name == job.Name+"-driver-pod-template"
	})
}
