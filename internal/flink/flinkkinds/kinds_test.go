package flinkkinds

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	h "stoker.dev/stoker/test/harness"
)

func TestGitOpsIsKnownByItsTrackingMetadata(t *testing.T) {
	const instance = "app.kubernetes.io/instance"
	for _, c := range []struct {
		label, annotation string
		want              bool
	}{
		{"app", "note", false},
		{"app", "argocd.argoproj.io/tracking-id", true},
		{"argocd.argoproj.io/instance", "note", true},
		{instance, "note", true},
		{instance, "meta.helm.sh/release-name", false},
		{"helm.toolkit.fluxcd.io/name", "meta.helm.sh/release-name", true},
		{"kustomize.toolkit.fluxcd.io/name", "note", true},
	} {
		meta := &metav1.ObjectMeta{Labels: map[string]string{c.label: "x"}, Annotations: map[string]string{c.annotation: "x"}}
		h.Expect(t, c.label+" with "+c.annotation, IsGitOpsManaged(meta), c.want)
	}
}
