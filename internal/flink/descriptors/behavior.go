package descriptors

import (
	"encoding/json"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/bluegreen"
	"stoker.dev/stoker/internal/flink/flinkplan"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
)

// The Behavior of each kind.
type (
	deploymentBehavior struct{}
	sessionJobBehavior struct{}
	snapshotBehavior   struct{}
	blueGreenBehavior  struct{}
)

// Validate implements kinds.Behavior.
func (deploymentBehavior) Validate(settings *kinds.Settings, object, previous *kinds.Object) finding.List {
	return validateEdit(object, previous, func(spec json.RawMessage) *flinkplan.Plan {
		return flinkplan.ReadDeployment(settings, object, spec)
	})
}

// Render implements kinds.Behavior.
func (deploymentBehavior) Render(settings *kinds.Settings, object *kinds.Object, _ kinds.Resolver) kinds.Rendering {
	var rendering kinds.Rendering
	renderCluster(&rendering, object.Name, flinkplan.ReadDeployment(settings, object, object.Spec))
	return rendering
}

// Validate implements kinds.Behavior.
func (sessionJobBehavior) Validate(settings *kinds.Settings, object, previous *kinds.Object) finding.List {
	return validateEdit(object, previous, func(spec json.RawMessage) *flinkplan.Plan {
		return flinkplan.ReadSessionJob(settings, object, spec, nil)
	})
}

// Render implements kinds.Behavior. A session job creates no objects.
func (sessionJobBehavior) Render(settings *kinds.Settings, object *kinds.Object, _ kinds.Resolver) kinds.Rendering {
	plan := flinkplan.ReadSessionJob(settings, object, object.Spec, nil)
	return kinds.Rendering{Findings: plan.Findings, Confidential: plan.Confidential, Classifier: *plan.Classifier()}
}

// Validate implements kinds.Behavior.
func (snapshotBehavior) Validate(_ *kinds.Settings, object, _ *kinds.Object) finding.List {
	_, findings := flinkplan.ReadSnapshot(object)
	return findings
}

// Render implements kinds.Behavior. A snapshot creates no objects.
func (b snapshotBehavior) Render(settings *kinds.Settings, object *kinds.Object, _ kinds.Resolver) kinds.Rendering {
	return kinds.Rendering{Findings: b.Validate(settings, object, nil)}
}

// Validate implements kinds.Behavior.
func (blueGreenBehavior) Validate(settings *kinds.Settings, object, _ *kinds.Object) finding.List {
	return flinkplan.ReadBlueGreen(settings, object, object.Spec).Findings
}

// Render implements kinds.Behavior. It shows the blue FlinkDeployment, and the objects of that deployment.
func (blueGreenBehavior) Render(settings *kinds.Settings, object *kinds.Object, _ kinds.Resolver) kinds.Rendering {
	var rendering kinds.Rendering
	plan := flinkplan.ReadBlueGreen(settings, object, object.Spec)
	if plan.Invalid == "" {
		blue := bluegreen.FirstDeployment(object, plan)
		kinds.AddObjects(&rendering, blue)
		renderCluster(&rendering, blue.Name, plan.Colors[v1beta1.Blue])
		if ingress := plan.Ingresses[v1beta1.Blue]; ingress != nil {
			kinds.AddObjects(&rendering, ingress)
		}
	}
	rendering.Findings = plan.Findings
	rendering.Confidential = plan.Template.Confidential
	return rendering
}

// validateEdit validates a spec, and also compares it with the last reconciled spec if the resource has one.
func validateEdit(object, previous *kinds.Object, readPlan func(json.RawMessage) *flinkplan.Plan) finding.List {
	plan := readPlan(object.Spec)
	if previous == nil {
		return plan.Findings
	}

	var status v1beta1.Status
	wasReconciled := json.Unmarshal(previous.Status, &status) == nil && status.Lifecycle != nil
	if wasReconciled {
		lastReconciled := readPlan(flinkplan.DecodeRecordedSpec(status.ReconciliationStatus.LastReconciledSpec))
		plan.CheckEdit(lastReconciled, &status)
	}
	return plan.Findings
}

// renderCluster adds the objects and the permissions of the FlinkDeployment of that name to a rendering.
func renderCluster(rendering *kinds.Rendering, name string, plan *flinkplan.Plan) {
	rendering.Findings = plan.Findings
	rendering.Confidential = plan.Confidential
	rendering.Classifier = *plan.Classifier()
	cluster := plan.Preview
	if cluster == nil {
		return
	}
	kinds.AddObjects(rendering, cluster.All()...)
	rendering.APIFeatures = cluster.RBACFeatures
	rendering.RoleName = name + "-jobmanager"
	if cluster.ServiceAccount == nil {
		rendering.NamedServiceAccount = cluster.JobManager.Spec.Template.Spec.ServiceAccountName
	} else {
		rendering.GeneratedServiceAccount = cluster.ServiceAccount.Name
	}
}
