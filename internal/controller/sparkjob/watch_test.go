package sparkjob

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/controller/framework"
	"stoker.dev/stoker/internal/controller/sparkpods"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

func TestOnlyAnEndThatIsNewsIsUrgent(t *testing.T) {
	driver := func(phase corev1.PodPhase, finalizers ...string) *corev1.Pod {
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Finalizers: finalizers}, Status: corev1.PodStatus{Phase: phase}}
	}
	running, ended := driver(corev1.PodRunning), driver(corev1.PodSucceeded)
	unstored := driver(corev1.PodFailed, commonv1.FinalizerOutcome)
	for name, c := range map[string]struct {
		before, pod *corev1.Pod
		isGone      bool
		want        framework.Priority
	}{
		"the driver ends":                         {running, ended, false, framework.Urgent},
		"the driver goes while it runs":           {running, running, true, framework.Urgent},
		"the driver ended while no operator ran":  {nil, unstored, false, framework.Urgent},
		"the driver's end was stored long ago":    {nil, ended, false, framework.Immediate},
		"the driver loses its finalizer":          {unstored, ended, false, framework.Immediate},
		"the driver is deleted after its end":     {ended, ended, true, framework.Immediate},
		"the driver is pending at operator start": {nil, driver(corev1.PodPending), false, framework.Batched},
	} {
		var before *sparkpods.Encoded
		if c.before != nil {
			before, _ = sparkpods.Encode(c.before)
		}
		if got := podPriority(before, c.pod, c.isGone); got != c.want {
			t.Errorf("%s: got the priority %d, want %d", name, got, c.want)
		}
	}
}

func TestTrackerKeepsAFailureThatWasObservedDuringAReconciliation(t *testing.T) {
	executor := func(name string, phase corev1.PodPhase) *corev1.Pod {
		podLabels := map[string]string{commonv1.LabelJob: "pi", resources.LabelRole: string(sparkconf.Executor)}
		return &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: podLabels},
			Status:     corev1.PodStatus{Phase: phase},
		}
	}
	var tracker failedExecutorTracker
	job := client.ObjectKey{Name: "pi"}
	tracker.observe(executor("first", corev1.PodFailed))
	tracker.observe(executor("healthy", corev1.PodRunning))
	reported := tracker.list(job)
	tracker.observe(executor("second", corev1.PodFailed))
	tracker.forget(job, reported)

	if left := tracker.list(job); len(reported) != 1 || reported["first"] == nil || len(left) != 1 ||
		left["second"] == nil {
		t.Errorf("reported %v and kept %v, want first and second", reported, left)
	}
}
