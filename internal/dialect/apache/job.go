package apache

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	apachev1 "stoker.dev/stoker/api/apache/v1"
	"stoker.dev/stoker/internal/dialect"
	"stoker.dev/stoker/internal/finding"
	"stoker.dev/stoker/internal/kueue"
	"stoker.dev/stoker/internal/spark"
)

const (
	confField    = "spec.sparkConf"
	versionField = "spec.runtimeVersions.sparkVersion"
	pythonRunner = "org.apache.spark.deploy.PythonRunner"
)

// translation is the state of one call of Job.
type translation struct {
	*application
	job      *spark.Job
	conf     spark.Conf
	findings finding.List
}

func (a *application) Job(attempt spark.Attempt, _ spark.Conf) (*spark.Job, finding.List) {
	t := &translation{application: a, findings: slices.Clone(a.findings)}
	if !a.decoded || isSentinel(a.object) {
		return nil, t.findings
	}
	t.conf = confOf(a.spec.SparkConf, a.spec.RuntimeVersions, &t.findings)
	t.job = &spark.Job{
		Name: a.object.Name, Namespace: a.object.Namespace, Attempt: attempt, NamedByID: true, Conf: t.conf,
		Version:    dialect.FreeVersion(a.spec.RuntimeVersions.SparkVersion, versionField, &t.findings),
		ImageField: dialect.Member(confField, spark.KeyImage),
		ProxyUser:  spark.Setting{Value: a.spec.ProxyUser, Field: "spec.proxyUser"},
		Arguments:  a.spec.DriverArgs,
		Driver:     t.role(spark.Driver, spark.DriverContainer),
		Executor:   t.role(spark.Executor, spark.ExecutorContainer),
		Identity:   spark.Identity{OwnAnnotations: a.spec.ServiceAccountAnnotations, AnnotationsField: "spec.serviceAccountAnnotations"},
		Queue:      kueue.RequestIn(a.object.Labels),
	}
	withholdEscalation(&t.job.Driver.Template.Spec)
	t.addMain()
	t.addMaster()
	t.takeID()
	t.addDefaults()
	t.addExtras()
	checkTolerations(&a.spec.ApplicationTolerations, t.job, &t.findings)
	if mode := a.spec.DeploymentMode; mode != "" && mode != "ClusterMode" {
		t.findings.Refuse("spec.deploymentMode", fmt.Sprintf("%q is not run: a driver always gets a pod of its own", mode), "write ClusterMode")
	}
	return t.job, t.findings
}

func isSentinel(object *dialect.Object) bool { return object.Labels[apachev1.LabelSentinel] == "true" }

// confOf reads the configuration of either kind.
func confOf(given map[string]string, versions apachev1.RuntimeVersions, findings *finding.List) spark.Conf {
	conf := spark.Conf{}
	dialect.AddMap(conf, "", confField, given)
	for key, setting := range conf {
		if strings.HasPrefix(key, "spark.kubernetes.") && strings.HasSuffix(key, "container.image") {
			conf.Set(key, strings.ReplaceAll(setting.Value, spark.VersionPlaceholder, versions.SparkVersion), setting.Field)
		}
	}
	// Upstream overwrites it, so manifests carry it from one namespace to the next.
	delete(conf, "spark.kubernetes.namespace")
	for _, key := range slices.Sorted(maps.Keys(conf)) {
		if strings.HasPrefix(key, "spark.kubernetes.operator.") {
			findings.Warn(conf[key].Field, "this is a setting of Apache's operator, as its Java listeners are, and has no effect here", "remove it")
		}
	}
	return conf
}

func (a *application) roleSpec(name spark.RoleName) (*apachev1.PodTemplate, string) {
	if name == spark.Driver {
		return a.spec.DriverSpec.PodTemplateSpec, "spec.driverSpec.podTemplateSpec"
	}
	return a.spec.ExecutorSpec.PodTemplateSpec, "spec.executorSpec.podTemplateSpec"
}

func (a *application) template(name spark.RoleName, findings *finding.List) corev1.PodTemplateSpec {
	given, field := a.roleSpec(name)
	if given == nil {
		return corev1.PodTemplateSpec{}
	}
	return corev1.PodTemplateSpec{
		ObjectMeta: dialect.DecodeField[metav1.ObjectMeta](given.Metadata, field+".metadata", findings),
		Spec:       dialect.DecodeField[corev1.PodSpec](given.Spec, field+".spec", findings),
	}
}

func (t *translation) role(name spark.RoleName, usualContainer string) spark.Role {
	given, field := t.roleSpec(name)
	role := spark.Role{Field: field, TemplateField: field, Template: t.template(name, &t.findings)}
	if given != nil {
		delete(t.conf, name.KubernetesKey("podTemplateFile"))
	}
	// Unless a property names another, the first container is Spark's whatever its name.
	if containers := role.Template.Spec.Containers; len(containers) > 0 {
		containers[0].Name = cmp.Or(containers[0].Name, usualContainer)
		usualContainer = containers[0].Name
	}
	role.ChooseContainer(usualContainer, t.conf.Get(name.KubernetesKey("podTemplateContainerName")))
	for i := range role.Template.Spec.Containers {
		container := &role.Template.Spec.Containers[i]
		container.Name = cmp.Or(container.Name, fmt.Sprint("sidecar-", i))
	}
	return role
}

