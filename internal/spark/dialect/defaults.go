package dialect

import (
	"maps"
	"slices"
	"strings"

	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// PlanWithDefaults is Plan for a job that has a spark-defaults.conf in the ConfigMap that Plan.DefaultsFrom names.
// text is the content of that file.
//
// Spark's own tools never read the file on Kubernetes, so the file of a working job may hold anything. A property that
// would make the job invalid is therefore left out with a warning.
func (k *JobKind) PlanWithDefaults(
	settings *kinds.Settings, object *kinds.Object, resource Resource, attempt resources.Attempt, text string,
) Plan {
	var warnings finding.List
	defaults, err := sparkconf.ParseProperties(text, sparkconf.DefaultsFile)
	if err != nil {
		warnings.AddWarning(sparkconf.DefaultsFile, "this is ignored: "+err.Error(), "correct it")
	}
	// The driver pod's name is stored in the status before the file is read, so the file cannot change the name.
	if podName, isSet := defaults[sparkconf.KeyDriverPodName]; isSet {
		warnings.AddWarning(podName.Field, "this is ignored", "put it in the manifest")
		delete(defaults, sparkconf.KeyDriverPodName)
	}

	// Dropping one property can make another invalid, so plan again until no property is dropped.
	for {
		plan := k.plan(settings, object, resource, attempt, defaults, nil)
		dropped := dropInvalidDefaults(defaults, plan.Findings.Errors())
		if len(dropped) == 0 {
			slices.SortFunc(warnings, func(a, b finding.Finding) int { return strings.Compare(a.Field, b.Field) })
			plan.Findings.Add(warnings...)
			return plan
		}
		warnings.Add(dropped...)
	}
}

// dropInvalidDefaults deletes each property that one of the errors is about, and returns a warning for each.
func dropInvalidDefaults(defaults sparkconf.Conf, errs finding.List) finding.List {
	var warnings finding.List
	for key, setting := range defaults {
		i := slices.IndexFunc(errs, func(f finding.Finding) bool { return f.Field == setting.Field })
		if i >= 0 {
			warnings.AddWarning(setting.Field, "this is ignored: "+errs[i].Problem, errs[i].Remedy)
			delete(defaults, key)
		}
	}
	return warnings
}

// DefaultsKeys returns the keys in the text of a spark-defaults.conf, sorted and separated by commas. The result is
// empty for a file that cannot be parsed.
func DefaultsKeys(text string) string {
	defaults, _ := sparkconf.ParseProperties(text, "")
	return strings.Join(slices.Sorted(maps.Keys(defaults)), ", ")
}
