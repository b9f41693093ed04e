// Package operatorconfig reads the options in a Flink configuration that are for the operator: those under
// kubernetes.operator. and job.autoscaler.
package operatorconfig

import (
	"strings"
	"time"

	"stoker.dev/stoker/internal/flink/autoscaler"
	"stoker.dev/stoker/internal/flink/flinkconfig"
	"stoker.dev/stoker/internal/kinds"
	"stoker.dev/stoker/internal/status/timers"
)

// Options holds the operator's options for one resource, and those of Flink's options that a decision depends on.
// docs/reference/flink-options.md describes the keys.
type Options struct {
	// Rollback returns to the last stable spec if an upgrade is not ready within ReadinessTimeout.
	Rollback         bool
	ReadinessTimeout time.Duration
	// RecoverJobManager recreates a JobManager Deployment that has gone missing.
	RecoverJobManager bool
	// RestartFailed restarts a job that Flink reports as failed.
	RestartFailed bool
	// ShutdownTTL is how long the JobManager of a job that has ended is kept.
	ShutdownTTL time.Duration

	// ChecksUpgrade stops a job for an upgrade only once the new pods are admissible, and their images are pulled.
	ChecksUpgrade bool
	// IgnorePendingSavepoint lets an upgrade go ahead while a savepoint is in progress.
	IgnorePendingSavepoint bool
	// LastStateFallback lets a savepoint upgrade use the last state if the job cannot take a savepoint.
	LastStateFallback bool
	// LastStateCancel makes a last-state upgrade cancel the job and restore its retained checkpoint.
	LastStateCancel bool
	// MaxCheckpointAge is the age above which a last-state upgrade takes a savepoint instead. Zero means no limit.
	MaxCheckpointAge time.Duration

	// SavepointOnDeletion stops the job with a savepoint when its resource is deleted.
	SavepointOnDeletion bool
	// Drain fires the job's event-time windows before that savepoint.
	Drain bool
	// BlockOnSessionJobs delays the deletion of a session cluster while FlinkSessionJobs refer to the cluster.
	BlockOnSessionJobs bool
	// BlockOnUnmanagedJobs delays the deletion of a session cluster while any other job runs on the cluster.
	BlockOnUnmanagedJobs bool

	// ScalesInPlace allows a rescale without a restart, under a scheduler that supports one.
	ScalesInPlace bool
	Autoscaler    autoscaler.Options

	Safety    SafetyOptions
	Snapshots SnapshotOptions
	Health    HealthOptions

	// JarHeaders holds the HTTP headers that are sent with the request for a session job's jar.
	JarHeaders map[string]string
	// CheckpointStatisticsTTL is how long a JobManager may answer from its cache of checkpoint statistics.
	CheckpointStatisticsTTL time.Duration
	// Install holds the options that only an administrator may set.
	Install InstallOptions
}

// SafetyOptions holds the options that protect a job's state and make a stuck job visible.
type SafetyOptions struct {
	// OnRecreate is RecreateAsk, RecreateStart, or empty to decide by how the earlier resource was deleted.
	OnRecreate string
	// StallTimeout is how long any wait may last before the resource is reported as Stalled. The wait goes on.
	StallTimeout time.Duration
	// MaxExceptionEvents limits the JobException events that one poll of the JobManager emits.
	MaxExceptionEvents int32
}

// The values of flinkconfig.KeyOnRecreate.
const (
	RecreateAsk   = "ask"
	RecreateStart = "start"
)

// HealthOptions says when a job is restarted although it has not failed.
type HealthOptions struct {
	Enabled bool
	// MaxRestarts is how often Flink may restart the job within Window.
	MaxRestarts int32
	Window      time.Duration
	// CheckpointWindow is how long the job may go without a checkpoint. Zero means no limit.
	CheckpointWindow time.Duration
}

// Read returns the options of one resource from its merged configuration. It also warns of each operator option in the
// resource's spec that has no effect.
func Read(config flinkconfig.Reader, settings *kinds.Settings, taskManagers TaskManagerCapacity) Options {
	options, known := readOptions(config, settings, taskManagers)
	warnOfIgnoredKeys(config, known)
	return options
}

