package documented

// AutoscalerKeys lists the keys under "job.autoscaler.".
var AutoscalerKeys = []ConfigKey{
	{
		Name:    "enabled",
		Default: "false",
		Effect:  "Turns the autoscaler on",
	},
	{
		Name:    "scaling.enabled",
		Default: "true",
		Effect:  "Applies the autoscaler's decisions. With `false`, the autoscaler only advises.",
	},
	{
		Name:    "scaling.allow-state-loss",
		Default: "false",
		Effect:  "Lets a rescale restart a `stateless` job with no state",
	},
	{
		Name:    "stabilization.interval",
		Default: "5 min",
		Effect:  "How long the job's metrics are ignored after each start",
	},
	{
		Name:    "metrics.window",
		Default: "15 min",
		Effect:  "The period whose metrics a decision is based on",
	},
	{
		Name:    "metrics.busy-time.aggregator",
		Default: "MAX",
		Effect: "Which busy time counts for a vertex: that of its busiest subtask (`MAX`), that of its least " +
			"busy subtask (`MIN`), or the mean (`AVG`)",
	},
	{
		Name:    "utilization.target",
		Default: "0.7",
		Effect:  "The share of its time that a vertex should be busy. The older name is `target.utilization`.",
	},
	{
		Name:    "target.utilization.boundary",
		Default: "0.3",
		Effect:  "How far utilization may be from `utilization.target` before the job is rescaled",
	},
	{
		Name:   "utilization.min",
		Effect: "The lower bound of utilization, in place of the one from `target.utilization.boundary`",
	},
	{
		Name:   "utilization.max",
		Effect: "The upper bound of utilization, in place of the one from `target.utilization.boundary`",
	},
	{
		Name:    "catch-up.duration",
		Default: "30 min",
		Effect:  "The time in which the job should clear a backlog. With 0, the backlog is ignored.",
	},
	{
		Name:    "backlog-processing.lag-threshold",
		Default: "5 min",
		Effect:  "The job counts as behind when its backlog holds more than this much input",
	},
	{
		Name:    "restart.time",
		Default: "5 min",
		Effect:  "How long a rescale is expected to take",
	},
	{
		Name:    "restart.time-tracking.enabled",
		Default: "false",
		Effect:  "Uses the duration of the job's longest recent rescale in place of `restart.time`",
	},
	{
		Name:    "restart.time-tracking.limit",
		Default: "15 min",
		Effect:  "The upper limit for the duration that `restart.time-tracking.enabled` uses",
	},
	{
		Name:    "scale-down.interval",
		Default: "1 h",
		Effect:  "How long a vertex must be underused before it shrinks. The older name is `scale-up.grace-period`.",
	},
	{
		Name:    "scale-down.max-factor",
		Default: "0.6",
		Effect: "The largest share of its parallelism that a vertex loses in one rescale. A value above 1 " +
			"counts as 1.",
	},
	{
		Name:    "scale-up.max-factor",
		Default: "100000",
		Effect:  "The largest share of its parallelism that a vertex gains in one rescale",
	},
	{
		Name:    "vertex.min-parallelism",
		Default: "1",
		Effect:  "The lowest parallelism that a vertex shrinks to",
	},
	{
		Name:    "vertex.max-parallelism",
		Default: "200",
		Effect:  "The highest parallelism that a vertex grows to",
	},
	{
		Name:   "vertex.exclude.ids",
		Effect: "The IDs of the vertices whose parallelism the autoscaler does not change",
	},
	{
		Name:    "scaling.parallelism-alignment.mode",
		Default: "BALANCED",
		Effect: "How a parallelism is fitted to the number of key groups or partitions: `BALANCED` spreads them " +
			"nearly evenly, `EVENLY_SPREAD` allows only divisors of that number, and `OFF` does not fit it",
	},
	{
		Name: "scaling.key-group.partitions.adjust.mode",
		Effect: "The older form of `scaling.parallelism-alignment.mode`. This form may also choose a " +
			"parallelism below the recommended one.",
	},
	{
		Name:   "quota.cpu",
		Effect: "The CPU that all TaskManagers together may request. The job grows only as far as this allows.",
	},
	{
		Name:   "quota.memory",
		Effect: "The memory that all TaskManagers together may request. The job grows only as far as this allows.",
	},
	{
		Name: "excluded.periods",
		Effect: "The periods without rescales, in UTC and with `;` between them. A period is a daily range such " +
			"as `9:30:00-11:30:00`, a Quartz cron expression, or both joined by `&&`.",
	},
	{
		Name:    "memory.gc-pressure.threshold",
		Default: "1",
		Effect:  "Prevents rescales while a TaskManager spends more than this share of its time on garbage collection",
	},
	{
		Name:    "memory.heap-usage.threshold",
		Default: "1",
		Effect:  "Prevents rescales while a TaskManager uses more than this share of its heap",
	},
	{
		Name:    "memory.tuning.enabled",
		Default: "false",
		Effect:  "Fits the TaskManagers' memory to their use at each rescale",
	},
	{
		Name:    "memory.tuning.overhead",
		Default: "0.2",
		Effect:  "The share that tuning adds to the measured use of the heap and the metaspace",
	},
	{
		Name:    "memory.tuning.scale-down-compensation.enabled",
		Default: "true",
		Effect:  "Raises the tuned heap by the factor by which a rescale lowers the number of TaskManagers",
	},
	{
		Name:    "memory.tuning.maximize-managed-memory",
		Default: "false",
		Effect:  "Gives all memory that tuning frees to the managed memory, if the job uses any",
	},
	{
		Name:    "scaling.effectiveness.detection.enabled",
		Default: "false",
		Effect:  "Stops scaling a vertex up if its last scale-up was ineffective",
	},
	{
		Name:    "scaling.effectiveness.threshold",
		Default: "0.1",
		Effect:  "A scale-up is ineffective if the vertex gains less than this share of the expected capacity",
	},
	{
		Name:    "observed-true-processing-rate.lag-threshold",
		Default: "30 s",
		Effect: "While a source's backlog holds more than this much input, the rate at which it reads counts as " +
			"its observed capacity",
	},
	{
		Name:    "observed-true-processing-rate.min-observations",
		Default: "2",
		Effect:  "The number of samples in which a source must have had a backlog before its observed capacity is used",
	},
	{
		Name:    "observed-true-processing-rate.switch-threshold",
		Default: "0.15",
		Effect: "A source's observed capacity is used if the capacity computed from its busy time is higher by " +
			"more than this share",
	},
	{
		Name:    "observed-scalability.enabled",
		Default: "false",
		Effect:  "Learns from earlier rescales how much capacity a vertex gains from each further subtask",
	},
	{
		Name:    "observed-scalability.min-observations",
		Default: "3",
		Effect:  "How many different parallelisms a vertex must have had before its scalability is estimated",
	},
	{
		Name:    "observed-scalability.coefficient-min",
		Default: "0.5",
		Effect: "The lower limit for the estimated scalability of a vertex, where 1 means that capacity grows " +
			"in proportion to parallelism",
	},
	{
		Name:    "history.max.count",
		Default: "3",
		Effect:  "How many earlier decisions count for `scaling.effectiveness.*` and `observed-scalability.*`",
	},
	{
		Name:    "history.max.age",
		Default: "24 h",
		Effect:  "How long an earlier decision counts for `scaling.effectiveness.*` and `observed-scalability.*`",
	},
	{
		Name:    "scaling.event.interval",
		Default: "30 min",
		Effect:  "How often the event for an unchanged recommendation is repeated",
	},
}
