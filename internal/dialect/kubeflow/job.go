package kubeflow

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

// translation is the state of one call of Job.
type translation struct {
	*application
	attempt  spark.Attempt
	conf     spark.Conf
	findings finding.List
}

func (a *application) Job(attempt spark.Attempt) (*spark.Job, finding.List) {
	t := &translation{application: a, attempt: attempt, conf: spark.Conf{}, findings: slices.Clone(a.findings)}
	if !a.decoded {
		return nil, t.findings
	}
	// Later settings win, in the order of upstream's command line: shared fields, sparkConf, then the rest.
	t.addSharedFields()
	t.addMap("", "spec.sparkConf", a.spec.SparkConf)
	t.addMap("spark.hadoop.", "spec.hadoopConf", a.spec.HadoopConf)
	t.addMap("spark.kubernetes.node.selector.", "spec.nodeSelector", a.spec.NodeSelector)
	t.addDependencies()
	t.addDriverFields()
	t.addExecutorFields()

	job := &spark.Job{
		Name:      a.object.Name,
		Namespace: a.object.Namespace,
		Attempt:   attempt,
		Version:   t.version(),
		MainFile:  spark.Setting{Value: a.spec.MainApplicationFile, Field: "spec.mainApplicationFile"},
		MainClass: spark.Setting{Value: a.spec.MainClass, Field: "spec.mainClass"},
		ProxyUser: spark.Setting{Value: a.spec.ProxyUser, Field: "spec.proxyUser"},
		Arguments: a.spec.Arguments,
		Conf:      t.conf,
		Driver:    t.role(spark.Driver, &a.spec.Driver.RoleSpec),
		Executor:  t.role(spark.Executor, &a.spec.Executor.RoleSpec),
		Identity:  spark.Identity{OwnAnnotations: a.spec.ServiceAccountAnnotations, AnnotationsField: "spec.serviceAccountAnnotations"},
	}
	if budget := a.spec.DriverPodDisruptionBudget; budget != nil && *budget {
		job.BudgetField = "spec.driverPodDisruptionBudget"
	}
	t.checkSpec(job)
	return job, t.findings
}

// assumedVersion serves clients such as Flyte that send none. Its objects work on every later Spark too.
var assumedVersion = spark.Version{Major: 3, Minor: 5, Text: "3.5"}

func (t *translation) version() spark.Version {
	const field = "spec.sparkVersion"
	if t.spec.SparkVersion == "" {
		t.findings.Warn(field, "no version is given, so 3.5 is assumed", "set it to the version of Spark in the image")
		return assumedVersion
	}
	version, err := spark.ParseVersion(t.spec.SparkVersion)
	switch {
	case err != nil:
		t.findings.Refuse(field, err.Error(), "write the version of Spark in the image, as in 3.5.5")
	case !version.AtLeast(3, 0):
		t.findings.Refuse(field, fmt.Sprintf("Spark %s cannot read an executor pod template", version.Text), "use Spark 3.0 or later")
	default:
		return version
	}
	return assumedVersion
}

// set sets a property from a field, unless that field is empty.
func (t *translation) set(key, value, field string) {
	if value != "" {
		t.conf.Set(key, value, field)
	}
}

func (t *translation) addMap(prefix, field string, values map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		t.conf.Set(prefix+key, values[key], dialect.Member(field, key))
	}
}

func number[N int32 | int64](n *N) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(int64(*n), 10)
}

func boolean(b *bool) string {
	if b == nil {
		return ""
	}
	return strconv.FormatBool(*b)
}

func (t *translation) addSharedFields() {
	t.set(spark.KeyImage, t.spec.Image, "spec.image")
	t.set(spark.KeyImagePullPolicy, t.spec.ImagePullPolicy, "spec.imagePullPolicy")
	t.set(spark.KeyImagePullSecrets, strings.Join(t.spec.ImagePullSecrets, ","), "spec.imagePullSecrets")
	t.set(spark.KeyOverheadFactor, t.spec.MemoryOverheadFactor, "spec.memoryOverheadFactor")
	t.set("spark.kubernetes.pyspark.pythonVersion", t.spec.PythonVersion, "spec.pythonVersion")
}

// addDependencies joins each list with the property that it stands for, so that neither hides the other.
func (t *translation) addDependencies() {
	deps := t.spec.Deps
	for _, list := range []struct {
		key, field string
		items      []string
	}{
		{spark.KeyJars, "jars", deps.Jars},
		{spark.KeyFiles, "files", deps.Files},
		{spark.KeyPyFiles, "pyFiles", deps.PyFiles},
		{spark.KeyArchives, "archives", deps.Archives},
		{spark.KeyPackages, "packages", deps.Packages},
		{"spark.jars.excludes", "excludePackages", deps.ExcludePackages},
		{"spark.jars.repositories", "repositories", deps.Repositories},
	} {
		if len(list.items) == 0 {
			continue
		}
		more := slices.DeleteFunc(t.conf.List(list.key), func(item string) bool { return slices.Contains(list.items, item) })
		t.conf.Set(list.key, strings.Join(slices.Concat(list.items, more), ","), "spec.deps."+list.field)
	}
}

