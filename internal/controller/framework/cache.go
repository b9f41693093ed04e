package framework

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ownership"
)

// JobIndex is the cache index that finds objects by the name of the resource that they are labelled with.
// A caller must still check that the resource owns each object.
const JobIndex = "job"

// newKindCache caches all resources of a kind, the dependents with that kind's label, ResourceQuotas and the selected
// namespaces. A kind of object is cached only once a source or an index asks for it.
func (g *Group) newKindCache(ctx context.Context, kind *kinds.Type, options KindOptions) (cache.Cache, error) {
	selector := labels.SelectorFromSet(labels.Set{commonv1.LabelKind: kind.Label()})
	if options.RequireJobLabel {
		hasJobLabel, err := labels.NewRequirement(commonv1.LabelJob, selection.Exists, nil)
		if err != nil {
			return nil, err
		}
		selector = selector.Add(*hasJobLabel)
	}
	cacheOptions := cache.Options{
		DefaultLabelSelector: selector,
		DefaultTransform:     options.Transform,
		ByObject: map[client.Object]cache.ByObject{
			&kinds.Object{}:                 {Label: labels.Everything()},
			gvk.Metadata(gvk.ResourceQuota): {Label: labels.Everything()},
		},
	}
	if namespaces := g.Config.Scope.NamespaceSelector; namespaces != nil {
		cacheOptions.ByObject[gvk.Metadata(gvk.Namespace)] = cache.ByObject{Label: namespaces}
	}

	objects, err := g.NewCache(ctx, kind, cacheOptions, ownership.JobName, options.Dependents...)
	if err != nil {
		return nil, err
	}
	// With the informer in place, Group.Run waits for it before any controller of the group can read the resources.
	if _, err := objects.GetInformer(ctx, &kinds.Object{}, cache.BlockUntilSynced(false)); err != nil {
		return nil, fmt.Errorf("watching the resources: %w", err)
	}
	return objects, nil
}

// NewCache adds a cache of the namespaces in scope to the group. In that cache a kinds.Object stands for the given
// kind, and JobIndex finds the indexed kinds of object by the name that jobName returns. The default transform is Trim.
func (g *Group) NewCache(
	ctx context.Context, kind *kinds.Type, options cache.Options,
	jobName func(metav1.Object) string, indexed ...client.Object,
) (cache.Cache, error) {
	options.Scheme = schemeFor(kind)
	options.Mapper = g.Manager.GetRESTMapper()
	options.HTTPClient = g.Manager.GetHTTPClient()
	options.DefaultUnsafeDisableDeepCopy = new(true)
	options.ReaderFailOnMissingInformer = true
	if options.DefaultTransform == nil {
		options.DefaultTransform = Trim
	}
	if namespaces := g.Config.Scope.Watched(); len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range namespaces {
			options.DefaultNamespaces[namespace] = cache.Config{}
		}
	}
	objects, err := cache.New(g.Manager.GetConfig(), options)
	if err != nil {
		return nil, fmt.Errorf("creating the cache: %w", err)
	}

	indexValues := func(object client.Object) []string { return []string{jobName(object)} }
	for _, object := range indexed {
		if err := objects.IndexField(ctx, object, JobIndex, indexValues); err != nil {
			return nil, fmt.Errorf("indexing the cache: %w", err)
		}
	}
	g.caches = append(g.caches, objects)
	return objects, nil
}

// MetadataObjects returns an empty metadata object for each kind, for KindOptions.Dependents.
func MetadataObjects(objectKinds []schema.GroupVersionKind) (objects []client.Object) {
	for _, kind := range objectKinds {
		objects = append(objects, gvk.Metadata(kind))
	}
	return objects
}

// Trim is a cache transform that drops the fields that no reconciler reads, to save memory.
// It has the signature that client-go demands.
func Trim(object any) (any, error) {
	switch object := object.(type) {
	case *kinds.Object:
		object.ManagedFields = nil
		delete(object.Annotations, corev1.LastAppliedConfigAnnotation)
	case *metav1.PartialObjectMetadata:
		TrimMetadata(&object.ObjectMeta)
	case *appsv1.Deployment:
		TrimMetadata(&object.ObjectMeta)
		object.Spec = appsv1.DeploymentSpec{Replicas: object.Spec.Replicas, Paused: object.Spec.Paused}
	case *appsv1.StatefulSet:
		TrimMetadata(&object.ObjectMeta)
		object.Spec = appsv1.StatefulSetSpec{Replicas: object.Spec.Replicas, UpdateStrategy: object.Spec.UpdateStrategy}
	case *corev1.Pod:
		TrimMetadata(&object.ObjectMeta)
		object.Spec = corev1.PodSpec{NodeName: object.Spec.NodeName, SchedulerName: object.Spec.SchedulerName}
	}
	return object, nil
}

// TrimMetadata drops the managed fields, and all labels and annotations but Stoker's own and those with the given keys.
func TrimMetadata(object *metav1.ObjectMeta, keptKeys ...string) {
	trim := func(all map[string]string) map[string]string {
		kept := map[string]string{}
		for key, value := range all {
			if strings.HasPrefix(key, "stoker.dev/") || slices.Contains(keptKeys, key) {
				kept[key] = value
			}
		}
		return kept
	}
	object.ManagedFields = nil
	object.Labels = trim(object.Labels)
	object.Annotations = trim(object.Annotations)
}
