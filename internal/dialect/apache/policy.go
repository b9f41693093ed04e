package apache

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/lifecycle"
	"stoker.dev/stoker/internal/spark"
)

const (
	tolerationsField = "spec.applicationTolerations"
	atOnce           = time.Duration(0)

	defaultRestarts = 3
	// These are in milliseconds.
	defaultBackoff, defaultTimeout = 30_000, 300_000
)

func (a *application) Policy() lifecycle.Policy {
	tolerations := &a.spec.ApplicationTolerations
	budget := budgetOf(&tolerations.RestartConfig)
	policy := lifecycle.Policy{
		Fingerprint: a.fingerprint(), Suspend: a.spec.Suspend, Defers: dialect.DefersEdits(a.object),
		Restarts: budget.AfterFailure, Budget: budget, AwaitsExecutors: true, Health: a.health(),
		// A pod that gets no time at all is forgotten while it may still run.
		MostGrace:      max(dialect.Millis(ptr.Deref(tolerations.ApplicationTimeoutConfig.ForceTerminationGracePeriodMillis, defaultTimeout)), time.Second),
		TimeToLive:     span(tolerations.TTLAfterStopMillis),
		DriverMemory:   lifecycle.MemoryFields{Heap: "spark.driver.memory", Overhead: "spark.driver.memoryOverhead"},
		ExecutorMemory: lifecycle.MemoryFields{Heap: "spark.executor.memory", Overhead: "spark.executor.memoryOverhead"},
	}
	kept := new(min(ptr.Deref(span(tolerations.ResourceRetainDurationMillis), lifecycle.Never), ptr.Deref(policy.TimeToLive, lifecycle.Never)))
	switch tolerations.ResourceRetainPolicy {
	case apachev1.Never:
		policy.Cleanup = lifecycle.Cleanup{AfterSucceeded: new(atOnce), AfterFailed: new(atOnce)}
	case apachev1.OnFailure:
		policy.Cleanup = lifecycle.Cleanup{AfterSucceeded: new(atOnce), AfterFailed: kept}
	case apachev1.Always:
		policy.Cleanup = lifecycle.Cleanup{AfterSucceeded: kept, AfterFailed: kept}
	}
	return policy
}

// span is nil for a number of milliseconds that is unset or below 0.
func span(millis *int64) *time.Duration {
	if ptr.Deref(millis, -1) < 0 {
		return nil
	}
	return new(dialect.Millis(*millis))
}

func budgetOf(config *apachev1.RestartConfig) *lifecycle.Budget {
	limit := func(most *int64, field string) *lifecycle.Limit {
		if most == nil {
			return nil
		}
		return &lifecycle.Limit{Most: *most, Field: field}
	}
	general := cmp.Or(config.RestartBackoffMillis, new(int64(defaultBackoff)))
	afterFailure := cmp.Or(config.RestartBackoffMillisForFailure, general)
	always, onFailure := config.RestartPolicy == apachev1.Always, config.RestartPolicy == apachev1.OnFailure
	return &lifecycle.Budget{
		AfterSuccess: always, AfterFailure: always || onFailure, AfterNoStart: always || onFailure || config.RestartPolicy == apachev1.OnInfrastructureFailure,

		Restarts:     lifecycle.Limit{Most: ptr.Deref(config.MaxRestartAttempts, defaultRestarts), Field: "maxRestartAttempts"},
		Failures:     limit(config.MaxRestartOnFailure, "maxRestartOnFailure"),
		NotSubmitted: limit(config.MaxRestartOnSchedulingFailure, "maxRestartOnSchedulingFailure"),

		Wait: dialect.Millis(*general), WaitAfterFailure: dialect.Millis(*afterFailure),
		WaitAfterNotSubmitted: dialect.Millis(*cmp.Or(config.RestartBackoffMillisForSchedulingFailure, afterFailure)),
		Reset:                 ptr.Deref(span(config.RestartCounterResetMillis), lifecycle.Never),
	}
}

func (a *application) health() *lifecycle.Health {
	// A running job must not be stopped by a default in place of a value that cannot be read.
	if !a.hasControls {
		return &lifecycle.Health{}
	}
	timeout := func(millis *int64, field string) lifecycle.Timeout {
		return lifecycle.Timeout{After: dialect.Millis(ptr.Deref(millis, defaultTimeout)), Field: field}
	}
	timeouts, counts := &a.spec.ApplicationTolerations.ApplicationTimeoutConfig, a.spec.ApplicationTolerations.InstanceConfig
	health := &lifecycle.Health{
		Start:     timeout(timeouts.DriverStartTimeoutMillis, "driverStartTimeoutMillis"),
		Ready:     timeout(timeouts.DriverReadyTimeoutMillis, "driverReadyTimeoutMillis"),
		Executors: timeout(timeouts.ExecutorStartTimeoutMillis, "executorStartTimeoutMillis"),
		Initial:   max(counts.InitExecutors, 0), Least: max(counts.MinExecutors, 0), Full: counts.MaxExecutors,
	}
	if strings.EqualFold(strings.TrimSpace(a.spec.SparkConf[spark.KeyDynamicAllocation]), "true") {
		health.Full = 0
	}
	return health
}

// checkTolerations repeats the CRD's checks for `stoker render`, and reports what would do nothing in silence.
func checkTolerations(tolerations *apachev1.ApplicationTolerations, job *spark.Job, findings *finding.List) {
	oneOf := func(field, value string, values ...string) {
		if value != "" && !slices.Contains(values, value) {
			findings.Refuse(tolerationsField+field, fmt.Sprintf("%q is not a policy", value), "write one of "+strings.Join(values, ", "))
		}
	}
	restart, retain := tolerations.RestartConfig, tolerations.ResourceRetainPolicy
	oneOf(".restartConfig.restartPolicy", restart.RestartPolicy, apachev1.Never, apachev1.Always, apachev1.OnFailure, apachev1.OnInfrastructureFailure)
	oneOf(".resourceRetainPolicy", retain, apachev1.Never, apachev1.Always, apachev1.OnFailure)
	if cmp.Or(retain, apachev1.Never) == apachev1.Never && span(tolerations.ResourceRetainDurationMillis) != nil {
		findings.Warn(tolerationsField+".resourceRetainDurationMillis", "nothing is retained, so this has no effect", "set resourceRetainPolicy")
	}
	if tolerations.ApplicationTimeoutConfig.TerminationRequeuePeriodMillis != nil {
		findings.Warn(tolerationsField+".applicationTimeoutConfig.terminationRequeuePeriodMillis", "this has no effect: Stoker sees a pod go", "remove it")
	}
	if tolerations.InstanceConfig.InitExecutors > 0 && (job.Master != "" || strings.HasPrefix(job.Conf.Get(spark.KeyDriverMaster), "local")) {
		findings.Warn(tolerationsField+".instanceConfig.initExecutors", "the job has no executor pods, so it will time out waiting for them", "remove it")
	}
}
