package gvk

import (
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
)

func TestEmptyObjectsCarryTheirKind(t *testing.T) {
	for _, c := range []struct {
		object           runtime.Object
		apiVersion, kind string
	}{
		{Metadata(Pod), "v1", "Pod"},
		{Metadata(Ingress), "networking.k8s.io/v1", "Ingress"},
		{MetadataList(Deployment), "apps/v1", "DeploymentList"},
	} {
		apiVersion := c.object.GetObjectKind().GroupVersionKind().GroupVersion().String()
		if apiVersion != c.apiVersion || KindOf(c.object) != c.kind {
			t.Errorf("got %s %s, want %s %s", apiVersion, KindOf(c.object), c.apiVersion, c.kind)
		}
	}
}
