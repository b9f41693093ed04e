package apache

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/manifest/fingerprint"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/lifecycle"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/status/timers"
)

const (
	tolerationsField = "spec.applicationTolerations"

	// noRetention is the retention time of objects that are deleted as soon as their job ends.
	noRetention = time.Duration(0)

	// These are the defaults of Apache's operator.
	defaultMaxRestarts   = 3
	defaultBackoffMillis = 30_000
	defaultTimeoutMillis = 300_000
)

// Policy implements dialect.Resource.
func (a *application) Policy() lifecycle.Policy {
	tolerations := &a.spec.ApplicationTolerations
	limits := restartLimits(&tolerations.RestartConfig)
	timeouts := &tolerations.ApplicationTimeoutConfig
	gracePeriod := timers.Millis(ptr.Deref(timeouts.ForceTerminationGracePeriodMillis, defaultTimeoutMillis))

	return lifecycle.Policy{
		Fingerprint:              a.fingerprint(),
		EmptyObjectsFingerprint:  a.emptyObjectsFingerprint(),
		Suspend:                  a.spec.Suspend,
		DefersSpecChanges:        dialect.DefersSpecChanges(a.object),
		RestartAfterDisruption:   limits.AfterFailure,
		RestartLimits:            limits,
		WaitsForExecutorDeletion: true,
		Health:                   a.healthPolicy(),
		// With a grace period of 0, the API server would remove a pod whose containers may still be running.
		MaxGracePeriod: max(gracePeriod, time.Second),
		TimeToLive:     optionalDuration(tolerations.TTLAfterStopMillis),
		Cleanup:        retention(tolerations),
		DriverFields:   roleFields(sparkconf.Driver),
		ExecutorFields: roleFields(sparkconf.Executor),
	}
}

// roleFields returns the properties that set a role's memory. This API has no spec fields for it.
func roleFields(role sparkconf.Role) lifecycle.RoleFields {
	return lifecycle.RoleFields{
		Heap:            role.Key("memory"),
		Overhead:        role.Key("memoryOverhead"),
		SecurityContext: "the container in spec." + string(role) + "Spec.podTemplateSpec",
	}
}

// fingerprint hashes the inputs from which an attempt's objects are built: the spec without its lifecycle fields, and
// the labels for Kueue.
func (a *application) fingerprint() string {
	if !a.isDecoded {
		return fingerprint.OfJSON(a.object.Spec)
	}

	type hashedSpec struct {
		apachev1.SparkApplicationSpec `json:",inline"`

		Queue         string `json:"queue,omitempty"`
		PriorityClass string `json:"priorityClass,omitempty"`
	}
	hashed := hashedSpec{
		SparkApplicationSpec: a.spec,
		Queue:                a.object.Labels[kueue.LabelQueue],
		PriorityClass:        a.object.Labels[kueue.LabelPriorityClass],
	}
	hashed.Suspend = false
	hashed.ApplicationTolerations = apachev1.ApplicationTolerations{}
	hashed.JobSpec = commonv1.JobSpec{}
	if hashed.DeploymentMode == clusterMode {
		hashed.DeploymentMode = ""
	}
	return fingerprint.OfValue(hashed)
}

// emptyObjectsFingerprint returns the value of lifecycle.Policy.EmptyObjectsFingerprint.
func (a *application) emptyObjectsFingerprint() string {
	spec := a.spec
	spec.ApplicationTolerations = apachev1.ApplicationTolerations{}
	spec.JobSpec = commonv1.JobSpec{}
	return fingerprint.OfEmptyObjects(&spec)
}

// optionalDuration converts a number of milliseconds. It returns nil if the number is unset or negative.
func optionalDuration(millis *int64) *time.Duration {
	if millis == nil || *millis < 0 {
		return nil
	}
	return new(timers.Millis(*millis))
}

// retention converts resourceRetainPolicy to how long a finished job keeps its objects. Without a policy the result is
// the zero value, so the operator's settings apply.
func retention(tolerations *apachev1.ApplicationTolerations) timers.Retention {
	retainDuration := ptr.Deref(optionalDuration(tolerations.ResourceRetainDurationMillis), timers.Forever)
	timeToLive := ptr.Deref(optionalDuration(tolerations.TTLAfterStopMillis), timers.Forever)
	retained := new(min(retainDuration, timeToLive))

	switch tolerations.ResourceRetainPolicy {
	case apachev1.Never:
		return timers.Retention{AfterSucceeded: new(noRetention), AfterFailed: new(noRetention)}
	case apachev1.OnFailure:
		return timers.Retention{AfterSucceeded: new(noRetention), AfterFailed: retained}
	case apachev1.Always:
		return timers.Retention{AfterSucceeded: retained, AfterFailed: retained}
	default:
		return timers.Retention{}
	}
}

