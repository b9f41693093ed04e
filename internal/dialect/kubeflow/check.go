package kubeflow

import (
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/spark"
)

// checkSpec reports the fields that would otherwise do nothing in silence.
func (t *translation) checkSpec(job *spark.Job) {
	t.checkLanguage()
	t.checkRestartPolicy()
	t.checkUIOptions(job)
	t.checkDriverIngresses(job)
	dialect.CheckMode(t.spec.Mode, &t.findings)
	for i, volume := range t.spec.Volumes {
		uses := func(name spark.RoleName, role *spark.Role) bool {
			return slices.ContainsFunc(role.Template.Spec.Volumes, named(volume.Name)) || t.conf.HasVolume(name, volume.Name)
		}
		if !uses(spark.Driver, &job.Driver) && !uses(spark.Executor, &job.Executor) {
			t.findings.Warn(dialect.Index("spec.volumes", i), fmt.Sprintf("no container mounts %q", volume.Name), "add it to a role's volumeMounts")
		}
	}
}

var languages = map[string]spark.Language{"Java": spark.JVM, "Scala": spark.JVM, "Python": spark.Python, "R": spark.R}

func (t *translation) checkLanguage() {
	switch language, known := languages[t.spec.Type]; {
	case t.spec.Type == "":
	case !known:
		t.findings.Refuse("spec.type", fmt.Sprintf("%q is not a type of job", t.spec.Type), "write Java, Scala, Python or R")
	case language != spark.LanguageOf(t.spec.MainApplicationFile):
		t.findings.Warn("spec.type", fmt.Sprintf("%q does not match the main file, and Spark goes by that file's extension", t.spec.Type),
			"correct one of them")
	}
	if t.spec.PythonVersion == "2" {
		t.findings.Warn("spec.pythonVersion", `Spark 3.1 and later refuse "2"`, `write "3" or remove it`)
	}
}

func (t *translation) checkRestartPolicy() {
	const field = "spec.restartPolicy"
	switch restart := t.spec.RestartPolicy; restart.Type {
	case v1beta2.RestartAlways:
	case v1beta2.RestartOnFailure:
		if restart.OnFailureRetries == nil && restart.OnSubmissionFailureRetries == nil {
			t.findings.Warn(field, "OnFailure with no number of retries runs again only after a disruption", "set onFailureRetries")
		}
	case v1beta2.RestartNever, "":
		if ptr.Deref(restart.OnFailureRetries, 0) > 0 || ptr.Deref(restart.OnSubmissionFailureRetries, 0) > 0 {
			t.findings.Warn(field, "retries are ignored while type is Never", "set type to OnFailure")
		}
	default:
		t.findings.Refuse(field+".type", fmt.Sprintf("%q is not a restart policy", restart.Type), "write Never, OnFailure or Always")
	}
	if t.spec.FailureRetries != nil {
		t.findings.Warn("spec.failureRetries", "this has no effect", "use restartPolicy.onFailureRetries")
	}
	if t.spec.RetryInterval != nil {
		t.findings.Warn("spec.retryInterval", "this has no effect", "use restartPolicy.onFailureRetryInterval")
	}
}
