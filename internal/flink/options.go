package flink

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/flink/autoscale"
	"stoker.dev/stoker/internal/spelling"
)

// Options holds the keys under kubernetes.operator., and those of Flink's own that a decision depends on.
type Options struct {
	Rollback, Recovery, RestartFailed bool
	ReadinessTimeout, ShutdownTTL     time.Duration

	IgnorePendingSavepoint, LastStateFallback, LastStateCancel bool
	// MaxCheckpointAge is zero for any age.
	MaxCheckpointAge time.Duration

	SavepointOnDeletion, Drain               bool
	BlockOnSessionJobs, BlockOnUnmanagedJobs bool

	// ScalesInPlace lets the autoscaler use a scheduler that can do so.
	ScalesInPlace bool
	Scaling       autoscale.Options

	Snapshots SnapshotOptions
	Health    HealthOptions
	// Headers go with the request for a session job's jar.
	Headers map[string]string
	// StatisticsAge is how long a JobManager may answer with the checkpoints of an earlier request.
	StatisticsAge time.Duration
	Pace          Pace
}

// SnapshotOptions says when snapshots are taken, and how long they stay.
type SnapshotOptions struct {
	Format                        string
	Savepoints, Checkpoints       Schedule
	CleanUp, Dispose              bool
	MaxSavepoints, MaxCheckpoints int32
	MaxAge                        time.Duration
}

// HealthOptions says when a job that has not failed is restarted all the same.
type HealthOptions struct {
	Enabled     bool
	MaxRestarts int32
	Window      time.Duration
	// CheckpointWindow is how long a job may go without a checkpoint, or zero for ever.
	CheckpointWindow time.Duration
}

// Pace holds what only an administrator may set.
type Pace struct {
	// Interval is between two looks at a job that runs, and Progress at one that is on its way.
	Interval, Progress time.Duration
	// The longest that one request to Flink, the submission of a job, and the removal of a cluster may take.
	RequestTimeout, SubmissionTimeout, CleanupTimeout time.Duration

	JarSchemes    []string
	RestrictHosts bool
	MaxJarSize    int64
	// ZooKeepers holds patterns of the servers that Stoker may talk to.
	ZooKeepers []string
}

const (
	keyStartupProbe  = operatorPrefix + "jm-deployment.startup.probe.enabled"
	keyManageIngress = operatorPrefix + "ingress.manage"
	keyHeaders       = operatorPrefix + "user.artifacts.http.header"
	keyInterval      = "execution.checkpointing.interval"
)

// isFlinks reports whether an option is for Flink, and not for its operator.
func isFlinks(key string) bool {
	return !strings.HasPrefix(key, operatorPrefix) && !strings.HasPrefix(key, autoscalerPrefix)
}

// keyring notes each of the operator's keys that is read, so that any other can be warned of.
type keyring []string

func (k *keyring) key(name string) string {
	*k = append(*k, operatorPrefix+name)
	return operatorPrefix + name
}

func readOptions(r reader, settings *dialect.Settings, w workers) Options {
	read := keyring{keyStartupProbe, keyMergeByName}
	key := read.key
	options := Options{
		Rollback:         r.flag(key("deployment.rollback.enabled"), false),
		ReadinessTimeout: r.duration(key("deployment.readiness.timeout"), 5*time.Minute),
		Recovery:         r.flag(key("jm-deployment-recovery.enabled"), true),
		ShutdownTTL:      r.duration(key("jm-deployment.shutdown-ttl"), 24*time.Hour),
		RestartFailed:    r.flag(key("job.restart.failed"), false),

		IgnorePendingSavepoint: r.flag(key("job.upgrade.ignore-pending-savepoint"), false),
		LastStateFallback:      r.flag(key("job.upgrade.last-state-fallback.enabled"), true),
		LastStateCancel:        r.flag(key("job.upgrade.last-state.job-cancel.enabled"), false),
		MaxCheckpointAge:       r.duration(key("job.upgrade.last-state.max.allowed.checkpoint.age"), 0),

		SavepointOnDeletion:  r.flag(key("job.savepoint-on-deletion"), false),
		Drain:                r.flag(key("job.drain-on-savepoint-deletion"), false),
		BlockOnSessionJobs:   r.flag(key("session.deletion.block-on-session-jobs"), true),
		BlockOnUnmanagedJobs: r.flag(key("session.deletion.block-on-unmanaged-jobs"), true),

		ScalesInPlace: r.flag(key("job.upgrade.inplace-scaling.enabled"), true),
		Snapshots:     readSnapshotOptions(r, key),
		Health:        readHealthOptions(r, key),
		StatisticsAge: r.duration("rest.cache.checkpoint-statistics.timeout", r.duration("web.refresh-interval", 3*time.Second)),
	}
	// The operator's own would be its credentials, sent to an address that a manifest chose.
	if key("user.artifacts.http.header"); isFromSpec(r.conf[keyHeaders].field) {
		options.Headers = r.pairs(keyHeaders, r.conf.get(keyHeaders))
	}

	administrators := keyring{keyManageIngress}
	wide := reader{conf: defaultsOf(settings, "", 0), findings: r.findings}
	options.Pace = readPace(wide, administrators.key)
	history := &options.Snapshots
	history.MaxSavepoints = min(history.MaxSavepoints, wide.positive(administrators.key("savepoint.history.max.count.threshold"), history.MaxSavepoints))
	history.MaxAge = min(history.MaxAge, wide.duration(administrators.key("savepoint.history.max.age.threshold"), history.MaxAge))
	options.Scaling = readScaling(r, &read, &options.Pace, w)
	warnOfUnread(r, read, administrators)
	return options
}

