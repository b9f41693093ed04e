package sparkpods

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

func encode(t *testing.T, object any) *Encoded {
	t.Helper()
	encoded, err := Encoding(Trim)(object)
	if err != nil {
		t.Fatal(err)
	}
	return encoded.(*Encoded)
}

func podOfJob(job, name string, version int) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "jobs", Name: name, ResourceVersion: fmt.Sprint(version),
			Labels: map[string]string{commonv1.LabelJob: job},
		},
		Spec:   corev1.PodSpec{NodeName: "node", Containers: []corev1.Container{{Name: "spark"}}},
		Status: corev1.PodStatus{Phase: corev1.PodRunning, PodIP: "192.0.2.1"},
	}
}

// An informer that starts from a watch passes each object through its transform twice.
func TestPodThatIsTransformedTwiceDecodesAsTrimmed(t *testing.T) {
	want := podOfJob("pi", "driver", 1)
	trimPod(want)
	if diff := cmp.Diff(want, encode(t, encode(t, podOfJob("pi", "driver", 1))).Decode()); diff != "" {
		t.Error(diff)
	}
}

func TestIndexFollowsPodsThatAppearChangeTheirJobAndGo(t *testing.T) {
	var index Index
	random, jobs, cached := rand.New(rand.NewPCG(1, 2)), []string{"a", "b"}, map[string]*Encoded{}
	for version := range 500 {
		name := fmt.Sprint("pod-", random.IntN(6))
		if before := cached[name]; before != nil && random.IntN(2) == 0 {
			delete(cached, name)
			index.Update(before, nil)
		} else {
			cached[name] = encode(t, podOfJob(jobs[random.IntN(len(jobs))], name, version))
			index.Update(before, cached[name])
		}

		for _, job := range jobs {
			want := []*corev1.Pod{}
			for _, name := range slices.Sorted(maps.Keys(cached)) {
				if cached[name].jobName == job {
					want = append(want, cached[name].Decode())
				}
			}
			key := client.ObjectKey{Namespace: "jobs", Name: job}
			if diff := cmp.Diff(want, index.List(key)); diff != "" {
				t.Fatalf("after change %d: %s", version, diff)
			}
			if _, isKept := index.byJob[key]; isKept && len(want) == 0 {
				t.Fatalf("after change %d the job %s has no pods, and is still in the index", version, job)
			}
		}
	}
}

func runningExecutor(number int) *corev1.Pod {
	pod := podOfJob("nightly-report", fmt.Sprint("nightly-report-5f0c2a9b7d3e4f61-exec-", number), number)
	pod.UID = "0b9e3c1a-52f4-4c87-9d36-7a1e8f20c5d4"
	pod.Labels[resources.LabelRole] = string(sparkconf.Executor)
	pod.Labels[commonv1.LabelKind] = "sparkapplication.sparkoperator.k8s.io"
	pod.Labels[commonv1.LabelAttempt] = "1"
	pod.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "v1", Kind: "Pod", Name: "nightly-report-driver", UID: pod.UID, Controller: new(true)},
	}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "spark", Image: "apache/spark:4.1.2", Ready: true,
		State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}},
	}}
	// A cached pod has been decoded from a response, and shares no strings with other pods.
	encoded, _ := Encode(pod)
	return encoded.Decode()
}

// BenchmarkMemoryPerPod reports the heap that a cached executor takes, as a trimmed pod and as an Encoded one.
func BenchmarkMemoryPerPod(b *testing.B) {
	liveHeap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for name, transform := range map[string]func(any) (any, error){"trimmed": Trim, "encoded": Encoding(Trim)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				cached, before := make([]any, 10_000), liveHeap()
				for i := range cached {
					cached[i], _ = transform(runningExecutor(i))
				}
				b.ReportMetric((liveHeap()-before)/float64(len(cached)), "B/pod")
				runtime.KeepAlive(cached)
			}
		})
	}
}
