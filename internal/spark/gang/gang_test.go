package gang

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func testMembers(t *testing.T) []Member {
	driver := parse[corev1.PodSpec](t, "{containers: [{resources: {requests: {cpu: 1}}}]}")
	executor := parse[corev1.PodSpec](t, "{nodeSelector: {pool: spot}, containers: [{resources: {limits: {cpu: 2}}}]}")
	return []Member{
		{Role: "driver", Count: 1, Pod: &driver},
		{Role: "executor", Count: 3, Pod: &executor},
		{Role: "unused", Count: 0, Pod: &executor},
	}
}

func TestPodGroupAndPodMetadata(t *testing.T) {
	for name, c := range map[string]struct {
		request                Request
		wantSpec, wantMetadata string
	}{
		"Volcano": {
			Request{Scheduler: Volcano, PodGroupName: "g", Queue: "q"},
			`"metadata":{"name":"g"},"spec":{"minMember":1,"minResources":{"cpu":"7"},"queue":"q"}`,
			"map[] map[scheduling.k8s.io/group-name:g]",
		},
		"coscheduling with explicit resources": {
			Request{Scheduler: Coscheduling, PodGroupName: "g", Resources: parse[corev1.ResourceList](t, "{memory: 1Gi}")},
			`"spec":{"minMember":1,"minResources":{"memory":"1Gi"}}`,
			"map[scheduling.x-k8s.io/pod-group:g] map[]",
		},
		"YuniKorn has no PodGroup": {
			Request{Scheduler: YuniKorn, Queue: "q"},
			"null",
			"map[queue:q] map[yunikorn.apache.org/task-group-name:driver]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			group, err := json.Marshal(c.request.NewPodGroup(metav1.ObjectMeta{}, testMembers(t)))
			if err != nil || !strings.Contains(string(group), c.wantSpec) {
				t.Errorf("got the PodGroup %s (%v), want %s", group, err, c.wantSpec)
			}
			if got := fmt.Sprint(c.request.PodMetadata("driver")); got != c.wantMetadata {
				t.Errorf("got the labels and annotations %s, want %s", got, c.wantMetadata)
			}
		})
	}
}

func TestTaskGroups(t *testing.T) {
	const want = `[{"name":"driver","minMember":1,"minResource":{"cpu":"1"}},` +
		`{"name":"executor","minMember":3,"minResource":{"cpu":"2"},"nodeSelector":{"pool":"spot"}}]`
	if got, err := TaskGroups(testMembers(t)); err != nil || got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestWithHardStyle(t *testing.T) {
	for settings, want := range map[string]string{
		"":                         "gangSchedulingStyle=Hard",
		"a=1":                      "a=1 gangSchedulingStyle=Hard",
		"gangSchedulingStyle=Soft": "gangSchedulingStyle=Soft",
	} {
		if got := WithHardStyle(settings); got != want {
			t.Errorf("WithHardStyle(%q) = %q, want %q", settings, got, want)
		}
	}
}