func readSnapshotOptions(r reader, key func(string) string) SnapshotOptions {
	format := key("savepoint.format.type")
	options := SnapshotOptions{
		Format:         cmp.Or(strings.ToUpper(r.conf.get(format)), formatCanonical),
		Savepoints:     r.schedule(key("periodic.savepoint.interval")),
		Checkpoints:    r.schedule(key("periodic.checkpoint.interval")),
		CleanUp:        r.flag(key("savepoint.cleanup.enabled"), true),
		Dispose:        r.flag(key("savepoint.dispose-on-delete"), false),
		MaxSavepoints:  r.positive(key("savepoint.history.max.count"), 10),
		MaxAge:         r.duration(key("savepoint.history.max.age"), 24*time.Hour),
		MaxCheckpoints: r.positive(keyRetained, 1),
	}
	r.checkChoice(r.conf[format].field, options.Format, formatCanonical, formatNative)
	return options
}

func readHealthOptions(r reader, key func(string) string) HealthOptions {
	options := HealthOptions{
		Enabled:     r.flag(key("cluster.health-check.enabled"), false),
		MaxRestarts: r.positive(key("cluster.health-check.restarts.threshold"), 64),
		Window:      r.duration(key("cluster.health-check.restarts.window"), 2*time.Minute),
	}
	window := r.duration(key("cluster.health-check.checkpoint-progress.window"), 0)
	if r.flag(key("cluster.health-check.checkpoint-progress.enabled"), true) && options.Enabled {
		// No shorter than it takes Flink to give up by itself.
		if interval := r.duration(keyInterval, 0); interval > 0 {
			tries := r.number("execution.checkpointing.tolerable-failed-checkpoints", 0, 0) + 2
			options.CheckpointWindow = max(window, time.Duration(tries)*max(interval, r.duration("execution.checkpointing.timeout", 10*time.Minute)))
		}
	}
	return options
}

// PaceOf returns an install's.
func PaceOf(settings *dialect.Settings) Pace {
	return readPace(reader{conf: defaultsOf(settings, "", 0), findings: new(finding.List)}, new(keyring).key)
}

func readPace(r reader, key func(string) string) Pace {
	atLeast := func(name string, fallback time.Duration) time.Duration {
		return max(r.duration(key(name), fallback), 10*time.Millisecond)
	}
	words := func(name string) []string {
		return splitEscaped(strings.ReplaceAll(strings.ToLower(r.conf.get(key(name))), ",", ";"), ';')
	}
	pace := Pace{
		Interval:          atLeast("reconcile.interval", 15*time.Second),
		Progress:          atLeast("observer.progress-check.interval", 2*time.Second),
		RequestTimeout:    atLeast("flink.client.timeout", 10*time.Second),
		SubmissionTimeout: atLeast("job.submission.timeout", 10*time.Minute),
		CleanupTimeout:    atLeast("resource.cleanup.timeout", 15*time.Minute),
		JarSchemes:        words("user.artifacts.allowed-schemes"),
		ZooKeepers:        words("zookeeper.allowed-hosts"),
		RestrictHosts:     r.flag(key("user.artifacts.disallow-restricted-hosts"), true),
		MaxJarSize:        r.size(key("user.artifacts.max-size"), 1<<30),
	}
	if len(pace.JarSchemes) == 0 {
		pace.JarSchemes = []string{"https"}
	}
	return pace
}

// asItIs holds the keys that have no effect, with the value that says what Stoker does anyway.
var asItIs = map[string]string{operatorPrefix + "snapshot.resource.enabled": "true", operatorPrefix + "checkpoint.type": "full"}

// chartValues holds the keys whose work a value of the chart does.
var chartValues = map[string]string{operatorPrefix + "watched.namespaces": "watchNamespaces", operatorPrefix + "label.selector": "jobSelector"}

func warnOfUnread(r reader, read, administrators keyring) {
	for _, key := range r.conf.keys() {
		switch field := r.conf[key].field; {
		case !isFromSpec(field), isFlinks(key), slices.Contains(read, key), strings.EqualFold(r.conf.get(key), asItIs[key]):
		case slices.Contains(administrators, key):
			r.findings.Warn(field, "only an administrator can set this, so it is ignored", "ask for it in flink.defaultConfiguration")
		case chartValues[key] != "":
			r.findings.Warn(field, "this is ignored here", "set the chart's "+chartValues[key]+" in its place")
		case strings.Contains(key, autoscalerPrefix):
			r.findings.Warn(field, "the autoscaler has no such option", spelling.Or(key, read, "remove it; docs/autoscaler.md lists its keys"))
		default:
			r.findings.Warn(field, "Stoker does not honour this", spelling.Or(key, read, "remove it; docs/flink.md lists the keys that it does"))
		}
	}
}
