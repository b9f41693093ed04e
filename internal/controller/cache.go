package controller

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
)

// jobIndex finds objects by the job that their label names. Whether that job owns them is checked apart.
const jobIndex = "job"

func labelledJob(object client.Object) string { return object.GetLabels()[commonv1.LabelJob] }

// newCache caches all jobs of a kind, and of other objects only those made for such a job, trimmed to what is read.
func newCache(ctx context.Context, mgr manager.Manager, kind *dialect.Kind, operator *Options, labelled []client.Object) (cache.Cache, error) {
	options := cache.Options{
		DefaultLabelSelector: labels.SelectorFromSet(labels.Set{commonv1.LabelKind: kind.Label()}),
		ByObject: map[client.Object]cache.ByObject{
			&dialect.Object{}: {Label: labels.Everything()}, quotaKind.metadata(): {Label: labels.Everything()},
		},
		DefaultTransform: trim,
	}
	if kind.IsSpark() {
		options.DefaultTransform = packing(trim)
	}
	if selector := operator.Scope.Selector; selector != nil {
		options.ByObject[namespaceKind.metadata()] = cache.ByObject{Label: selector}
	}
	return indexedCache(ctx, mgr, kind, operator.Scope, options, labelledJob, labelled...)
}

// newLegacyCache caches the pods that the kind's former operator has labelled, and Stoker has not. A driver that was
// adopted goes on to create such executors.
func newLegacyCache(ctx context.Context, mgr manager.Manager, kind *dialect.Kind, operator *Options) (cache.Cache, error) {
	selector, err := labels.Parse(strings.TrimSuffix(kind.Predecessor.JobLabel+",!"+commonv1.LabelKind+","+kind.Predecessor.Selector, ","))
	if err != nil {
		return nil, err
	}
	options := cache.Options{DefaultLabelSelector: selector, DefaultTransform: packing(trimLegacy(kind))}
	return indexedCache(ctx, mgr, kind, operator.Scope, options, nil)
}

// newRunCache caches the little that a schedule reads of its runs.
func newRunCache(ctx context.Context, mgr manager.Manager, operator *Options) (cache.Cache, error) {
	selector, err := labels.Parse(v1beta2.LabelSchedule)
	if err != nil {
		return nil, err
	}
	options := cache.Options{DefaultLabelSelector: selector, DefaultTransform: trimRun}
	return indexedCache(ctx, mgr, kubeflow.SparkApplication, operator.Scope, options, scheduleOf, &dialect.Object{})
}

func indexedCache(ctx context.Context, mgr manager.Manager, kind *dialect.Kind, scope Scope, options cache.Options,
	jobOf func(client.Object) string, indexed ...client.Object,
) (cache.Cache, error) {
	options.Scheme, options.Mapper, options.HTTPClient = schemeOf(kind), mgr.GetRESTMapper(), mgr.GetHTTPClient()
	options.DefaultUnsafeDisableDeepCopy, options.ReaderFailOnMissingInformer = new(true), true
	if namespaces := scope.Watched(); len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range namespaces {
			options.DefaultNamespaces[namespace] = cache.Config{}
		}
	}
	cached, err := cache.New(mgr.GetConfig(), options)
	if err != nil {
		return nil, fmt.Errorf("creating the cache: %w", err)
	}
	for _, object := range indexed {
		if err := cached.IndexField(ctx, object, jobIndex, func(o client.Object) []string { return []string{jobOf(o)} }); err != nil {
			return nil, fmt.Errorf("indexing the cache: %w", err)
		}
	}
	return cached, nil
}

// ownWrites holds each job as last written, until the cache has caught up with it. It only saves conflicts:
// without it a stale job is still harmless.
type ownWrites struct {
	mutex sync.Mutex
	jobs  map[client.ObjectKey]*dialect.Object
}

func (w *ownWrites) remember(job *dialect.Object) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.jobs == nil {
		w.jobs = map[client.ObjectKey]*dialect.Object{}
	}
	w.jobs[client.ObjectKeyFromObject(job)] = job
}

// newest returns the cached job, or our own write if that is newer. A nil job is one that is gone.
func (w *ownWrites) newest(key client.ObjectKey, cached *dialect.Object) *dialect.Object {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if written := w.jobs[key]; written != nil && cached != nil && written.UID == cached.UID && isNewer(written, cached) {
		return written
	}
	delete(w.jobs, key)
	return cached
}

// forget drops our write of a job once the cache has that version or a later one.
func (w *ownWrites) forget(cached *dialect.Object) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if key := client.ObjectKeyFromObject(cached); w.jobs[key] != nil && !isNewer(w.jobs[key], cached) {
		delete(w.jobs, key)
	}
}

func isNewer(a, b *dialect.Object) bool {
	order, err := resourceversion.CompareResourceVersion(a.ResourceVersion, b.ResourceVersion)
	return err == nil && order > 0
}
