package cron

import (
	"reflect"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/rbac"
	"stoker.dev/stoker/internal/spark/dialect/kubeflow"
)

// Kind describes the kind ScheduledSparkApplication.
var Kind = &kinds.Descriptor{
	Type: &kinds.Type{
		GroupVersionKind: v1beta2.GroupVersion.WithKind("ScheduledSparkApplication"),
		Plural:           "scheduledsparkapplications",
	},
	Behavior:  behavior{},
	API:       kubeflow.API,
	DependsOn: []*kinds.Type{kubeflow.SparkApplication.Type},
	GoType:    reflect.TypeFor[v1beta2.ScheduledSparkApplication](),
	Permissions: append(
		rbac.AllowReconciling("scheduledsparkapplications.sparkoperator.k8s.io", "schedule"),
		rbac.Allow("sparkapplications.sparkoperator.k8s.io", "create", "no schedule starts a run"),
		rbac.Allow("sparkapplications.sparkoperator.k8s.io", "patch", rbac.OrphanNotAdopted),
	),
}

// behavior is the Behavior of a ScheduledSparkApplication.
type behavior struct{}

// Validate implements kinds.Behavior.
func (behavior) Validate(settings *kinds.Settings, object, _ *kinds.Object) finding.List {
	return NewPlan(settings, object).Findings
}

// Render implements kinds.Behavior. It shows the objects of the schedule's first run.
func (behavior) Render(settings *kinds.Settings, object *kinds.Object, _ kinds.Resolver) kinds.Rendering {
	plan := NewPlan(settings, object)
	rendering := plan.Preview.Rendering(object.Name)
	rendering.Findings = plan.Findings
	return rendering
}
