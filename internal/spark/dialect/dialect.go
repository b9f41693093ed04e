// Package dialect defines how an API for Spark resources plugs into the Spark engine, and holds the code that all
// such APIs share.
//
// A dialect is the API of one previous operator, and each subpackage implements one. A dialect translates a spec into
// a resources.Job and a lifecycle.Policy, and translates the engine's JobStatus into the API's own status. It does no
// I/O and makes no lifecycle decisions.
package dialect

import (
	"encoding/json"
	"errors"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
)

// ErrManagedElsewhere is returned by Resource.ReadStatus for a job that another controller manages.
var ErrManagedElsewhere = errors.New("spec.managedBy gives the job to another controller")

// Resource is one decoded resource of a JobKind.
type Resource interface {
	// Policy returns the part of the lifecycle policy that comes from the dialect's own fields. JobKind.Plan fills in
	// the rest: the values from CommonSpec, and Invalid and DriverPod, which depend on the result of Job.
	Policy() lifecycle.Policy
	// CommonSpec returns the spec fields that Stoker adds to every kind of job, or nil if they cannot be decoded.
	CommonSpec() *commonv1.JobSpec
	// Job translates the spec for one attempt. defaults holds the properties from the ConfigMap that the job's
	// DefaultsFrom names, or nil if that ConfigMap has not been read. The job is nil if the spec cannot be decoded.
	Job(attempt resources.Attempt, defaults sparkconf.Conf) (*resources.Job, finding.List)
	// Exposure returns the Services and Ingresses that route to the driver, without an owner or Stoker's labels.
	Exposure(*resources.Job) Exposure
	// ReadStatus decodes the resource's status. It returns an error if the resource must be left alone, for example
	// because the status does not show whether the job has run.
	ReadStatus() (JobStatus, error)
	// EncodeStatus encodes a status in the dialect's own format.
	EncodeStatus(JobStatus, StatusContext) (json.RawMessage, error)
	// Events returns the events to record once the status after has replaced the status before.
	Events(before, after JobStatus) []kinds.Event
}

// AppIDProvider is a Resource that chooses the spark.app.id of each attempt.
type AppIDProvider interface {
	AppID(attempt int32) string
}

// ObjectChecker is a Resource that checks the objects that were built from its spec.
type ObjectChecker interface {
	CheckObjects(*resources.Objects) finding.List
}

// AttemptOf converts an attempt in a job's status to the values from which the attempt's names and IDs are derived.
func AttemptOf(job *kinds.Object, attempt *commonv1.Attempt) resources.Attempt {
	derived := resources.Attempt{
		JobUID:     job.UID,
		Number:     attempt.Number,
		StartTime:  attempt.StartTime.Time,
		SparkAppID: attempt.ApplicationID,
		Sizes:      attempt.Sizes,
	}
	if !attempt.TakenOver {
		// A job that is restored from a backup gets a new UID, but the attempt's objects are named after the old one.
		derived.SubmissionID = attempt.SubmissionID
	}
	return derived
}
