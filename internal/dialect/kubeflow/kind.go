// Package kubeflow is the dialect of the Kubeflow Spark Operator.
package kubeflow

import (
	"encoding/json"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
)

// API is the name of these kinds in --apis.
const API = "kubeflow"

// SparkApplication is the kind of that name.
var SparkApplication = &dialect.Kind{
	GroupVersionKind: v1beta2.GroupVersion.WithKind("SparkApplication"),
	API:              API,
	Plural:           "sparkapplications",
	AccountWord:      "kubeflow",
	Predecessor:      dialect.Predecessor{JobLabel: v1beta2.LabelAppName, AttemptLabel: v1beta2.LabelSubmissionID},
	Makes:            []schema.GroupVersionKind{networkingv1.SchemeGroupVersion.WithKind("Ingress")},
	Open:             open,
}

// application is one SparkApplication.
type application struct {
	settings *dialect.Settings
	object   *dialect.Object
	spec     v1beta2.SparkApplicationSpec
	// decoded is false if the spec could not be read; unreadable then says where.
	decoded    bool
	unreadable finding.List
	// hasControls is false if not even those could be.
	hasControls bool
}

func open(settings *dialect.Settings, object *dialect.Object) dialect.Resource {
	a := &application{settings: settings, object: object}
	a.spec, a.decoded = dialect.Decode[v1beta2.SparkApplicationSpec](object.Spec, "spec", &a.unreadable)
	if a.hasControls = a.decoded; !a.decoded {
		// A job that runs on after a bad edit must still obey these.
		type controls struct {
			Suspend           *bool                 `json:"suspend"`
			TimeToLiveSeconds *int64                `json:"timeToLiveSeconds"`
			RestartPolicy     v1beta2.RestartPolicy `json:"restartPolicy"`
			ManagedBy         string                `json:"managedBy"`
			commonv1.JobSpec  `json:",inline"`
		}
		var kept controls
		kept, a.hasControls = dialect.Decode[controls](object.Spec, "spec", new(finding.List))
		a.spec = v1beta2.SparkApplicationSpec{
			Suspend: kept.Suspend, TimeToLiveSeconds: kept.TimeToLiveSeconds, RestartPolicy: kept.RestartPolicy, ManagedBy: kept.ManagedBy, JobSpec: kept.JobSpec,
		}
	}
	return a
}

const defaultRetryInterval = 5

func (a *application) Policy() lifecycle.Policy {
	restart := a.spec.RestartPolicy
	retry := func(limit *int32, interval *int64) lifecycle.Retry {
		r := lifecycle.Retry{Unlimited: restart.Type == v1beta2.RestartAlways, Interval: dialect.Seconds(max(ptr.Deref(interval, defaultRetryInterval), 1))}
		if restart.Type == v1beta2.RestartOnFailure {
			r.Limit = ptr.Deref(limit, 0)
		}
		return r
	}
	policy := lifecycle.Policy{
		Fingerprint:         a.fingerprint(a.spec),
		Suspend:             ptr.Deref(a.spec.Suspend, false),
		DriverMemory:        lifecycle.MemoryFields{Heap: "spec.driver.memory", Overhead: "spec.driver.memoryOverhead"},
		ExecutorMemory:      lifecycle.MemoryFields{Heap: "spec.executor.memory", Overhead: "spec.executor.memoryOverhead"},
		Restarts:            restart.Type == v1beta2.RestartAlways || restart.Type == v1beta2.RestartOnFailure,
		RerunAfterSuccess:   restart.Type == v1beta2.RestartAlways,
		OnFailure:           retry(restart.OnFailureRetries, restart.OnFailureRetryInterval),
		OnSubmissionFailure: retry(restart.OnSubmissionFailureRetries, restart.OnSubmissionFailureRetryInterval),
	}
	if ttl := a.spec.TimeToLiveSeconds; ttl != nil {
		policy.TimeToLive = new(dialect.Seconds(*ttl))
	} else if a.hasControls {
		policy.TimeToLive = a.settings.TimeToLive
	}
	if a.revisesExecutors() && a.decoded {
		core := a.spec
		placed := &core.Executor
		placed.PriorityClassName, placed.NodeSelector, placed.Tolerations, placed.Affinity, placed.SchedulerName = "", nil, nil, nil, ""
		policy.CoreFingerprint = a.fingerprint(core)
	}
	return policy
}

// revisesExecutors is false under a submitter, which makes the executors' template itself.
func (a *application) revisesExecutors() bool {
	return a.settings.PartialRestart && a.settings.Delegation == nil
}

func (a *application) Controls() *commonv1.JobSpec {
	if !a.hasControls {
		return nil
	}
	return &a.spec.JobSpec
}

// fingerprint covers the spec but for the fields that may change under a running job, and the CRD's defaults.
// It passes through the Go type so that a client that writes zero values back makes no edit.
func (a *application) fingerprint(spec v1beta2.SparkApplicationSpec) string {
	spec.Suspend, spec.TimeToLiveSeconds, spec.ManagedBy, spec.JobSpec = nil, nil, "", commonv1.JobSpec{}
	if spec.Mode == "cluster" {
		spec.Mode = ""
	}
	for _, role := range []*v1beta2.RoleSpec{&spec.Driver.RoleSpec, &spec.Executor.RoleSpec} {
		role.Ports = slices.Clone(role.Ports)
		for i := range role.Ports {
			if role.Ports[i].Protocol == "TCP" {
				role.Ports[i].Protocol = ""
			}
		}
	}
	raw, err := json.Marshal(spec)
	if err != nil || !a.decoded {
		raw = a.object.Spec
	}
	return dialect.Fingerprint(raw)
}
