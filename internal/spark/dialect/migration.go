package dialect

import (
	"fmt"

	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// Migrator is a Resource that can behave differently under Stoker than under the previous operator.
type Migrator interface {
	// MigrationChanges lists the differences. hasDriver says that a driver of the previous operator is still running.
	MigrationChanges(hasDriver bool) finding.List
}

// MigrationChanges lists the settings that stop or start having an effect once Stoker takes a job over. A finding is
// an error if the change can alter the job's results. defaults is the text of the spark-defaults.conf in the ConfigMap
// that Plan.DefaultsFrom names.
func MigrationChanges(resource Resource, hasDriver bool, defaults string) finding.List {
	var changes finding.List
	if migrator, ok := resource.(Migrator); ok {
		changes = migrator.MigrationChanges(hasDriver)
	}
	if keys := DefaultsKeys(defaults); keys != "" {
		changes.AddError("spec.sparkConfigMap",
			fmt.Sprintf("its %s had no effect, and sets %s from the next attempt on", sparkconf.DefaultsFile, keys),
			"move the properties that you want to sparkConf, and remove the file")
	}
	return changes
}

// WarnOfAppName adds a warning if sparkConf sets spark.app.name to anything but the job's name. Kubeflow's and
// Apache's operators overwrite the property with the job's name, and Stoker does not.
func WarnOfAppName(sparkConf map[string]string, jobName string, changes *finding.List) {
	const key = "spark.app.name"
	if appName, isSet := sparkConf[key]; isSet && appName != jobName {
		changes.AddWarning(fieldpath.Child("spec.sparkConf", key),
			"this had no effect, and names the application from the next attempt on",
			"remove it to keep the job's name")
	}
}
