package lifecycle_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/diagnose"
	"stoker.dev/stoker/internal/spark/lifecycle"
	h "stoker.dev/stoker/test/harness"
)

// podStartedAt returns a pod whose times are seconds since 1970. It is pending if it has started at zero.
func podStartedAt(created, started int64) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		CreationTimestamp: metav1.Unix(created,
			0), Annotations: map[string]string{commonv1.AnnotationSparkContainer: "spark"},
	}}
	pod.Spec.NodeName, pod.Spec.Containers = "node", []corev1.Container{{Name: "spark"}}
	pod.Status.Conditions = []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Unix(created+1, 0)},
	}
	if started > 0 {
		running := &corev1.ContainerStateRunning{StartedAt: metav1.Unix(started, 0)}
		h.SetContainers(pod, corev1.PodRunning, corev1.ContainerState{Running: running})
	}
	return pod
}

func TestEachStepOfAStartIsRecordedOnce(t *testing.T) {
	record := lifecycle.Record{Attempts: []commonv1.Attempt{{Number: 1}}}
	record.Phase = commonv1.PhaseStarting
	decide := func(driverStarted int64, executors ...*corev1.Pod) string {
		now := time.Unix(100, 0)
		record = lifecycle.Decide(lifecycle.Policy{}, record, lifecycle.Facts{
			Driver:          lifecycle.ObserveDriver(podStartedAt(10, driverStarted), diagnose.PodContext{Now: now}),
			ExecutorStartup: lifecycle.ObserveExecutorStartup(executors, 2),
		}, now)
		var seconds []int64
		if s := record.LatestAttempt().Startup; s != nil {
			for _, at := range []*metav1.Time{s.PodCreated, s.Scheduled, s.ImagePulled, s.JVMStarted, s.ExecutorsReady} {
				if at != nil {
					seconds = append(seconds, at.Unix())
				}
			}
		}
		return fmt.Sprint(seconds)
	}
	h.Expect(t, "pending", decide(0), "[]")
	h.Expect(t, "running", decide(15), "[10 11 15]")
	h.Expect(t, "one executor", decide(15, podStartedAt(21, 0), podStartedAt(20, 25)), "[10 11 15 20]")
	h.Expect(t, "both", decide(15, podStartedAt(21, 40), podStartedAt(30, 33)), "[10 11 15 20 40]")
	h.Expect(t, "replaced", decide(15, podStartedAt(50, 55), podStartedAt(50, 55)), "[10 11 15 20 40]")

	record.LatestAttempt().Startup = nil
	h.Expect(t, "a job from before an upgrade of Stoker", decide(15, podStartedAt(50, 55)), "[]")
}

func TestExecutorThatFailsJustAfterAnOutOfMemoryKillDoesNotHideIt(t *testing.T) {
	failed := func(name, reason string, code int32) *corev1.Pod {
		pod := podStartedAt(10, 0)
		pod.Name = name
		exit := &corev1.ContainerStateTerminated{Reason: reason, ExitCode: code}
		h.SetContainers(pod, corev1.PodFailed, corev1.ContainerState{Terminated: exit})
		return pod
	}
	now := time.Unix(100, 0)
	killed := lifecycle.TrackExecutors(lifecycle.Policy{}, lifecycle.Executors{},
		[]*corev1.Pod{failed("exec-1", "OOMKilled", 137)}, now)
	for later, want := range map[time.Duration]string{time.Second: "exec-1", time.Hour: "exec-2"} {
		next := lifecycle.TrackExecutors(lifecycle.Policy{}, killed, []*corev1.Pod{failed("exec-2", "Error", 1)},
			now.Add(later))
		h.ExpectPhrases(t, next.LastFailure, want)
	}
}
