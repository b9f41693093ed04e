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
	dialect.AddMap(t.conf, "", "spec.sparkConf", a.spec.SparkConf)
	dialect.AddMap(t.conf, "spark.hadoop.", "spec.hadoopConf", a.spec.HadoopConf)
	dialect.AddMap(t.conf, spark.PrefixNodeSelector, "spec.nodeSelector", a.spec.NodeSelector)
	t.addDependencies(&a.spec.Deps)
	t.addDriverFields()
	t.addExecutorFields()

	job := &spark.Job{
		Name:      a.object.Name,
		Namespace: a.object.Namespace,
		Attempt:   attempt,
		Version:   dialect.Version(a.spec.SparkVersion, "spec.sparkVersion", &t.findings),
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
		t.conf.SetGiven(key, strings.ReplaceAll(t.conf.Get(key), spark.VersionPlaceholder, version.Text), t.conf[key].Field)
	}
}

func (t *translation) addSharedFields() {
	t.conf.SetGiven(spark.KeyImage, t.spec.Image, "spec.image")
	t.conf.SetGiven(spark.KeyImagePullPolicy, t.spec.ImagePullPolicy, "spec.imagePullPolicy")
	t.conf.SetGiven(spark.KeyImagePullSecrets, strings.Join(t.spec.ImagePullSecrets, ","), "spec.imagePullSecrets")
	t.conf.SetGiven(spark.KeyOverheadFactor, t.spec.MemoryOverheadFactor, "spec.memoryOverheadFactor")
	t.conf.SetGiven("spark.kubernetes.pyspark.pythonVersion", t.spec.PythonVersion, "spec.pythonVersion")
}

func (t *translation) addDriverFields() {
	driver := &t.spec.Driver
	t.conf.SetGiven(spark.KeyDriverPodName, driver.PodName, "spec.driver.podName")
	t.conf.SetGiven(spark.KeyDriverMaster, driver.KubernetesMaster, "spec.driver.kubernetesMaster")
	dialect.AddMap(t.conf, spark.Driver.KubernetesKey("service.label."), "spec.driver.serviceLabels", driver.ServiceLabels)
	dialect.AddMap(t.conf, spark.Driver.KubernetesKey("service.annotation."), "spec.driver.serviceAnnotations", driver.ServiceAnnotations)
}

func (t *translation) addExecutorFields() {
	executor := &t.spec.Executor
	t.conf.SetGiven(spark.KeyExecutorInstances, dialect.Number(executor.Instances), "spec.executor.instances")
	t.conf.SetGiven(spark.Executor.KubernetesKey("deleteOnTermination"), boolean(executor.DeleteOnTermination), "spec.executor.deleteOnTermination")

	t.addDynamicAllocation(t.spec.DynamicAllocation)
	// Spark's own default is 2.
	if !t.conf.Has(spark.KeyExecutorInstances) && !t.conf.IsTrue(spark.KeyDynamicAllocation) &&
		!t.conf.IsTrue("spark.streaming.dynamicAllocation.enabled") {
		t.conf.SetGiven(spark.KeyExecutorInstances, "1", "spec.executor.instances")
	}
}

// addRoleProperties sets the properties that a role's typed fields stand for.
func (t *translation) addRoleProperties(role spark.RoleName, spec *v1beta2.RoleSpec, field string) {
	t.conf.SetGiven(role.Key("cores"), dialect.Number(spec.Cores), field+".cores")
	t.conf.SetGiven(role.Key("memory"), spec.Memory, field+".memory")
	t.conf.SetGiven(role.Key("memoryOverhead"), spec.MemoryOverhead, field+".memoryOverhead")
	t.conf.SetGiven(role.Key("extraJavaOptions"), strings.TrimSpace(spec.JavaOptions), field+".javaOptions")
	t.conf.SetGiven(role.KubernetesKey("request.cores"), spec.CoreRequest, field+".coreRequest")
	t.conf.SetGiven(role.KubernetesKey("limit.cores"), spec.CoreLimit, field+".coreLimit")
	t.conf.SetGiven(role.ImageKey(), spec.Image, field+".image")
	t.conf.SetGiven(role.ServiceAccountKey(), spec.ServiceAccount, field+".serviceAccount")
	dialect.AddMap(t.conf, role.KubernetesKey("annotation."), field+".annotations", spec.Annotations)
	dialect.AddMap(t.conf, role.EnvPrefix(), field+".envVars", spec.EnvVars)
	for name, ref := range spec.EnvSecretKeyRefs {
		t.conf.SetGiven(role.KubernetesKey("secretKeyRef."+name), ref.Name+":"+ref.Key, dialect.Member(field+".envSecretKeyRefs", name))
	}
	for i, secret := range spec.Secrets {
		from := dialect.Index(field+".secrets", i)
		t.conf.Set(role.KubernetesKey("secrets."+secret.Name), secret.Path, from)
		switch secret.Type {
		case "GCPServiceAccount":
			t.conf.SetGiven(role.EnvPrefix()+"GOOGLE_APPLICATION_CREDENTIALS", secret.Path+"/key.json", from)
		case "HadoopDelegationToken":
			t.conf.SetGiven(role.EnvPrefix()+"HADOOP_TOKEN_FILE_LOCATION", secret.Path+"/hadoop.token", from)
		}
	}

	dialect.InheritLabels(t.conf, role, t.object.Labels)
	labels := role.KubernetesKey("label.")
	dialect.AddMap(t.conf, labels, field+".labels", spec.Labels)
	t.conf.SetGiven(labels+v1beta2.LabelAppName, t.object.Name, "metadata.name")
	t.conf.SetGiven(labels+v1beta2.LabelSubmissionID, t.attempt.ID(), "")
	t.conf.SetGiven(labels+v1beta2.LabelLaunchedBy, "true", "")
}
