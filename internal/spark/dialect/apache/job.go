package apache

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/manifest/decode"
	"stoker.dev/stoker/internal/manifest/fieldpath"
	"stoker.dev/stoker/internal/manifest/finding"
	"stoker.dev/stoker/internal/spark/dialect"
	"stoker.dev/stoker/internal/spark/kueue"
	"stoker.dev/stoker/internal/spark/resources"
	"stoker.dev/stoker/internal/spark/sparkconf"
	"stoker.dev/stoker/internal/spark/sparkpod"
)

const (
	confField    = "spec.sparkConf"
	versionField = "spec.runtimeVersions.sparkVersion"
	pythonRunner = "org.apache.spark.deploy.PythonRunner"
)

// jobBuilder translates a SparkApplication into the resources.Job of one attempt.
type jobBuilder struct {
	*application
	job      *resources.Job
	conf     sparkconf.Conf
	findings finding.List
}

// Job implements dialect.Resource.
func (a *application) Job(attempt resources.Attempt, _ sparkconf.Conf) (*resources.Job, finding.List) {
	b := &jobBuilder{application: a, findings: slices.Clone(a.decodeFindings)}
	if !a.isDecoded || isSentinel(a.object) {
		return nil, b.findings
	}

	b.conf = readSparkConf(a.spec.SparkConf, a.spec.RuntimeVersions, &b.findings)
	b.job = &resources.Job{
		Name:         a.object.Name,
		Namespace:    a.object.Namespace,
		Attempt:      attempt,
		NamedByAppID: true,
		Conf:         b.conf,
		Version:      dialect.ReadVersion(a.spec.RuntimeVersions.SparkVersion, versionField, &b.findings),
		ImageField:   fieldpath.Child(confField, sparkconf.KeyImage),
		ProxyUser:    sparkconf.Setting{Value: a.spec.ProxyUser, Field: "spec.proxyUser"},
		Arguments:    a.spec.DriverArgs,
		Driver:       b.buildRole(sparkconf.Driver, sparkpod.DriverContainer),
		Executor:     b.buildRole(sparkconf.Executor, sparkpod.ExecutorContainer),
		Identity:     resources.NewIdentity(a.spec.ServiceAccountAnnotations, a.spec.GeneratedServiceAccount),
		Queue:        kueue.RequestFromLabels(a.object.Labels),
	}
	disallowPrivilegeEscalation(&b.job.Driver.Template.Spec)
	b.addMainFileAndDependencies()
	b.addMaster()
	b.checkAppID()
	b.addLabelProperties()
	b.addDefaultProperties()
	b.addExtras()

	checkTolerations(&a.spec.ApplicationTolerations, b.job, &b.findings)
	if mode := a.spec.DeploymentMode; mode != "" && mode != clusterMode {
		b.findings.AddError("spec.deploymentMode",
			fmt.Sprintf("%q is not run: a driver always gets a pod of its own", mode), "write "+clusterMode)
	}
	return b.job, b.findings
}

// readSparkConf converts the spec.sparkConf of a SparkApplication or a SparkCluster.
func readSparkConf(
	sparkConf map[string]string,
	versions apachev1.RuntimeVersions,
	findings *finding.List,
) sparkconf.Conf {
	conf := sparkconf.Conf{}
	dialect.SetProperties(conf, "", confField, sparkConf)
	for key, setting := range conf {
		if strings.HasPrefix(key, "spark.kubernetes.") && strings.HasSuffix(key, "container.image") {
			image := strings.ReplaceAll(setting.Value, resources.VersionPlaceholder, versions.SparkVersion)
			conf.Set(key, image, setting.Field)
		}
	}

	// Apache's operator overwrites this property, so a working manifest may well name another namespace in it.
	delete(conf, "spark.kubernetes.namespace")

	for _, key := range slices.Sorted(maps.Keys(conf)) {
		if strings.HasPrefix(key, "spark.kubernetes.operator.") {
			findings.AddWarning(conf[key].Field,
				"this configures Apache's operator or its Java listeners, and has no effect here", "remove it")
		}
	}
	return conf
}

// podTemplateSpec returns a role's undecoded pod template, which may be nil, and the path of that field.
func (a *application) podTemplateSpec(role sparkconf.Role) (*apachev1.PodTemplate, string) {
	if role == sparkconf.Driver {
		return a.spec.DriverSpec.PodTemplateSpec, "spec.driverSpec.podTemplateSpec"
	}
	return a.spec.ExecutorSpec.PodTemplateSpec, "spec.executorSpec.podTemplateSpec"
}

func (a *application) decodePodTemplate(role sparkconf.Role, findings *finding.List) corev1.PodTemplateSpec {
	raw, field := a.podTemplateSpec(role)
	if raw == nil {
		return corev1.PodTemplateSpec{}
	}
	return corev1.PodTemplateSpec{
		ObjectMeta: decode.Optional[metav1.ObjectMeta](raw.Metadata, field+".metadata", findings),
		Spec:       decode.Optional[corev1.PodSpec](raw.Spec, field+".spec", findings),
	}
}

// buildRole decodes a role's pod template, chooses the container that runs Spark, and names the unnamed containers.
func (b *jobBuilder) buildRole(name sparkconf.Role, defaultContainerName string) sparkpod.RoleSpec {
	raw, field := b.podTemplateSpec(name)
	role := sparkpod.RoleSpec{Field: field, TemplateField: field, Template: b.decodePodTemplate(name, &b.findings)}
	if raw != nil {
		// A template in the spec wins over a template file.
		delete(b.conf, name.KubernetesKey("podTemplateFile"))
	}

	// The first container runs Spark whatever its name, unless a property names another container.
	firstName := defaultContainerName
	if containers := role.Template.Spec.Containers; len(containers) > 0 {
		firstName = cmp.Or(containers[0].Name, defaultContainerName)
		containers[0].Name = firstName
	}
	role.SelectSparkContainer(firstName, b.conf.Get(name.KubernetesKey("podTemplateContainerName")))

	for i := range role.Template.Spec.Containers {
		container := &role.Template.Spec.Containers[i]
		if container.Name == "" {
			container.Name = fmt.Sprint("sidecar-", i)
		}
	}
	return role
}

