package flinkclient

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/kube/ownership"
)

// A cluster that the previous operator has created is left as it is, because labelling its pods would restart them.
// Its objects get Stoker's labels in memory only. Its Services and ConfigMaps belong to its Deployment, and are deleted
// with that Deployment.
const previousOperatorLabels = "type in (flink-native-kubernetes, flink-standalone-kubernetes),!" + commonv1.LabelKind

// onlyJobManagers leaves out the pods and ReplicaSets of TaskManagers, which are many.
const onlyJobManagers = ",component=jobmanager"

// previousOperatorSelector selects the previous operator's objects that also meet further requirements.
// It selects nothing if a requirement has a name that no label can hold.
func previousOperatorSelector(requirements string) labels.Selector {
	selector, err := labels.Parse(previousOperatorLabels + requirements)
	if err != nil {
		return labels.Nothing()
	}
	return selector
}

func newPreviousOperatorCache(ctx context.Context, group *framework.Group) (cache.Cache, error) {
	options := cache.Options{
		DefaultLabelSelector: previousOperatorSelector(onlyJobManagers),
		ByObject:             map[client.Object]cache.ByObject{&appsv1.Deployment{}: {Label: previousOperatorSelector("")}},
		DefaultTransform: func(cached any) (any, error) {
			if object, ok := cached.(client.Object); ok && !ownership.HasKindLabel(object) {
				LabelAsFirstAttempt(object, object.GetLabels()["app"])
			}
			return framework.Trim(cached)
		},
	}
	return group.NewCache(ctx, flinkkinds.Deployment, options, ownership.JobName, WorkloadObjects()...)
}

// LabelAsFirstAttempt makes an object from the previous operator look, in memory, like one of a cluster's first
// attempt. That includes the controller flag of the owner reference, which the previous operator does not set.
func LabelAsFirstAttempt(object client.Object, clusterName string) {
	object.SetLabels(objectmeta.MergeMaps(object.GetLabels(), map[string]string{
		commonv1.LabelKind:    flinkkinds.Deployment.Label(),
		commonv1.LabelJob:     clusterName,
		commonv1.LabelAttempt: "1",
	}))
	owners := slices.Clone(object.GetOwnerReferences())
	for i := range owners {
		if owners[i].Kind == flinkkinds.Deployment.Kind {
			owners[i].Controller = new(true)
		}
	}
	object.SetOwnerReferences(owners)
}

// appendPreviousOperatorObjects adds to a list of Deployments, ReplicaSets or pods those from the previous operator.
func (c *Clients) appendPreviousOperatorObjects(
	ctx context.Context, source Source, host *Job, list client.ObjectList,
) error {
	var found client.ObjectList
	requirements := ",app=" + host.Name
	switch list.(type) {
	case *appsv1.DeploymentList:
		found = &appsv1.DeploymentList{}
	case *corev1.PodList:
		found = &corev1.PodList{}
		requirements += onlyJobManagers
	default:
		found = gvk.MetadataList(gvk.ReplicaSet)
		requirements += onlyJobManagers
	}

	var reader client.Reader = c.PreviousOperatorCache
	var filter client.ListOption = client.MatchingFields{framework.JobIndex: host.Name}
	if source == Live {
		reader = c.Deployments.Live
		filter = client.MatchingLabelsSelector{Selector: previousOperatorSelector(requirements)}
	}
	if err := reader.List(ctx, found, client.InNamespace(host.Object.Namespace), filter); err != nil {
		return fmt.Errorf("listing the objects from the previous operator: %w", err)
	}

	items, err := meta.ExtractList(list)
	if err != nil {
		return err
	}
	_ = meta.EachListItem(found, func(item runtime.Object) error {
		// The cache's transform has labelled the cached objects.
		if object, ok := item.(client.Object); ok && source == Live {
			LabelAsFirstAttempt(object, host.Name)
		}
		items = append(items, item)
		return nil
	})
	return meta.SetList(list, items)
}

// withRunningConfiguration decodes a FlinkDeployment again, with the options that its running cluster has from the
// previous operator's defaults.
func (c *Clients) withRunningConfiguration(ctx context.Context, job *Job) (*Job, error) {
	object, configMap := job.Object, &corev1.ConfigMap{}
	key := client.ObjectKey{Namespace: object.Namespace, Name: resources.ConfigMapName(job.Name)}
	switch err := c.Deployments.Live.Get(ctx, key, configMap); {
	case apierrors.IsNotFound(err):
		return job, nil
	case err != nil:
		return nil, fmt.Errorf("reading the running cluster's configuration: %w", err)
	}
	running, err := flinkplan.ReadLiveConfiguration(configMap.Data)
	if err != nil {
		return nil, fmt.Errorf("reading the ConfigMap %s: %w", configMap.Name, err)
	}

	inherited := running.InheritedOptions(job.LastReconciled)
	if job.Status.ReconciliationStatus.State == v1beta1.StateRolledBack {
		inherited = running.InheritedOptions(job.LastReconciled, job.LastStable)
	}
	job, err = decodeJob(object, func(spec json.RawMessage) *flinkplan.Plan {
		return flinkplan.ReadDeploymentForTakeover(c.Deployments.Config.Settings, object, spec, inherited)
	})
	if err != nil {
		return nil, err
	}
	job.RunningConfiguration = running
	job.InheritedOptions = inherited
	return job, nil
}
