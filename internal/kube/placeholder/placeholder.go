// Package placeholder builds pods that stand in for a job's pods, so that a node is added and an image is pulled before
// the real pod needs them. Such a pod has no volume, no environment and no token, and runs none of the job's code.
package placeholder

import (
	"fmt"
	"strconv"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/kube/gvk"
)

// Template returns a pod that is placed like the original, and that runs a command in the image of each container.
func Template(original *corev1.PodSpec, containers []corev1.Container, command ...string) corev1.PodTemplateSpec {
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      map[string]string{"sidecar.istio.io/inject": "false"},
			Annotations: map[string]string{"linkerd.io/inject": "disabled"},
		},
		Spec: corev1.PodSpec{
			NodeSelector:     original.NodeSelector,
			Tolerations:      original.Tolerations,
			RuntimeClassName: original.RuntimeClassName,
			SecurityContext:  original.SecurityContext,
			ImagePullSecrets: original.ImagePullSecrets,
			// The ServiceAccount may have pull secrets of its own.
			ServiceAccountName:            original.ServiceAccountName,
			AutomountServiceAccountToken:  new(false),
			EnableServiceLinks:            new(false),
			RestartPolicy:                 corev1.RestartPolicyNever,
			TerminationGracePeriodSeconds: new(int64(0)),
		},
	}
	if original.Affinity != nil {
		template.Spec.Affinity = &corev1.Affinity{NodeAffinity: original.Affinity.NodeAffinity}
	}
	for i, container := range containers {
		template.Spec.Containers = append(template.Spec.Containers, corev1.Container{
			Name:            fmt.Sprint("image-", i),
			Image:           container.Image,
			ImagePullPolicy: container.ImagePullPolicy,
			Command:         command,
			Resources: corev1.ResourceRequirements{
				Requests: container.Resources.Requests, Limits: container.Resources.Limits,
			},
			SecurityContext: container.SecurityContext,
		})
	}
	return *template.DeepCopy()
}

// Request describes the placeholder pods for a number of equal pods.
type Request struct {
	Pod   *corev1.PodSpec
	Count int32
	// PriorityClass must have a lower priority than any real pod, so that the scheduler preempts a placeholder for it.
	PriorityClass string
	// Lifetime is the time after which Kubernetes deletes the pods, even if the operator is down.
	Lifetime time.Duration
}

// maxPods limits the placeholders for one request, and so what a mistyped number of executors costs.
const maxPods = 500

// NewJob returns a Job whose pods ask for as much room as the request's pods.
func NewJob(meta metav1.ObjectMeta, request Request) *batchv1.Job {
	var containers []corev1.Container
	for _, container := range request.Pod.InitContainers {
		if isSidecar := container.RestartPolicy != nil; isSidecar {
			containers = append(containers, container)
		}
	}
	seconds, count := max(int64(request.Lifetime/time.Second), 1), min(request.Count, maxPods)
	template := Template(request.Pod, append(containers, request.Pod.Containers...), "sleep",
		strconv.FormatInt(seconds, 10))
	template.Spec.PriorityClassName = request.PriorityClass

	return &batchv1.Job{
		TypeMeta:   gvk.TypeMeta(gvk.Job),
		ObjectMeta: meta,
		Spec: batchv1.JobSpec{
			Parallelism: &count,
			Completions: &count,
			// A pod that has been preempted is not replaced, and the other pods stay.
			CompletionMode:        new(batchv1.IndexedCompletion),
			BackoffLimitPerIndex:  new(int32(0)),
			ActiveDeadlineSeconds: &seconds,
			// A Job whose pods have all been preempted must outlast its lifetime, or the operator would create it again.
			TTLSecondsAfterFinished: new(int32(seconds)), //nolint:gosec // A lifetime is minutes.
			Template:                template,
		},
	}
}
