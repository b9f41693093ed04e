package flink

import (
	"encoding/json"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
)

// API is the name of these kinds in --apis.
const API = "flink"

// The kinds. They refer to each other, so they are served together.
var (
	Deployment = kind("FlinkDeployment", "flinkdeployments")
	SessionJob = kind("FlinkSessionJob", "flinksessionjobs")
	Snapshot   = kind("FlinkStateSnapshot", "flinkstatesnapshots")
)

// BlueGreen is served apart from them, so that they do not depend on its CRD.
var BlueGreen = kind("FlinkBlueGreenDeployment", "flinkbluegreendeployments")

func kind(name, plural string) *dialect.Kind {
	return &dialect.Kind{
		GroupVersionKind: v1beta1.GroupVersion.WithKind(name), API: API, Plural: plural, AccountWord: API,
		Predecessor: dialect.Predecessor{Finalizer: plural + "." + v1beta1.GroupVersion.Group + "/finalizer"},
	}
}

// The checks refer to their kinds, so they cannot be part of those kinds' initial values.
func init() {
	Deployment.Check = func(settings *dialect.Settings, object, before *dialect.Object) finding.List {
		return checkEdit(before, object, func(spec json.RawMessage) *Plan { return ReadDeployment(settings, object, spec) })
	}
	SessionJob.Check = func(settings *dialect.Settings, object, before *dialect.Object) finding.List {
		return checkEdit(before, object, func(spec json.RawMessage) *Plan { return ReadSessionJob(settings, object, spec, nil) })
	}
	BlueGreen.Check = func(settings *dialect.Settings, object, _ *dialect.Object) finding.List {
		return ReadBlueGreen(settings, object, object.Spec).Findings
	}
	Snapshot.Check = func(_ *dialect.Settings, object, _ *dialect.Object) finding.List {
		_, findings := ReadSnapshot(object)
		return findings
	}
}

func checkEdit(before, after *dialect.Object, read func(json.RawMessage) *Plan) finding.List {
	plan := read(after.Spec)
	var status v1beta1.Status
	if before != nil && json.Unmarshal(before.Status, &status) == nil && status.Lifecycle != nil {
		plan.CheckEdit(read(RecordedSpec(status.ReconciliationStatus.LastReconciledSpec)), &status)
	}
	return plan.Findings
}

// IsCanary reports whether a resource exists only to show that an operator is alive.
func IsCanary(object *dialect.Object) bool {
	_, isCanary := object.Labels[v1beta1.LabelCanary]
	return isCanary
}
