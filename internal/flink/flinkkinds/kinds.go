// Package flinkkinds names the four kinds of the flink.apache.org API. Package descriptors adds their behavior.
package flinkkinds

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/kinds"
)

// The kinds of the flink.apache.org API.
var (
	Deployment = newType("FlinkDeployment", "flinkdeployments")
	SessionJob = newType("FlinkSessionJob", "flinksessionjobs")
	Snapshot   = newType("FlinkStateSnapshot", "flinkstatesnapshots")
	BlueGreen  = newType("FlinkBlueGreenDeployment", "flinkbluegreendeployments")
)

func newType(kind, plural string) *kinds.Type {
	return &kinds.Type{
		GroupVersionKind:    v1beta1.GroupVersion.WithKind(kind),
		Plural:              plural,
		ServiceAccountInfix: "flink",
		PreviousOperator: kinds.PreviousOperator{
			Finalizer: plural + "." + v1beta1.GroupVersion.Group + "/finalizer",
		},
	}
}

// IsCanary reports whether a resource exists only to show that an operator is alive.
func IsCanary(object *kinds.Object) bool {
	_, isCanary := object.Labels[v1beta1.LabelCanary]
	return isCanary
}

// IsGitOpsManaged reports whether a resource carries the tracking labels or annotations of Argo CD or Flux.
func IsGitOpsManaged(meta *metav1.ObjectMeta) bool {
	// Argo CD before 3.0 tracks by the instance label alone. Helm charts set that label too, but only Helm itself adds
	// the release annotation.
	byOldArgoCD := metav1.HasLabel(*meta, "app.kubernetes.io/instance") &&
		!metav1.HasAnnotation(*meta, "meta.helm.sh/release-name")
	byArgoCD := metav1.HasAnnotation(*meta, "argocd.argoproj.io/tracking-id") ||
		metav1.HasLabel(*meta, "argocd.argoproj.io/instance")
	byFlux := metav1.HasLabel(*meta, "kustomize.toolkit.fluxcd.io/name") ||
		metav1.HasLabel(*meta, "helm.toolkit.fluxcd.io/name")
	return byOldArgoCD || byArgoCD || byFlux
}
