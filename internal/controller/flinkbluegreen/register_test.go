package flinkbluegreen

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/flink/flinkkinds"
)

func TestParentName(t *testing.T) {
	for name, c := range map[string]struct {
		owners []metav1.OwnerReference
		want   string
	}{
		"no owner":                 {nil, ""},
		"an owner of another kind": {[]metav1.OwnerReference{{Kind: "ConfigMap", Name: "other"}}, ""},
		"an owner that is not controller": {
			[]metav1.OwnerReference{{Kind: flinkkinds.BlueGreen.Kind, Name: "count"}}, "count",
		},
	} {
		if got := parentName(&metav1.ObjectMeta{OwnerReferences: c.owners}); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
