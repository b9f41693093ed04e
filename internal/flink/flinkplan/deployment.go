package flinkplan

import (
	"cmp"
	"encoding/json"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
)

// ReadDeployment reads the current spec of a FlinkDeployment, or a spec that its status has recorded. The same spec
// always gives the same preview.
func ReadDeployment(settings *kinds.Settings, object *kinds.Object, spec json.RawMessage) *Plan {
	return ReadDeploymentForTakeover(settings, object, spec, storedInheritedOptions(object))
}

// ReadDeploymentForTakeover is ReadDeployment with inherited options that the status does not hold yet.
// See LiveConfiguration.InheritedOptions.
func ReadDeploymentForTakeover(
	settings *kinds.Settings, object *kinds.Object, spec json.RawMessage, inherited map[string]string,
) *Plan {
	plan := &Plan{Spec: spec, inheritedOptions: inherited}
	if flinkkinds.IsCanary(object) {
		plan.Findings.AddWarning("metadata.labels", "a canary has no cluster",
			"remove the label "+v1beta1.LabelCanary+" to get one")
		return plan
	}

	analysis := resources.Analyze(plan.resourcesInput(settings, object), &plan.Findings)
	if analysis == nil {
		plan.config = flinkconfig.Config{}
		plan.readOptions(settings)
		return plan
	}

	plan.copyAnalysis(analysis)
	plan.StartsEmpty = resources.StartsEmpty(object, plan.Job)
	plan.readOptions(settings)
	plan.readPolicy(settings, &analysis.Spec.CommonSpec)
	if plan.Invalid == "" && !settings.FlinkTLS {
		plan.blockIfUsingTLS()
	}
	return plan
}

func (p *Plan) copyAnalysis(analysis *resources.Analysis) {
	spec := analysis.Spec
	p.Job = spec.Job
	p.RestartNonce = spec.RestartNonce
	p.Mode = cmp.Or(spec.Mode, v1beta1.ModeNative)
	p.Version = spec.FlinkVersion

	p.specConfig = analysis.SpecConfig
	p.config = analysis.Config
	p.Preview = analysis.Objects
	p.Cluster = analysis.Cluster
	p.taskManagerCapacity = analysis.TaskManagerCapacity
	p.CanRescaleInPlace = analysis.CanRescaleInPlace
	p.HAByDefault = analysis.HAByDefault
	p.HAServiceAccounts = analysis.HAServiceAccounts
	p.NoHAReason = analysis.NoHAReason

	p.hashedSpec = hashedDeploymentSpec(*spec, analysis.Cluster.IsResizable)
	p.Fingerprint = computeFingerprint(p.hashedSpec, p.specConfig)

	confidential := confidentialValues(p.specConfig, spec.Job)
	for _, variable := range analysis.Env {
		confidential.Add(variable.Name, variable.Value)
	}
	p.Confidential = confidential
}

// blockIfUsingTLS keeps a cluster with TLS from starting on an install that may not read certificates, since Stoker
// could not talk to the cluster. The finding is only a warning, because the manifest is not at fault.
func (p *Plan) blockIfUsingTLS() {
	usesTLS, field := resources.UsesRESTTLS(p.reader())
	if !usesTLS {
		return
	}
	var findings finding.List
	findings.AddWarning(field,
		"the cluster is not started while this install may not read the Secret with its certificate",
		"ask an administrator to set flink.restTLS")
	p.Findings.Add(findings...)
	p.Invalid = findings.Summary(finding.Warning)
}

// Build returns the objects of one start of a deployment. The plan must be valid.
func (p *Plan) Build(settings *kinds.Settings, object *kinds.Object, start resources.Start) *resources.Objects {
	return resources.Build(p.resourcesInput(settings, object), start)
}

func (p *Plan) resourcesInput(settings *kinds.Settings, object *kinds.Object) resources.Input {
	return resources.Input{Settings: settings, Object: object, Spec: p.Spec, InheritedOptions: p.inheritedOptions}
}
