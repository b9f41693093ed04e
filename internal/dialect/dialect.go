// Package dialect defines what the engine needs from an API for Spark jobs. Each subpackage is one such API:
// it translates a manifest in and a status out, and decides nothing.
package dialect

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/access"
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
	// Open decodes one object. A fault in the spec is no error here: it comes out of Job as a finding.
	Open func(*Object) Resource
}

// CRD returns the name of the kind's CustomResourceDefinition.
func (k *Kind) CRD() string { return k.Plural + "." + k.Group }

// Label returns the kind's value of commonv1.LabelKind.
func (k *Kind) Label() string { return strings.ToLower(k.Kind) + "." + k.Group }

// Resource is one job as its dialect reads it.
type Resource interface {
	// Policy returns the job's policy, but for Invalid and DriverPod, which follow from Job.
	Policy() lifecycle.Policy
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
	Executors          map[string]lifecycle.ExecutorState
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

// Plan is what one attempt at a job consists of.
type Plan struct {
	// Objects and UIService are nil if any finding is an error.
	Objects   *spark.Objects
	UIService *corev1.Service
	Findings  finding.List
	Policy    lifecycle.Policy
}

// Settings is what an administrator has settled for all jobs. No change to it is an edit of any.
type Settings struct {
	Accounts access.Accounts
}

// DefaultSettings returns the settings of an install that changes none.
func DefaultSettings() *Settings { return &Settings{Accounts: access.DefaultAccounts()} }

// Preview plans the first attempt at a job that may not exist yet. The same job always gives the same plan, and
// two jobs get different names.
func (k *Kind) Preview(settings *Settings, object *Object) Plan {
	uid := cmp.Or(object.UID, types.UID(object.Namespace+"/"+object.Name))
	return k.Plan(settings, object, k.Open(object), spark.Attempt{JobUID: uid, Number: 1, StartTime: time.Unix(0, 0)})
}

// Plan translates and builds one attempt. The controller, the webhook and the commands all get their verdict here.
func (k *Kind) Plan(settings *Settings, object *Object, resource Resource, attempt spark.Attempt) Plan {
	job, findings := resource.Job(attempt)
	plan := Plan{Policy: resource.Policy(), Findings: findings}
	if job != nil {
		job.Labels = map[string]string{
			commonv1.LabelKind:    k.Label(),
			commonv1.LabelJob:     object.Name,
			commonv1.LabelAttempt: strconv.Itoa(int(attempt.Number)),
		}
		job.Identity.Accounts, job.Identity.OwnAccount = settings.Accounts, access.AccountName(k.AccountWord, object.Name)
		// A manifest that has never been applied has no UID to point at.
		if object.UID != "" {
			job.Owner = metav1.NewControllerRef(object, k.GroupVersionKind)
		}
		plan.Objects, findings = spark.Build(job)
		plan.Findings.Add(findings...)
		plan.Policy.DriverPod = job.DriverPodName()
	}
	if plan.Policy.Invalid = plan.Findings.Summary(finding.Error); plan.Policy.Invalid != "" {
		plan.Objects = nil
		return plan
	}
	if plan.UIService = resource.UIService(job); plan.UIService != nil {
		job.Claim(&plan.UIService.ObjectMeta)
		plan.UIService.Labels[commonv1.LabelUI] = "true"
	}
	return plan
}
