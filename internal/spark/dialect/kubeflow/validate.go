package kubeflow

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// validate adds findings for the fields that are invalid, or that would silently have no effect.
func (b *jobBuilder) validate(job *resources.Job) {
	b.checkLanguage()
	b.checkRestartPolicy()
	b.checkUIOptions(job)
	b.checkDriverIngresses(job)
	dialect.CheckMode(b.spec.Mode, &b.findings)
	b.checkUnusedVolumes(job)
}

var languageByType = map[string]resources.Language{
	"Java":   resources.JVM,
	"Scala":  resources.JVM,
	"Python": resources.Python,
	"R":      resources.R,
}

func (b *jobBuilder) checkLanguage() {
	language, isKnown := languageByType[b.spec.Type]
	switch {
	case b.spec.Type == "":
	case !isKnown:
		b.findings.AddError("spec.type", fmt.Sprintf("%q is not a type of job", b.spec.Type),
			"write Java, Scala, Python or R")
	case language != resources.LanguageOf(b.spec.MainApplicationFile):
		b.findings.AddWarning("spec.type",
			fmt.Sprintf("%q does not match the main file, whose extension decides the language", b.spec.Type),
			"correct one of them")
	}

	if b.spec.PythonVersion == "2" {
		b.findings.AddWarning("spec.pythonVersion", `Spark 3.1 and later refuse "2"`, `write "3" or remove it`)
	}
}

func (b *jobBuilder) checkRestartPolicy() {
	const field = "spec.restartPolicy"
	restart := b.spec.RestartPolicy
	switch restart.Type {
	case v1beta2.RestartAlways:
	case v1beta2.RestartOnFailure:
		if restart.OnFailureRetries == nil && restart.OnSubmissionFailureRetries == nil {
			b.findings.AddWarning(field, "OnFailure with no number of retries runs again only after a disruption",
				"set onFailureRetries")
		}
	case v1beta2.RestartNever, "":
		if ptr.Deref(restart.OnFailureRetries, 0) > 0 || ptr.Deref(restart.OnSubmissionFailureRetries, 0) > 0 {
			b.findings.AddWarning(field, "retries are ignored while type is Never", "set type to OnFailure")
		}
	default:
		b.findings.AddError(field+".type", fmt.Sprintf("%q is not a restart policy", restart.Type),
			"write Never, OnFailure or Always")
	}

	if b.spec.FailureRetries != nil {
		b.findings.AddWarning("spec.failureRetries", "this has no effect", "use restartPolicy.onFailureRetries")
	}
	if b.spec.RetryInterval != nil {
		b.findings.AddWarning("spec.retryInterval", "this has no effect", "use restartPolicy.onFailureRetryInterval")
	}
}

// checkUnusedVolumes warns about each item of spec.volumes that neither role mounts.
func (b *jobBuilder) checkUnusedVolumes(job *resources.Job) {
	used := volumeNames(&job.Driver.Template.Spec).
		Union(volumeNames(&job.Executor.Template.Spec)).
		Union(sets.KeySet(b.conf.VolumeMounts(sparkconf.Driver))).
		Union(sets.KeySet(b.conf.VolumeMounts(sparkconf.Executor)))

	for i, volume := range b.spec.Volumes {
		if !used.Has(volume.Name) {
			b.findings.AddWarning(fieldpath.Index("spec.volumes", i),
				fmt.Sprintf("no container mounts %q", volume.Name), "add it to a role's volumeMounts")
		}
	}
}
