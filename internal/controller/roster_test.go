package controller

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

func pack(t *testing.T, object any) *packedPod {
	t.Helper()
	packed, err := packing(trim)(object)
	if err != nil {
		t.Fatal(err)
	}
	return packed.(*packedPod)
}

func podOfJob(job, name string, version int) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: name, ResourceVersion: fmt.Sprint(version), Labels: map[string]string{commonv1.LabelJob: job}},
		Spec:       corev1.PodSpec{NodeName: "node", Containers: []corev1.Container{{Name: "spark"}}},
		Status:     corev1.PodStatus{Phase: corev1.PodRunning, PodIP: "192.0.2.1"},
	}
}

// An informer that starts from a watch passes each object through its transform twice.
func TestPodThatIsPackedTwiceUnpacksAsTrimmed(t *testing.T) {
	want := podOfJob("pi", "driver", 1)
	trimPod(want)
	if diff := cmp.Diff(want, pack(t, pack(t, podOfJob("pi", "driver", 1))).unpack()); diff != "" {
		t.Error(diff)
	}
}

func TestRosterFollowsPodsThatComeChangeTheirJobAndGo(t *testing.T) {
	var pods roster
	random, jobs, cached := rand.New(rand.NewPCG(1, 2)), []string{"a", "b"}, map[string]*packedPod{}
	for version := range 500 {
		name := fmt.Sprint("pod-", random.IntN(6))
		if before := cached[name]; before != nil && random.IntN(2) == 0 {
			delete(cached, name)
			pods.replace(before, nil)
		} else {
			cached[name] = pack(t, podOfJob(jobs[random.IntN(len(jobs))], name, version))
			pods.replace(before, cached[name])
		}
		for _, job := range jobs {
			want := []*corev1.Pod{}
			for _, name := range slices.Sorted(maps.Keys(cached)) {
				if cached[name].job == job {
					want = append(want, cached[name].unpack())
				}
			}
			key := client.ObjectKey{Namespace: "jobs", Name: job}
			if diff := cmp.Diff(want, pods.of(key)); diff != "" {
				t.Fatalf("after change %d: %s", version, diff)
			}
			if _, kept := pods.pods[key]; kept && len(want) == 0 {
				t.Fatalf("after change %d the job %s has no pods, and is remembered", version, job)
			}
		}
	}
}
