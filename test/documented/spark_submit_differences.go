package documented

// SparkSubmitDifferences lists how Stoker's objects differ from those that spark-submit creates. The patterns that
// recognize each difference are in test/differential, under the same name.
var SparkSubmitDifferences = []Difference{
	{
		Name: "Owners",
		Reason: "The job owns each object, where the driver pod would. That lets them exist before the pod, which " +
			"so never waits for a mount.",
	},
	{
		Name: "Stoker's labels",
		Reason: "Labels and annotations under `stoker.dev/` let the operator watch only its own objects and find " +
			"the Spark container.",
	},
	{
		Name: "One ConfigMap",
		Reason: "The executor template shares the driver's ConfigMap, which saves a write. An unused key and a " +
			"file mode that equals the default are left out.",
	},
	{
		Name: "The submitter's properties",
		Reason: "The submitter's API address, clock, template path and wait setting, and an empty jar list, mean " +
			"nothing to the driver.",
	},
	{
		Name: "Service links",
		Reason: "Off unless the template says otherwise. With thousands of Services, their variables keep any " +
			"process from starting.",
	},
	{
		Name: "Unready drivers",
		Reason: "The Service also publishes a driver that is not ready, so a sidecar's probe cannot hide it from " +
			"the executors.",
	},
	{
		Name:   "Container order",
		Reason: "Spark's container is first, where `kubectl logs` and Airflow look.",
	},
	{
		Name: "Executor sidecars",
		Reason: "Before 4.0, `checkAllContainers` is turned on, or a dead executor would count as running while " +
			"its sidecar lives.",
	},
	{
		Name:   "Executor grace period",
		Reason: "From 4.1, Spark overwrites the template's value with a property, so that is set too.",
	},
	{
		Name: "Executor account",
		Reason: "It is also in the template's deprecated field, the only one that Spark does not replace with the " +
			"driver's account.",
	},
	{
		Name:   "Sizes",
		Reason: "Sizes are respelt in MiB where needed. To the JVM, a bare number would be bytes.",
	},
	{
		Name: "Block manager port",
		Reason: "The container declares the port that the driver listens on, which `spark.blockManager.port` does " +
			"not change.",
	},
	{
		Name: "Older releases",
		Reason: "Before 3.4, Stoker adds what later releases do: their labels, an immutable ConfigMap, " +
			"the application's ID in the driver's annotations, and the " +
			"keys for the Service's labels and IP family, the driver's nodes and scheduler, and Hadoop's configuration.",
	},
	{
		Name:   "Main jar in the working directory",
		Reason: "It is not added to `spark.jars`: Spark would delete it while copying it onto itself.",
	},
}
