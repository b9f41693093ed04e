package spark

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "stoker.dev/stoker/api/common/v1"
	"stoker.dev/stoker/internal/finding"
)

// builder holds the state of one Build. Its conf is a copy, which becomes the driver's spark.properties.
type builder struct {
	reader
	job      *Job
	names    names
	language Language
}

func newBuilder(job *Job, findings *finding.List) *builder {
	b := &builder{reader: reader{conf: Conf{}, findings: findings}, job: job, language: LanguageOf(job.MainFile.Value)}
	maps.Copy(b.conf, job.Conf)
	b.names = namesFor(b.text(keyAppName, job.Name), job.Attempt)
	if job.NamedByID {
		b.names.followID()
	}
	b.guardKeys()
	return b
}

// Build returns the objects that launch the job, and what is wrong with it. If any finding is an error,
// there are no objects.
func Build(job *Job) (*Objects, finding.List) {
	var findings finding.List
	b := newBuilder(job, &findings)

	b.checkNames()
	b.checkScaling()
	b.addJobProperties()
	b.addSubmitProperties()

	objects := &Objects{Calls: b.driverCalls(), Demand: b.demand(), Budget: b.budget()}
	driver, claims := b.driver()
	objects.Claims, objects.Service = claims, b.service()
	files, executor := b.addExecutorTemplate(driver)
	objects.Executor = executor
	objects.Account, objects.Bindings = b.identity(executor)
	objects.ConfigMap = b.addConfDirectory(driver, files)
	objects.Pod = b.finishDriver(driver)
	objects.Files, objects.Extras, objects.Members = claimed(job, job.Files), claimed(job, job.Extras), b.members(objects.Pod, executor)
	objects.Workload = b.workload(objects.Members)
	if b.formGang(objects); job.Delegation != nil {
		objects.Submission = b.submission(objects.Pod)
	}

	if len(findings.Errors()) > 0 {
		return nil, findings
	}
	return objects, findings
}

// addSubmitProperties writes what spark-submit adds to the user's own properties.
func (b *builder) addSubmitProperties() {
	b.write(KeyMaster, cmp.Or(b.job.Master, "k8s://https://kubernetes.default.svc"))
	b.write("spark.submit.deployMode", "cluster")
	b.write(KeyAppID, b.names.appID)
	b.write("spark.app.submitTime", strconv.FormatInt(b.job.Attempt.StartTime.UnixMilli(), 10))
	b.write("spark.kubernetes.submitInDriver", "true")
	b.write("spark.kubernetes.resource.type", string(b.language))
	b.write("spark.driver.host", b.names.service+"."+b.job.Namespace+".svc")
}

// addJobProperties writes what spark-submit would have to be told.
func (b *builder) addJobProperties() {
	b.markGang()
	b.write(keyNamespace, b.job.Namespace)
	b.writeDefault(KeyDriverPodName, b.job.DriverPodName())
	b.writeDefault(keyAppName, b.job.Name)
	// Executors learn the larger factor of Python and R only from this property.
	if b.language == JVM {
		b.writeDefault(KeyOverheadFactor, "0.1")
	} else {
		b.writeDefault(KeyOverheadFactor, "0.4")
	}
	for key, value := range b.job.Labels {
		b.write(Executor.KubernetesKey("label."+key), value)
	}
}

// write sets a property of our own making. It keeps the field of one that it replaces, for later findings.
func (b *builder) write(key, value string) { b.conf.Set(key, value, b.conf[key].Field) }

func (b *builder) writeDefault(key, value string) {
	if b.conf.Get(key) == "" {
		b.write(key, value)
	}
}

// keyExistsFrom reports whether the key is set and the job's Spark knows it. It warns of one that came later.
func (b *builder) keyExistsFrom(key string, major, minor int) bool {
	if !b.conf.Has(key) {
		return false
	}
	if !b.job.Version.AtLeast(major, minor) {
		b.findings.Warn(b.conf[key].Field, fmt.Sprintf("Spark %s ignores this; it came with %d.%d", b.job.Version.Text, major, minor),
			"remove it or move to that version")
		return false
	}
	return true
}

// objectMeta returns the metadata that every object of the attempt starts with.
func (b *builder) objectMeta(name string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Name: name}
	b.job.Claim(&meta)
	return meta
}

const (
	confDir = "/opt/spark/conf"
	// PropertiesFile is the key of the driver's ConfigMap that holds its configuration.
	PropertiesFile = "spark.properties"
)

// addConfDirectory seals the configuration: no step after it may write a property.
func (b *builder) addConfDirectory(driver *draft, files map[string]string) *corev1.ConfigMap {
	b.respellSizes()
	files[PropertiesFile] = b.conf.Text()
	size := 0
	for _, text := range files {
		size += len(text)
	}
	if size > corev1.MaxSecretSize {
		b.findings.Refuse("spec", fmt.Sprintf("the configuration and the executor template take %d bytes, and a ConfigMap holds 1 MiB", size),
			"move large values into a mounted file")
	}

	driver.mount(b.confMapVolume("spark-conf-volume-driver", PropertiesFile, PropertiesFile), corev1.VolumeMount{MountPath: confDir})
	driver.addEnv("SPARK_CONF_DIR", confDir)
	configMap := NewConfigMap(b.names.configMap, files)
	if b.job.Claim(&configMap.ObjectMeta); b.job.Revision != "" && files[ExecutorTemplateFile] != "" {
		configMap.Immutable, configMap.Annotations = nil, map[string]string{commonv1.AnnotationFingerprint: b.job.Revision}
	}
	return configMap
}

// NewConfigMap returns one that never changes, which spares the kubelets watching it.
func NewConfigMap(name string, files map[string]string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: metav1.ObjectMeta{Name: name}, Immutable: new(true), Data: files,
	}
}

// claimed returns copies that are marked as the attempt's.
func claimed[T Object](job *Job, objects []T) (copies []T) {
	for _, object := range objects {
		copied, _ := object.DeepCopyObject().(T)
		job.ClaimObject(copied)
		copies = append(copies, copied)
	}
	return copies
}

// confMapVolume returns a volume that shows one key of the attempt's ConfigMap as a file.
func (b *builder) confMapVolume(name, key, file string) corev1.Volume {
	volume := ConfigMapVolume(name, b.names.configMap)
	volume.ConfigMap.Items = []corev1.KeyToPath{{Key: key, Path: file}}
	return volume
}
