// Package dialect defines what the engine needs from an API for Spark jobs. Each subpackage is one such API:
// it translates a manifest in and a status out, and decides nothing.
package dialect

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

// Kind is one kind of job that Stoker can serve.
type Kind struct {
	schema.GroupVersionKind
	// API is its name in --apis.
	API    string
	Plural string
	// AccountWord tells this kind's generated accounts from those of another kind's jobs of the same name.
	AccountWord string
	// Cleanup applies where neither the job nor the operator's settings say anything.
	Cleanup lifecycle.Cleanup
	// Open decodes one object. A fault in the spec is no error here: it comes out of Job as a finding.
	Open func(*Settings, *Object) Resource
	// Predecessor describes the pods of the operator that this kind comes from.
	Predecessor Predecessor
	// Makes lists the kinds that only some of its jobs have objects of.
	Makes []schema.GroupVersionKind
	// OlderVersions are served too, with the same fields.
	OlderVersions []string
	// OpenFleet stands in Open's place in a kind that is run by StatefulSets, and Check in any other that is no Spark job.
	OpenFleet func(*Settings, *Object) Fleet
	Check     func(settings *Settings, object, before *Object) finding.List
	// IsData says that the kind is only read, for the jobs that refer to it.
	IsData bool
}

// Predecessor describes what another operator leaves of a job.
type Predecessor struct {
	// JobLabel and AttemptLabel name a pod's job and, if that operator does, its attempt. Selector narrows those pods further.
	JobLabel, AttemptLabel, Selector string
	// Claims, if it is set, tells the job's driver, which has neither an owner nor a name that could be known.
	Claims func(job *Object, pod *corev1.Pod) bool
	// Submits says that a Job of the resource's name may be about to create that driver.
	Submits bool
	// Finalizer is on its resources, and nobody else is left to take it off.
	Finalizer string
}

// IsSpark reports whether the kind runs on the engine for Spark jobs.
func (k *Kind) IsSpark() bool { return k.Open != nil }

// CRD returns the name of the kind's CustomResourceDefinition.
func (k *Kind) CRD() string { return k.Plural + "." + k.Group }

// Label returns the kind's value of commonv1.LabelKind.
func (k *Kind) Label() string { return strings.ToLower(k.Kind) + "." + k.Group }

// Meta returns the namespace, the labels and the owner of an object that is made for an attempt at a job.
func (k *Kind) Meta(job *Object, attempt int32) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Namespace: job.Namespace, Labels: map[string]string{
		commonv1.LabelKind: k.Label(), commonv1.LabelJob: job.Name, commonv1.LabelAttempt: strconv.Itoa(int(attempt)),
	}}
	// A manifest that has never been applied has no UID to point at.
	if job.UID != "" {
		meta.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(job, k.GroupVersionKind)}
	}
	return meta
}

// AttemptOf returns what the names and ids of a recorded attempt derive from.
func AttemptOf(job *Object, attempt *commonv1.Attempt) spark.Attempt {
	return spark.Attempt{JobUID: job.UID, Number: attempt.Number, StartTime: attempt.StartTime.Time, SparkID: attempt.ApplicationID}
}

// Resource is one job as its dialect reads it.
type Resource interface {
	// Policy returns the job's policy, but for what follows from Controls, and Invalid and DriverPod, which follow from Job.
	Policy() lifecycle.Policy
	// Controls returns the fields that all kinds share, or nil if they cannot be read.
	Controls() *commonv1.JobSpec
	// Job translates the spec for one attempt, over the defaults in the job's DefaultsFrom if those have been read.
	// The job is nil if the spec cannot be read at all.
	Job(attempt spark.Attempt, defaults spark.Conf) (*spark.Job, finding.List)
	// Exposure returns what leads to the driver, with neither owner nor Stoker's labels.
	Exposure(*spark.Job) Exposure
	// Stored reads the status. It fails for one that does not tell whether the job has run.
	Stored() (Report, error)
	// Status writes a report as a status.
	Status(Report, Moment) (json.RawMessage, error)
	// Events returns what to announce once after has been stored in place of before.
	Events(before, after Report) []Event
}

// Namer is a Resource that chooses Spark's id for each attempt.
type Namer interface {
	AppID(attempt int32) string
}

// Moment is what a status may tell besides its report.
type Moment struct {
	Now time.Time
	// Stored is the status that is being replaced.
	Stored json.RawMessage
	// Driver is nil unless the newest attempt has its pod.
	Driver *corev1.PodStatus
}

// Report is all that a status says, in no particular dialect.
type Report struct {
	Record             lifecycle.Record
	ObservedGeneration int64
	Conditions         []metav1.Condition
	Executors          lifecycle.Executors
	UI                 UI
	Server             Server
	// Legacy stands in place of Record in a status that another operator wrote.
	Legacy *lifecycle.Legacy
}

// Server says where a job that takes connections is.
type Server struct{ Service, PodIP string }

// UI says where a job's UI is served. It is zero while there is none.
type UI struct {
	Service                 string
	Address                 string
	Port                    int32
	Ingress, IngressAddress string
}

// Event is something to announce on a job.
type Event struct {
	Warning         bool
	Reason, Message string
	// Pod names the pod that it is about, where several events could otherwise pass for repeats of one.
	Pod string
}
