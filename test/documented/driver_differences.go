package documented

// DriverDifferencesBetweenAPIs lists what differs when one job is written in Kubeflow's, Apache's and Stackable's API.
// An entry is a part of a Spark property's name, or a part of the path of a pod's field.
var DriverDifferencesBetweenAPIs = FieldGroups{
	{
		Fields: []string{
			"metadata.name",
			"spark.app.id",
			"spark.driver.host",
			"spark.kubernetes.driver.pod.name",
		},
		Reason: "Apache's names follow the attempt's id.",
	},
	{
		Fields: []string{"serviceAccount"},
		Reason: "A generated account has its API in its name.",
	},
	{
		Fields: []string{
			"sparkoperator.k8s.io/",
			"spark.operator/",
			"app.kubernetes.io/",
			"prometheus.io/",
			"stoker.dev/kind",
		},
		Reason: "Each API has its own labels.",
	},
	{
		Fields: []string{
			"spark.authenticate",
			"spark.io.encryption.enabled",
			"annotateExitException",
			"useDriverPodIP",
			"deleteOnTermination",
			"allowPrivilegeEscalation",
		},
		Reason: "Apache's defaults",
	},
	{
		Fields: []string{"[spark-auth]", "_SPARK_AUTH_SECRET"},
		Reason: "The Secret for `spark.authenticate`",
	},
	{
		Fields: []string{
			"spark.metrics.",
			"spark.ui.prometheus.enabled",
			"spark.sql.streaming.metricsEnabled",
			"extraClassPath",
			"memoryOverheadFactor",
			"fsGroup",
			"SPARK_USER",
		},
		Reason: "Stackable's defaults",
	},
	{
		Fields: []string{"defaultJavaOptions", "log-config", "[log]"},
		Reason: "Stackable's files for logging and the JVM",
	},
	{
		Fields: []string{"containers[0].name", "podTemplateContainerName", "stoker.dev/spark-container"},
		Reason: "Stackable's container is named `spark`.",
	},
}
