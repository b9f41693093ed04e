package dialect

import (
	"maps"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

// PlanOver is Plan for a job whose DefaultsFrom holds that text. Spark's own tools never read the file on
// Kubernetes, so it may hold anything: a property that would be refused is left out with a warning.
func (k *Kind) PlanOver(settings *Settings, object *Object, resource Resource, attempt spark.Attempt, text string) Plan {
	var dropped finding.List
	defaults, err := spark.ReadDefaults(text, spark.DefaultsFile)
	if err != nil {
		dropped.Warn(spark.DefaultsFile, "this is ignored: "+err.Error(), "correct it")
	}
	// The attempt is stored with that name before the file is read.
	if name, has := defaults[spark.KeyDriverPodName]; has {
		dropped.Warn(name.Field, "this is ignored", "put it in the manifest")
		delete(defaults, spark.KeyDriverPodName)
	}
	for {
		plan, before := k.plan(settings, object, resource, attempt, defaults, nil), len(defaults)
		refusals := plan.Findings.Errors()
		maps.DeleteFunc(defaults, func(_ string, setting spark.Setting) bool {
			at := slices.IndexFunc(refusals, func(f finding.Finding) bool { return f.Field == setting.Field })
			if at >= 0 {
				dropped.Warn(setting.Field, "this is ignored: "+refusals[at].Problem, refusals[at].Remedy)
			}
			return at >= 0
		})
		if len(defaults) == before {
			slices.SortFunc(dropped, func(a, b finding.Finding) int { return strings.Compare(a.Field, b.Field) })
			plan.Findings.Add(dropped...)
			return plan
		}
	}
}
