package kubeflow_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/dialect/kubeflow"
	"stoker.dev/stoker/internal/spark"
	h "stoker.dev/stoker/test/harness"
	"stoker.dev/stoker/test/plans"
)

var kind = kubeflow.SparkApplication

func object(patches ...string) *dialect.Object {
	return &dialect.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "jobs", Name: "tally", UID: "uid", Generation: 1}, Spec: h.Spec(patches...)}
}

func planOf(o *dialect.Object, changes ...func(*dialect.Settings)) dialect.Plan {
	settings := dialect.DefaultSettings()
	for _, change := range changes {
		change(settings)
	}
	return kind.Plan(settings, o, kind.Open(settings, o), spark.Attempt{JobUID: o.UID, Number: 1})
}

type launch = plans.Launch

func launchOf(t *testing.T, o *dialect.Object, changes ...func(*dialect.Settings)) *launch {
	t.Helper()
	return plans.Take(t, planOf(o, changes...))
}
