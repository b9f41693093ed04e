package kueue

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/gang"
	"stoker.dev/stoker/internal/spark/lifecycle"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func parse[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), value); err != nil {
		t.Fatal(err)
	}
	return value
}

// workloadWith returns a Workload for three pods that has the given conditions.
func workloadWith(t *testing.T, conditions ...metav1.Condition) *Workload {
	t.Helper()
	workload := parse[Workload](t, "{metadata: {name: w}, spec: {queueName: q, podSets: [{count: 1}, {count: 2}]}}")
	workload.Status.Conditions = conditions
	return workload
}

func trueCondition(conditionType, reason string) metav1.Condition {
	return metav1.Condition{
		Type:               conditionType,
		Status:             metav1.ConditionTrue,
		Reason:             reason,
		Message:            "details",
		LastTransitionTime: metav1.NewTime(noon),
	}
}

var (
	reserved = trueCondition(conditionQuotaReserved, "QuotaReserved")
	admitted = trueCondition(conditionAdmitted, "Admitted")
)

func TestWorkloadHoldsOnlyWhatSchedulingNeeds(t *testing.T) {
	pod := parse[corev1.PodSpec](t,
		"{nodeSelector: {a: b}, containers: [{name: c, env: [{name: TOKEN}], resources: {requests: {cpu: 1}}}]}")
	request := RequestFromLabels(map[string]string{LabelQueue: "q", LabelPriorityClass: "high", labelMaxExecTime: "60"})
	members := []gang.Member{{Role: "driver", Count: 1, Pod: pod}, {Role: "executor", Count: 0, Pod: pod}}

	got := request.NewWorkload(metav1.ObjectMeta{}, members, new(finding.List)).Spec
	want := parse[workloadSpec](t, `{queueName: q, maximumExecutionTimeSeconds: 60,
		priorityClassRef: {group: kueue.x-k8s.io, kind: WorkloadPriorityClass, name: high},
		podSets: [{name: driver, count: 1, template: {spec: {
			nodeSelector: {a: b}, containers: [{name: c, resources: {requests: {cpu: 1}}}]}}}]}`)
	if !equality.Semantic.DeepEqual(got, *want) {
		t.Errorf("got %+v, want %+v", got, *want)
	}
}

func TestInvalidMaxExecTimeIsRejected(t *testing.T) {
	for _, text := range []string{"0", "-1", "1h"} {
		var findings finding.List
		RequestFromLabels(
			map[string]string{LabelQueue: "q", labelMaxExecTime: text},
		).NewWorkload(metav1.ObjectMeta{}, nil, &findings)
		if got := findings.Summary(finding.Error); !strings.Contains(got, labelMaxExecTime) {
			t.Errorf("%q: got %q, want an error for the label", text, got)
		}
	}
}

func TestAdmissionState(t *testing.T) {
	deactivated := workloadWith(t, reserved, admitted)
	deactivated.Spec.Active = new(false)

	for name, c := range map[string]struct {
		workload     *Workload
		wantMessage  string
		wantWaiting  bool
		wantEviction lifecycle.WorkloadEviction
	}{
		"admitted": {
			workloadWith(t, reserved, admitted), "Kueue has admitted the Workload w", false, lifecycle.WorkloadEviction{},
		},
		"no quota": {
			workloadWith(t, falseCondition(conditionQuotaReserved, "Pending", "no CPU")),
			"Kueue has not admitted the Workload w: no CPU", true,
			lifecycle.WorkloadEviction{},
		},
		"evicted": {
			workloadWith(t, reserved, admitted, trueCondition(conditionEvicted, "Preempted")),
			"Kueue has evicted the job: details", true,
			lifecycle.WorkloadEviction{HoldsQuota: true},
		},
		"deactivated": {deactivated, "the Workload w was deactivated", true, lifecycle.WorkloadEviction{Deactivated: true}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := c.workload.DescribeAdmission(); got != c.wantMessage {
				t.Errorf("got %q, want %q", got, c.wantMessage)
			}
			if got := c.workload.AdmissionError(); (got != nil) != c.wantWaiting {
				t.Errorf("got the error %v, want one: %t", got, c.wantWaiting)
			}
			got := c.workload.Eviction()
			if got.Deactivated != c.wantEviction.Deactivated || got.HoldsQuota != c.wantEviction.HoldsQuota {
				t.Errorf("got %+v, want %+v", got, c.wantEviction)
			}
		})
	}
}

func TestPodsReadyIsReportedOnceAllPodsAreReady(t *testing.T) {
	workload := workloadWith(t, admitted)
	if patch := workload.PodsReadyPatch(2, noon); patch != nil {
		t.Errorf("with two of three pods, got %+v", patch)
	}
	patch := workload.PodsReadyPatch(3, noon)
	if patch == nil || !meta.IsStatusConditionTrue(patch.Status.Conditions, conditionPodsReady) {
		t.Fatalf("with all pods, got %+v", patch)
	}
	workload.Status.Conditions = patch.Status.Conditions
	if patch := workload.PodsReadyPatch(3, noon); patch != nil {
		t.Errorf("once Kueue knows, got %+v", patch)
	}
}

func TestRequeueReleasesTheQuota(t *testing.T) {
	for reason, wantRequeued := range map[string]bool{"Preempted": true, "NodeFailures": true, "PodsReadyTimeout": false} {
		t.Run(reason, func(t *testing.T) {
			workload := workloadWith(t, reserved, admitted, trueCondition(conditionEvicted, reason))
			workload.Status.PastExecutionSeconds = 5

			got := workload.ReleaseQuotaPatch(noon.Add(time.Minute)).Status
			isReleased := string(got.Admission) == "null" &&
				meta.IsStatusConditionFalse(got.Conditions, conditionQuotaReserved) &&
				meta.IsStatusConditionFalse(got.Conditions, conditionAdmitted)
			isRequeued := meta.IsStatusConditionTrue(got.Conditions, conditionRequeued)
			if !isReleased || isRequeued != wantRequeued || got.PastExecutionSeconds != 65 {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestPlacementsComeFromFlavorsAndAdmissionChecks(t *testing.T) {
	workload := parse[Workload](t, `{spec: {podSets: [{name: driver}]}, status: {
		admission: {podSetAssignments: [{name: driver, flavors: {cpu: spot, memory: spot}}]},
		admissionChecks: [{podSetUpdates: [{name: driver, labels: {checked: "true"}}]}]}}`)
	got, err := workload.Placements(func(name string) (*ResourceFlavor, error) {
		return parse[ResourceFlavor](t, "{spec: {nodeLabels: {pool: "+name+"}}}"), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	got.ExemptFromPodIntegration(workload, "parent")

	want := Placements{"driver": {
		{NodeSelector: map[string]string{"pool": "spot"}},
		{Labels: map[string]string{"checked": "true"}},
		{Annotations: map[string]string{annotationSuspendingParent: "parent"}},
	}}
	if !equality.Semantic.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOnlyKueueSchedulingGatesAreListed(t *testing.T) {
	pod := parse[corev1.Pod](t, "{spec: {schedulingGates: [{name: example.com/a}, {name: kueue.x-k8s.io/admission}]}}")
	if got := SchedulingGatesOf(pod); !slices.Equal(got, []string{"kueue.x-k8s.io/admission"}) {
		t.Errorf("got %q", got)
	}
}
