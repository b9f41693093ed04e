package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/flink"
)

// flinkKinds serves Flink's three kinds, each of which looks at the others.
type flinkKinds struct {
	deployments, sessionJobs, snapshots *flinkKind
	crew                                crew
}

// refersTo indexes session jobs by their cluster's name, and snapshots by their job's kind and name.
const refersTo = "refers-to"

// referenceOf reads only that, so a spec with a fault elsewhere is found all the same.
func referenceOf(object client.Object) string {
	var spec struct {
		DeploymentName string               `json:"deploymentName"`
		Job            v1beta1.JobReference `json:"jobReference"`
	}
	if raw, ok := object.(*dialect.Object); ok {
		_ = json.Unmarshal(raw.Spec, &spec)
	}
	return cmp.Or(spec.DeploymentName, spec.Job.Kind+"/"+spec.Job.Name)
}

// serveFlink runs the caches and the workers until the context ends.
func serveFlink(ctx context.Context, mgr manager.Manager, options Options) error {
	f := &flinkKinds{crew: newCrew(options.Workers)}
	labelled := []client.Object{&corev1.Pod{}, &appsv1.Deployment{}, replicaSetKind.metadata()}
	for _, kind := range options.clusterKinds() {
		labelled = append(labelled, kind.metadata())
	}
	var errs [3]error
	f.deployments, errs[0] = newFlinkKind(ctx, mgr, flink.Deployment, options, labelled...)
	f.sessionJobs, errs[1] = newFlinkKind(ctx, mgr, flink.SessionJob, options, configMapKind.metadata())
	f.snapshots, errs[2] = newFlinkKind(ctx, mgr, flink.Snapshot, options)
	legacy, err := newLegacyClusterCache(ctx, mgr, options.Scope)
	if err := errors.Join(append(errs[:], err)...); err != nil {
		return err
	}
	f.deployments.legacy = legacy

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	kinds := []*flinkKind{f.deployments, f.sessionJobs, f.snapshots}
	for _, k := range kinds {
		defer k.queue.ShutDown()
		group.Go(func() error { return k.cache.Start(ctx) })
	}
	group.Go(func() error { return legacy.Start(ctx) })
	group.Go(func() error {
		if err := f.watch(ctx, &options); err != nil {
			return err
		}
		logr.FromContextOrDiscard(ctx).Info("Starting Flink's workers")
		for _, k := range kinds {
			pass := f.jobPassOf(k)
			if k == f.snapshots {
				pass = f.snapshotPass
			}
			named := logr.NewContext(ctx, logr.FromContextOrDiscard(ctx).WithValues("controller", k.kind.Label()))
			group.Go(func() error { f.crew.work(named, k.queue, pass); return nil })
		}
		return nil
	})
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// watch returns once all caches are filled.
func (f *flinkKinds) watch(ctx context.Context, options *Options) error {
	sources := map[*flinkKind][]source.SyncingSource{}
	for _, k := range []*flinkKind{f.deployments, f.sessionJobs, f.snapshots} {
		sources[k] = k.changes(k.lanes, jobHaste)
	}
	for _, k := range []*flinkKind{f.deployments, f.sessionJobs} {
		ofSnapshot := func(snapshot client.Object) string {
			name, _ := strings.CutPrefix(referenceOf(snapshot), k.kind.Kind+"/")
			return name
		}
		ofConfigMap := func(o client.Object) string {
			return cmp.Or(o.GetLabels()[commonv1.LabelJob], strings.TrimPrefix(o.GetName(), traceName(k.kind, "")))
		}
		sources[k] = append(sources[k], source.Kind(f.snapshots.cache, &dialect.Object{}, enqueue(k.lanes, ofSnapshot, always[*dialect.Object](prompt))),
			source.Kind(k.cache, configMapKind.metadata(), enqueue(k.lanes, ofConfigMap, always[*metav1.PartialObjectMetadata](prompt))))
	}

	k := f.deployments
	// A JobManager that comes back without HA has to be stopped before it has started.
	for _, cached := range []cache.Cache{k.cache, k.legacy} {
		sources[k] = append(sources[k], source.Kind(cached, &corev1.Pod{}, enqueue(k.lanes, labelledJob, always[*corev1.Pod](prompt))),
			source.Kind(cached, &appsv1.Deployment{}, enqueue(k.lanes, labelledJob, always[*appsv1.Deployment](prompt))),
			source.Kind(cached, replicaSetKind.metadata(), enqueue(k.lanes, labelledJob, always[*metav1.PartialObjectMetadata](prompt))))
	}
	sources[k] = append(sources[k], source.Kind(f.sessionJobs.cache, &dialect.Object{}, enqueue(k.lanes, referenceOf, always[*dialect.Object](batched))))
	for _, kind := range options.clusterKinds() {
		sources[k] = append(sources[k], source.Kind(k.cache, kind.metadata(), enqueue(k.lanes, labelledJob, always[*metav1.PartialObjectMetadata](prompt))))
	}
	itsJobs := handler.TypedEnqueueRequestsFromMapFunc(func(ctx context.Context, cluster *dialect.Object) (jobs []reconcile.Request) {
		for _, job := range f.sessionJobs.referring(ctx, cluster.Namespace, cluster.Name) {
			jobs = append(jobs, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&job)})
		}
		return jobs
	})
	sources[f.sessionJobs] = append(sources[f.sessionJobs], source.Kind(k.cache, &dialect.Object{}, itsJobs))
	return startSources(ctx, sources)
}

// startSources returns once their caches are filled.
func startSources(ctx context.Context, sources map[*flinkKind][]source.SyncingSource) error {
	for k, all := range sources {
		for _, s := range all {
			if err := s.Start(ctx, k.queue); err != nil {
				return fmt.Errorf("watching %v: %w", s, err)
			}
		}
	}
	for _, all := range sources {
		for _, s := range all {
			if err := s.WaitForSync(ctx); err != nil {
				return fmt.Errorf("watching %v: %w", s, err)
			}
		}
	}
	return ctx.Err()
}
