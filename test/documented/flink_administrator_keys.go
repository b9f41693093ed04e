package documented

// FlinkAdministratorKeys lists the keys under "kubernetes.operator." that only the operator's defaults may set.
var FlinkAdministratorKeys = []ConfigKey{
	{
		Name:    "reconcile.interval",
		Default: "15 s",
		Effect:  "The time between two polls of a running job",
	},
	{
		Name:    "observer.progress-check.interval",
		Default: "2 s",
		Effect:  "The time between two polls of a job that is starting or stopping",
	},
	{
		Name:    "flink.client.timeout",
		Default: "10 s",
		Effect:  "The longest that a request to Flink may take",
	},
	{
		Name:    "job.submission.timeout",
		Default: "10 min",
		Effect:  "The longest that fetching, uploading and running a session job's jar may take",
	},
	{
		Name:    "resource.cleanup.timeout",
		Default: "15 min",
		Effect: "How long a deletion waits for pods to go. It does not limit a savepoint or a wait for session " +
			"jobs.",
	},
	{
		Name:   "zookeeper.allowed-hosts",
		Effect: "The ZooKeeper servers that Stoker may contact: patterns of `host:port`, with `;` between them",
	},
	{
		Name:   "savepoint.history.max.count.threshold",
		Effect: "A cap on each job's `savepoint.history.max.count`",
	},
	{
		Name:   "savepoint.history.max.age.threshold",
		Effect: "A cap on each job's `savepoint.history.max.age`",
	},
	{
		Name:    "ingress.manage",
		Default: "true",
		Effect:  "Creates Ingresses",
	},
}