// withholdEscalation passes over a container for which the API server would refuse that.
func withholdEscalation(pod *corev1.PodSpec) {
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			context := cmp.Or(containers[i].SecurityContext, &corev1.SecurityContext{})
			isAdmin := context.Capabilities != nil && slices.Contains(context.Capabilities.Add, "CAP_SYS_ADMIN")
			if !ptr.Deref(context.Privileged, false) && !isAdmin {
				context.AllowPrivilegeEscalation = cmp.Or(context.AllowPrivilegeEscalation, new(false))
				containers[i].SecurityContext = context
			}
		}
	}
}

// addMain takes the first item of the first list that has any for the main file. All other items are dependencies.
func (t *translation) addMain() {
	job := t.job
	job.MainFile.Field, job.MainClass = "spec.jars", spark.Setting{Value: t.spec.MainClass, Field: "spec.mainClass"}
	lists := []struct{ field, text, key string }{
		{"spec.jars", t.spec.Jars, spark.KeyJars},
		{"spec.pyFiles", t.spec.PyFiles, spark.KeyPyFiles},
		{"spec.sparkRFiles", t.spec.SparkRFiles, spark.KeyFiles},
		{"spec.files", t.spec.Files, spark.KeyFiles},
	}
	if job.MainClass.Value == pythonRunner && t.spec.PyFiles != "" {
		job.MainClass.Value, lists[0], lists[1] = "", lists[1], lists[0]
	}
	for _, list := range lists {
		items := spark.Conf{"": {Value: list.text}}.List("")
		if len(items) > 0 && job.MainFile.Value == "" && list.field != "spec.files" {
			job.MainFile, items = spark.Setting{Value: items[0], Field: list.field}, items[1:]
		}
		if len(items) > 0 {
			more := slices.DeleteFunc(t.conf.List(list.key), func(item string) bool { return slices.Contains(items, item) })
			t.conf.Set(list.key, strings.Join(slices.Concat(items, more), ","), list.field)
		}
	}
}

func (t *translation) addMaster() {
	const prefixKey = "spark.master.url.prefix"
	if master := t.conf.Get(spark.KeyMaster); master != "" && !strings.HasPrefix(master, "k8s://") {
		t.job.Master = master
		delete(t.conf, spark.KeyMaster)
	}
	if prefix := t.conf.Get(prefixKey); prefix != "" && prefix != "k8s://" && t.job.Master == "" {
		t.findings.Warn(t.conf[prefixKey].Field, "this is ignored: the driver gets Spark's own manager for Kubernetes", "set spark.master for another")
	}
}

// takeID leaves the user's id out of the properties, which get the attempt's.
func (t *translation) takeID() {
	given, has := t.conf[spark.KeyAppID]
	delete(t.conf, spark.KeyAppID)
	switch id := strings.TrimSpace(given.Value); {
	case !has || id == "":
	case !t.mayChooseID():
		t.findings.Warn(given.Field, "this is ignored: a generated account is confined by an id of Stoker's choosing", "name an account, or remove it")
	case len(validation.IsDNS1123Subdomain(id)) > 0 || len(id) > validation.LabelValueMaxLength:
		t.findings.Refuse(given.Field, fmt.Sprintf("%.80q cannot start the name of a pod", id), "use at most 63 lower-case letters, digits and '-'")
	}
}

func (t *translation) ownLabels() map[string]string {
	return map[string]string{apachev1.LabelOperator: apachev1.OperatorName, apachev1.LabelAppName: t.object.Name}
}

func (t *translation) addDefaults() {
	for key, value := range t.ownLabels() {
		for _, prefix := range []string{spark.Driver.KubernetesKey("label."), spark.Driver.KubernetesKey("service.label."), spark.Executor.KubernetesKey("label.")} {
			t.conf.Set(prefix+key, value, "metadata.name")
		}
	}
	t.conf.SetDefault("spark.io.encryption.enabled", "true")
	if t.job.Master != "" {
		return
	}
	// Only on Kubernetes does Spark make up the secret for this and hand it out.
	t.conf.SetDefault("spark.authenticate", "true")
	t.conf.SetDefault(spark.Driver.KubernetesKey("annotateExitException"), "true")
	t.conf.SetDefault(spark.Executor.KubernetesKey("useDriverPodIP"), "true")
	if cmp.Or(t.spec.ApplicationTolerations.RestartConfig.RestartPolicy, apachev1.Never) == apachev1.Never && !t.conf.IsTrue(spark.KeyDynamicAllocation) {
		t.conf.SetDefault(spark.Executor.KubernetesKey("deleteOnTermination"), "false")
	}
}
