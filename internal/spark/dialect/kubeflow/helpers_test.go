package kubeflow_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark/resources"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

var kind = kubeflow.SparkApplication

func newObject(patches ...string) *kinds.Object {
	return &kinds.Object{
		ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "tally", UID: "uid", Generation: 1},
		Spec:       h.Spec(patches...),
	}
}

func planOf(obj *kinds.Object, changes ...func(*kinds.Settings)) dialect.Plan {
	settings := kinds.DefaultSettings()
	for _, change := range changes {
		change(settings)
	}
	return kind.Plan(settings, obj, kind.Open(settings, obj), resources.Attempt{JobUID: obj.UID, Number: 1})
}

func mustPlan(t *testing.T, obj *kinds.Object, changes ...func(*kinds.Settings)) *plans.DecodedPlan {
	t.Helper()
	return plans.DecodePlan(t, planOf(obj, changes...))
}
