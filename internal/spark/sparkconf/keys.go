package sparkconf

// Keys of the Spark properties that more than one package refers to.
const (
	KeyMaster            = "spark.master"
	KeyAppID             = "spark.app.id"
	KeyImage             = "spark.kubernetes.container.image"
	KeyImagePullPolicy   = "spark.kubernetes.container.image.pullPolicy"
	KeyImagePullSecrets  = "spark.kubernetes.container.image.pullSecrets"
	KeyDriverPodName     = "spark.kubernetes.driver.pod.name"
	KeyDriverMaster      = "spark.kubernetes.driver.master"
	KeyOverheadFactor    = "spark.kubernetes.memoryOverheadFactor"
	KeyExecutorInstances = "spark.executor.instances"
	KeyDynamicAllocation = "spark.dynamicAllocation.enabled"
	KeyJars              = "spark.jars"
	KeyFiles             = "spark.files"
	KeyPyFiles           = "spark.submit.pyFiles"
	KeyArchives          = "spark.archives"
	KeyPackages          = "spark.jars.packages"
	KeyScheduler         = "spark.kubernetes.scheduler.name"
	PrefixNodeSelector   = "spark.kubernetes.node.selector."
)

// Role is the driver or the executor, as spelled in property keys and in the spark-role label.
type Role string

// The two roles of a Spark pod.
const (
	Driver   Role = "driver"
	Executor Role = "executor"
)

// Key returns spark.<role>.<name>.
func (r Role) Key(name string) string {
	return "spark." + string(r) + "." + name
}

// KubernetesKey returns spark.kubernetes.<role>.<name>.
func (r Role) KubernetesKey(name string) string {
	return "spark.kubernetes." + string(r) + "." + name
}

// ImageKey returns the key of the property that names the role's image.
func (r Role) ImageKey() string {
	return r.KubernetesKey("container.image")
}

// ServiceAccountKey returns the key of the property that names the role's ServiceAccount.
func (r Role) ServiceAccountKey() string {
	return "spark.kubernetes.authenticate." + string(r) + ".serviceAccountName"
}

// EnvPrefix returns the prefix of the properties that set the role's environment variables.
func (r Role) EnvPrefix() string {
	if r == Driver {
		return "spark.kubernetes.driverEnv."
	}
	return "spark.executorEnv."
}