// restartLimits converts restartConfig. Each specific backoff defaults to the next more general one.
func restartLimits(config *apachev1.RestartConfig) *lifecycle.RestartLimits {
	backoff := ptr.Deref(config.RestartBackoffMillis, defaultBackoffMillis)
	failureBackoff := ptr.Deref(config.RestartBackoffMillisForFailure, backoff)
	schedulingBackoff := ptr.Deref(config.RestartBackoffMillisForSchedulingFailure, failureBackoff)

	afterSuccess := config.RestartPolicy == apachev1.Always
	afterFailure := afterSuccess || config.RestartPolicy == apachev1.OnFailure
	afterNoStart := afterFailure || config.RestartPolicy == apachev1.OnInfrastructureFailure
	maxRestarts := ptr.Deref(config.MaxRestartAttempts, defaultMaxRestarts)

	return &lifecycle.RestartLimits{
		AfterSuccess:           afterSuccess,
		AfterFailure:           afterFailure,
		AfterStartFailure:      afterNoStart,
		MaxRestarts:            lifecycle.Limit{Max: maxRestarts, Field: "maxRestartAttempts"},
		MaxConsecutiveFailures: optionalLimit(config.MaxRestartOnFailure, "maxRestartOnFailure"),
		MaxConsecutiveSubmissionFailures: optionalLimit(
			config.MaxRestartOnSchedulingFailure,
			"maxRestartOnSchedulingFailure",
		),
		DelayAfterSuccess:           timers.Millis(backoff),
		DelayAfterFailure:           timers.Millis(failureBackoff),
		DelayAfterSubmissionFailure: timers.Millis(schedulingBackoff),
		ResetCountsAfter:            ptr.Deref(optionalDuration(config.RestartCounterResetMillis), timers.Forever),
	}
}

func optionalLimit(maximum *int64, field string) *lifecycle.Limit {
	if maximum == nil {
		return nil
	}
	return &lifecycle.Limit{Max: *maximum, Field: field}
}

// healthPolicy converts the startup timeouts and the thresholds for the number of ready executors.
func (a *application) healthPolicy() *lifecycle.HealthPolicy {
	// If the user's timeouts cannot be decoded, set none. A default timeout could stop a running job.
	if !a.hasLifecycleFields {
		return &lifecycle.HealthPolicy{}
	}

	timeout := func(millis *int64, field string) lifecycle.Timeout {
		return lifecycle.Timeout{Duration: timers.Millis(ptr.Deref(millis, defaultTimeoutMillis)), Field: field}
	}
	timeouts := &a.spec.ApplicationTolerations.ApplicationTimeoutConfig
	instances := a.spec.ApplicationTolerations.InstanceConfig
	health := &lifecycle.HealthPolicy{
		StartTimeout:     timeout(timeouts.DriverStartTimeoutMillis, "driverStartTimeoutMillis"),
		ReadyTimeout:     timeout(timeouts.DriverReadyTimeoutMillis, "driverReadyTimeoutMillis"),
		ExecutorsTimeout: timeout(timeouts.ExecutorStartTimeoutMillis, "executorStartTimeoutMillis"),
		InitialExecutors: max(instances.InitExecutors, 0),
		MinExecutors:     max(instances.MinExecutors, 0),
		MaxExecutors:     instances.MaxExecutors,
	}

	// With dynamic allocation, a job that has fewer than maxExecutors is healthy.
	if strings.EqualFold(strings.TrimSpace(a.spec.SparkConf[sparkconf.KeyDynamicAllocation]), "true") {
		health.MaxExecutors = 0
	}
	return health
}

// checkTolerations validates spec.applicationTolerations, and warns about fields that would silently have no effect.
// It repeats the CRD's own checks, because `stoker render` runs without an API server.
func checkTolerations(tolerations *apachev1.ApplicationTolerations, job *resources.Job, findings *finding.List) {
	checkPolicy := func(field, value string, allowed ...string) {
		if value != "" && !slices.Contains(allowed, value) {
			findings.AddError(tolerationsField+field, fmt.Sprintf("%q is not a policy", value),
				"write one of "+strings.Join(allowed, ", "))
		}
	}
	checkPolicy(".restartConfig.restartPolicy", tolerations.RestartConfig.RestartPolicy,
		apachev1.Never, apachev1.Always, apachev1.OnFailure, apachev1.OnInfrastructureFailure)
	checkPolicy(".resourceRetainPolicy", tolerations.ResourceRetainPolicy,
		apachev1.Never, apachev1.Always, apachev1.OnFailure)

	retainsNothing := tolerations.ResourceRetainPolicy == "" || tolerations.ResourceRetainPolicy == apachev1.Never
	if retainsNothing && optionalDuration(tolerations.ResourceRetainDurationMillis) != nil {
		findings.AddWarning(tolerationsField+".resourceRetainDurationMillis",
			"nothing is retained, so this has no effect", "set resourceRetainPolicy")
	}
	if tolerations.ApplicationTimeoutConfig.TerminationRequeuePeriodMillis != nil {
		findings.AddWarning(tolerationsField+".applicationTimeoutConfig.terminationRequeuePeriodMillis",
			"this has no effect: Stoker watches pods and does not poll them", "remove it")
	}

	hasExecutorPods := job.Master == "" && !strings.HasPrefix(job.Conf.Get(sparkconf.KeyDriverMaster), "local")
	if tolerations.InstanceConfig.InitExecutors > 0 && !hasExecutorPods {
		findings.AddWarning(tolerationsField+".instanceConfig.initExecutors",
			"the job has no executor pods, so it will time out waiting for them", "remove it")
	}
}
