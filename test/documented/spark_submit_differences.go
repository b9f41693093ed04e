package documented

// SparkSubmitDifferences lists how Stoker's objects differ from those that spark-submit creates. The patterns that
// recognize each difference are in test/differential, under the same name.
var SparkSubmitDifferences = []Difference{
	{
		Name: "Owners",
		Reason: "The job owns each object, where `spark-submit` makes the driver pod the owner. The objects can " +
			"therefore exist before the pod, and the pod never waits for a volume.",
	},
	{
		Name: "Stoker's labels",
		Reason: "Stoker adds labels and annotations under `stoker.dev/`. They let the operator watch only its own " +
			"objects, and find the Spark container.",
	},
	{
		Name: "One ConfigMap",
		Reason: "The executors' pod template is in the driver's ConfigMap, which saves one write. Stoker also " +
			"leaves out an unused key, and a file mode that equals the default.",
	},
	{
		Name: "The submitter's properties",
		Reason: "Stoker omits or replaces the properties that only `spark-submit` uses: its API server address, " +
			"its submission time, its path to the pod template, its setting to wait for the job, and an empty " +
			"list of jars.",
	},
	{
		Name: "Service links",
		Reason: "`enableServiceLinks` is false unless the pod template sets it. In a namespace with thousands of " +
			"Services, their environment variables would keep any process from starting.",
	},
	{
		Name: "Unready drivers",
		Reason: "The driver's Service also publishes a driver pod that is not ready, so a sidecar's failing probe " +
			"cannot hide the driver from its executors.",
	},
	{
		Name: "Container order",
		Reason: "Spark's container is the first in the pod, because `kubectl logs` and Airflow look at the first " +
			"container.",
	},
	{
		Name: "Executor sidecars",
		Reason: "Before Spark 4.0, Stoker turns on `spark.kubernetes.executor.checkAllContainers`. Otherwise a " +
			"dead executor would count as running for as long as its sidecar runs.",
	},
	{
		Name: "Executor batches",
		Reason: "If a job starts with more executors than Spark asks for at once, Stoker raises " +
			"`spark.kubernetes.allocation.batch.size` to that number, up to 50. Above 50 it also halves " +
			"`spark.kubernetes.allocation.batch.delay`. A job that sets either property gets neither default.",
	},
	{
		Name: "Executor grace period",
		Reason: "From Spark 4.1, a property overwrites the termination grace period in the executors' pod " +
			"template. Stoker sets that property to the template's value.",
	},
	{
		Name: "Executor account",
		Reason: "Stoker also writes the executors' ServiceAccount into the deprecated field `serviceAccount` of " +
			"their pod template. Spark replaces the newer field with the driver's ServiceAccount.",
	},
	{
		Name: "Sizes",
		Reason: "Stoker rewrites a memory size in MiB where needed, because the JVM would read a number without a " +
			"unit as bytes.",
	},
	{
		Name: "Block manager port",
		Reason: "The driver's container declares the port that the driver listens on. `spark.blockManager.port` " +
			"does not change that port.",
	},
	{
		Name: "Older releases",
		Reason: "For Spark before 3.4, Stoker adds what later releases add: their labels, an immutable ConfigMap, " +
			"and the application ID in the driver's annotations. It also applies the later releases' " +
			"properties for the Service's labels and IP family, for the driver's nodes and scheduler, and for " +
			"Hadoop's configuration.",
	},
	{
		Name: "Main jar in the working directory",
		Reason: "Stoker does not add such a jar to `spark.jars`, because Spark would delete the jar while copying " +
			"it onto itself.",
	},
}
