package suggest

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestNearest(t *testing.T) {
	known := []string{"memory", "memoryLimit", "cores", "env", "type", "mainClass"}
	for word, want := range map[string]string{
		"memroy": "memory", "memorylimit": "memoryLimit", "core": "cores", "tpye": "type", "main_class": "mainClass",
		"memory": "", "end2": "", "tags": "", "replicas": "", "": "",
	} {
		if got := Nearest(word, known); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}

func TestSiblingFields(t *testing.T) {
	for path, want := range map[string]string{
		"spce": "spec", "knid": "kind", "metadata.lables": "labels", "spec.containers[3].imgae": "image",
		"spec.volumes[0].emptydir": "emptyDir", "spec.securityContext.runAsUsr": "runAsUser",
		// labels is a field of metadata, not of the pod.
		"lables": "",
	} {
		if got := Nearest(SiblingFields[corev1.Pod](path)); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	if got := Nearest(SiblingFields[map[string]corev1.Container]("main.imgae")); got != "image" {
		t.Errorf("under a map: got %q", got)
	}
}
