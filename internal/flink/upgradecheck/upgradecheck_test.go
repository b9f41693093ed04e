package upgradecheck

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
)

func upgradeTo(edit string) *Upgrade {
	object := &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "count", UID: "uid", Generation: 2}}
	build := func(patch string) *resources.Objects {
		spec := h.Merge(`{image: old, flinkVersion: v2_1, jobManager: {resource: {memory: 1g}},
  taskManager: {resource: {memory: 1g}}}`, patch)
		return resources.Build(resources.Input{Settings: kinds.DefaultSettings(), Object: object, Spec: spec},
			resources.Start{})
	}
	return &Upgrade{Resource: object, Deployed: build("{}"), Next: build(edit)}
}

func TestEachNodeOfAComponentPullsItsNewImages(t *testing.T) {
	on := func(component, node string) corev1.Pod {
		return corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"component": component}},
			Spec:       corev1.PodSpec{NodeName: node},
		}
	}
	cluster := []corev1.Pod{on("jobmanager", "a"), on("taskmanager", "c"), on("taskmanager", "b"), on("taskmanager", "b")}
	for edit, want := range map[string]string{
		"restartNonce: 1": "[]",
		"image: new":      "[new@a new@b new@c]",
		"jobManager: {podTemplate: {spec: {initContainers: [{name: jar, image: jar}]}}}": "[jar@a]",
	} {
		upgrade, got := upgradeTo(edit), []string{}
		for _, pod := range upgrade.PullPods(cluster) {
			node := pod.Spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution[0].Preference.MatchFields[0]
			got = append(got, pod.Spec.Containers[0].Image+"@"+node.Values[0])
		}
		h.Expect(t, edit, fmt.Sprint(got), want)
		h.Expect(t, edit+" has new images", upgrade.HasNewImages(), len(got) > 0)
	}
}

func TestOnlyAnImageThatNoNodeCanPullIsAnObstacle(t *testing.T) {
	waits := func(reason string) corev1.ContainerStatus {
		return corev1.ContainerStatus{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}}
	}
	pulled, fails, pulls := corev1.ContainerStatus{ImageID: "sha256:1"}, waits("ImagePullBackOff"), waits(
		"ContainerCreating")
	for name, c := range map[string]struct {
		statuses              [2]corev1.ContainerStatus
		isObstacle, isPulling bool
	}{
		"both pulled":        {[2]corev1.ContainerStatus{pulled, waits("CreateContainerConfigError")}, false, false},
		"one still pulls":    {[2]corev1.ContainerStatus{pulled, pulls}, false, true},
		"one node is faulty": {[2]corev1.ContainerStatus{fails, pulled}, false, false},
		"none has pulled":    {[2]corev1.ContainerStatus{pulls, fails}, true, true},
	} {
		facts := Facts{Pods: upgradeTo("image: new").PullPods(nil)}
		for i, status := range c.statuses {
			status.Name, status.Image = "image-0", "new"
			facts.Pods[i].Status.ContainerStatuses = []corev1.ContainerStatus{status}
		}
		h.Expect(t, name, fmt.Sprint(facts.Obstacle() != "", facts.IsPulling()), fmt.Sprint(c.isObstacle, c.isPulling))
	}
}
