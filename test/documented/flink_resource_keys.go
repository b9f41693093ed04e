package documented

// FlinkResourceKeys lists the keys under "kubernetes.operator." that a Flink resource may set.
var FlinkResourceKeys = []ConfigKey{
	{
		Name:    "deployment.rollback.enabled",
		Default: "false",
		Effect:  "Returns to the last stable spec if the job of a new spec does not run",
	},
	{
		Name:    "deployment.readiness.timeout",
		Default: "5 min",
		Effect:  "How long the job of a new spec has to start running before it is rolled back",
	},
	{
		Name:    "jm-deployment-recovery.enabled",
		Default: "true",
		Effect:  "Recreates the JobManager's Deployment if someone deletes it",
	},
	{
		Name:    "jm-deployment.shutdown-ttl",
		Default: "1 d",
		Effect:  "How long the cluster of a job that has ended is kept, unless `spec.cleanup` sets that time",
	},
	{
		Name:    "jm-deployment.startup.probe.enabled",
		Default: "true",
		Effect:  "Gives the JobManager a startup probe, from which Stoker learns whether it has ever started",
	},
	{
		Name:    "job.restart.failed",
		Default: "false",
		Effect:  "Restarts a failed job from its last checkpoint",
	},
	{
		Name: "job.on-recreate",
		Effect: "What a new stateful resource does if a deleted one of the same name left state. With `ask` it " +
			"waits until you choose a state. With `start` it starts as its spec says. Without the option, " +
			"[the way the old resource was " +
			"deleted](../guides/flink/recover-state.md#deleting-a-job-and-creating-it-again) decides.",
	},
	{
		Name:    "job.stall-timeout",
		Default: "10 min",
		Effect: "How long Stoker may wait for something before it reports the resource as `Stalled`. Stoker " +
			"keeps waiting after that.",
	},
	{
		Name:    "events.exceptions.limit-per-reconciliation",
		Default: "10",
		Effect:  "The maximum number of `JobException` events from one poll of the JobManager",
	},
	{
		Name:    "job.savepoint-on-deletion",
		Default: "false",
		Effect:  "Stops the job with a savepoint when its resource is deleted",
	},
	{
		Name:    "job.drain-on-savepoint-deletion",
		Default: "false",
		Effect:  "Drains the job before the savepoint of `job.savepoint-on-deletion` is taken",
	},
	{
		Name:    "job.upgrade.ignore-pending-savepoint",
		Default: "false",
		Effect:  "Lets an upgrade begin while a savepoint is in progress",
	},
	{
		Name:    "job.upgrade.check-pods.enabled",
		Default: "true",
		Effect: "Stops the job for an upgrade only once [the new pods can start]" +
			"(../guides/flink/upgrades.md#checks-before-the-job-is-stopped)",
	},
	{
		Name:    "job.upgrade.inplace-scaling.enabled",
		Default: "true",
		Effect:  "Lets [the autoscaler](../guides/flink/autoscaler.md#how-it-rescales) rescale a job in place",
	},
	{
		Name:    "job.upgrade.last-state-fallback.enabled",
		Default: "true",
		Effect: "In the mode `savepoint`, upgrades a job that is not running from its newest checkpoint. With " +
			"`false`, the upgrade waits until the job runs.",
	},
	{
		Name:    "job.upgrade.last-state.job-cancel.enabled",
		Default: "false",
		Effect: "In a `last-state` upgrade, cancels the job and restores its retained checkpoint even if the " +
			"job has high availability data",
	},
	{
		Name:   "job.upgrade.last-state.max.allowed.checkpoint.age",
		Effect: "In a `last-state` upgrade, takes a savepoint if the newest checkpoint is older than this",
	},
	{
		Name:    "cluster.health-check.enabled",
		Default: "false",
		Effect:  "Restarts an unhealthy job from its last state",
	},
	{
		Name:    "cluster.health-check.restarts.threshold",
		Default: "64",
		Effect:  "A job is unhealthy after more restarts than this within `cluster.health-check.restarts.window`",
	},
	{
		Name:    "cluster.health-check.restarts.window",
		Default: "2 min",
		Effect:  "The period over which the health check counts restarts",
	},
	{
		Name:    "cluster.health-check.checkpoint-progress.enabled",
		Default: "true",
		Effect: "Also counts a job as unhealthy if it completes no checkpoint for longer than Flink itself " +
			"would keep trying",
	},
	{
		Name:   "cluster.health-check.checkpoint-progress.window",
		Effect: "Lengthens the time that the health check allows without a completed checkpoint",
	},
	{
		Name:   "periodic.savepoint.interval",
		Effect: "When to take savepoints, as a duration or a Quartz cron expression",
	},
	{
		Name: "periodic.checkpoint.interval",
		Effect: "When to take full checkpoints, as a duration or a Quartz cron expression. This needs Flink " +
			"1.17 or later.",
	},
	{
		Name:    "savepoint.format.type",
		Default: "CANONICAL",
		Effect:  "The format of savepoints: `CANONICAL` or `NATIVE`",
	},
	{
		Name:    "savepoint.cleanup.enabled",
		Default: "true",
		Effect:  "Deletes the old FlinkStateSnapshots of periodic snapshots and of upgrades",
	},
	{
		Name:    "savepoint.history.max.count",
		Default: "10",
		Effect: "How many FlinkStateSnapshots of savepoints are kept. For checkpoints, Stoker keeps as many as " +
			"Flink retains.",
	},
	{
		Name:    "savepoint.history.max.age",
		Default: "24 h",
		Effect:  "How long the FlinkStateSnapshot of a savepoint is kept",
	},
	{
		Name:    "savepoint.dispose-on-delete",
		Default: "false",
		Effect:  "Deletes a savepoint's files when a FlinkStateSnapshot that Stoker has created is deleted",
	},
	{
		Name:    "session.deletion.block-on-session-jobs",
		Default: "true",
		Effect:  "Makes the deletion of a session cluster wait until its FlinkSessionJobs are deleted",
	},
	{
		Name:    "session.deletion.block-on-unmanaged-jobs",
		Default: "true",
		Effect:  "Makes the deletion of a session cluster also wait for jobs that have no FlinkSessionJob",
	},
	{
		Name:    "pod-template.merge-arrays-by-name",
		Default: "false",
		Effect:  "Merges the lists of pod templates by name and not by position",
	},
}
