package flinkclient

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	flinkmetrics "stoker.dev/stoker/internal/flink/metrics"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/ttlcache"
)

// referenceIndex is the cache index of session jobs and snapshots by the value of Reference.
const referenceIndex = "refers-to"

// Clients holds the clients of the three kinds whose reconcilers read each other's resources.
type Clients struct {
	Deployments, SessionJobs, Snapshots *Kind
	// PreviousOperatorCache holds the JobManagers and Deployments that the previous operator has created.
	PreviousOperatorCache cache.Cache

	tlsConfigs *ttlcache.Cache[*tls.Config]
}

// NewClients adds the caches of the three kinds to a group. series may be nil.
func NewClients(ctx context.Context, group *framework.Group, series *flinkmetrics.Recorder) (*Clients, error) {
	dependents := append(WorkloadObjects(), framework.MetadataObjects(SupportingKinds(group.Config))...)
	deployments, err := NewKind(ctx, group, flinkkinds.Deployment, series, dependents...)
	if err != nil {
		return nil, err
	}
	sessionJobs, err := NewKind(ctx, group, flinkkinds.SessionJob, series, gvk.Metadata(gvk.ConfigMap))
	if err != nil {
		return nil, err
	}
	snapshots, err := NewKind(ctx, group, flinkkinds.Snapshot, series)
	if err != nil {
		return nil, err
	}
	previousOperatorCache, err := newPreviousOperatorCache(ctx, group)
	if err != nil {
		return nil, err
	}

	indexValues := func(object client.Object) []string { return []string{Reference(object)} }
	for _, kind := range []*Kind{sessionJobs, snapshots} {
		if err := kind.Cache.IndexField(ctx, &kinds.Object{}, referenceIndex, indexValues); err != nil {
			return nil, fmt.Errorf("indexing the cache: %w", err)
		}
	}
	return &Clients{
		Deployments:           deployments,
		SessionJobs:           sessionJobs,
		Snapshots:             snapshots,
		PreviousOperatorCache: previousOperatorCache,
		tlsConfigs:            ttlcache.New[*tls.Config](tlsConfigTTL, group.Config.Clock),
	}, nil
}

// WorkloadObjects returns an empty object of each kind that runs a cluster's JobManagers and TaskManagers.
func WorkloadObjects() []client.Object {
	return []client.Object{&corev1.Pod{}, &appsv1.Deployment{}, gvk.Metadata(gvk.ReplicaSet)}
}

// SupportingKinds returns the kinds of a cluster's other objects.
func SupportingKinds(config *framework.Config) []schema.GroupVersionKind {
	return append([]schema.GroupVersionKind{gvk.ConfigMap, gvk.Service, gvk.Ingress}, config.IdentityKinds()...)
}

// Reference returns what a resource refers to: the name of a session job's cluster, or JobReference of a snapshot's
// job. It decodes only those fields, so that a resource with an error elsewhere in its spec is found all the same.
func Reference(object metav1.Object) string {
	var spec struct {
		DeploymentName string               `json:"deploymentName"`
		Job            v1beta1.JobReference `json:"jobReference"`
	}
	if resource, ok := object.(*kinds.Object); ok {
		_ = json.Unmarshal(resource.Spec, &spec)
	}
	if spec.DeploymentName != "" {
		return spec.DeploymentName
	}
	return JobReference(spec.Job.Kind, spec.Job.Name)
}

// JobReference returns the value that Reference has for the snapshots of a job.
func JobReference(kind, name string) string { return kind + "/" + name }

// ListReferring returns the cached resources for which Reference has that value.
func (k *Kind) ListReferring(ctx context.Context, namespace, reference string) []kinds.Object {
	var list kinds.ObjectList
	err := k.Cache.List(ctx, &list, client.InNamespace(namespace), client.MatchingFields{referenceIndex: reference})
	if err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot list from the cache", "kind", k.Kind.Kind)
	}
	return list.Items
}
