// Package kubeflow is the dialect of the Kubeflow Spark Operator.
package kubeflow

import (
	"encoding/json"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
)

// SparkApplication is the kind of that name.
var SparkApplication = &dialect.Kind{
	GroupVersionKind: v1beta2.GroupVersion.WithKind("SparkApplication"),
	API:              "kubeflow",
	Plural:           "sparkapplications",
	AccountWord:      "kubeflow",
	Open:             open,
}

// application is one SparkApplication.
type application struct {
	object *dialect.Object
	spec   v1beta2.SparkApplicationSpec
	// decoded is false if the spec could not be read; findings then says where.
	decoded  bool
	findings finding.List
}

func open(object *dialect.Object) dialect.Resource {
	a := &application{object: object}
	a.spec, a.decoded = dialect.Decode[v1beta2.SparkApplicationSpec](object.Spec, "spec", &a.findings)
	if !a.decoded {
		// A job that runs on after a bad edit must still obey these.
		type controls struct {
			Suspend           *bool                 `json:"suspend"`
			TimeToLiveSeconds *int64                `json:"timeToLiveSeconds"`
			RestartPolicy     v1beta2.RestartPolicy `json:"restartPolicy"`
		}
		kept, _ := dialect.Decode[controls](object.Spec, "spec", new(finding.List))
		a.spec = v1beta2.SparkApplicationSpec{Suspend: kept.Suspend, TimeToLiveSeconds: kept.TimeToLiveSeconds, RestartPolicy: kept.RestartPolicy}
	}
	return a
}

const defaultRetryInterval = 5

func (a *application) Policy() lifecycle.Policy {
	restart := a.spec.RestartPolicy
	retry := func(limit *int32, interval *int64) lifecycle.Retry {
		r := lifecycle.Retry{Unlimited: restart.Type == v1beta2.RestartAlways, Interval: seconds(max(ptr.Deref(interval, defaultRetryInterval), 1))}
		if restart.Type == v1beta2.RestartOnFailure {
			r.Limit = ptr.Deref(limit, 0)
		}
		return r
	}
	policy := lifecycle.Policy{
		Fingerprint:         a.fingerprint(),
		Suspend:             ptr.Deref(a.spec.Suspend, false),
		RerunAfterSuccess:   restart.Type == v1beta2.RestartAlways,
		OnFailure:           retry(restart.OnFailureRetries, restart.OnFailureRetryInterval),
		OnSubmissionFailure: retry(restart.OnSubmissionFailureRetries, restart.OnSubmissionFailureRetryInterval),
	}
	if ttl := a.spec.TimeToLiveSeconds; ttl != nil {
		policy.TimeToLive = new(seconds(*ttl))
	}
	return policy
}

// seconds stops at a century: a Duration that overflowed would turn "keep it for ever" into "delete it now".
func seconds(n int64) time.Duration {
	const century = 100 * 365 * 24 * 60 * 60
	return time.Duration(min(max(n, 0), century)) * time.Second
}

// fingerprint covers the spec but for the fields that may change under a running job, and the CRD's defaults.
// It passes through the Go type so that a client that writes zero values back makes no edit.
func (a *application) fingerprint() string {
	spec := a.spec
	spec.Suspend, spec.TimeToLiveSeconds = nil, nil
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
