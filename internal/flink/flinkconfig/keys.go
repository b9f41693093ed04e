package flinkconfig

import "strings"

// The prefixes of the options that are for the operator and not for Flink.
const (
	OperatorPrefix   = "kubernetes.operator."
	AutoscalerPrefix = "job.autoscaler."
)

// Keys of Flink's options. An option that Flink has renamed is listed under its original name; see NewerName.
const (
	KeyCheckpointDir        = "state.checkpoints.dir"
	KeyCheckpointInterval   = "execution.checkpointing.interval"
	KeyClasspaths           = "pipeline.classpaths"
	KeyHAStorageDir         = "high-availability.storageDir"
	KeyHAType               = "high-availability"
	KeyHostNetwork          = "kubernetes.hostnetwork.enabled"
	KeyIgnoreUnclaimedState = "execution.savepoint.ignore-unclaimed-state"
	KeyImage                = "kubernetes.container.image"
	KeyImagePullPolicy      = "kubernetes.container.image.pull-policy"
	KeyJars                 = "pipeline.jars"
	KeyJobID                = "$internal.pipeline.job-id"
	KeyJobManagerReplicas   = "kubernetes.jobmanager.replicas"
	KeyMainClass            = "$internal.application.main"
	KeyParallelism          = "parallelism.default"
	KeyParallelismOverrides = "pipeline.jobvertex-parallelism-overrides"
	KeyProgramArgs          = "$internal.application.program-args"
	KeyRESTServiceType      = "kubernetes.rest-service.exposed.type"
	KeyRestorePath          = "execution.savepoint.path"
	KeyRetainedCheckpoints  = "state.checkpoints.num-retained"
	KeySavepointDir         = "state.savepoints.dir"
	KeySchedulerMode        = "scheduler-mode"
	KeyServiceAccount       = "kubernetes.service-account"
	KeyTaskSlots            = "taskmanager.numberOfTaskSlots"
)

// Keys of the operator's options that several packages refer to.
const (
	// KeyArtifactHeaders holds the HTTP headers that are sent with the request for a session job's jar.
	KeyArtifactHeaders = OperatorPrefix + "user.artifacts.http.header"
	// KeyManageIngress says whether the operator creates Ingresses.
	KeyManageIngress = OperatorPrefix + "ingress.manage"
	// KeyMergeListsByName merges the lists of two pod templates by name, and not by position.
	KeyMergeListsByName = OperatorPrefix + "pod-template.merge-arrays-by-name"
	// KeyOnRecreate says what a new stateful resource does when a deleted resource of the same name left state behind.
	KeyOnRecreate = OperatorPrefix + "job.on-recreate"
	// KeySavepointOnDeletion takes a savepoint before a job is deleted.
	KeySavepointOnDeletion = OperatorPrefix + "job.savepoint-on-deletion"
	// KeyStartupProbe gives the JobManager a startup probe.
	KeyStartupProbe = OperatorPrefix + "jm-deployment.startup.probe.enabled"
)

// IsFlinkOption reports whether an option is for Flink, and not for the operator.
func IsFlinkOption(key string) bool {
	return !strings.HasPrefix(key, OperatorPrefix) && !strings.HasPrefix(key, AutoscalerPrefix)
}

// newerNames holds the newer name of each option that Flink has renamed. Flink prefers the newer name, and still
// reads the original one.
var newerNames = map[string]string{
	KeyCheckpointDir:             "execution.checkpointing.dir",
	KeySavepointDir:              "execution.checkpointing.savepoint-dir",
	KeyRestorePath:               "execution.state-recovery.path",
	KeyIgnoreUnclaimedState:      "execution.state-recovery.ignore-unclaimed-state",
	KeyHAType:                    "high-availability.type",
	KeyImage:                     "kubernetes.container.image.ref",
	KeyRetainedCheckpoints:       "execution.checkpointing.num-retained",
	"kubernetes.jobmanager.cpu":  "kubernetes.jobmanager.cpu.amount",
	"kubernetes.taskmanager.cpu": "kubernetes.taskmanager.cpu.amount",
}

// deprecatedNames holds the names that Flink or the Apache operator still reads when a key is absent.
var deprecatedNames = map[string][]string{
	KeyHAType:        {"recovery.mode"},
	KeyHAStorageDir:  {"high-availability.zookeeper.storageDir", "recovery.zookeeper.storageDir"},
	KeyCheckpointDir: {"state.backend.fs.checkpointdir"},
	KeySavepointDir:  {"savepoints.state.backend.fs.dir"},

	OperatorPrefix + "reconcile.interval":       {OperatorPrefix + "reconciler.reschedule.interval"},
	OperatorPrefix + "flink.client.timeout":     {OperatorPrefix + "observer.flink.client.timeout"},
	OperatorPrefix + "resource.cleanup.timeout": {OperatorPrefix + "reconciler.flink.cluster.shutdown.timeout"},

	OperatorPrefix + "jm-deployment-recovery.enabled": {OperatorPrefix + "reconciler.jm-deployment-recovery.enabled"},

	OperatorPrefix + "session.deletion.block-on-unmanaged-jobs": {OperatorPrefix + "session.block-on-unmanaged-jobs"},
}

// NewerName returns the name to which Flink has renamed an option that Stoker reads, or else the key itself.
func NewerName(key string) string {
	if newer, isRenamed := newerNames[key]; isRenamed {
		return newer
	}
	return key
}

// OriginalName is the inverse of NewerName. It returns the key by which Stoker looks an option up.
func OriginalName(key string) string {
	for original, newer := range newerNames {
		if newer == key {
			return original
		}
	}
	return key
}

// AllNames returns every name of an option, in order of precedence.
func AllNames(key string) []string {
	names := append([]string{key}, deprecatedNames[key]...)
	if newer, isRenamed := newerNames[key]; isRenamed {
		return append([]string{newer}, names...)
	}
	return names
}
