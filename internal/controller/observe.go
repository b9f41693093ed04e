package controller

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// observation is what the cluster holds of one job.
type observation struct {
	// pods carry the job's label, which proves nothing; dependents are owned by it.
	pods       []*corev1.Pod
	dependents []*metav1.PartialObjectMetadata
	sighting   lifecycle.Sighting
	facts      lifecycle.Facts
}

// uncachedRecheck is the timer for a driver that the cache does not show, and so sends no event about.
const uncachedRecheck = 10 * time.Second

func (r *reconciler) labelledPods(ctx context.Context, job client.ObjectKey) ([]*corev1.Pod, error) {
	var list corev1.PodList
	if err := r.cache.List(ctx, &list, client.InNamespace(job.Namespace), client.MatchingFields{jobIndex: job.Name}); err != nil {
		return nil, fmt.Errorf("listing pods: %w", err)
	}
	pods := make([]*corev1.Pod, len(list.Items))
	for i := range list.Items {
		pods[i] = &list.Items[i]
	}
	return pods, nil
}

func (p *pass) observe(ctx context.Context) (err error) {
	if p.seen.pods, err = p.labelledPods(ctx, client.ObjectKeyFromObject(p.job)); err != nil {
		return err
	}
	if err := p.confirmMissingDriver(ctx); err != nil {
		return err
	}
	p.seen.sighting = lifecycle.Sighting{
		Now: p.now, WasStopping: p.stored.Record.Newest().StoppingTime != nil, Warnings: p.kubeletWarnings(ctx, p.job.Namespace, p.seen.pods, p.now),
	}
	for _, pod := range p.seen.pods {
		if p.isNewestDriver(pod) {
			p.seen.facts.Driver = lifecycle.ObserveDriver(pod, p.seen.sighting)
		} else if metav1.IsControlledBy(pod, p.job) && p.stored.Record.IsCleared(p.attemptOf(pod)) {
			p.seen.facts.Leftover = pod.Name
		}
	}

	for _, kind := range p.options.dependentKinds() {
		list := kind.list()
		if err := p.cache.List(ctx, list, client.InNamespace(p.job.Namespace), client.MatchingFields{jobIndex: p.job.Name}); err != nil {
			return fmt.Errorf("listing %ss: %w", kind.Kind, err)
		}
		for _, item := range list.Items {
			if metav1.IsControlledBy(&item, p.job) {
				item.TypeMeta = kind.typeMeta("")
				p.seen.dependents = append(p.seen.dependents, &item)
			}
		}
	}
	return nil
}

// confirmMissingDriver asks the API server for a driver that the cache lacks. Taken for gone on the cache's word,
// it would fail a healthy job or get a second driver beside it.
func (p *pass) confirmMissingDriver(ctx context.Context) error {
	record := &p.stored.Record
	settled := record.IsFinished() || record.Phase == commonv1.PhaseSuspended && p.plan.Policy.Suspend
	if settled || record.Newest().Number == 0 || slices.ContainsFunc(p.seen.pods, p.isNewestDriver) {
		return nil
	}
	pod := &corev1.Pod{}
	err := p.live.Get(ctx, client.ObjectKey{Namespace: p.job.Namespace, Name: record.Newest().DriverPod}, pod)
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading the driver pod: %w", err)
	}
	if err == nil && p.isNewestDriver(pod) {
		p.seen.pods = append(p.seen.pods, pod)
		p.wakeIn(uncachedRecheck)
	}
	return nil
}

func (p *pass) isNewestDriver(pod *corev1.Pod) bool {
	newest := p.stored.Record.Newest()
	if newest.DriverUID != "" {
		return pod.UID == newest.DriverUID
	}
	return pod.Name == newest.DriverPod && metav1.IsControlledBy(pod, p.job) && attemptLabel(pod) == newest.Number
}

// attemptOf goes by the record for a driver that is in it, since anyone may edit a pod's labels.
func (p *pass) attemptOf(object client.Object) int32 {
	for _, attempt := range p.stored.Record.Attempts {
		if attempt.DriverUID == object.GetUID() {
			return attempt.Number
		}
	}
	return attemptLabel(object)
}

// attemptLabel gives an object without a readable label a number that no attempt reaches, so it is never cleared.
func attemptLabel(object client.Object) int32 {
	number, err := strconv.ParseInt(object.GetLabels()[commonv1.LabelAttempt], 10, 32)
	if err != nil {
		return 1<<31 - 1
	}
	return int32(number)
}

// executors returns what a status with that record says of them.
func (p *pass) executors(record *lifecycle.Record) lifecycle.Executors {
	if !record.HasResult() {
		return lifecycle.Executors{}
	}
	return lifecycle.TrackExecutors(p.plan.Policy, p.stored.Executors, p.executorsOf(record.Newest()), p.now)
}

// executorsOf returns the pods that an attempt's driver started.
func (p *pass) executorsOf(attempt *commonv1.Attempt) []*corev1.Pod {
	appID := spark.Attempt{JobUID: p.job.UID, Number: attempt.Number}.AppID()
	return slices.DeleteFunc(slices.Clone(p.seen.pods), func(pod *corev1.Pod) bool {
		return !slices.ContainsFunc(pod.OwnerReferences, func(owner metav1.OwnerReference) bool {
			// Spark's other allocators put a workload in between, and name it after the application's id.
			indirect := (owner.Kind == "StatefulSet" || owner.Kind == "ReplicaSet") && strings.Contains(owner.Name, appID)
			return indirect || attempt.DriverUID != "" && owner.UID == attempt.DriverUID
		})
	})
}
