// Package apache is the dialect of the Apache Spark Kubernetes Operator. It translates the kinds SparkApplication and
// SparkCluster of the API group spark.apache.org.
package apache

import (
	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/resources"
)

// clusterMode is the default of spec.deploymentMode, and the only value that Stoker runs.
const clusterMode = "ClusterMode"

// application is one decoded SparkApplication. It implements dialect.Resource.
type application struct {
	settings *kinds.Settings
	object   *kinds.Object
	// spec is the whole spec if isDecoded is true. Otherwise it holds at most the fields of lifecycleFields.
	spec      apachev1.SparkApplicationSpec
	isDecoded bool
	// hasLifecycleFields is false if not even the fields of lifecycleFields could be decoded.
	hasLifecycleFields bool
	decodeFindings     finding.List
}

// lifecycleFields holds the fields that a running job must obey even after an edit has made the rest of its spec
// undecodable.
type lifecycleFields struct {
	Suspend          bool                            `json:"suspend"`
	Tolerations      apachev1.ApplicationTolerations `json:"applicationTolerations"`
	commonv1.JobSpec `json:",inline"`
}

// openApplication decodes a SparkApplication, or as much of it as can be decoded.
func openApplication(settings *kinds.Settings, object *kinds.Object) dialect.Resource {
	a := &application{settings: settings, object: object}
	a.spec, a.isDecoded = decode.JSON[apachev1.SparkApplicationSpec](object.Spec, "spec", &a.decodeFindings)
	if a.isDecoded {
		a.hasLifecycleFields = true
		return a
	}

	fields, ok := decode.JSON[lifecycleFields](object.Spec, "spec", new(finding.List))
	a.hasLifecycleFields = ok
	a.spec = apachev1.SparkApplicationSpec{
		Suspend:                fields.Suspend,
		ApplicationTolerations: fields.Tolerations,
		JobSpec:                fields.JobSpec,
	}
	return a
}

// isSentinel reports whether a resource exists only for the health check of Apache's operator, and must not be run.
func isSentinel(object *kinds.Object) bool {
	return object.Labels[apachev1.LabelSentinel] == "true"
}

// CommonSpec implements dialect.Resource.
func (a *application) CommonSpec() *commonv1.JobSpec {
	if !a.hasLifecycleFields {
		return nil
	}
	return &a.spec.JobSpec
}

// Exposure implements dialect.Resource. It is empty, because this API's Services and Ingresses are created together
// with the driver, as resources.Job.Extras.
func (*application) Exposure(*resources.Job) dialect.Exposure {
	return dialect.Exposure{}
}

// MigrationChanges implements dialect.Migrator.
func (a *application) MigrationChanges(bool) finding.List {
	var changes finding.List
	if a.spec.Files != "" {
		changes.AddError("spec.files", "this had no effect, and is added to spark.files from the next attempt on",
			"remove it, or move it to spark.files")
	}
	dialect.WarnOfAppName(a.spec.SparkConf, a.object.Name, &changes)
	return changes
}