func readOptions(
	config flinkconfig.Reader, settings *kinds.Settings, taskManagers TaskManagerCapacity,
) (Options, knownKeys) {
	// Package resources reads the keys that are listed here.
	r := newReader(config, flinkconfig.KeyStartupProbe, flinkconfig.KeyMergeListsByName)
	install := newReader(flinkconfig.GeneralDefaults(settings).Reader(config.Findings), flinkconfig.KeyManageIngress)

	options := Options{
		Rollback:          r.Bool(r.key("deployment.rollback.enabled"), false),
		ReadinessTimeout:  r.Duration(r.key("deployment.readiness.timeout"), 5*time.Minute),
		RecoverJobManager: r.Bool(r.key("jm-deployment-recovery.enabled"), true),
		ShutdownTTL:       r.Duration(r.key("jm-deployment.shutdown-ttl"), 24*time.Hour),
		RestartFailed:     r.Bool(r.key("job.restart.failed"), false),

		ChecksUpgrade:          r.Bool(r.key("job.upgrade.check-pods.enabled"), true),
		IgnorePendingSavepoint: r.Bool(r.key("job.upgrade.ignore-pending-savepoint"), false),
		LastStateFallback:      r.Bool(r.key("job.upgrade.last-state-fallback.enabled"), true),
		LastStateCancel:        r.Bool(r.key("job.upgrade.last-state.job-cancel.enabled"), false),
		MaxCheckpointAge:       r.Duration(r.key("job.upgrade.last-state.max.allowed.checkpoint.age"), 0),

		SavepointOnDeletion:  r.Bool(r.register(flinkconfig.KeySavepointOnDeletion), false),
		Drain:                r.Bool(r.key("job.drain-on-savepoint-deletion"), false),
		BlockOnSessionJobs:   r.Bool(r.key("session.deletion.block-on-session-jobs"), true),
		BlockOnUnmanagedJobs: r.Bool(r.key("session.deletion.block-on-unmanaged-jobs"), true),

		ScalesInPlace:           r.Bool(r.key("job.upgrade.inplace-scaling.enabled"), true),
		Safety:                  r.safetyOptions(),
		Snapshots:               r.snapshotOptions(),
		Health:                  r.healthOptions(),
		CheckpointStatisticsTTL: r.checkpointStatisticsTTL(),
		JarHeaders:              r.jarHeaders(),
		Install:                 install.installOptions(),
	}

	install.capSnapshotRetention(&options.Snapshots)
	if r.HasRejected(flinkconfig.FeatureSnapshotCleanup) || install.HasRejected(flinkconfig.FeatureSnapshotCleanup) {
		options.Snapshots.CleanUp = false
	}
	if r.HasRejected(flinkconfig.FeatureRollback) {
		options.Rollback = false
	}
	options.Autoscaler = r.autoscalerOptions(options.Install.ReconcileInterval, taskManagers)

	return options, knownKeys{perResource: *r.knownKeys, installWide: *install.knownKeys}
}

func (r reader) checkpointStatisticsTTL() time.Duration {
	refreshInterval := r.Duration("web.refresh-interval", 3*time.Second)
	return r.Duration("rest.cache.checkpoint-statistics.timeout", refreshInterval)
}

// jarHeaders returns the headers only if the spec sets them. Headers from the administrator's defaults would be the
// operator's credentials, sent to an address that a manifest chose.
func (r reader) jarHeaders() map[string]string {
	key := r.register(flinkconfig.KeyArtifactHeaders)
	if !r.Config[key].IsFromSpec() {
		return nil
	}
	return r.ParseMap(key, r.Config.Get(key))
}

func (r reader) safetyOptions() SafetyOptions {
	onRecreateKey := r.register(flinkconfig.KeyOnRecreate)
	options := SafetyOptions{
		OnRecreate:         strings.ToLower(r.Config.Get(onRecreateKey)),
		StallTimeout:       r.Duration(r.key("job.stall-timeout"), 10*time.Minute),
		MaxExceptionEvents: r.NonNegativeInt(r.key("events.exceptions.limit-per-reconciliation"), 10),
	}
	// An invalid value is an error: if a misspelled "ask" were ignored, a job could start without its state.
	flinkconfig.CheckEnum(r.Findings, r.Config[onRecreateKey].Field, options.OnRecreate, RecreateAsk, RecreateStart)
	return options
}

func (r reader) healthOptions() HealthOptions {
	options := HealthOptions{
		Enabled:     r.Bool(r.key("cluster.health-check.enabled"), false),
		MaxRestarts: r.NonNegativeInt(r.key("cluster.health-check.restarts.threshold"), 64),
		Window:      r.Duration(r.key("cluster.health-check.restarts.window"), 2*time.Minute),
	}
	configuredWindow := r.Duration(r.key("cluster.health-check.checkpoint-progress.window"), 0)
	checksProgress := r.Bool(r.key("cluster.health-check.checkpoint-progress.enabled"), true)

	if r.HasRejected(flinkconfig.FeatureHealthCheck) {
		options.Enabled = false
	}
	if options.Enabled && checksProgress {
		options.CheckpointWindow = r.checkpointWindow(configuredWindow)
	}
	return options
}

// checkpointWindow returns the configured window, lengthened to the time that Flink takes to give up by itself.
// It returns zero for a job without periodic checkpoints.
func (r reader) checkpointWindow(configured time.Duration) time.Duration {
	interval := r.Duration(flinkconfig.KeyCheckpointInterval, 0)
	if interval <= 0 {
		return 0
	}
	tries := time.Duration(r.NonNegativeInt("execution.checkpointing.tolerable-failed-checkpoints", 0)) + 2
	perTry := max(interval, r.Duration("execution.checkpointing.timeout", 10*time.Minute))
	// The cap keeps the product from overflowing.
	tries = min(tries, timers.MaxDuration/perTry)
	return max(configured, tries*perTry)
}