// disallowPrivilegeEscalation makes allowPrivilegeEscalation default to false in all containers of a pod. It skips a
// container that is privileged or has CAP_SYS_ADMIN, because the API server refuses that combination.
func disallowPrivilegeEscalation(pod *corev1.PodSpec) {
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			if containers[i].SecurityContext == nil {
				containers[i].SecurityContext = &corev1.SecurityContext{}
			}
			security := containers[i].SecurityContext
			isPrivileged := ptr.Deref(security.Privileged, false)
			hasSysAdmin := security.Capabilities != nil && slices.Contains(security.Capabilities.Add, "CAP_SYS_ADMIN")
			if security.AllowPrivilegeEscalation == nil && !isPrivileged && !hasSysAdmin {
				security.AllowPrivilegeEscalation = new(false)
			}
		}
	}
}

// fileList is a spec field that holds comma-separated files.
type fileList struct {
	field string
	text  string
	// key is the Spark property that gets the files other than the main file.
	key             string
	mayHoldMainFile bool
}

// addMainFileAndDependencies makes the first file in jars, pyFiles or sparkRFiles the main file. All other files become
// dependencies.
func (b *jobBuilder) addMainFileAndDependencies() {
	jars := fileList{"spec.jars", b.spec.Jars, sparkconf.KeyJars, true}
	pyFiles := fileList{"spec.pyFiles", b.spec.PyFiles, sparkconf.KeyPyFiles, true}
	rFiles := fileList{"spec.sparkRFiles", b.spec.SparkRFiles, sparkconf.KeyFiles, true}
	otherFiles := fileList{"spec.files", b.spec.Files, sparkconf.KeyFiles, false}

	job := b.job
	job.MainFile.Field = jars.field
	job.MainClass = sparkconf.Setting{Value: b.spec.MainClass, Field: "spec.mainClass"}
	lists := []fileList{jars, pyFiles, rFiles, otherFiles}
	if b.spec.MainClass == pythonRunner && b.spec.PyFiles != "" {
		// This class marks a Python job, whose main file is in pyFiles even if the job has jars.
		job.MainClass.Value = ""
		lists = []fileList{pyFiles, jars, rFiles, otherFiles}
	}

	for _, list := range lists {
		files := dialect.SplitList(list.text)
		if list.mayHoldMainFile && len(files) > 0 && job.MainFile.Value == "" {
			job.MainFile = sparkconf.Setting{Value: files[0], Field: list.field}
			files = files[1:]
		}
		dialect.PrependToList(b.conf, list.key, list.field, files)
	}
}

// addMaster moves a spark.master that is not Kubernetes, such as a standalone cluster, from the properties to the job.
func (b *jobBuilder) addMaster() {
	const (
		kubernetesScheme = "k8s://"
		schemeKey        = "spark.master.url.prefix"
	)
	if master := b.conf.Get(sparkconf.KeyMaster); master != "" && !strings.HasPrefix(master, kubernetesScheme) {
		b.job.Master = master
		delete(b.conf, sparkconf.KeyMaster)
		return
	}
	if scheme := b.conf.Get(schemeKey); scheme != "" && scheme != kubernetesScheme {
		b.findings.AddWarning(b.conf[schemeKey].Field,
			"this is ignored: the driver uses Spark's own cluster manager for Kubernetes",
			"set spark.master for another")
	}
}

// operatorLabels returns the labels that Apache's operator puts on all objects of a job.
func (b *jobBuilder) operatorLabels() map[string]string {
	return map[string]string{apachev1.LabelOperator: apachev1.OperatorName, apachev1.LabelAppName: b.object.Name}
}

// addLabelProperties puts operatorLabels on the driver, its Service and the executors.
func (b *jobBuilder) addLabelProperties() {
	for key, value := range b.operatorLabels() {
		b.conf.Set(sparkconf.Driver.KubernetesKey("label.")+key, value, "metadata.name")
		b.conf.Set(sparkconf.Driver.KubernetesKey("service.label.")+key, value, "metadata.name")
		b.conf.Set(sparkconf.Executor.KubernetesKey("label.")+key, value, "metadata.name")
	}
}

// addDefaultProperties sets the properties that have a different default in this API than in Spark.
func (b *jobBuilder) addDefaultProperties() {
	b.conf.SetDefault("spark.io.encryption.enabled", "true")
	if b.job.Master != "" {
		return
	}

	// Spark generates and distributes the secret for spark.authenticate only on Kubernetes.
	b.conf.SetDefault("spark.authenticate", "true")
	b.conf.SetDefault(sparkconf.Driver.KubernetesKey("annotateExitException"), "true")
	b.conf.SetDefault(sparkconf.Executor.KubernetesKey("useDriverPodIP"), "true")

	restartPolicy := cmp.Or(b.spec.ApplicationTolerations.RestartConfig.RestartPolicy, apachev1.Never)
	if restartPolicy == apachev1.Never && !b.conf.IsTrue(sparkconf.KeyDynamicAllocation) {
		b.conf.SetDefault(sparkconf.Executor.KubernetesKey("deleteOnTermination"), "false")
	}
}
