package testenv

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	h "stoker.dev/stoker/test/harness"
)

func TestInvariantChecker(t *testing.T) {
	type event struct {
		pod, job types.UID
		attempt  string
		phase    corev1.PodPhase
	}
	const (
		running = corev1.PodRunning
		deleted = corev1.PodPhase("deleted")
	)
	for name, c := range map[string]struct {
		events []event
		want   string
	}{
		"a retry after a failure": {
			events: []event{{"a", "job", "1", running}, {"a", "job", "1", corev1.PodFailed}, {"b", "job", "2", running}},
		},
		"a retry after a deletion": {
			events: []event{{"a", "job", "1", running}, {"a", "job", "1", deleted}, {"b", "job", "2", running}},
		},
		"a retry beside a live driver": {
			events: []event{{"a", "job", "1", running}, {"b", "job", "2", running}},
			want:   "test/pi had two live drivers",
		},
		"a new job of the same name beside a live driver": {
			events: []event{{"a", "old", "1", running}, {"b", "new", "1", running}},
			want:   "test/pi had two live drivers",
		},
		"a second driver for one attempt": {
			events: []event{{"a", "job", "1", deleted}, {"b", "job", "1", running}},
			want:   "the attempt job/1 was launched twice",
		},
	} {
		t.Run(name, func(t *testing.T) {
			checker := newInvariantChecker()
			for _, e := range c.events {
				pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "test", UID: e.pod}}
				pod.Labels = map[string]string{"spark-role": "driver", "stoker.dev/attempt": e.attempt}
				pod.OwnerReferences = []metav1.OwnerReference{{Name: "pi", UID: e.job, Controller: new(true)}}
				pod.Status.Phase = e.phase
				checker.observe(pod, e.phase != deleted)
			}
			h.Expect(t, "violations", strings.Join(checker.violationsIn("test"), "; "), c.want)
		})
	}
}
