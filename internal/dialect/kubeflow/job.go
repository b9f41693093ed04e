package kubeflow

import (
	"maps"
	"slices"
	"strings"

	"stoker.dev/stoker/api/kubeflow/v1beta2"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/spark"
)

// translation is the state of one call of Job.
type translation struct {
	*application
	properties
	attempt spark.Attempt
}

func (a *application) Job(attempt spark.Attempt, defaults spark.Conf) (*spark.Job, finding.List) {
	t := &translation{application: a, attempt: attempt, properties: properties{conf: spark.Conf{}, findings: slices.Clone(a.unreadable)}}
	if !a.decoded {
		return nil, t.findings
	}
	// Later settings win, in the order of upstream's command line: defaults, shared fields, sparkConf, then the rest.
	maps.Copy(t.conf, a.settings.SparkDefaults)
	maps.Copy(t.conf, defaults)
	t.addSharedFields()
	t.addMap("", "spec.sparkConf", a.spec.SparkConf)
	t.addMap("spark.hadoop.", "spec.hadoopConf", a.spec.HadoopConf)
	t.addMap(spark.PrefixNodeSelector, "spec.nodeSelector", a.spec.NodeSelector)
	t.addDependencies(&a.spec.Deps)
	t.addDriverFields()
	t.addExecutorFields()

	job := &spark.Job{
		Name:      a.object.Name,
		Namespace: a.object.Namespace,
		Attempt:   attempt,
		Version:   t.version(a.spec.SparkVersion),
		MainFile:  spark.Setting{Value: a.spec.MainApplicationFile, Field: "spec.mainApplicationFile"},
		MainClass: spark.Setting{Value: a.spec.MainClass, Field: "spec.mainClass"},
		ProxyUser: spark.Setting{Value: a.spec.ProxyUser, Field: "spec.proxyUser"},
		Arguments: a.spec.Arguments,
		Conf:      t.conf,
		Driver:    t.role(spark.Driver, &a.spec.Driver.RoleSpec),
		Executor:  t.role(spark.Executor, &a.spec.Executor.RoleSpec),
		Identity:  spark.Identity{OwnAnnotations: a.spec.ServiceAccountAnnotations, AnnotationsField: "spec.serviceAccountAnnotations"},

		DefaultsFrom: a.spec.SparkConfigMap,
		Delegation:   a.settings.Delegation,
	}
	t.fillInImages(job.Version)
	if a.revisesExecutors() {
		job.Revision = a.fingerprint(a.spec)
	}
	t.addGang(job)
	t.addMonitoring(job)
	t.addProxyBase(job)
	if budget := a.spec.DriverPodDisruptionBudget; budget != nil && *budget {
		job.BudgetField = "spec.driverPodDisruptionBudget"
	}
	t.checkSpec(job)
	return job, t.findings
}

// fillInImages does for every version what Spark does from 4.1 on.
func (t *translation) fillInImages(version spark.Version) {
	for _, key := range []string{spark.KeyImage, spark.Driver.ImageKey(), spark.Executor.ImageKey()} {
		t.set(key, strings.ReplaceAll(t.conf.Get(key), spark.VersionPlaceholder, version.Text), t.conf[key].Field)
	}
}

func (t *translation) addSharedFields() {
	t.set(spark.KeyImage, t.spec.Image, "spec.image")
	t.set(spark.KeyImagePullPolicy, t.spec.ImagePullPolicy, "spec.imagePullPolicy")
	t.set(spark.KeyImagePullSecrets, strings.Join(t.spec.ImagePullSecrets, ","), "spec.imagePullSecrets")
	t.set(spark.KeyOverheadFactor, t.spec.MemoryOverheadFactor, "spec.memoryOverheadFactor")
	t.set("spark.kubernetes.pyspark.pythonVersion", t.spec.PythonVersion, "spec.pythonVersion")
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

	t.addDynamicAllocation(t.spec.DynamicAllocation)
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

	t.inheritLabels(role, t.object)
	labels := role.KubernetesKey("label.")
	t.addMap(labels, field+".labels", spec.Labels)
	t.set(labels+v1beta2.LabelAppName, t.object.Name, "metadata.name")
	t.set(labels+v1beta2.LabelSubmissionID, t.attempt.ID(), "")
	t.set(labels+v1beta2.LabelLaunchedBy, "true", "")
}
