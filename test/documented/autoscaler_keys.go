package documented

// AutoscalerKeys lists the keys under "job.autoscaler.".
var AutoscalerKeys = []ConfigKey{
	{
		Name:    "enabled",
		Default: "false",
		Effect:  "Switches the autoscaler on",
	},
	{
		Name:    "scaling.enabled",
		Default: "true",
		Effect:  "With `false`, the autoscaler only advises",
	},
	{
		Name:    "scaling.allow-state-loss",
		Default: "false",
		Effect:  "Lets a rescale start a `stateless` job empty",
	},
	{
		Name:    "stabilization.interval",
		Default: "5 min",
		Effect:  "How long after a start the metrics do not count",
	},
	{
		Name:    "metrics.window",
		Default: "15 min",
		Effect:  "The span of time whose metrics a decision is based on",
	},
	{
		Name:    "metrics.busy-time.aggregator",
		Default: "MAX",
		Effect: "Which busy time counts for a vertex: that of its busiest subtask (`MAX`), of its idlest (`MIN`), " +
			"or the mean (`AVG`)",
	},
	{
		Name:    "utilization.target",
		Default: "0.7",
		Effect:  "The utilisation that a vertex is sized for; formerly `target.utilization`",
	},
	{
		Name:    "target.utilization.boundary",
		Default: "0.3",
		Effect:  "How far the bounds of utilisation are from `utilization.target`",
	},
	{
		Name:   "utilization.min",
		Effect: "The lower bound of utilisation, in place of the one from `target.utilization.boundary`",
	},
	{
		Name:   "utilization.max",
		Effect: "The upper bound of utilisation, in place of the one from `target.utilization.boundary`",
	},
	{
		Name:    "catch-up.duration",
		Default: "30 min",
		Effect:  "How soon a backlog is to be cleared; 0 ignores the backlog",
	},
	{
		Name:    "backlog-processing.lag-threshold",
		Default: "5 min",
		Effect:  "How much input in a backlog means that the job is behind",
	},
	{
		Name:    "restart.time",
		Default: "5 min",
		Effect:  "How long a rescale is expected to take",
	},
	{
		Name:    "restart.time-tracking.enabled",
		Default: "false",
		Effect:  "Uses the longest of the job's last rescales in place of `restart.time`",
	},
	{
		Name:    "restart.time-tracking.limit",
		Default: "15 min",
		Effect:  "The longest that a tracked rescale counts as",
	},
	{
		Name:    "scale-down.interval",
		Default: "1 h",
		Effect:  "The delay before a vertex shrinks; formerly `scale-up.grace-period`",
	},
	{
		Name:    "scale-down.max-factor",
		Default: "0.6",
		Effect:  "The largest share of its parallelism that a vertex loses at once; more than 1 counts as 1",
	},
	{
		Name:    "scale-up.max-factor",
		Default: "100000",
		Effect:  "The largest share of its parallelism that a vertex gains at once",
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
		Effect: "Vertices to leave alone",
	},
	{
		Name:    "scaling.parallelism-alignment.mode",
		Default: "BALANCED",
		Effect: "How a parallelism is fitted to key groups or partitions: `BALANCED`, `EVENLY_SPREAD` for " +
			"divisors alone, or `OFF`",
	},
	{
		Name: "scaling.key-group.partitions.adjust.mode",
		Effect: "The older form of `scaling.parallelism-alignment.mode`, which may also settle for less than the " +
			"advice",
	},
	{
		Name:   "quota.cpu",
		Effect: "The CPU that all TaskManagers together may request; the job grows as far as that allows",
	},
	{
		Name:   "quota.memory",
		Effect: "The memory that all TaskManagers together may request; the job grows as far as that allows",
	},
	{
		Name: "excluded.periods",
		Effect: "When not to rescale, in UTC and with `;` between them: `9:30:00-11:30:00`, a Quartz expression, " +
			"or both with `&&`",
	},
	{
		Name:    "memory.gc-pressure.threshold",
		Default: "1",
		Effect:  "No rescale while a TaskManager collects garbage for more than this share of its time",
	},
	{
		Name:    "memory.heap-usage.threshold",
		Default: "1",
		Effect:  "No rescale while a TaskManager uses more than this share of its heap",
	},
	{
		Name:    "scaling.effectiveness.detection.enabled",
		Default: "false",
		Effect:  "Stops the growth of a vertex that gained too little the last time",
	},
	{
		Name:    "scaling.effectiveness.threshold",
		Default: "0.1",
		Effect:  "The share of the expected gain below which a vertex has gained too little",
	},
	{
		Name:    "observed-true-processing-rate.lag-threshold",
		Default: "30 s",
		Effect:  "The backlog from which the rate that a source reads at counts as its observed capacity",
	},
	{
		Name:    "observed-true-processing-rate.min-observations",
		Default: "2",
		Effect:  "In how many samples a source must have had a backlog before its observed capacity is used",
	},
	{
		Name:    "observed-true-processing-rate.switch-threshold",
		Default: "0.15",
		Effect:  "A source's observed capacity is used if its busy time promises more than that by this share",
	},
	{
		Name:    "observed-scalability.enabled",
		Default: "false",
		Effect:  "Allows for a vertex that gains less from each further subtask",
	},
	{
		Name:    "observed-scalability.min-observations",
		Default: "3",
		Effect:  "How many sizes a vertex must have had before its scalability is estimated",
	},
	{
		Name:    "observed-scalability.coefficient-min",
		Default: "0.5",
		Effect:  "The least gain from further subtasks that is assumed",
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
		Effect:  "How often the same advice is repeated",
	},
}
