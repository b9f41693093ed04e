package testenv

import (
	"fmt"

	"stoker.dev/stoker/test/fakejobmanager"
)

// OperatorKeyPrefix starts the Flink configuration keys that are meant for the operator.
const OperatorKeyPrefix = "kubernetes.operator."

// These are parts of a Flink resource's spec, in YAML. Tests merge them in order.
const (
	// SpecCluster alone is a session cluster.
	SpecCluster = `{image: flink, flinkVersion: v1_20, serviceAccount: default,
  jobManager: {resource: {memory: 1g}}, taskManager: {resource: {memory: 1g}},
  flinkConfiguration: {state.checkpoints.dir: "s3://checkpoints", state.savepoints.dir: "s3://savepoints"}}`
	// SpecApplication adds a job, which the fake JobManager's history calls "first".
	SpecApplication = `job: {jarURI: "local:///count.jar", args: [first], upgradeMode: savepoint}`
	// SpecSecondJob is an edit that takes an upgrade. The history calls the new job "second".
	SpecSecondJob = "job: {args: [second]}"
	// SpecBrokenJob is an edit to a job whose main method throws.
	SpecBrokenJob = "job: {args: [second, " + fakejobmanager.Throws + "]}"

	SpecSuspended = "job: {state: suspended}"
	SpecRunning   = "job: {state: running}"

	// SpecCheckpoints turns periodic checkpoints on. The fake takes one only when a test tells it to.
	SpecCheckpoints = "flinkConfiguration: {execution.checkpointing.interval: 1 s}"
	// SpecKubernetesHA turns Kubernetes high availability on.
	SpecKubernetesHA = `flinkConfiguration: {high-availability.type: kubernetes, high-availability.storageDir: "s3://ha"}`
	// SpecLastState sets the upgrade mode last-state.
	SpecLastState = "job: {upgradeMode: last-state}"
	// SpecStateless sets the upgrade mode stateless, and turns periodic checkpoints off.
	SpecStateless = "{job: {upgradeMode: stateless}, flinkConfiguration: {execution.checkpointing.interval: null}}"
	// SpecStatelessWithCheckpoints sets only the upgrade mode.
	SpecStatelessWithCheckpoints = "job: {upgradeMode: stateless}"

	// SpecAutoscaler turns the autoscaler on, such that a load of 3 subtasks leads to a parallelism of 4. Its limits
	// keep the noise of so short a metrics window out of the result.
	SpecAutoscaler = `flinkConfiguration: {job.autoscaler: {enabled: true, stabilization.interval: 0, metrics.window: 1 s,
  catch-up.duration: 0, scale-down.interval: 0, scale-down.max-factor: 1, vertex.max-parallelism: 4}}`
	SpecAdaptiveScheduler = "flinkConfiguration: {jobmanager.scheduler: adaptive}"

	// SpecSecretOption sets an option to SecretValue.
	SpecSecretOption = "flinkConfiguration: {db.password: " + SecretValue + "}"
)

// SpecSavepointOnDeletion makes Stoker take a savepoint when the resource is deleted.
var SpecSavepointOnDeletion = SpecOperatorOption("job.savepoint-on-deletion", "true")

// SpecOperatorOption returns the part of a spec that sets one of the operator's keys.
func SpecOperatorOption(key, value string) string {
	return fmt.Sprintf("flinkConfiguration: {%s%s: %q}", OperatorKeyPrefix, key, value)
}

// StateRecordName is the name of the ConfigMap that holds the state record of "count".
const StateRecordName = "stoker-state-deployment-count"
