// Package stackable is the dialect of the Stackable Operator for Apache Spark. It translates the kinds
// SparkApplication, SparkConnectServer and SparkHistoryServer of the API group spark.stackable.tech, together with the
// templates and S3 connections that they refer to.
package stackable

import (
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/stackable/v1alpha1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
)

// application is one decoded SparkApplication. It implements dialect.Resource and kinds.Referrer.
type application struct {
	settings *kinds.Settings
	object   *kinds.Object

	// spec is the application's own spec, without its templates. If isDecoded is false, it holds at most the fields of
	// commonv1.JobSpec, which a running job must obey even after an edit has made the rest of the spec undecodable.
	spec      v1alpha1.SparkApplicationSpec
	isDecoded bool
	// hasLifecycleFields is false if not even the fields of commonv1.JobSpec could be decoded.
	hasLifecycleFields bool
	// templates lists the templates that the annotations name, in the order in which they are merged.
	templates []templateAnnotation
	// decodeFindings holds the findings about the spec and about those annotations.
	decodeFindings finding.List

	status    v1alpha1.SparkApplicationStatus
	statusErr error

	// resolved is nil until all templates have been read.
	resolved *resolvedApplication
	// missingTemplates has a finding for each template that could not be read.
	missingTemplates finding.List
}

// openApplication decodes a SparkApplication, or as much of it as can be decoded.
func openApplication(settings *kinds.Settings, object *kinds.Object) dialect.Resource {
	a := &application{settings: settings, object: object}
	a.status, a.statusErr = dialect.DecodeStatus[v1alpha1.SparkApplicationStatus](object.Status)

	a.spec, a.isDecoded = decode.JSON[v1alpha1.SparkApplicationSpec](object.Spec, "spec", &a.decodeFindings)
	a.hasLifecycleFields = a.isDecoded
	if !a.isDecoded {
		a.spec = v1alpha1.SparkApplicationSpec{}
		a.spec.JobSpec, a.hasLifecycleFields = decode.JSON[commonv1.JobSpec](object.Spec, "spec", new(finding.List))
	}

	a.templates = parseTemplateAnnotations(object.Annotations, &a.decodeFindings)
	if len(a.templates) == 0 {
		a.Resolve(nil)
	}
	return a
}

// Exposure implements dialect.Resource. This kind has no Service or Ingress for its driver.
func (*application) Exposure(*resources.Job) dialect.Exposure {
	return dialect.Exposure{}
}

// MigrationChanges implements dialect.Migrator.
func (a *application) MigrationChanges(bool) finding.List {
	var changes finding.List
	if len(a.spec.Deps.ExcludePackages) > 0 {
		changes.AddError("spec.deps.excludePackages",
			"this had no effect, and excludes those packages from the next run on",
			"remove it, or move it to spark.jars.excludes")
	}
	if ptr.Deref(a.spec.Job.Config.RetryOnFailureCount, 0) > 0 {
		changes.AddError("spec.job.config.retryOnFailureCount",
			"this repeated only the submission, and repeats a failed job from the next run on",
			"remove it for the switch, and put it back if the job is safe to run twice")
	}
	return changes
}
