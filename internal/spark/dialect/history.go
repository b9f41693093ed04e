package dialect

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/status/timers"
)

// The properties by which a job decides about its own event log.
const (
	keyEventLogEnabled   = "spark.eventLog.enabled"
	keyEventLogDirectory = "spark.eventLog.dir"
)

// UsesSharedEventLog reports whether a job writes its event log where the Spark history server reads. isSet says
// whether the job sets a property. A job that sets its own directory, or turns the log on or off, is left alone.
func UsesSharedEventLog(settings *kinds.Settings, isSet func(key string) bool) bool {
	return settings.History.Enabled && settings.History.EventLogDirectory != "" &&
		!isSet(keyEventLogEnabled) && !isSet(keyEventLogDirectory)
}

// UniqueIDSuffix returns what makes an application ID that follows from a job's name unique in a shared directory.
func UniqueIDSuffix(job types.UID) string { return fmt.Sprintf("-%.6x", sha256.Sum256([]byte(job))) }

// applyHistoryDefaults makes a job report its memory, and write its event log. It reports whether the job does the
// latter.
func applyHistoryDefaults(settings *kinds.Settings, job *resources.Job) (usesSharedEventLog bool) {
	if !settings.History.Enabled {
		return false
	}
	job.Conf.SetDefault("spark.executor.processTreeMetrics.enabled", "true")
	// A busy executor fills and collects its heap every few seconds, so slower polls miss the peaks of a short job.
	if job.Version.AtLeast(4, 0) {
		job.Conf.SetDefault("spark.executor.metrics.pollingInterval", "1s")
		job.Conf.SetDefault("spark.driver.metrics.pollingInterval", "2s")
	} else {
		// Here each poll runs pgrep once for each of the executor's processes.
		job.Conf.SetDefault("spark.executor.metrics.pollingInterval", "2s")
	}

	// Spark refuses to start if the directory has a log with the application's ID.
	if !hasUniqueAppID(job.Attempt) || !UsesSharedEventLog(settings, job.Conf.Has) {
		return false
	}
	job.Conf.SetDefault(keyEventLogEnabled, "true")
	job.Conf.SetDefault(keyEventLogDirectory, settings.History.EventLogDirectory)
	for key, value := range settings.History.EventLogProperties {
		job.Conf.SetDefault(key, value)
	}
	return true
}

// LogCopyDelay is how long after its end a job and its driver stay while the history is on. The Stoker server follows
// the driver's log as it is written, and needs this time only for the last lines, or for a very short job.
const LogCopyDelay = 5 * time.Second

// keptForLogCopy lengthens a retention that would delete the driver before its log is copied.
func keptForLogCopy(retention timers.Retention) timers.Retention {
	lengthen := func(duration *time.Duration) *time.Duration {
		if duration == nil {
			return nil
		}
		return new(max(*duration, LogCopyDelay))
	}
	return timers.Retention{
		AfterSucceeded: lengthen(retention.AfterSucceeded),
		AfterFailed:    lengthen(retention.AfterFailed),
	}
}

// IsOwnAppID reports whether an application ID is that of one of a job's attempts, and cannot be another job's.
func IsOwnAppID(job *kinds.Object, attempts []commonv1.Attempt, id string) bool {
	return slices.ContainsFunc(attempts, func(stored commonv1.Attempt) bool {
		attempt := AttemptOf(job, &stored)
		return hasUniqueAppID(attempt) && attempt.AppID() == id
	})
}

func hasUniqueAppID(attempt resources.Attempt) bool {
	return attempt.SparkAppID == "" || strings.HasSuffix(attempt.SparkAppID, UniqueIDSuffix(attempt.JobUID))
}
