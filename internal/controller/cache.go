package controller

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/spark"
)

// jobIndex finds objects by the job that their label names. Whether that job owns them is checked apart.
const jobIndex = "job"

// newCache caches all jobs of a kind, and of other objects only those made for such a job, trimmed to what is read.
func newCache(ctx context.Context, mgr manager.Manager, scheme *runtime.Scheme, kind *dialect.Kind, operator *Options) (cache.Cache, error) {
	options := cache.Options{
		Scheme: scheme, Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient(),
		DefaultLabelSelector:         labels.SelectorFromSet(labels.Set{commonv1.LabelKind: kind.Label()}),
		ByObject:                     map[client.Object]cache.ByObject{&dialect.Object{}: {Label: labels.Everything()}},
		DefaultTransform:             trim,
		DefaultUnsafeDisableDeepCopy: new(true),
		ReaderFailOnMissingInformer:  true,
	}
	if selector := operator.Scope.Selector; selector != nil {
		options.ByObject[namespaceKind.metadata()] = cache.ByObject{Label: selector}
	}
	if namespaces := operator.Scope.Watched(); len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range namespaces {
			options.DefaultNamespaces[namespace] = cache.Config{}
		}
	}
	cached, err := cache.New(mgr.GetConfig(), options)
	if err != nil {
		return nil, fmt.Errorf("creating the cache: %w", err)
	}

	indexed := []client.Object{&corev1.Pod{}}
	for _, dependent := range operator.dependentKinds() {
		indexed = append(indexed, dependent.metadata())
	}
	for _, object := range indexed {
		byJob := func(o client.Object) []string { return []string{o.GetLabels()[commonv1.LabelJob]} }
		if err := cached.IndexField(ctx, object, jobIndex, byJob); err != nil {
			return nil, fmt.Errorf("indexing the cache: %w", err)
		}
	}
	return cached, nil
}

// trim has the signature that client-go demands of a transform.
func trim(object any) (any, error) {
	switch o := object.(type) {
	case *dialect.Object:
		o.ManagedFields = nil
		delete(o.Annotations, corev1.LastAppliedConfigAnnotation)
	case *metav1.PartialObjectMetadata:
		trimMetadata(&o.ObjectMeta)
	case *corev1.Pod:
		trimPod(o)
	}
	return object, nil
}

func trimMetadata(meta *metav1.ObjectMeta) {
	ours := func(all map[string]string) map[string]string {
		kept := map[string]string{}
		for key, value := range all {
			if strings.HasPrefix(key, "stoker.dev/") || key == spark.LabelRole {
				kept[key] = value
			}
		}
		return kept
	}
	meta.ManagedFields, meta.Labels, meta.Annotations = nil, ours(meta.Labels), ours(meta.Annotations)
}

func trimPod(pod *corev1.Pod) {
	states := func(all []corev1.ContainerStatus) (kept []corev1.ContainerStatus) {
		for _, status := range all {
			kept = append(kept, corev1.ContainerStatus{Name: status.Name, Image: status.Image, State: status.State})
		}
		return kept
	}
	trimMetadata(&pod.ObjectMeta)
	pod.Spec = corev1.PodSpec{NodeName: pod.Spec.NodeName}
	pod.Status = corev1.PodStatus{
		Phase: pod.Status.Phase, Reason: pod.Status.Reason, Message: pod.Status.Message,
		Conditions:            slices.Clone(slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type != corev1.PodScheduled })),
		InitContainerStatuses: states(pod.Status.InitContainerStatuses),
		ContainerStatuses:     states(pod.Status.ContainerStatuses),
	}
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
	if written := w.jobs[key]; written != nil && cached != nil && written.UID == cached.UID {
		if order, err := resourceversion.CompareResourceVersion(written.ResourceVersion, cached.ResourceVersion); err == nil && order > 0 {
			return written
		}
	}
	delete(w.jobs, key)
	return cached
}
