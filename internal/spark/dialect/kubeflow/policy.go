package kubeflow

import (
	"encoding/json"
	"slices"

	"k8s.io/utils/ptr"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/status/timers"
)

const defaultRetryIntervalSeconds = 5

// Policy implements dialect.Resource.
func (a *application) Policy() lifecycle.Policy {
	restart := a.spec.RestartPolicy
	labelSets := []map[string]string{a.object.Labels, a.spec.Driver.Labels}
	policy := lifecycle.Policy{
		Fingerprint:             a.fingerprint(a.spec),
		EmptyObjectsFingerprint: fingerprint.OfEmptyObjects(new(withoutMutableFields(a.spec))),
		CreatedByAirflow:        slices.ContainsFunc(labelSets, dialect.HasAirflowLabels),
		Suspend:                 ptr.Deref(a.spec.Suspend, false),
		DriverFields:            roleFields("spec.driver"),
		ExecutorFields:          roleFields("spec.executor"),
		RestartAfterDisruption:  restart.Type == v1beta2.RestartAlways || restart.Type == v1beta2.RestartOnFailure,
		RestartAfterSuccess:     restart.Type == v1beta2.RestartAlways,
		OnFailure:               retryPolicy(&restart, restart.OnFailureRetries, restart.OnFailureRetryInterval),
		OnSubmissionFailure: retryPolicy(&restart,
			restart.OnSubmissionFailureRetries, restart.OnSubmissionFailureRetryInterval),
	}

	if seconds := a.spec.TimeToLiveSeconds; seconds != nil {
		policy.TimeToLive = new(timers.Seconds(*seconds))
	} else if a.hasLifecycleFields {
		policy.TimeToLive = a.settings.TimeToLive
	}
	if a.isManagedByKueue() {
		policy.Queue = a.object.Labels[kueue.LabelQueue]
		policy.QueueFingerprint = a.fingerprint(withoutKueueFields(a.spec))
	}
	if a.usesPartialRestart() && a.isDecoded {
		policy.FingerprintWithoutPlacement = a.fingerprint(withoutExecutorPlacement(a.spec))
	}
	return policy
}

// retryPolicy converts one pair of the restart policy's fields: a number of retries and the seconds between them.
func retryPolicy(restart *v1beta2.RestartPolicy, retries *int32, intervalSeconds *int64) lifecycle.RetryPolicy {
	seconds := max(ptr.Deref(intervalSeconds, defaultRetryIntervalSeconds), 1)
	retry := lifecycle.RetryPolicy{Unlimited: restart.Type == v1beta2.RestartAlways, Interval: timers.Seconds(seconds)}
	if restart.Type == v1beta2.RestartOnFailure {
		retry.MaxRetries = ptr.Deref(retries, 0)
	}
	return retry
}

// roleFields returns the paths of the fields that set a role's memory.
func roleFields(roleField string) lifecycle.RoleFields {
	return lifecycle.RoleFields{
		Heap:            roleField + ".memory",
		Overhead:        roleField + ".memoryOverhead",
		CPULimit:        roleField + ".coreLimit",
		SecurityContext: roleField + ".securityContext",
	}
}

// usesPartialRestart reports whether an edit of the executors' placement applies without a rerun. That is impossible
// with a remote submitter, which builds the executor pod template itself.
func (a *application) usesPartialRestart() bool {
	return a.settings.PartialRestart && a.settings.RemoteSubmit == nil
}

// withoutExecutorPlacement clears the fields that a partial restart can change.
func withoutExecutorPlacement(spec v1beta2.SparkApplicationSpec) v1beta2.SparkApplicationSpec {
	spec.Executor.PriorityClassName = ""
	spec.Executor.NodeSelector = nil
	spec.Executor.Tolerations = nil
	spec.Executor.Affinity = nil
	spec.Executor.SchedulerName = ""
	return spec
}

// withoutMutableFields clears the fields that can be edited without restarting a running job.
func withoutMutableFields(spec v1beta2.SparkApplicationSpec) v1beta2.SparkApplicationSpec {
	spec.Suspend = nil
	spec.TimeToLiveSeconds = nil
	spec.ManagedBy = ""
	spec.JobSpec = commonv1.JobSpec{}
	return spec
}

// fingerprint hashes a spec without its mutable fields and without the values that the CRD fills in by default.
// It hashes the Go value and not the stored JSON, so that a client that writes zero values back does not edit the job.
func (a *application) fingerprint(spec v1beta2.SparkApplicationSpec) string {
	spec = withoutMutableFields(spec)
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
	if err != nil || !a.isDecoded {
		raw = a.object.Spec
	}
	return fingerprint.OfJSON(raw)
}
