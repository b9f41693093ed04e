package stateful_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/kube/objectmeta"
	"stoker.dev/stoker/internal/spark/dialect/apache"
	"stoker.dev/stoker/internal/spark/stateful"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func planOf(patches ...string) *stateful.Plan {
	kind, settings := apache.SparkCluster, kinds.DefaultSettings()
	o := plans.NewObject(kind.Descriptor, patches...)
	return kind.Plan(settings, o, kind.Open(settings, o), nil)
}

func TestComputeStatus(t *testing.T) {
	const scaled = "{clusterTolerations: {instanceConfig: {maxWorkers: 3}}}"
	unpullable := &corev1.Pod{
		Spec: corev1.PodSpec{NodeName: "n"},
		Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
			State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}},
		}}},
	}
	for _, c := range []struct {
		name, stored, spec string
		change             func(workers *appsv1.StatefulSet, facts *stateful.Facts)
		want               string
	}{
		{"all ready", "{}", "{}", func(*appsv1.StatefulSet, *stateful.Facts) {}, "Ready=True:Ready"},
		{"one unready", "{}", "{}", func(s *appsv1.StatefulSet, _ *stateful.Facts) {
			s.Status.ReadyReplicas = 0
		}, "Ready=False:PodsNotReady Reconciling=True:PodsNotReady"},
		{
			"scaling up", scaled, scaled, func(s *appsv1.StatefulSet, _ *stateful.Facts) { s.Spec.Replicas = new(int32(3)) },
			"Ready=True:Ready",
		},
		{
			"old pods", "{}", "{}", func(s *appsv1.StatefulSet, _ *stateful.Facts) { s.Status.UpdateRevision = "2" },
			"Ready=False:RollingOut Reconciling=True:RollingOut",
		},
		{
			"an edit", "{}", scaled, func(*appsv1.StatefulSet, *stateful.Facts) {},
			"Ready=False:RollingOut Reconciling=True:RollingOut",
		},
		{
			"a bad edit", "{}", "{sparkConf: 1}", func(*appsv1.StatefulSet, *stateful.Facts) {},
			"Ready=True:Ready Stalled=True:InvalidSpec",
		},
		{
			"a bad spec", "{}", "{sparkConf: 1}", func(_ *appsv1.StatefulSet, f *stateful.Facts) { f.StatefulSets = nil },
			"Ready=False:InvalidSpec Stalled=True:InvalidSpec",
		},
		{"suspended", "{}", "{suspend: true}", func(*appsv1.StatefulSet, *stateful.Facts) {}, "Ready=False:Suspended"},
		{
			"the API server is unavailable", "{}", "{}",
			func(_ *appsv1.StatefulSet, f *stateful.Facts) { f.ApplyError = errors.New("cut") },
			"Ready=True:Ready Reconciling=True:APIUnavailable",
		},
		{"no image", "{}", "{}", func(s *appsv1.StatefulSet, f *stateful.Facts) {
			s.Status.ReadyReplicas, s.UID, f.Pods = 0, "set", []*corev1.Pod{unpullable}
			unpullable.OwnerReferences = []metav1.OwnerReference{{UID: s.UID, Controller: new(true)}}
		}, "Ready=False:ImagePullFailed Reconciling=True:ImagePullFailed"},
	} {
		facts := &stateful.Facts{StatefulSets: planOf(c.stored).StatefulSets()}
		for _, set := range facts.StatefulSets {
			set.Status = appsv1.StatefulSetStatus{Replicas: 1, ReadyReplicas: 1}
		}
		c.change(facts.StatefulSets[1], facts)
		status, requeueAfter := stateful.ComputeStatus(planOf(c.spec), facts, commonv1.ServerStatus{}, 1)
		var got []string
		for _, condition := range status.Conditions {
			got = append(got, fmt.Sprintf("%s=%s:%s", condition.Type, condition.Status, condition.Reason))
		}
		h.Expect(t, c.name, strings.Join(got, " "), c.want)
		h.Expect(t, c.name+": has a timer", requeueAfter > 0, strings.Contains(c.want, "Reconciling"))
	}
}

func TestUpdateKeepsAnnotationsOfOtherControllers(t *testing.T) {
	stored, wanted := &corev1.Service{}, &corev1.Service{}
	stored.Annotations, stored.Finalizers = map[string]string{"dropped": "x"}, []string{"cloud"}
	objectmeta.SetFingerprint(stored, "before")
	objectmeta.SetFingerprint(wanted, "after")
	stored.Annotations["noted-by-a-cloud"] = "x"
	objectmeta.PrepareUpdate(wanted, stored)
	h.Expect(
		t,
		"the next version",
		fmt.Sprint(wanted.Annotations, wanted.Finalizers),
		"map[noted-by-a-cloud:x stoker.dev/fingerprint:after] [cloud]",
	)
}
