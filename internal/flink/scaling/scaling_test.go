package scaling

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/flink/restapi"
	"stoker.dev/stoker/internal/kinds"
	h "stoker.dev/stoker/test/harness"
)

func planWith(patches ...string) *flinkplan.Plan {
	const base = `{image: flink, flinkVersion: v2_1,
  jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}},
  job: {jarURI: "local:///a.jar", upgradeMode: last-state},
  flinkConfiguration: {state.checkpoints.dir: "s3://c", job.autoscaler.enabled: true}}`
	object := &kinds.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "count"}}
	return flinkplan.ReadDeployment(kinds.DefaultSettings(), object, h.Merge(append([]string{base}, patches...)...))
}

const (
	stateless = "job: {upgradeMode: stateless}"
	disabled  = "flinkConfiguration: {job.autoscaler.enabled: false}"
	reset     = "job: {autoscalerResetNonce: 1}"
)

func TestApplySpecToAScaledJob(t *testing.T) {
	for name, c := range map[string]struct {
		plan                                        *flinkplan.Plan
		isActive, hasStatus, isScaled, needsRestart bool
	}{
		"no change":            {plan: planWith(), isActive: true, hasStatus: true, isScaled: true},
		"reset":                {plan: planWith(reset), isActive: true, hasStatus: true, needsRestart: true},
		"reset while stopped":  {plan: planWith(reset), hasStatus: true},
		"reset, and stateless": {plan: planWith(reset, stateless), isActive: true, hasStatus: true},
		"off":                  {plan: planWith(disabled), isActive: true, hasStatus: true, needsRestart: true},
		"off while stopped":    {plan: planWith(disabled)},
	} {
		got := ApplySpec(&v1beta1.Autoscaler{Overrides: map[string]int32{"a": 4}}, c.plan, c.isActive)
		if (got != nil) != c.hasStatus || (len(Overrides(got)) > 0) != c.isScaled || AwaitsRestart(got) != c.needsRestart {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestChooseMethod(t *testing.T) {
	adaptive := map[string]int32{"a": 1}
	checkpointed := &restapi.CheckpointStatistics{Enabled: true, Newest: &v1beta1.Checkpoint{ID: 1}}
	for name, c := range map[string]struct {
		plan        *flinkplan.Plan
		requested   map[string]int32
		checkpoints *restapi.CheckpointStatistics
		want        v1beta1.ScalingMethod
	}{
		"adaptive, with a checkpoint": {planWith(), adaptive, checkpointed, v1beta1.ScaleInPlace},
		"adaptive, before a checkpoint": {
			planWith(), adaptive, &restapi.CheckpointStatistics{Enabled: true}, v1beta1.ScaleAdvice,
		},
		"adaptive, without checkpoints":  {planWith(), adaptive, &restapi.CheckpointStatistics{}, v1beta1.ScaleRestart},
		"the default scheduler":          {planWith(), nil, checkpointed, v1beta1.ScaleRestart},
		"a restart would drop the state": {planWith(stateless), nil, checkpointed, v1beta1.ScaleAdvice},
	} {
		observed := &Observation{Graph: &autoscaler.Graph{}, Requested: c.requested}
		d := decision{
			Input:  Input{Plan: c.plan, Observed: observed, Checkpoints: c.checkpoints},
			status: &v1beta1.Autoscaler{},
		}
		got, _ := d.chooseMethod()
		h.Expect(t, name, got, c.want)
	}
}
