package controller

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// observation is what the cluster holds of one job.
type observation struct {
	// pods carry the job's label, which proves nothing; dependents are owned by it.
	pods       []*corev1.Pod
	dependents []*metav1.PartialObjectMetadata
	failed     testimony
	sighting   lifecycle.Sighting
	facts      lifecycle.Facts
	// workload is the live attempt's, if the cache shows one.
	workload *kueue.Workload
}

// uncachedRecheck is the timer for a driver that the cache does not show, and so sends no event about.
const uncachedRecheck = 10 * time.Second

// labelledPods takes a pod that is on its way from one cache to the other from Stoker's own, which has the newer.
func (r *reconciler) labelledPods(job client.ObjectKey) []*corev1.Pod {
	pods := r.pods.of(job)
	return append(pods, slices.DeleteFunc(r.legacyPods.of(job), func(legacy *corev1.Pod) bool {
		return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.UID == legacy.UID })
	})...)
}

func (p *pass) observe(ctx context.Context) error {
	p.seen.pods = p.labelledPods(p.key())
	if p.seen.failed = p.witness.of(p.key()); len(p.seen.failed) > 0 {
		// A StatefulSet may have brought one back under its name, and that one is hidden in this pass.
		p.wakeIn(batchDelay)
	}
	for _, step := range []func(context.Context) error{p.listDependents, p.adopt, p.confirmMissingDriver, p.observeQueue} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	p.seen.sighting = lifecycle.Sighting{
		Now: p.now, WasStopping: p.stored.Record.Newest().StoppingTime != nil, Warnings: p.kubeletWarnings(ctx, p.job.Namespace, p.seen.pods, p.now),
	}
	for _, pod := range p.seen.pods {
		if p.isNewestDriver(pod) {
			driver := lifecycle.ObserveDriver(pod, p.seen.sighting)
			if id := pod.Labels[spark.LabelAppID]; driver.Gated || id != dialect.AttemptOf(p.job, p.stored.Record.Newest()).AppID() {
				driver.AppID = id
			}
			p.seen.facts.Driver = driver
		} else if p.owns(pod) && p.stored.Record.IsCleared(p.attemptOf(pod)) {
			p.seen.facts.Leftover = pod.Name
		}
	}
	p.observeExecutors()
	return nil
}

// observeExecutors finds out only what the job's policy asks about.
func (p *pass) observeExecutors() {
	record := &p.stored.Record
	if p.plan.Policy.Health != nil {
		p.seen.facts.ReadyExecutors = lifecycle.CountReady(p.executorsOf(record.Newest()))
	}
	if !p.plan.Policy.AwaitsExecutors || record.IsLive(record.Newest().Number) || record.IsFinished() {
		return
	}
	for _, pod := range p.executorsOf(record.Newest()) {
		if lifecycle.MayYetGo(pod, p.now) {
			p.seen.facts.OldExecutor = pod.Name
		}
	}
}

// owns goes by the record too, since a driver that was adopted may have no owner.
func (p *pass) owns(pod *corev1.Pod) bool {
	return metav1.IsControlledBy(pod, p.job) || slices.ContainsFunc(p.stored.Record.Attempts, func(a commonv1.Attempt) bool { return a.DriverUID == pod.UID })
}

func (p *pass) listDependents(ctx context.Context) (err error) {
	p.seen.dependents, err = p.owned(ctx, p.job, p.options.dependentKinds())
	return err
}

// owned returns the cached objects of those kinds that a resource owns.
func (s *site) owned(ctx context.Context, owner *dialect.Object, kinds []builtin) (objects []*metav1.PartialObjectMetadata, err error) {
	for _, kind := range kinds {
		list := kind.list()
		if err := s.cache.List(ctx, list, client.InNamespace(owner.Namespace), client.MatchingFields{jobIndex: owner.Name}); err != nil {
			return nil, fmt.Errorf("listing %ss: %w", kind.Kind, err)
		}
		for _, item := range list.Items {
			if metav1.IsControlledBy(&item, owner) {
				item.TypeMeta = kind.typeMeta("")
				objects = append(objects, &item)
			}
		}
	}
	return objects, nil
}

// confirmMissingDriver asks the API server for a driver that the cache lacks. Taken for gone on the cache's word,
// it would fail a healthy job or get a second driver beside it.
func (p *pass) confirmMissingDriver(ctx context.Context) error {
	record := &p.stored.Record
	settled := record.IsFinished() || record.Phase == commonv1.PhaseSuspended && p.plan.Policy.Suspend
	if settled || record.Newest().DriverPod == "" || slices.ContainsFunc(p.seen.pods, p.isNewestDriver) {
		return nil
	}
	pod, err := p.readPod(ctx, record.Newest().DriverPod)
	if pod != nil && p.isNewestDriver(pod) {
		p.seen.pods = append(p.seen.pods, pod)
		p.wakeIn(uncachedRecheck)
	}
	return err
}

// readPod returns nil if the API server has no pod of that name.
func (p *pass) readPod(ctx context.Context, name string) (*corev1.Pod, error) {
	pod := &corev1.Pod{}
	if err := p.live.Get(ctx, client.ObjectKey{Namespace: p.job.Namespace, Name: name}, pod); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the driver pod: %w", err)
	}
	spark.NoteContainer(pod)
	return pod, nil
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

// noAttempt stands for a label that is missing or unreadable. No attempt reaches it, so such an object is never cleared.
const noAttempt = 1<<31 - 1

func attemptLabel(object client.Object) int32 {
	number, err := strconv.ParseInt(object.GetLabels()[commonv1.LabelAttempt], 10, 32)
	if err != nil {
		return noAttempt
	}
	return int32(number)
}

// executors returns what a status with that record says of them.
func (p *pass) executors(record *lifecycle.Record) lifecycle.Executors {
	if !record.HasResult() {
		return lifecycle.Executors{}
	}
	return lifecycle.TrackExecutors(p.plan.Policy, p.stored.Executors, p.startedBy(record.Newest(), p.seen.failed.over(p.seen.pods)), p.now)
}

func (p *pass) executorsOf(attempt *commonv1.Attempt) []*corev1.Pod {
	return p.startedBy(attempt, slices.Clone(p.seen.pods))
}

// startedBy removes from pods those that an attempt's driver did not start.
func (p *pass) startedBy(attempt *commonv1.Attempt, pods []*corev1.Pod) []*corev1.Pod {
	appID := dialect.AttemptOf(p.job, attempt).AppID()
	return slices.DeleteFunc(pods, func(pod *corev1.Pod) bool {
		return !slices.ContainsFunc(pod.OwnerReferences, func(owner metav1.OwnerReference) bool {
			// Spark's other allocators put a workload in between, and name it after the application's id.
			indirect := (owner.Kind == "StatefulSet" || owner.Kind == "ReplicaSet") && strings.Contains(owner.Name, appID)
			return indirect || attempt.DriverUID != "" && owner.UID == attempt.DriverUID
		})
	})
}
