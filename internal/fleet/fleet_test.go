package fleet_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/apache"
	"stoker.dev/stoker/internal/fleet"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

func planOf(patches ...string) *fleet.Plan {
	kind, settings := apache.SparkCluster, dialect.DefaultSettings()
	o := plans.Object(kind, patches...)
	return kind.PlanFleet(settings, o, kind.OpenFleet(settings, o), nil)
}

func TestHealthAndWhatStandsInItsWay(t *testing.T) {
	const scaled = "{clusterTolerations: {instanceConfig: {maxWorkers: 3}}}"
	unpullable := &corev1.Pod{Spec: corev1.PodSpec{NodeName: "n"}, Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
		State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}},
	}}}}
	for _, c := range []struct {
		name, stored, spec string
		change             func(workers *appsv1.StatefulSet, facts *fleet.Facts)
		want               string
	}{
		{"all ready", "{}", "{}", func(*appsv1.StatefulSet, *fleet.Facts) {}, "Ready=True:Ready"},
		{"one unready", "{}", "{}", func(s *appsv1.StatefulSet, _ *fleet.Facts) {
			s.Status.ReadyReplicas = 0
		}, "Ready=False:PodsNotReady Reconciling=True:PodsNotReady"},
		{"scaling up", scaled, scaled, func(s *appsv1.StatefulSet, _ *fleet.Facts) { s.Spec.Replicas = new(int32(3)) }, "Ready=True:Ready"},
		{"old pods", "{}", "{}", func(s *appsv1.StatefulSet, _ *fleet.Facts) { s.Status.UpdateRevision = "2" }, "Ready=False:RollingOut Reconciling=True:RollingOut"},
		{"an edit", "{}", scaled, func(*appsv1.StatefulSet, *fleet.Facts) {}, "Ready=False:RollingOut Reconciling=True:RollingOut"},
		{"a bad edit", "{}", "{sparkConf: 1}", func(*appsv1.StatefulSet, *fleet.Facts) {}, "Ready=True:Ready Stalled=True:InvalidSpec"},
		{"a bad spec", "{}", "{sparkConf: 1}", func(_ *appsv1.StatefulSet, f *fleet.Facts) { f.Sets = nil }, "Ready=False:InvalidSpec Stalled=True:InvalidSpec"},
		{"suspended", "{}", "{suspend: true}", func(*appsv1.StatefulSet, *fleet.Facts) {}, "Ready=False:Suspended"},
		{"no answer", "{}", "{}", func(_ *appsv1.StatefulSet, f *fleet.Facts) { f.Refusal = errors.New("cut") }, "Ready=True:Ready Reconciling=True:APIUnavailable"},
		{"no image", "{}", "{}", func(s *appsv1.StatefulSet, f *fleet.Facts) {
			s.Status.ReadyReplicas, s.UID, f.Pods = 0, "set", []*corev1.Pod{unpullable}
			unpullable.OwnerReferences = []metav1.OwnerReference{{UID: s.UID, Controller: new(true)}}
		}, "Ready=False:ImagePullFailed Reconciling=True:ImagePullFailed"},
	} {
		facts := &fleet.Facts{Sets: planOf(c.stored).Sets()}
		for _, set := range facts.Sets {
			set.Status = appsv1.StatefulSetStatus{Replicas: 1, ReadyReplicas: 1}
		}
		c.change(facts.Sets[1], facts)
		status, wake := fleet.Judge(planOf(c.spec), facts, commonv1.ServerStatus{}, 1)
		var got []string
		for _, condition := range status.Conditions {
			got = append(got, fmt.Sprintf("%s=%s:%s", condition.Type, condition.Status, condition.Reason))
		}
		h.Expect(t, c.name, strings.Join(got, " "), c.want)
		h.Expect(t, c.name+": has a timer", wake > 0, strings.Contains(c.want, "Reconciling"))
	}
}

func TestEditTakesAwayOnlyItsOwnAnnotations(t *testing.T) {
	stored, wanted := &corev1.Service{}, &corev1.Service{}
	stored.Annotations, stored.Finalizers = map[string]string{"dropped": "x"}, []string{"cloud"}
	fleet.Stamp(stored, "before")
	fleet.Stamp(wanted, "after")
	stored.Annotations["noted-by-a-cloud"] = "x"
	fleet.Inherit(wanted, stored)
	h.Expect(t, "the next version", fmt.Sprint(wanted.Annotations, wanted.Finalizers), "map[noted-by-a-cloud:x stoker.dev/fingerprint:after] [cloud]")
}
