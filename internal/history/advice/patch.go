package advice

import (
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"stoker.dev/stoker/api/flink/v1beta1"
	"stoker.dev/stoker/internal/flink/flinkkinds"
	"stoker.dev/stoker/internal/flink/resources"
	"stoker.dev/stoker/internal/history"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/registry"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/sizing"
)

// AddPatch sets the patch that gives the manifest of the job's newest run the advised sizes. For a run that a schedule
// or a blue/green deployment has created, the patch is for that owner.
func (a *Advice) AddPatch(newest *history.Run) {
	kind, object := registry.Find(newest.Kind), newest.Resource
	if a.WhyNone != "" || kind == nil {
		return
	}
	var specPatch manifest.MergePatch
	if spark := dialect.JobKindOf(kind); spark != nil {
		specPatch = a.sparkPatch(spark, object)
	} else {
		specPatch = flinkPatch(object, a.advised.Flink)
	}
	if specPatch.JSON == nil {
		return
	}

	patched := object.DeepCopy()
	var err error
	if patched.Spec, err = jsonpatch.MergePatch(object.Spec, specPatch.JSON); err != nil {
		return
	}
	errorsOf := func(resource *kinds.Object) string {
		findings := kind.Validate(kinds.DefaultSettings(), resource, nil)
		return findings.Summary(finding.Error)
	}
	if problem := errorsOf(patched); problem != errorsOf(object) {
		a.addFinding(FindingPatch, "There is no patch, because the advised sizes need another edit too. "+problem)
		return
	}

	path := []string{"spec"}
	if owner := metav1.GetControllerOf(object); owner != nil && owner.Kind == flinkkinds.BlueGreen.Kind {
		path = []string{"spec", "template", "spec"}
	} else if newest.Schedule != "" {
		path = []string{"spec", "template"}
	}
	var patch manifest.MergePatch
	manifest.SetField(&patch, specPatch.JSON, path...)
	a.Patch = patch.JSON
}

// PatchYAML returns the patch as a part of a manifest, or "" if there is no patch.
func (a *Advice) PatchYAML() string {
	text, err := yaml.JSONToYAML(a.Patch)
	if err != nil || a.Patch == nil {
		return ""
	}
	return strings.TrimSpace(string(text))
}

// sparkPatch lets a job that shrinks grow back to its present size, in case a later run needs more.
func (a *Advice) sparkPatch(kind *dialect.JobKind, object *kinds.Object) (patch manifest.MergePatch) {
	plan := kind.Preview(kinds.DefaultSettings(), object)
	if plan.Objects == nil {
		return patch
	}
	spec, advised := plan.Job.Sizes(plan.Objects), a.advised.Spark
	patch = kind.SizePatch(&plan, advised)
	shrinks := advised.Driver.Total() < spec.Driver.Total() || advised.Executor.Total() < spec.Executor.Total()
	switch {
	case !shrinks:
	case !plan.Policy.RetriesFailures():
		a.addFinding(FindingPatch, "The job is never retried, so a run that needs more than the measured ones would fail. "+
			"With retries and failurePolicy.onOutOfMemory, such a run grows back.")
	case plan.Policy.Growth == nil:
		largest := max(spec.Driver.Total(), spec.Executor.Total(), advised.Driver.Total(), advised.Executor.Total())
		manifest.SetField(&patch, sizing.FormatMiB(largest), "failurePolicy", "onOutOfMemory", "maxMemory")
	}
	return patch
}

func flinkPatch(object *kinds.Object, advised *v1beta1.TaskManagerMemory) (patch manifest.MergePatch) {
	present := flinkOptions(object).TaskManager.Memory
	if *advised == present {
		return patch
	}

	spec := kinds.DecodeLeniently[v1beta1.FlinkDeploymentSpec](object.Spec)
	configured := resources.SpecConfig(spec.FlinkConfiguration, new(finding.List))
	for key, value := range resources.MemoryOptions(advised) {
		if value != "" {
			manifest.SetField(&patch, value, "flinkConfiguration", key)
		} else if configured.Has(key) {
			manifest.SetField(&patch, (*string)(nil), "flinkConfiguration", key)
		}
	}

	total, requirements := sizing.FormatMiB(advised.TotalMiB()), spec.TaskManager.Resources
	switch {
	case len(requirements.Requests)+len(requirements.Limits) == 0:
		manifest.SetField(&patch, total, "taskManager", "resource", "memory")
	case requirements.Limits["memory"] == "" || requirements.Requests["memory"] != "" &&
		requirements.Requests["memory"] != requirements.Limits["memory"]:
		manifest.SetField(&patch, total, "taskManager", "resources", "requests", "memory")
	default:
		manifest.SetField(&patch, total, "taskManager", "resources", "requests", "memory")
		manifest.SetField(&patch, total, "taskManager", "resources", "limits", "memory")
	}
	return patch
}
