package hadata

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestFromConfigMapGoesByTheExactName(t *testing.T) {
	id := strings.Repeat("ab", 16)
	data := map[string]string{
		"checkpointID-0000000000000000009": "",
		"checkpointID-0000000000000000012": "",
		"counter":                          "13",
	}
	for name, want := range map[string]*Entry{
		"a-" + id + "-config-map":   {JobID: id, CheckpointID: 12},
		"a-cluster-config-map":      {CheckpointID: 12},
		"a-b-" + id + "-config-map": nil,
		"a-config-map":              nil,
		"flink-config-a":            nil,
	} {
		got, isHAData := FromConfigMap("a", &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: data})
		got.Name = ""
		if isHAData != (want != nil) || isHAData && got != *want {
			t.Errorf("%s: got %+v and %t", name, got, isHAData)
		}
	}
}

func TestFindJobNeverReturnsTheClustersEntry(t *testing.T) {
	entries := []Entry{{Name: "cluster"}, {Name: "job", JobID: "a"}}
	for jobID, want := range map[string]*Entry{"a": &entries[1], "b": nil, "": nil} {
		if got := FindJob(entries, jobID); got != want {
			t.Errorf("%q: got %+v, want %+v", jobID, got, want)
		}
	}
}
