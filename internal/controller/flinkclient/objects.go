package flinkclient

import (
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/staterecord"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/manifest/finding"
)

// GetConfigMap returns the metadata of a ConfigMap, or nil unless it exists and Stoker created it for that kind.
func GetConfigMap(
	ctx context.Context, reader client.Reader, kind *kinds.Type, key client.ObjectKey,
) (*metav1.PartialObjectMetadata, error) {
	configMap := gvk.Metadata(gvk.ConfigMap)
	if err := reader.Get(ctx, key, configMap); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the ConfigMap %s: %w", key.Name, err)
	}
	if configMap.Labels[commonv1.LabelKind] != kind.Label() {
		return nil, nil
	}
	configMap.TypeMeta = gvk.TypeMeta(gvk.ConfigMap)
	return configMap, nil
}

// GetStateRecord returns a job's state record and the metadata of its ConfigMap, or nil for both.
// The whole record is in annotations, so the cache has it.
func GetStateRecord(
	ctx context.Context, reader client.Reader, kind *kinds.Type, job client.ObjectKey,
) (*staterecord.Record, *metav1.PartialObjectMetadata, error) {
	key := client.ObjectKey{Namespace: job.Namespace, Name: staterecord.ConfigMapName(kind, job.Name)}
	configMap, err := GetConfigMap(ctx, reader, kind, key)
	if configMap == nil {
		return nil, nil, err
	}
	return staterecord.FromAnnotations(configMap.Annotations), configMap, nil
}

// DecodeSnapshot returns a FlinkStateSnapshot, and why its spec is invalid, or "".
func DecodeSnapshot(object *kinds.Object) (decoded *v1beta1.FlinkStateSnapshot, invalid string) {
	spec, findings := flinkplan.ReadSnapshot(object)
	decoded = &v1beta1.FlinkStateSnapshot{ObjectMeta: object.ObjectMeta, Spec: spec}
	// The CRD's schema admits no status that this would fail on.
	_ = json.Unmarshal(object.Status, &decoded.Status)
	return decoded, findings.Summary(finding.Error)
}

// CreateSnapshot creates a FlinkStateSnapshot for a parent resource, unless it exists. The snapshot gets the parent's
// namespace, and the labels that have the same install reconcile it. The writer must be one for snapshots.
func (k *Kind) CreateSnapshot(
	ctx context.Context, writer *framework.Writer, parent *kinds.Object, wanted *v1beta1.FlinkStateSnapshot,
) error {
	object, err := kinds.NewObject(wanted.ObjectMeta, wanted.Spec)
	if err != nil {
		return err
	}
	object.Namespace = parent.Namespace
	object.Labels = objectmeta.MergeMaps(object.Labels, k.Config.Scope.SelectorLabels(parent))
	return client.IgnoreAlreadyExists(writer.Create(ctx, object))
}
