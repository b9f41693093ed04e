// Package helperpod runs the short-lived pods in which a command does part of its work.
package helperpod

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/kube/podsecurity"
)

const (
	// Timeout is how long AwaitContainer waits. It allows for pulling the image and attaching the volumes.
	Timeout       = 5 * time.Minute
	pollInterval  = 500 * time.Millisecond
	deleteTimeout = 15 * time.Second
)

// Runner creates, awaits and deletes pods in one namespace.
type Runner struct {
	Pods typedcorev1.PodInterface
	// Report receives the messages about a pod that the user should see.
	Report func(message string)
}

// Create creates a pod. If the namespace enforces the Pod Security level restricted, the pod gets the same defaults as
// a job's pods, with that user. Call deletePod even after an error.
func (r *Runner) Create(ctx context.Context, pod *corev1.Pod, userID int64) (deletePod func(), err error) {
	_, err = r.Pods.Create(ctx, pod, metav1.CreateOptions{})
	if apierrors.IsForbidden(err) && strings.Contains(err.Error(), `violates PodSecurity "restricted`) {
		(&podsecurity.Defaults{UserID: userID}).Apply(&pod.Spec)
		_, err = r.Pods.Create(ctx, pod, metav1.CreateOptions{})
	}
	if !mayHaveBeenCreated(err) {
		return func() {}, err
	}
	return func() { r.delete(ctx, pod.Name) }, err
}

// mayHaveBeenCreated is false only if the API server clearly rejected a create request. A request that timed out or
// lost its response may still have succeeded.
func mayHaveBeenCreated(createErr error) bool {
	_, hasResponse := errors.AsType[*apierrors.StatusError](createErr)
	return !hasResponse || apierrors.IsTimeout(createErr) || apierrors.IsInternalError(createErr)
}

// delete deletes the pod even if the command has been interrupted.
func (r *Runner) delete(ctx context.Context, name string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), deleteTimeout)
	defer cancel()
	if err := r.Pods.Delete(ctx, name, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
		r.Report(fmt.Sprintf("the pod %s was not deleted, so delete it with kubectl: %v", name, err))
	}
}

// HasStarted is a condition for AwaitContainer.
func HasStarted(state corev1.ContainerState) bool { return state.Running != nil || HasEnded(state) }

// HasEnded is a condition for AwaitContainer.
func HasEnded(state corev1.ContainerState) bool { return state.Terminated != nil }

// AwaitContainer waits until the state of a container meets a condition. It does not use the pod's phase, because an
// injected sidecar may keep the pod running.
func (r *Runner) AwaitContainer(
	ctx context.Context, name, container string, condition func(corev1.ContainerState) bool,
) (state corev1.ContainerState, err error) {
	waitingFor := "the pod is pending"
	isMet := func(ctx context.Context) (bool, error) {
		pod, err := r.Pods.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return false, err
		}
		if unscheduled := diagnose.FindPodCondition(pod, corev1.PodScheduled, corev1.ConditionFalse); unscheduled != nil {
			waitingFor = unscheduled.Message
		}
		for _, status := range pod.Status.ContainerStatuses {
			if status.Name == container {
				state = status.State
			}
		}
		if state.Waiting != nil {
			waitingFor = strings.TrimSpace(state.Waiting.Reason + " " + state.Waiting.Message)
		}
		if !condition(state) && pod.Status.Phase == corev1.PodFailed {
			return false, errors.New(cmp.Or(pod.Status.Message, pod.Status.Reason, "the pod has failed"))
		}
		return condition(state), nil
	}

	switch err := wait.PollUntilContextTimeout(ctx, pollInterval, Timeout, true, isMet); {
	case ctx.Err() != nil:
		return state, ctx.Err()
	case wait.Interrupted(err):
		return state, fmt.Errorf("gave up waiting for the pod %s: %s", name, waitingFor)
	case err != nil:
		return state, fmt.Errorf("waiting for the pod %s: %w", name, err)
	}
	return state, nil
}
