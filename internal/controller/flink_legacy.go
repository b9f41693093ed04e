package controller

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/fleet"
	"stoker.dev/stoker/internal/flink"
)

// A cluster that the Apache operator has made is left as it is, since to label its pods would be to restart them. Its
// objects get Stoker's marks in memory alone. Its Services and ConfigMaps belong to its Deployment, and go with that.

const legacyLabels = "type in (flink-native-kubernetes, flink-standalone-kubernetes),!" + commonv1.LabelKind

// legacySelector leaves out the TaskManagers but for their Deployment, since they are many.
func legacySelector(isDeployment bool, more string) labels.Selector {
	if !isDeployment {
		more += ",component=jobmanager"
	}
	// With a name that no label can hold, it selects nothing.
	selector, err := labels.Parse(legacyLabels + more)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

func newLegacyClusterCache(ctx context.Context, mgr manager.Manager, scope Scope) (cache.Cache, error) {
	options := cache.Options{
		DefaultLabelSelector: legacySelector(false, ""),
		ByObject:             map[client.Object]cache.ByObject{&appsv1.Deployment{}: {Label: legacySelector(true, "")}},
		DefaultTransform: func(object any) (any, error) {
			if typed, is := object.(client.Object); is && !isMarked(typed) {
				markLegacy(typed, typed.GetLabels()["app"])
			}
			return trim(object)
		},
	}
	return indexedCache(ctx, mgr, flink.Deployment, scope, options, labelledJob, &corev1.Pod{}, &appsv1.Deployment{}, replicaSetKind.metadata())
}

// markLegacy makes an object pass for one of the first attempt. That operator does not call itself a controller.
func markLegacy(object client.Object, cluster string) {
	object.SetLabels(fleet.Merged(object.GetLabels(), map[string]string{
		commonv1.LabelKind: flink.Deployment.Label(), commonv1.LabelJob: cluster, commonv1.LabelAttempt: "1",
	}))
	owners := slices.Clone(object.GetOwnerReferences())
	for i := range owners {
		if owners[i].Kind == flink.Deployment.Kind {
			owners[i].Controller = new(true)
		}
	}
	object.SetOwnerReferences(owners)
}

func (j *flinkJob) isAdopted() bool {
	return j.IsForeign() || j.Status.Lifecycle != nil && j.Status.Lifecycle.Adopted
}

// addLegacy adds to a list of Deployments, ReplicaSets or pods those that an adopted cluster has from the Apache operator.
func (k *flinkKind) addLegacy(ctx context.Context, host *flinkJob, list client.ObjectList, closely bool) error {
	_, isDeployments := list.(*appsv1.DeploymentList)
	var reader client.Reader = k.legacy
	var filter client.ListOption = client.MatchingFields{jobIndex: host.Name}
	if closely {
		reader, filter = k.live, client.MatchingLabelsSelector{Selector: legacySelector(isDeployments, ",app="+host.Name)}
	}
	all, err := meta.ExtractList(list)
	if err != nil {
		return err
	}
	legacy, _ := list.DeepCopyObject().(client.ObjectList)
	if _, isMetadata := list.(*metav1.PartialObjectMetadataList); isMetadata {
		legacy = replicaSetKind.list()
	}
	if err := reader.List(ctx, legacy, client.InNamespace(host.object.Namespace), filter); err != nil {
		return fmt.Errorf("listing the adopted cluster's objects: %w", err)
	}
	_ = meta.EachListItem(legacy, func(item runtime.Object) error {
		if object, _ := item.(client.Object); closely {
			markLegacy(object, host.Name)
		}
		all = append(all, item)
		return nil
	})
	return meta.SetList(list, all)
}

// observeLegacyIngress finds one that belongs to the resource itself, and so would stand in the next attempt's way.
func (p *flinkPass) observeLegacyIngress(ctx context.Context) error {
	ingress := ingressKind.metadata()
	if err := p.live.Get(ctx, client.ObjectKeyFromObject(p.object), ingress); err != nil {
		return client.IgnoreNotFound(err)
	}
	if ingress.TypeMeta = ingressKind.typeMeta(""); isLegacy(ingress, p.object) {
		markLegacy(ingress, p.Name)
		p.seen.owned = append(p.seen.owned, ingress)
	}
	return nil
}
