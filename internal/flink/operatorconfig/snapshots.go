package operatorconfig

import (
	"strconv"
	"strings"
	"time"

	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/flink/restapi"
)

// SnapshotOptions says when snapshots are taken, and how long they are kept.
type SnapshotOptions struct {
	// Format is the format of savepoints.
	Format string
	// Savepoints and Checkpoints are the schedules of periodic snapshots.
	Savepoints, Checkpoints Schedule
	// CleanUp deletes the snapshots that exceed MaxSavepoints, MaxCheckpoints or MaxAge.
	CleanUp bool
	// Dispose deletes a savepoint's files together with its FlinkStateSnapshot.
	Dispose bool
	// HistoryInStatus is set by snapshot.resource.enabled: false. The status then lists the job's savepoints, retention
	// also covers the savepoints that a nonce triggered, and an expired savepoint's files are deleted.
	HistoryInStatus bool

	MaxSavepoints, MaxCheckpoints int32
	MaxAge                        time.Duration
}

func (r reader) snapshotOptions() SnapshotOptions {
	options := SnapshotOptions{
		Format:         r.Enum(r.key("savepoint.format.type"), restapi.FormatCanonical, restapi.FormatNative),
		Savepoints:     r.schedule(r.key("periodic.savepoint.interval")),
		Checkpoints:    r.schedule(r.key("periodic.checkpoint.interval")),
		CleanUp:        r.Bool(r.key("savepoint.cleanup.enabled"), true),
		Dispose:        r.Bool(r.key("savepoint.dispose-on-delete"), false),
		MaxSavepoints:  r.snapshotCount(r.key("savepoint.history.max.count"), 10),
		MaxAge:         r.Duration(r.key("savepoint.history.max.age"), 24*time.Hour),
		MaxCheckpoints: r.snapshotCount(flinkconfig.KeyRetainedCheckpoints, 1),
	}

	// An invalid boolean reads as false, but only a literal "false" may lead to the deletion of savepoints.
	resourcesKey := r.key("snapshot.resource.enabled")
	options.HistoryInStatus = !r.Bool(resourcesKey, true) && strings.EqualFold(r.Config.Get(resourcesKey), "false")
	if options.HistoryInStatus && options.CleanUp && !r.HasRejected(flinkconfig.FeatureSnapshotCleanup) {
		options.Dispose = true
	}
	return options
}

// snapshotCount reads a number of snapshots to keep. A number below 1 counts as 1, as in Flink and the Apache operator.
func (r reader) snapshotCount(key string, fallback int32) int32 {
	if count, err := strconv.ParseInt(r.Config.Get(key), 10, 32); err == nil && count < 1 {
		return 1
	}
	return r.PositiveInt(key, fallback)
}

// capSnapshotRetention lowers a resource's retention of savepoints to the administrator's thresholds.
func (r reader) capSnapshotRetention(options *SnapshotOptions) {
	maxCount := r.PositiveInt(r.key("savepoint.history.max.count.threshold"), options.MaxSavepoints)
	options.MaxSavepoints = min(options.MaxSavepoints, maxCount)

	maxAge := r.Duration(r.key("savepoint.history.max.age.threshold"), options.MaxAge)
	options.MaxAge = min(options.MaxAge, maxAge)
}
