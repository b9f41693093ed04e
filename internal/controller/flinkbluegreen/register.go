// Package flinkbluegreen reconciles FlinkBlueGreenDeployments. It reads a resource's two FlinkDeployments, has package
// bluegreen decide, and carries out the actions.
package flinkbluegreen

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/controller/flinkclient"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	flinkmetrics "stoker.dev/stoker/internal/flink/metrics"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/gvk"
)

// Registrations returns the registration of FlinkBlueGreenDeployment, or none if that kind is not served.
// series may be nil.
func Registrations(served []*kinds.Descriptor, series *flinkmetrics.Recorder) []framework.Registration {
	for _, descriptor := range served {
		if descriptor.Type == flinkkinds.BlueGreen {
			return []framework.Registration{{
				Kinds: []*kinds.Descriptor{descriptor},
				Setup: func(ctx context.Context, group *framework.Group) error { return setup(ctx, group, series) },
			}}
		}
	}
	return nil
}

func setup(ctx context.Context, group *framework.Group, series *flinkmetrics.Recorder) error {
	kind, err := flinkclient.NewKind(ctx, group, flinkkinds.BlueGreen, series, gvk.Metadata(gvk.Ingress))
	if err != nil {
		return err
	}
	deployments, err := group.NewLiveClient(flinkkinds.Deployment)
	if err != nil {
		return err
	}
	snapshots, err := group.NewLiveClient(flinkkinds.Snapshot)
	if err != nil {
		return err
	}
	watchChildren, err := newChildSource(ctx, group, kind.KindClient)
	if err != nil {
		return err
	}

	sources := append(kind.WatchResources(framework.BatchStatusChanges), watchChildren)
	return group.AddController(ctx, &framework.Controller{
		Client:     kind.KindClient,
		Reconciler: &reconciler{kind: kind, deployments: deployments, snapshots: snapshots},
		Sources:    append(sources, kind.WatchDependents(framework.Immediate, gvk.Metadata(gvk.Ingress))...),
		Timeout:    kind.Timeout(),
	})
}

// newChildSource returns a source that queues the parent of a FlinkDeployment that changes. Its cache only triggers
// reconciliations, which read the children from the API server.
func newChildSource(ctx context.Context, group *framework.Group, parents *framework.KindClient) (source.Source, error) {
	hasColor, err := labels.Parse(v1beta1.LabelColor)
	if err != nil {
		return nil, err
	}
	children, err := group.NewCache(ctx, flinkkinds.Deployment, cache.Options{DefaultLabelSelector: hasColor}, nil)
	if err != nil {
		return nil, err
	}
	var child client.Object = gvk.Metadata(flinkkinds.Deployment.GroupVersionKind)
	return framework.Watch(parents, children, child, parentName, framework.Always(framework.Immediate)), nil
}

// parentName returns the name of the FlinkBlueGreenDeployment that owns a child, or "".
// Any owner reference counts, because the previous operator does not mark its reference as the controller.
func parentName(child metav1.Object) string {
	for _, owner := range child.GetOwnerReferences() {
		if owner.Kind == flinkkinds.BlueGreen.Kind {
			return owner.Name
		}
	}
	return ""
}
