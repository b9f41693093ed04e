package flinkconfig

import (
	"fmt"
	"slices"
	"strings"
)

// This file decides what an invalid value does. An invalid Flink option is an error, because Flink would not start
// with it. An invalid operator option is usually a warning that affects only its own feature, because an error blocks
// every edit of a running job.

// safetyFlags protect a job's state or the operator's network. An invalid value is an error, and counts as true until
// it is corrected.
var safetyFlags = []string{
	KeySavepointOnDeletion,
	OperatorPrefix + "session.deletion.block-on-session-jobs",
	OperatorPrefix + "session.deletion.block-on-unmanaged-jobs",
	OperatorPrefix + "user.artifacts.disallow-restricted-hosts",
}

// installWideKeys apply to the whole install and belong to no optional feature. The operator does not start if one of
// them has an invalid value.
var installWideKeys = []string{
	OperatorPrefix + "reconcile.interval",
	OperatorPrefix + "observer.progress-check.interval",
	OperatorPrefix + "flink.client.timeout",
	OperatorPrefix + "job.submission.timeout",
	OperatorPrefix + "resource.cleanup.timeout",
}

// mustBeValid reports whether an invalid value of the key makes the whole spec invalid.
func mustBeValid(key string) bool {
	switch {
	case IsFlinkOption(key), key == KeyOnRecreate, key == KeyMergeListsByName:
		return true
	case slices.Contains(safetyFlags, key), slices.Contains(installWideKeys, key):
		return true
	case strings.HasPrefix(key, OperatorPrefix+"bluegreen."):
		// A default in place of the user's delay could delete the old deployment of a blue/green pair too early.
		return true
	}
	return strings.HasPrefix(key, OperatorPrefix+"user.artifacts.")
}

// Feature is a group of operator options that is only safe to act on if all of the options are valid.
type Feature struct {
	keyPrefixes []string
	// consequence completes the warning about an invalid option.
	consequence string
}

var (
	// FeatureAutoscaling only advises under an invalid option. Switching the autoscaler off would erase the
	// parallelism that it has set, and so restart a stateful job.
	FeatureAutoscaling = Feature{
		keyPrefixes: []string{AutoscalerPrefix, OperatorPrefix + AutoscalerPrefix},
		consequence: "the autoscaler only advises",
	}
	// FeatureHealthCheck is off under an invalid option.
	FeatureHealthCheck = Feature{
		keyPrefixes: []string{OperatorPrefix + "cluster.health-check."},
		consequence: "the health check is off",
	}
	// FeatureRollback is off under an invalid option.
	FeatureRollback = Feature{
		keyPrefixes: []string{OperatorPrefix + "deployment.readiness.timeout"},
		consequence: "no upgrade is rolled back",
	}
	// FeatureSnapshotCleanup is off under an invalid option. The default limits could delete savepoints that the user
	// meant to keep.
	FeatureSnapshotCleanup = Feature{
		keyPrefixes: []string{OperatorPrefix + "savepoint.history.", OperatorPrefix + "snapshot.resource."},
		consequence: "no old snapshot is deleted",
	}

	features = []Feature{
		FeatureAutoscaling, FeatureHealthCheck, FeatureRollback, FeatureSnapshotCleanup,
		{[]string{OperatorPrefix + "periodic.savepoint."}, "no periodic savepoint is taken"},
		{[]string{OperatorPrefix + "periodic.checkpoint."}, "no periodic checkpoint is requested"},
	}
)

func (f Feature) includes(key string) bool {
	return slices.ContainsFunc(f.keyPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// HasRejected reports whether one of the feature's options has been read and found invalid.
func (r Reader) HasRejected(feature Feature) bool {
	for key, value := range r.Config {
		if value.Rejected && feature.includes(key) {
			return true
		}
	}
	return false
}

// ReportInvalid rejects a value that is not of the expected form. The caller goes on with the option's default.
func (r Reader) ReportInvalid(key, expected, remedy string) {
	r.Reject(key, fmt.Sprintf("%q is not %s", r.Config.Get(key), expected), remedy, "the default applies")
}

// Reject adds a finding about an invalid value: an error if the option must be valid, and otherwise a warning that
// states the consequence. The given consequence is used for an option that belongs to no Feature.
func (r Reader) Reject(key, problem, remedy, consequence string) {
	name := r.Config.nameInUse(key)
	value, isSet := r.Config[name]
	if mustBeValid(key) {
		r.Findings.AddError(value.Field, problem, remedy)
		return
	}

	if index := slices.IndexFunc(features, func(f Feature) bool { return f.includes(key) }); index >= 0 {
		consequence = features[index].consequence
	}
	r.Findings.AddWarning(value.Field, problem+", so "+consequence, remedy)
	if isSet {
		value.Rejected = true
		r.Config[name] = value
	}
}
