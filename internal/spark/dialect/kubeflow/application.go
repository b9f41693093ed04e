// Package kubeflow is the dialect of the Kubeflow Spark Operator. It translates the kinds SparkApplication and
// SparkConnect of the API group sparkoperator.k8s.io.
package kubeflow

import (
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
)

// application is one decoded SparkApplication. It implements dialect.Resource.
type application struct {
	settings *kinds.Settings
	object   *kinds.Object
	// spec is the whole spec if isDecoded is true. Otherwise it holds at most the fields of lifecycleFields.
	spec      v1beta2.SparkApplicationSpec
	isDecoded bool
	// hasLifecycleFields is false if not even the fields of lifecycleFields could be decoded.
	hasLifecycleFields bool
	decodeFindings     finding.List
}

// lifecycleFields holds the fields that a running job must obey even after an edit has made the rest of its spec
// undecodable.
type lifecycleFields struct {
	Suspend           *bool                 `json:"suspend"`
	TimeToLiveSeconds *int64                `json:"timeToLiveSeconds"`
	RestartPolicy     v1beta2.RestartPolicy `json:"restartPolicy"`
	ManagedBy         string                `json:"managedBy"`
	commonv1.JobSpec  `json:",inline"`
}

// openApplication decodes a SparkApplication, or as much of it as can be decoded.
func openApplication(settings *kinds.Settings, object *kinds.Object) dialect.Resource {
	a := &application{settings: settings, object: object}
	a.spec, a.isDecoded = decode.JSON[v1beta2.SparkApplicationSpec](object.Spec, "spec", &a.decodeFindings)
	if a.isDecoded {
		a.hasLifecycleFields = true
		return a
	}

	fields, ok := decode.JSON[lifecycleFields](object.Spec, "spec", new(finding.List))
	a.hasLifecycleFields = ok
	a.spec = v1beta2.SparkApplicationSpec{
		Suspend:           fields.Suspend,
		TimeToLiveSeconds: fields.TimeToLiveSeconds,
		RestartPolicy:     fields.RestartPolicy,
		ManagedBy:         fields.ManagedBy,
		JobSpec:           fields.JobSpec,
	}
	if !a.hasLifecycleFields {
		// Stoker must not fail a job that another controller manages, however broken the rest of the spec is.
		type managedByField struct {
			ManagedBy string `json:"managedBy"`
		}
		field, _ := decode.JSON[managedByField](object.Spec, "spec", new(finding.List))
		a.spec.ManagedBy = field.ManagedBy
	}
	return a
}

// CommonSpec implements dialect.Resource.
func (a *application) CommonSpec() *commonv1.JobSpec {
	if !a.hasLifecycleFields {
		return nil
	}
	return &a.spec.JobSpec
}
