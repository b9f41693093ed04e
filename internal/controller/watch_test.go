package controller

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
)

func TestOnlyAnEndThatIsNewsIsUrgent(t *testing.T) {
	driver := func(phase corev1.PodPhase, finalizers ...string) *corev1.Pod {
		pod := &corev1.Pod{Status: corev1.PodStatus{Phase: phase}}
		pod.Finalizers = finalizers
		return pod
	}
	running, ended, held := driver(corev1.PodRunning), driver(corev1.PodSucceeded), driver(corev1.PodFailed, commonv1.FinalizerOutcome)
	for name, c := range map[string]struct {
		before, pod *corev1.Pod
		isGone      bool
		want        haste
	}{
		"it ends":                       {running, ended, false, urgent},
		"it goes while it runs":         {running, running, true, urgent},
		"it ended while no Stoker ran":  {nil, held, false, urgent},
		"its end was stored long ago":   {nil, ended, false, prompt},
		"it is let go":                  {held, ended, false, prompt},
		"it is removed after its end":   {ended, ended, true, prompt},
		"it waits when a Stoker starts": {nil, driver(corev1.PodPending), false, batched},
	} {
		var before *packedPod
		if c.before != nil {
			before = &packedPod{}
			before.bytes, _ = c.before.Marshal()
		}
		if got := podHaste(before, c.pod, c.isGone); got != c.want {
			t.Errorf("%s: got haste %d, want %d", name, got, c.want)
		}
	}
}
