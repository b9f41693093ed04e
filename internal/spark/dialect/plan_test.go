package dialect_test

import (
	"testing"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/resources"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

// These tests need some dialect, and use Kubeflow's.
var jobKind = kubeflow.SparkApplication

func newJob(patches ...string) *kinds.Object {
	object := plans.ReadManifest("metadata: {namespace: jobs, name: tally}")
	object.Spec = h.Spec(patches...)
	return object
}

func TestPlanSeparatesErrorsFromWarnings(t *testing.T) {
	for name, tc := range map[string]struct {
		patch                  string
		wantObjects            bool
		wantInvalid, wantWarns bool
	}{
		"a valid job":                {"{}", true, false, false},
		"a warning":                  {"{mode: client}", true, false, true},
		"an invalid field":           {"{driver: {memory: lots}}", false, true, false},
		"an undecodable spec":        {"{driver: {cores: two}}", false, true, false},
		"an error in a common field": {"{startDeadlineSeconds: 0}", true, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			plan := jobKind.Preview(kinds.DefaultSettings(), newJob(tc.patch))
			h.Expect(t, "has objects", plan.Objects != nil, tc.wantObjects)
			h.Expect(t, "has a Service for the UI", plan.UIService != nil, tc.wantObjects)
			h.Expect(t, "is invalid", plan.Policy.SpecError != "", tc.wantInvalid)
			h.Expect(t, "has warnings", plan.Warnings() != "", tc.wantWarns)
		})
	}
}

func TestPlanGivesTheUIServiceItsOwner(t *testing.T) {
	object := newJob()
	service := jobKind.Preview(kinds.DefaultSettings(), object).UIService

	h.Expect(t, "namespace", service.Namespace, object.Namespace)
	h.Expect(t, "owner", service.OwnerReferences[0].UID, object.UID)
	h.Expect(t, "label", service.Labels[commonv1.LabelUI], "true")
}

func TestInvalidDefaultIsDroppedWithAWarning(t *testing.T) {
	settings := kinds.DefaultSettings()
	object := newJob()
	const defaults = "spark.a valid\nspark.executor.memory plenty\n"

	plan := jobKind.PlanWithDefaults(settings, object, jobKind.Open(settings, object), resources.Attempt{Number: 1},
		defaults)
	plans.DecodePlan(t, plan).ExpectProperties("spark.a", "valid", "spark.executor.memory", plans.Unset)
	h.Expect(t, "findings", describeFindings(plan.Findings), `warning spark-defaults.conf["spark.executor.memory"]`)
}
