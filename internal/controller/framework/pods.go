package framework

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/status/reasons"
)

// PendingPodEvents returns, by the pod's UID, the last event that says why a pod is stuck although its status does not.
// That is a warning of the kubelet's, or an event of a batch scheduler's.
func (c *KindClient) PendingPodEvents(
	ctx context.Context, namespace string, pods []*corev1.Pod, now time.Time,
) map[types.UID]string {
	var events map[types.UID]string
	for _, pod := range pods {
		if !diagnose.IsStuckWithoutReason(pod, now) {
			continue
		}
		selector := client.MatchingFields{"involvedObject.kind": "Pod", "source": "kubelet", "type": corev1.EventTypeWarning}
		if pod.Spec.NodeName == "" {
			selector = client.MatchingFields{"involvedObject.kind": "Pod", "source": pod.Spec.SchedulerName}
		}
		if events == nil {
			events = map[types.UID]string{}
		}
		events[pod.UID] = c.lastPodEvents(ctx, namespace, selector)[pod.UID]
	}
	return events
}

// lastPodEvents returns the message of the last matching event about each pod in a namespace. Events are too many to
// cache, and the API server reads all events of a namespace to find those of one pod.
func (c *KindClient) lastPodEvents(
	ctx context.Context, namespace string, selector client.MatchingFields,
) map[types.UID]string {
	// An error is cached too, so that a job with a thousand stuck executors does not repeat the request for each.
	messages, _ := c.podEvents.Get(namespace+"/"+selector["source"], func() (map[types.UID]string, error) {
		var list corev1.EventList
		if err := c.Live.List(ctx, &list, client.InNamespace(namespace), selector); err != nil {
			log.FromContext(ctx).Error(err, "Cannot read why pods are pending")
		}
		slices.SortStableFunc(list.Items, func(a, b corev1.Event) int {
			return cmp.Or(a.LastTimestamp.Compare(b.LastTimestamp.Time), a.EventTime.Compare(b.EventTime.Time))
		})
		lastMessages := map[types.UID]string{}
		for _, event := range list.Items {
			lastMessages[event.InvolvedObject.UID] = event.Message
		}
		return lastMessages, nil
	})
	return messages
}

// DryRunCreate asks the API server whether it would create an object, and stores nothing.
// It overwrites the argument with the object as admission webhooks would change it.
func (c *LiveClient) DryRunCreate(ctx context.Context, object client.Object) error {
	return c.api.Create(ctx, object, client.DryRunAll)
}

// PodDryRun is the API server's response to a pod that it did not store.
type PodDryRun struct {
	// Injected lists the Secrets, volumes and privileges that mutating webhooks add to the pod.
	Injected []string
	// Err is nil if the pod would be admitted.
	Err error
}

// DryRunPod finds out whether a pod would be admitted, and what mutating webhooks would add to the pod.
//
// Stoker's admission policy sees an executor or a TaskManager only after those webhooks have changed it, so Stoker
// declares for the job whatever the webhooks add.
func (c *LiveClient) DryRunPod(ctx context.Context, pod *corev1.Pod) PodDryRun {
	admitted := pod.DeepCopy()
	err := c.DryRunCreate(ctx, admitted)
	if err == nil {
		return PodDryRun{Injected: rbac.InjectedDeclarations(pod, admitted)}
	}
	if reason, _ := diagnose.ClassifyAPIError(err); reason != reasons.QuotaExceeded {
		return PodDryRun{Err: err}
	}

	// A full quota may still admit a pod that requests nothing, and that pod shows what is injected.
	admitted = pod.DeepCopy()
	nothing := corev1.ResourceList{corev1.ResourceCPU: {}, corev1.ResourceMemory: {}}
	for i := range admitted.Spec.Containers {
		admitted.Spec.Containers[i].Resources = corev1.ResourceRequirements{Requests: nothing, Limits: nothing}
	}
	if c.DryRunCreate(ctx, admitted) != nil {
		return PodDryRun{Err: err}
	}
	return PodDryRun{Injected: rbac.InjectedDeclarations(pod, admitted), Err: err}
}
