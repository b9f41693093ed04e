// Package dialect defines what the engine needs from an API for Spark jobs. Each subpackage is one such API:
// it translates a manifest in and a status out, and decides nothing.
package dialect

import (
	"encoding/json"
	"strconv"
	"strings"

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
	Open func(*Object) Resource
	// Check stands in Open's place in a kind that is no Spark job.
	Check func(settings *Settings, object, before *Object) finding.List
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

// Resource is one job as its dialect reads it.
type Resource interface {
	// Policy returns the job's policy, but for what follows from Controls, and Invalid and DriverPod, which follow from Job.
	Policy() lifecycle.Policy
	// Controls returns the fields that all kinds share, or nil if they cannot be read.
	Controls() *commonv1.JobSpec
	// Job translates the spec for one attempt. The job is nil if the spec cannot be read at all.
	Job(spark.Attempt) (*spark.Job, finding.List)
	// UIService returns the Service for the job's UI, with neither owner nor Stoker's labels, or nil for none.
	UIService(*spark.Job) *corev1.Service
	// Stored reads the status. It fails for one that Stoker did not write.
	Stored() (Report, error)
	// Status writes a report as a status.
	Status(Report) (json.RawMessage, error)
	// Events returns what to announce once after has been stored in place of before.
	Events(before, after Report) []Event
}

// Report is all that a status says, in no particular dialect.
type Report struct {
	Record             lifecycle.Record
	ObservedGeneration int64
	Conditions         []metav1.Condition
	Executors          lifecycle.Executors
	UI                 UI
}

// UI says where a job's UI is served. It is zero while there is none.
type UI struct {
	Service string
	Address string
	Port    int32
}

// Event is something to announce on a job.
type Event struct {
	Warning         bool
	Reason, Message string
	// Pod names the pod that it is about, where several events could otherwise pass for repeats of one.
	Pod string
}