func (t *translation) addDriverFields() {
	driver := &t.spec.Driver
	t.set(spark.KeyDriverPodName, driver.PodName, "spec.driver.podName")
	t.set(spark.KeyDriverMaster, driver.KubernetesMaster, "spec.driver.kubernetesMaster")
	t.addMap(spark.Driver.KubernetesKey("service.label."), "spec.driver.serviceLabels", driver.ServiceLabels)
	t.addMap(spark.Driver.KubernetesKey("service.annotation."), "spec.driver.serviceAnnotations", driver.ServiceAnnotations)
}

func (t *translation) addExecutorFields() {
	executor := &t.spec.Executor
	t.set(spark.KeyExecutorInstances, number(executor.Instances), "spec.executor.instances")
	t.set(spark.Executor.KubernetesKey("deleteOnTermination"), boolean(executor.DeleteOnTermination), "spec.executor.deleteOnTermination")

	if dynamic := t.spec.DynamicAllocation; dynamic != nil && dynamic.Enabled {
		const prefix, field = "spark.dynamicAllocation.", "spec.dynamicAllocation."
		t.set(spark.KeyDynamicAllocation, "true", field+"enabled")
		t.set(prefix+"initialExecutors", number(dynamic.InitialExecutors), field+"initialExecutors")
		t.set(prefix+"minExecutors", number(dynamic.MinExecutors), field+"minExecutors")
		t.set(prefix+"maxExecutors", number(dynamic.MaxExecutors), field+"maxExecutors")
		t.set(prefix+"shuffleTracking.timeout", number(dynamic.ShuffleTrackingTimeout), field+"shuffleTrackingTimeout")
		t.set(prefix+"shuffleTracking.enabled", boolean(dynamic.ShuffleTrackingEnabled), field+"shuffleTrackingEnabled")
		if !t.conf.Has(prefix + "shuffleTracking.enabled") {
			t.set(prefix+"shuffleTracking.enabled", "true", field+"shuffleTrackingEnabled")
		}
	}
	// Spark's own default is 2.
	if !t.conf.Has(spark.KeyExecutorInstances) && !t.conf.IsTrue(spark.KeyDynamicAllocation) &&
		!t.conf.IsTrue("spark.streaming.dynamicAllocation.enabled") {
		t.set(spark.KeyExecutorInstances, "1", "spec.executor.instances")
	}
}

// addRoleProperties sets the properties that a role's typed fields stand for.
func (t *translation) addRoleProperties(role spark.RoleName, spec *v1beta2.RoleSpec, field string) {
	t.set(role.Key("cores"), number(spec.Cores), field+".cores")
	t.set(role.Key("memory"), spec.Memory, field+".memory")
	t.set(role.Key("memoryOverhead"), spec.MemoryOverhead, field+".memoryOverhead")
	t.set(role.Key("extraJavaOptions"), strings.TrimSpace(spec.JavaOptions), field+".javaOptions")
	t.set(role.KubernetesKey("request.cores"), spec.CoreRequest, field+".coreRequest")
	t.set(role.KubernetesKey("limit.cores"), spec.CoreLimit, field+".coreLimit")
	t.set(role.ImageKey(), spec.Image, field+".image")
	t.set(role.ServiceAccountKey(), spec.ServiceAccount, field+".serviceAccount")
	t.addMap(role.KubernetesKey("annotation."), field+".annotations", spec.Annotations)
	t.addMap(role.EnvPrefix(), field+".envVars", spec.EnvVars)
	for name, ref := range spec.EnvSecretKeyRefs {
		t.set(role.KubernetesKey("secretKeyRef."+name), ref.Name+":"+ref.Key, dialect.Member(field+".envSecretKeyRefs", name))
	}
	for i, secret := range spec.Secrets {
		from := dialect.Index(field+".secrets", i)
		t.conf.Set(role.KubernetesKey("secrets."+secret.Name), secret.Path, from)
		switch secret.Type {
		case "GCPServiceAccount":
			t.set(role.EnvPrefix()+"GOOGLE_APPLICATION_CREDENTIALS", secret.Path+"/key.json", from)
		case "HadoopDelegationToken":
			t.set(role.EnvPrefix()+"HADOOP_TOKEN_FILE_LOCATION", secret.Path+"/hadoop.token", from)
		}
	}

	// Kueue would take a pod with its labels for a workload of its own, and Spark refuses the labels that it sets.
	inherited := maps.Clone(t.object.Labels)
	maps.DeleteFunc(inherited, func(key, _ string) bool {
		return strings.HasPrefix(key, "kueue.x-k8s.io/") || spark.IsReservedLabel(key)
	})
	labels := role.KubernetesKey("label.")
	t.addMap(labels, "metadata.labels", inherited)
	t.addMap(labels, field+".labels", spec.Labels)
	t.set(labels+v1beta2.LabelAppName, t.object.Name, "metadata.name")
	t.set(labels+v1beta2.LabelSubmissionID, t.attempt.ID(), "")
	t.set(labels+v1beta2.LabelLaunchedBy, "true", "")
}
